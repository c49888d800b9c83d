//! `touchstone validate`

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::model_args::{BackgroundArgs, MethodArg, ModelArgs, OutsideArgs};
use super::{Console, file, fit_args, listener, plots::PlotFolder};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs, second_args::SecondArgs};
use crate::analysis::EngineGroup;
use crate::problem::Problem;
use crate::report::{self, plot};
use crate::workflow::Validate;

/// Measure how well a fit, or a model, predicts players that it was not made on
#[derive(clap::Args)]
pub(super) struct Args {
    /// The fit to test; with --folds, its model is refitted [default: the shipped fit for the engine and model]
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ModelArgs::IDS)]
    fit: Option<String>,
    /// Refit in K folds by event, each time scoring the players left out [default: 3, if there is no fit to test]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// How one of Regan's models is refitted [default: ml]
    #[arg(long)]
    method: Option<MethodArg>,
    /// Write curve.svg, reliability.svg, null.svg and any detection-N.svg into this folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Engines' own games, whose moves are judged alone and among the people's; may be repeated
    #[arg(long, value_name = "GAMES")]
    real_engines: Vec<PathBuf>,
    /// How many of those engines to draw, each with nine games of one event [default: 20]
    #[arg(long, value_name = "N", requires = "real_engines", value_parser = clap::value_parser!(u16).range(1..))]
    real_sample: Option<u16>,
    /// Draw from the engines that no fit and no design choice may see
    #[arg(long, requires = "real_engines")]
    held_out: bool,
    /// Write how often they are caught into the file of --fit, where dossiers quote it from
    #[arg(long, requires_all = ["fit", "held_out"])]
    store: bool,
    #[command(flatten)]
    outside: OutsideArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    background: BackgroundArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    second: SecondArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Validate {
            games: self.rules.with_books(self.input.games()),
            probabilities: self.outside.probabilities,
            fit: fit_args::load(self.fit.as_deref())?,
            model: self.model.chosen()?.unwrap_or_default(),
            folds: self.folds.map(usize::from),
            method: self.method.map(Into::into),
            background: self.background.background,
            real_engines: self.real_engines,
            real_group: if self.held_out { EngineGroup::HeldOut } else { EngineGroup::Design },
            real_sample: self.real_sample.map(usize::from),
            second_engines: self.second.0,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        let target = self.fit.as_deref().map(Path::new).zip(request.fit.as_ref()).filter(|_| self.store);
        ensure!(
            target.is_none_or(|(path, fit)| path.is_file() && fit.validation.is_some()),
            Problem::bad_request(
                "--store writes into the fit's file, so give --fit the file of a fit that has a validation"
            )
        );
        let folder = self.plots.as_deref().map(PlotFolder::create).transpose()?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let validation = &outcome.result;
        if let Some(((path, fit), found)) = target.zip(validation.real_engines.as_ref()) {
            let mut fit = fit.clone();
            fit.validation.iter_mut().for_each(|record| record.detection = Some(found.record()));
            file::write_text(path, &fit.to_json())?;
        }
        if let Some(folder) = folder {
            folder.save_diagnostics(&validation.diagnostics, &validation.model)?;
            folder.save("null.svg", plot::null(&validation.z_scores, &validation.model))?;
            for (detection, number) in validation.detection.iter().zip(1..) {
                folder.save(&format!("detection-{number}.svg"), plot::detection(detection))?;
            }
        }
        console.print_with(&outcome.warnings, validation, || report::validation::text(validation))
    }
}
