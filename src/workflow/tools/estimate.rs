//! Fitting one σ and c to the selected turns.

use serde::Serialize;

use crate::fit::{Estimate, Method, Observations, regan::surface::Surface};
use crate::model::ReganModel;
use crate::problem::Kind;
use crate::validate::diagnostics::{Diagnostics, Falloff};
use crate::workflow::{EngineSettings, Games, Job, RuleChanges, Stage};

pub(crate) struct EstimateSkill {
    pub games: Games,
    pub model: ReganModel,
    pub method: Method,
    /// The number of bootstrap draws, and their seed.
    pub bootstrap: (usize, u64),
    /// Whether to map the log-loss around the estimate.
    pub surface: bool,
    pub rules: RuleChanges,
    pub engine: EngineSettings,
}

#[derive(Serialize)]
pub(crate) struct Estimated {
    pub model: ReganModel,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub falloff: Vec<Falloff>,
    #[serde(skip)]
    pub diagnostics: Diagnostics,
    #[serde(skip)]
    pub surface: Option<Surface>,
}

impl EstimateSkill {
    pub fn work(self, job: &Job) -> anyhow::Result<Estimated> {
        self.rules.check()?;
        let (games, _) = self.engine.analyse(self.games.load(job)?, job)?;
        job.begin(Stage::Calibrating)?;
        let (sides, (draws, seed)) = (games.sides(&self.rules.apply(None)), self.bootstrap);
        let observations = Observations::of(&self.model, &sides);
        let estimate = observations.fit_with_bootstrap(self.method, draws, seed)?;
        estimate.status.advice().into_iter().for_each(|advice| job.warn(Kind::Unsettled, advice));
        let diagnostics = Diagnostics::of(&self.model, &estimate.parameters, &sides);
        let surface = self.surface.then(|| observations.surface(&estimate));
        job.sum_up_input(games.corpus());
        Ok(Estimated { model: self.model, estimate, falloff: diagnostics.falloff(), diagnostics, surface })
    }
}
