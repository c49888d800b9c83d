//! `touchstone fit`

use std::path::PathBuf;

use serde::Serialize;

use super::model_args::{MethodArg, ModelArgs};
use super::rule_args::RuleArgs;
use super::{Console, console, engine_args::EngineArgs, input_args::InputArgs};
use crate::assess::diagnostics::{Diagnostics, Falloff};
use crate::fit::{Choices, Estimate};
use crate::model::Talk;
use crate::report::{self, plot};

/// Fit one sigma and c to the selected turns
#[derive(clap::Args)]
pub(super) struct Args {
    /// How sigma and c are chosen
    #[arg(long, default_value = "ml")]
    method: MethodArg,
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

#[derive(Serialize)]
struct Output<'a> {
    model: &'a Talk,
    #[serde(flatten)]
    estimate: &'a Estimate,
    falloff: Vec<Falloff>,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let model = self.model.talk()?;
        let folder = self.plots.as_deref().map(plot::Folder::create).transpose()?;
        let mut corpus = self.input.load()?;
        self.engine.complete(&mut corpus)?;
        let sides = corpus.sides(&self.rules.resolve(None));
        let choices = Choices::of(&model, &sides);
        let estimate = choices.fit_with_bootstrap(
            self.method.into(),
            self.bootstrap.unwrap_or(0) as usize,
            self.seed,
        )?;
        estimate.status.advice().into_iter().for_each(console::warn);
        let diagnostics = Diagnostics::of(&model, &estimate.parameters, &sides);
        if let Some(folder) = folder {
            folder.save(
                "surface.svg",
                plot::surface(&choices.surface(&estimate), &estimate, &model.to_string()),
            )?;
            folder.save_diagnostics(&diagnostics, &model.to_string())?;
        }
        let output = Output { model: &model, estimate: &estimate, falloff: diagnostics.falloff() };
        console.print_with(&corpus, &output, || {
            report::fit::estimate(&model, &estimate) + "\n" + &report::fit::falloff(&output.falloff)
        })
    }
}
