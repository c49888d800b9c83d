//! `touchstone fit`

use std::path::PathBuf;

use super::facet_args::FacetArg;
use super::model_args::{MethodArg, ModelArgs};
use super::{Console, listener, plots::PlotFolder};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs};
use crate::report::{self, plot};
use crate::workflow::{EstimateSkill, Estimated};

/// Fit Regan's two skill parameters, sigma and c, to the selected turns
#[derive(clap::Args)]
pub(super) struct Args {
    /// How sigma and c are chosen
    #[arg(long, default_value = "ml")]
    method: MethodArg,
    /// Also fit each value of these facets by itself, as in --by player
    #[arg(long, value_name = "FACET,…", value_delimiter = ',', ignore_case = true)]
    by: Vec<FacetArg>,
    /// Also refit on N resamplings of the games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    bootstrap: Option<u32>,
    /// The seed of the bootstrap
    #[arg(long, default_value_t = 1, requires = "bootstrap")]
    seed: u64,
    /// Write surface.svg, curve.svg and reliability.svg into this folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = EstimateSkill {
            games: self.rules.with_books(self.input.games()),
            model: self.model.regan()?,
            method: self.method.into(),
            by: self.by.into_iter().map(Into::into).collect(),
            bootstrap: (self.bootstrap.unwrap_or(0) as usize, self.seed),
            surface: self.plots.is_some(),
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        let folder = self.plots.as_deref().map(PlotFolder::create).transpose()?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let Estimated { model, estimate, groups, falloff, diagnostics, surface } = &outcome.result;
        if let Some((folder, surface)) = folder.zip(surface.as_ref()) {
            folder.save("surface.svg", plot::surface(surface, estimate, &model.to_string()))?;
            folder.save_diagnostics(diagnostics, &model.to_string())?;
        }
        console.print_with(&outcome.warnings, &outcome.result, || {
            let parts =
                if groups.is_empty() { report::fit::falloff(falloff) } else { report::fit::groups(groups) };
            report::fit::estimate(model, estimate) + "\n" + &parts
        })
    }
}
