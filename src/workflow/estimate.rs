//! Fitting σ and c to the selected turns, and to groups of them.

use serde::Serialize;

use super::job::{Job, runs};
use super::{EngineSettings, Games, RuleChanges, Stage};
use crate::analysis::Side;
use crate::fit::{Estimate, FitError, Method, Observations, models, regan::surface::Surface};
use crate::model::ReganModel;
use crate::plural::count;
use crate::problem::Kind;
use crate::rate::{self, Facet, Filter};
use crate::validate::diagnostics::{Diagnostics, Falloff};

/// Fits one of Regan's models: its σ and c, and any other parameters.
///
/// ```
/// use touchstone::workflow::{Cancel, EstimateSkill, Games};
///
/// let mut request = EstimateSkill::new(Games::new(["games/sample.jsonl.zst"]));
/// request.by = vec![touchstone::rate::Facet::Player];
/// let found = request.run(&Cancel::default(), |_| {})?.result;
/// assert!(found.estimate.sigma > 0.0 && found.groups.len() == 4);
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EstimateSkill {
    /// The games.
    pub games: Games,
    /// The model (`basic`).
    pub model: ReganModel,
    /// How σ and c are chosen.
    pub method: Method,
    /// Also fit each combination of these facets' values by itself.
    pub by: Vec<Facet>,
    /// The number of bootstrap draws (0), and their seed.
    pub bootstrap: (usize, u64),
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
    /// Whether to map the log-loss around the estimate.
    pub(crate) surface: bool,
}

/// The fit to one group of turns.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GroupSkill {
    /// The facets' values in one line.
    pub label: String,
    /// The number of counted turns. JSON has it from the estimate.
    #[serde(skip)]
    pub turns: usize,
    /// `None` if those are too few.
    #[serde(flatten)]
    pub estimate: Option<Estimate>,
}

/// A fitted model.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Estimated {
    /// The model.
    pub model: ReganModel,
    /// The fit to all the turns.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Those to each group, if any were asked for.
    pub groups: Vec<GroupSkill>,
    pub(crate) falloff: Vec<Falloff>,
    #[serde(skip)]
    pub(crate) diagnostics: Diagnostics,
    #[serde(skip)]
    pub(crate) surface: Option<Surface>,
}

runs!(EstimateSkill => Estimated);

impl EstimateSkill {
    /// A fit of the basic model to these games, by maximum likelihood.
    pub fn new(games: Games) -> EstimateSkill {
        let (method, by, rules, engine, surface) = Default::default();
        EstimateSkill { games, model: models::basic(), method, by, bootstrap: (0, 1), rules, engine, surface }
    }

    fn work(self, job: &Job) -> anyhow::Result<Estimated> {
        self.rules.check()?;
        let (games, _) = self.engine.analyse(self.games.load(job)?, job)?;
        job.begin(Stage::Calibrating)?;
        let (sides, (draws, seed)) = (games.sides(&self.rules.apply(None)), self.bootstrap);
        let observations = Observations::of(&self.model, &sides);
        let estimate = observations.fit_with_bootstrap(self.method, draws, seed)?;
        estimate.status.advice().into_iter().for_each(|advice| job.warn(Kind::Unsettled, advice));
        let diagnostics = Diagnostics::of(&self.model, &estimate.parameters, &sides);
        let (surface, groups) =
            (self.surface.then(|| observations.surface(&estimate)), self.groups(&sides, job)?);
        job.sum_up_input(games.corpus());
        Ok(Estimated {
            model: self.model,
            estimate,
            groups,
            falloff: diagnostics.falloff(),
            diagnostics,
            surface,
        })
    }

    fn groups(&self, sides: &[Side], job: &Job) -> anyhow::Result<Vec<GroupSkill>> {
        let (mut groups, (draws, seed)) = (Vec::new(), self.bootstrap);
        for (key, sides) in
            rate::groups(if self.by.is_empty() { &[] } else { sides }, &self.by, &Filter::default())
        {
            job.cancel.check()?;
            let observations = Observations::of(&self.model, &sides);
            // A group may have too few games for a bootstrap, and still enough turns for a fit.
            let estimate = match observations
                .fit_with_bootstrap(self.method, draws, seed)
                .or_else(|_| observations.fit(self.method))
            {
                Err(FitError::TooLittle(_)) => None,
                found => Some(found?),
            };
            groups.push(GroupSkill { label: key.join(" / "), turns: observations.count(), estimate });
        }
        let is_unsettled =
            |own: &&GroupSkill| own.estimate.as_ref().is_some_and(|own| own.status.advice().is_some());
        if let unsettled @ 1.. = groups.iter().filter(is_unsettled).count() {
            let message = format!(
                "the status of {} is not `converged`; the model `one-parameter` suits a few games",
                count(unsettled, "group")
            );
            job.warn(Kind::Unsettled, message);
        }
        Ok(groups)
    }
}
