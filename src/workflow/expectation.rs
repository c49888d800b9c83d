//! Where a job takes its expectations from, and the choice of a shipped fit.

use std::collections::BTreeMap;

use anyhow::Context;

use super::Error;
use super::small_file::read_file;
use crate::analysis::{Analysed, Corpus, Judge, Rules, Selected};
use crate::assess::Basis;
use crate::engine::Plan;
use crate::fit::applicability::OtherJudge;
use crate::fit::catalogue::{self, CLASSICAL_FIDE};
use crate::fit::{Fit, FitError, rating_map::kind_of};
use crate::games::SpeedAndPool;
use crate::model::ReganModel;
use crate::model::regan::{Parameters, fitted::FittedRegan};
use crate::problem::{Kind, Problem, Remedy};
use crate::scoring::predictor::Predictor;

/// What to expect of a player.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Expectation {
    /// The default fit for the engine, plan, speed and pool.
    #[default]
    Shipped,
    /// The same for another shipped model, such as `basic`.
    ShippedFor(String),
    /// This fit.
    Fit(Box<Fit>),
    /// One of Regan's models with these parameters, whatever the rating. It gives no overall z.
    Stated {
        /// The model.
        model: Box<ReganModel>,
        /// Its σ.
        sigma: f64,
        /// Its c.
        c: f64,
    },
}

/// A fit that is given, or else the default one.
pub(crate) fn given_or_shipped(fit: Option<&Fit>) -> Expectation {
    fit.map_or(Expectation::Shipped, |fit| Expectation::Fit(fit.clone().into()))
}

/// The shipped fit with this name, or else the fit in the file at this path.
///
/// # Errors
/// If there is neither, or the file is not a valid fit.
pub fn load_fit(name: &str) -> Result<Fit, Error> {
    let from_file = || {
        let text = read_file("fit", name, catalogue::ALL.iter().map(|fit| fit.name))?;
        Fit::from_json(&text).with_context(|| format!("cannot use the fit {name}"))
    };
    Fit::shipped(name).map_or_else(from_file, Ok).map_err(Error::of)
}

/// The speed and pool that most of the games have.
pub(super) fn usual_kind(corpus: &Corpus) -> SpeedAndPool {
    let mut counts = BTreeMap::new();
    corpus.games().for_each(|game| *counts.entry(kind_of(game)).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(CLASSICAL_FIDE, |(kind, _)| kind)
}

/// The `given` fit or, without one, the nearest of the default fits. It need not apply.
pub(super) fn nearest_fit(given: Option<&Fit>, judge: Option<&Judge>, games: SpeedAndPool) -> Fit {
    given.cloned().unwrap_or_else(|| catalogue::nearest_default(judge, games).load())
}

/// [`nearest_fit`] for these games.
pub(crate) fn fit_for(given: Option<&Fit>, games: &Analysed) -> Fit {
    nearest_fit(given, Some(games.judge()), usual_kind(games.corpus()))
}

/// Refuses a fit that was made for another engine or plan.
pub(crate) fn for_judge(fit: Fit, judge: &Judge) -> Result<Fit, FitError> {
    fit.check_judge(judge)?;
    Ok(fit)
}

/// An expectation, once the games are known.
#[expect(clippy::large_enum_variant, reason = "a job has only one")]
pub(crate) enum Expected {
    Fit(Fit),
    Stated(FittedRegan<Parameters>),
}

impl Expectation {
    /// Jobs call this first, so that an impossible expectation costs no engine time.
    pub(super) fn check(&self) -> Result<(), Problem> {
        match self {
            Expectation::ShippedFor(model) if catalogue::of_model(model).next().is_none() => {
                Err(Problem::bad_request(format!("no fit is shipped for the model \"{model}\""))
                    .with(Remedy::NameFit))
            }
            Expectation::Stated { model, sigma, c } => {
                model.stated(*sigma, *c).map(drop).map_err(|error| Problem::bad_request(error.to_string()))
            }
            _ => Ok(()),
        }
    }

    /// How the fit differs from this judge, if it does not hold for it.
    pub(super) fn mismatch(&self, judge: &Judge) -> Option<OtherJudge> {
        self.resolve(judge, CLASSICAL_FIDE).ok()?.fit()?.check_judge(judge).err()
    }

    /// If neither this nor any shipped fit holds for a judge's values: the deepest plan that it does hold for, of those
    /// whose searches they have.
    pub(super) fn fallback(&self, judge: &Judge) -> Option<Plan> {
        if catalogue::ALL.iter().any(|fit| fit.is_for(judge)) {
            return None;
        }
        let mut held = Plan::all().into_iter().filter(|plan| *plan != judge.plan && judge.plan.holds(plan));
        let holds = |plan: &Plan| self.mismatch(&Judge { plan: plan.clone(), ..judge.clone() }).is_none();
        held.find(holds).filter(|_| self.mismatch(judge).is_some())
    }

    /// Reads stored values under their [fallback](Expectation::fallback), if they have one. Every result then says so.
    pub(super) fn fall_back(&self, games: &mut Selected) {
        let Ok(Some(stored)) = games.corpus().judge() else { return };
        let Some(plan) = self.fallback(stored) else { return };
        let (own, remedy) = (&stored.plan, stored.plan.is_former().then_some(Remedy::DeeperPlan));
        let mut message =
            format!("The values are of the plan {own}, which has no fit, so they are read under {plan}");
        message
            .extend(remedy.as_ref().map(|_| ". For the deeper check, the engine adds only what they lack"));
        games.convert(&plan);
        games.add_doubt(Problem::new(Kind::FormerPlan, message).with(remedy));
    }

    pub(super) fn resolve(&self, judge: &Judge, games: SpeedAndPool) -> anyhow::Result<Expected> {
        Ok(match self {
            Expectation::Shipped => Expected::Fit(nearest_fit(None, Some(judge), games)),
            Expectation::ShippedFor(model) => Expected::Fit(
                catalogue::nearest(model, Some(judge), games).context("the model has no shipped fit")?.load(),
            ),
            Expectation::Fit(fit) => Expected::Fit(Fit::clone(fit)),
            Expectation::Stated { model, sigma, c } => Expected::Stated(FittedRegan {
                skill: model.stated(*sigma, *c)?,
                definition: ReganModel::clone(model),
            }),
        })
    }
}

impl Expected {
    pub fn fit(&self) -> Option<&Fit> {
        if let Expected::Fit(fit) = self { Some(fit) } else { None }
    }

    /// `rules` are those by which the turns were selected.
    pub fn basis<'a>(&'a self, rules: &'a Rules) -> Basis<'a> {
        match self {
            Expected::Fit(fit) => Basis::Fit(fit, rules),
            Expected::Stated(model) => Basis::Stated(model),
        }
    }

    pub fn predictor(&self) -> Predictor<'_> {
        match self {
            Expected::Fit(fit) => fit.predictor(),
            Expected::Stated(model) => Predictor::uncalibrated(model),
        }
    }

    /// Refuses a fit that was made for another engine or plan.
    pub fn for_judge(self, judge: &Judge) -> Result<Expected, FitError> {
        self.fit().map(|fit| fit.check_judge(judge)).transpose()?;
        Ok(self)
    }
}
