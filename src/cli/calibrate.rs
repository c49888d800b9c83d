//! `touchstone calibrate`

use std::path::PathBuf;

use serde_json::json;

use super::model_args::{BackgroundArgs, MethodArg, ModelArgs};
use super::{Console, file, fit_args, listener, output::OutputKind};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs};
use crate::report;
use crate::workflow::{Calibrate, Calibrated, NamedModel};

/// Make a fit from rated games: what to expect at each rating, and how much players vary
#[derive(clap::Args)]
pub(super) struct Args {
    /// The fit file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How one of Regan's models is fitted
    #[arg(long, default_value = "ml")]
    method: MethodArg,
    /// Continue from this fit's networks and rating map, with its model unless --model is given
    #[arg(long, value_name = "NAME|FILE")]
    continue_from: Option<String>,
    /// Keep those networks and that map as they are, and fit only the correction and the error bars
    #[arg(long, requires = "continue_from", conflicts_with_all = ModelArgs::IDS)]
    keep_networks: bool,
    /// Keep only that map, and train the networks afresh: for the same players under another plan
    #[arg(long, requires = "continue_from", conflicts_with = "keep_networks")]
    keep_map: bool,
    /// Engines' own games, from which the fit learns how engines move; may be repeated
    #[arg(long, value_name = "GAMES")]
    real_engines: Vec<PathBuf>,
    /// How many of those engines to draw, each with nine games of one event [default: 20]
    #[arg(long, value_name = "N", requires = "real_engines", value_parser = clap::value_parser!(u16).range(1..))]
    real_sample: Option<u16>,
    /// Take the rating map, and the error bars from which the new ones start, from this other fit
    #[arg(long, value_name = "NAME|FILE", requires = "keep_networks")]
    priors_from: Option<String>,
    /// Also validate in K folds by event, and store the false alarms in the fit
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// Check that the engine reproduces the input's values, and record its fingerprint in the fit
    #[arg(long)]
    confirm_engine: bool,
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
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let mut from = fit_args::load(self.continue_from.as_deref())?;
        if let Some((from, other)) = from.as_mut().zip(fit_args::load(self.priors_from.as_deref())?) {
            (from.rating_map, from.variances) = (other.rating_map, other.variances);
        }
        let model = self.model.chosen()?.or_else(|| from.as_ref().map(NamedModel::from)).unwrap_or_default();
        let request = Calibrate {
            games: self.rules.with_books(self.input.games()),
            name: self.output.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            model,
            method: self.method.into(),
            background: self.background.background,
            real_engines: self.real_engines,
            real_sample: self.real_sample.map(usize::from),
            from,
            keep_networks: self.keep_networks,
            keep_map: self.keep_map,
            folds: self.folds.map(usize::from),
            confirm_engine: self.confirm_engine,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        OutputKind::Fit.check(
            &self.output,
            request
                .games
                .files()
                .chain(request.background.iter().chain(&request.real_engines).map(PathBuf::as_path)),
        )?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let Calibrated { fit, validation } = &outcome.result;
        file::write_text(&self.output, &fit.to_json())?;

        let (made, judge) = (&fit.provenance, fit.judge());
        let result = json!({
            "name": fit.name, "model": request.model.definition, "engine": judge.engine, "plan": judge.plan.name(),
            "status": fit.trained.status(), "players": made.players, "events": made.events, "games": made.games,
            "turns": made.turns, "ratings": fit.ratings, "noise": fit.variances, "validation": validation,
        });
        console.print_with(&outcome.warnings, &result, || {
            let validated =
                validation.as_ref().map(|validation| format!("\n{}", report::validation::text(validation)));
            format!(
                "Wrote {}.\n\n{}{}",
                self.output.display(),
                report::fit::calibration(fit),
                validated.unwrap_or_default()
            )
        })
    }
}
