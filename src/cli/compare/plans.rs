//! `touchstone compare plans`

use crate::cli::model_args::{BackgroundArgs, ModelArgs};
use crate::cli::{Console, engine_args::EngineArgs, input_args::InputArgs, listener, refused};
use crate::engine::Plan;
use crate::report;
use crate::workflow::tools::compare::plans::ComparePlans;

/// Measure what analysis plans change in prediction and detection, on the same turns of rated players
#[derive(clap::Args)]
#[command(mut_arg("plan", refused("name the plans with --plans")))]
pub(super) struct Args {
    /// The plans; the first says which turns count, and the others are compared with it
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "screen,fast,full")]
    plans: Vec<Plan>,
    /// Each plan's model is fitted in K folds by event
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    background: BackgroundArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = ComparePlans {
            games: self.input.games(),
            plans: self.plans,
            folds: self.folds.into(),
            model: self.model.chosen()?.unwrap_or_default().definition,
            background: self.background.background,
            engine: self.engine.settings(),
        };
        let found = listener::run_tool(|job| request.work(job))?;
        console.print_with(&found.warnings, &found.result, || report::compare::plans::text(&found.result))
    }
}
