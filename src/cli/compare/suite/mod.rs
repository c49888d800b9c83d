//! `touchstone compare suite`

mod scores;
mod text;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};

use super::entrants::{EntrantArgs, LimitArgs, require_result};
use super::positions::{reading::Positions, set::warn_of_skipped};
use crate::cli::{Console, listener};
use crate::engine::BestMove;
use crate::problem::{Kind, Problem};
use crate::workflow::Job;
use scores::{EngineResult, Key, Suite};

/// Score engines on an EPD test suite, such as STS, by theme
#[derive(clap::Args)]
pub(super) struct Args {
    /// Positions with bm, am, or points in c0
    #[arg(value_name = "SUITE.epd")]
    suite: PathBuf,
    #[command(flatten)]
    engines: EntrantArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = listener::run_tool(|job| self.work(job))?.result;
        console.print(&found, || text::of(&found))
    }

    fn work(self, job: &Job) -> anyhow::Result<Suite> {
        ensure!(
            !self.engines.is_empty(),
            Problem::bad_request("name an engine with --engine PATH or --engines FILE")
        );
        let Positions { tests, mut skipped } =
            Positions::read(&self.suite).map_err(|cause| anyhow!(cause))?;
        let keyed = tests.iter().filter_map(|test| {
            Some((
                test,
                Key::of(test).map_err(|reason| skipped.push(format!("{}: {reason}", test.place))).ok()?,
            ))
        });
        let keyed: Vec<_> = keyed.collect();
        warn_of_skipped(&skipped, job);
        ensure!(!keyed.is_empty(), "{} holds no position with an answer", self.suite.display());
        let repeats = keyed.len() - keyed.iter().map(|(test, _)| test.key()).collect::<HashSet<_>>().len();
        if repeats > 0 {
            job.warn(
                Kind::Oddity,
                format!("{repeats} of the positions repeat an earlier one; each listing is scored"),
            );
        }
        let queries: Vec<_> = keyed.iter().map(|(test, _)| &test.query).collect();
        let mut found = Suite { positions: keyed.len(), engines: Vec::new(), skipped, failures: Vec::new() };
        let engines = self.engines.enter(1, &mut found.failures, job)?;
        for (limit, mut engine) in self.limits.one_of(&engines)?.into_iter().zip(engines) {
            let moves = engine.ask(&BestMove::within(limit), &queries, &mut found.failures, job)?;
            found.engines.push(EngineResult::of(engine.name, limit.to_string(), &keyed, &moves));
        }
        require_result(found.engines.iter().any(|engine| engine.total.positions > 0), &found.failures)?;
        Ok(found)
    }
}
