//! The jobs that only the command line offers. Each is a request whose `work` runs under [`super::run`].

pub(crate) mod confirm;
pub(crate) mod engines;
pub(crate) mod learn_engines;
pub(crate) mod rank;
pub(crate) mod simulate;
pub(crate) mod tally;
pub(crate) mod train_board;

use super::error::require;
use super::expectation::{for_judge, given_or_shipped, nearest_fit};
use super::{Analysis, EngineSettings, Games, Job};
use crate::analysis::{Analyzer, Work};
use crate::fit::{Fit, catalogue::CLASSICAL_FIDE};

/// Joins the shards of an analysis, and checks that none is missing.
pub(crate) fn merge(games: &Games, job: &Job) -> anyhow::Result<Analysis> {
    // If the merge fails, its error lists the faults.
    let games = games.read_quietly(job)?.merged()?;
    job.warn_of_notices(games.corpus());
    Ok(Analysis::new(games, Work::default(), Vec::new(), job))
}

impl EngineSettings {
    /// Runs work whose threads each drive an engine, with as many threads as engine processes.
    pub(crate) fn with_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.jobs()).build()?.install(work))
    }

    /// The engine, once it has said who it is, and the `given` or shipped fit for it. That must cover these ratings.
    pub(crate) fn analyzer_with_fit(
        &self,
        given: Option<&Fit>,
        ratings: &[u16],
        job: &Job,
    ) -> anyhow::Result<(Analyzer, Fit)> {
        let mut analyzer = self.needing(given_or_shipped(given)).analyzer(None, job)?;
        analyzer.confirm()?;
        let fit = for_judge(nearest_fit(given, Some(analyzer.judge()), CLASSICAL_FIDE), analyzer.judge())?;
        let [low, high] = fit.ratings;
        require(
            ratings.iter().all(|&rating| fit.covers(rating.into())),
            format!("the fit covers ratings from {low} to {high} only"),
        )?;
        Ok((analyzer, fit))
    }
}
