//! Searching a sample of stored positions afresh, to confirm that their values are the engine's.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::analysis::{Analyzer, Judge, Selected};
use crate::problem::{Problem, Remedy};
use crate::workflow::{EngineSettings, Games, Job, Stage};

pub(crate) struct Confirming {
    pub games: Games,
    /// How many positions of each analysis.
    pub positions: usize,
    pub engine: EngineSettings,
}

/// What was found of one analysis.
#[derive(Serialize)]
pub(crate) struct Confirmed {
    pub judge: Judge,
    pub positions: usize,
    /// The game and move of each position whose stored values are not the engine's.
    pub differing: Vec<String>,
}

impl Confirming {
    /// The first analysis, and then any deeper checks that an export brings.
    pub fn work(self, job: &Job) -> anyhow::Result<Vec<Confirmed>> {
        let games = self.games.load(job)?;
        let deeper = games.deeper_values()?;
        [games].iter().chain(&deeper).map(|games| self.confirm(games, job)).collect()
    }

    fn confirm(&self, games: &Selected, job: &Job) -> anyhow::Result<Confirmed> {
        let judge = games.corpus().judge()?.cloned();
        let judge =
            judge.context("the input has no values to confirm; give an export or an analysis file")?;
        // No cache, which may hold the very values that are in question.
        let engine = self.engine.engine_after(Some(&judge), job)?;
        let mut analyzer = Analyzer::new(engine, judge.plan.clone(), self.engine.jobs(), None)?;
        analyzer.confirm()?;
        let message = format!(
            "the values are from {:#}, and the engine is {:#}",
            judge.engine,
            analyzer.judge().engine
        );
        ensure!(analyzer.judge().matches(&judge), Problem::failure(message, Remedy::NameEngine));
        // Whoever made the input must not know which positions will be drawn.
        let (sample, progress) =
            ([self.positions, RandomState::new().hash_one(0) as usize], job.stage(Stage::Searching)?);
        let (positions, differing) =
            self.engine.with_threads(|| analyzer.differences(games.corpus(), sample, &progress))??;
        Ok(Confirmed { judge, positions, differing })
    }
}
