//! The engine that values moves for the model of human play.

use std::path::PathBuf;

use crate::cli::{fit_args, run_args::RunArgs};
use crate::engine::Plan;
use crate::fit::Fit;
use crate::workflow::{EngineSettings, Error, settings::ENGINE_VARIABLE};

#[derive(clap::Args)]
#[command(next_help_heading = "Judge")]
pub(super) struct JudgeArgs {
    /// The engine that values moves for the model of human play [default: the Stockfish that is installed]
    #[arg(long, value_name = "PATH", env = ENGINE_VARIABLE)]
    judge: Option<PathBuf>,
    /// The judge's plan [default: the input's, or screen]
    #[arg(long, value_name = "NAME")]
    plan: Option<Plan>,
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the judge]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
}

impl JudgeArgs {
    pub fn settings(&self, run: &RunArgs) -> EngineSettings {
        EngineSettings { path: self.judge.clone(), plan: self.plan.clone(), ..run.settings() }
    }

    pub fn fit(&self) -> Result<Option<Fit>, Error> {
        fit_args::load(self.fit.as_deref())
    }
}
