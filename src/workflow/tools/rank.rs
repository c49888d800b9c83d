//! Ranking models on held-out events.

use std::path::PathBuf;

use crate::fit::Method;
use crate::validate::ranking::{self, RankedModel};
use crate::workflow::model::warn_of_unusable;
use crate::workflow::{EngineSettings, Games, Job, NamedModel, RuleChanges, Stage, outside};

pub(crate) struct Rank {
    pub games: Games,
    pub models: Vec<NamedModel>,
    /// The tables of outside models.
    pub probabilities: Vec<PathBuf>,
    pub method: Method,
    pub folds: usize,
    pub rules: RuleChanges,
    pub engine: EngineSettings,
}

impl Rank {
    pub fn work(self, job: &Job) -> anyhow::Result<Vec<RankedModel>> {
        self.rules.check()?;
        outside::check(&self.probabilities)?;
        let (games, _) = self.engine.analyse(self.games.load(job)?, job)?;
        let sides = games.sides(&self.rules.apply(None));
        warn_of_unusable(&sides, job);
        let models = Vec::from_iter(self.models.into_iter().map(|model| (model.name, model.definition)));
        let ranked = ranking::rank(
            &models,
            &outside::read(&self.probabilities, &sides, job)?,
            self.method,
            &sides,
            self.folds,
            &job.stage(Stage::Calibrating)?,
            &job.cancel,
        )?;
        job.sum_up_input(games.corpus());
        Ok(ranked)
    }
}
