//! The arguments that say which positions to compare on, and which engine judges them.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use crate::cli::console;
use crate::cli::{config::ENGINE_VARIABLE, engine_args::EngineArgs, run_args::RunArgs};
use crate::compare::positions::Positions;
use crate::engine::Plan;

#[derive(clap::Args)]
#[command(next_help_heading = "Positions")]
pub(super) struct PositionArgs {
    /// An EPD or FEN file, or PGN whose games end in the positions [default: the shipped set, or those that the books share]
    #[arg(long, value_name = "FILE")]
    pub positions: Option<PathBuf>,
    /// Use only the first so many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
}

/// Warns of what could not be read.
pub(super) fn read(path: &Path) -> anyhow::Result<Positions> {
    let mut positions = Positions::read(path).map_err(|cause| anyhow!(cause))?;
    positions.drop_repeats();
    console::warn_of(
        &positions.skipped.iter().map(|skip| format!("skipped {skip}")).collect::<Vec<_>>(),
        "mend these first",
    );
    ensure!(!positions.tests.is_empty(), "{} holds no position that could be read", path.display());
    Ok(positions)
}

impl PositionArgs {
    pub fn count(&self, default: usize) -> usize {
        self.count.map_or(default, |count| count as usize)
    }

    pub fn load(&self) -> anyhow::Result<Positions> {
        let mut positions = self.positions.as_deref().map_or_else(|| Ok(Positions::shipped()), read)?;
        positions.tests.truncate(self.count(usize::MAX));
        Ok(positions)
    }
}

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
    pub fit: Option<String>,
}

impl JudgeArgs {
    pub fn engine(&self, run: &RunArgs) -> EngineArgs {
        EngineArgs::new(self.judge.clone(), self.plan.clone(), run.clone())
    }
}
