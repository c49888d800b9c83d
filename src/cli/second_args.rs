//! The arguments that name a second engine.

use std::path::PathBuf;

use super::console::{self, Progress};
use super::engine_args::EngineArgs;
use crate::analysis::{Corpus, Rules, Work, searcher::stamp};
use crate::engine::Engine;

#[derive(clap::Args)]
#[command(next_help_heading = "Second engine")]
pub(super) struct SecondArgs {
    /// Also record this UCI engine's move at each turn; it does not change the values or the overall z
    #[arg(long, value_name = "PATH")]
    second_engine: Option<PathBuf>,
    /// The depth of its search
    #[arg(long, value_name = "DEPTH", default_value_t = 14, requires = "second_engine", value_parser = clap::value_parser!(u8).range(1..=60))]
    second_depth: u8,
    /// A command-line argument for it; may be repeated
    #[arg(long, value_name = "ARG", requires = "second_engine", allow_hyphen_values = true)]
    second_arg: Vec<String>,
}

impl SecondArgs {
    /// Checks the path before any engine time is spent.
    pub fn engine(&self) -> anyhow::Result<Option<Engine>> {
        let engine = self.second_engine.as_ref().map(Engine::at).transpose()?;
        Ok(engine.map(|engine| self.second_arg.iter().fold(engine, Engine::argument)))
    }

    /// Changes with whatever changes its moves, without running it.
    pub fn signature(&self) -> anyhow::Result<String> {
        Ok(format!("{:?} {}", self.engine()?.as_ref().map(stamp).transpose()?, self.second_depth))
    }

    /// Adds the second engine's moves, if there is one, and returns its name.
    pub fn consult(
        &self,
        corpus: &mut Corpus,
        judge: &EngineArgs,
        rules: &Rules,
        work: &mut Work,
    ) -> anyhow::Result<Option<String>> {
        let Some(engine) = self.engine()? else { return Ok(None) };
        let (mut searcher, progress) =
            (judge.run.searcher(engine, 1)?, Progress::of_searches("positions for the second engine"));
        let earlier = work.failures.len();
        let name = corpus
            .consult(&mut searcher, self.second_depth, rules, work, &|done, all| progress.set(done, all))?;
        console::warn_of_failures(&work.failures[earlier..]);
        Ok(Some(name))
    }
}
