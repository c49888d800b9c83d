//! One σ and c for a set of turns, with their uncertainty.

use serde::Serialize;
use statrs::statistics::Statistics;

use super::solve::Problem;
use super::{FitError, Method, Observations, Status};
use crate::model::regan::{Evaluation, Parameters};
use crate::parallel::Parallel;
use crate::stats::normal::critical_t;
use crate::stats::{bootstrap, jackknife::LEAST_CLUSTERS};

/// A fitted σ and c. Figures that cannot be estimated reliably are `None`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The fitting method.
    pub method: Method,
    /// The number of turns.
    pub turns: usize,
    /// The number of games.
    pub games: usize,
    /// Sensitivity: the smaller, the finer the differences that the player feels.
    pub sigma: f64,
    /// Competence: the larger, the rarer the blunders. It is NaN, and null in JSON, if the curve has no c.
    pub c: f64,
    /// The mean of −ln p of the moves played.
    pub log_loss: f64,
    /// Whether the search reached a minimum.
    pub status: Status,
    /// σ's standard error.
    pub sigma_se: Option<f64>,
    /// c's standard error.
    pub c_se: Option<f64>,
    /// σ's 95% interval.
    pub sigma_interval: Option<[f64; 2]>,
    /// c's 95% interval.
    pub c_interval: Option<[f64; 2]>,
    /// Whether the standard errors allow for dependence within games, which takes 20 games.
    pub clustered_by_game: bool,
    /// The correlation of ln σ and ln c.
    pub correlation: Option<f64>,
    /// The slope of ln c against ln σ along the ridge, where c is best for each σ.
    pub ridge_slope: Option<f64>,
    /// In a depth-mixture model, each depth with its weight.
    pub depth_weights: Vec<(usize, f64)>,
    /// In a depth-mixture model, the change in log-odds for each unit of swing.
    pub swing: Option<f64>,
    /// A formula's further parameters. Only the likelihood gives them errors.
    pub further: Vec<FurtherParameter>,
    /// The turns in which the relation had no proper solution.
    pub fallback_turns: usize,
    /// Present if a bootstrap was asked for.
    pub bootstrap: Option<Bootstrap>,
    #[serde(skip)]
    pub(crate) parameters: Parameters,
}

/// A parameter of a curve's formula, other than c.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FurtherParameter {
    /// Its name in the formula.
    pub name: String,
    /// The estimate.
    pub value: f64,
    /// Its standard error.
    pub se: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
}

/// The variation of σ and c over games drawn with replacement.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bootstrap {
    /// The number of draws.
    pub draws: usize,
    /// How many draws gave a fit that did not clearly converge. They are included in the figures.
    pub unsettled: usize,
    /// σ's standard deviation.
    pub sigma_se: f64,
    /// c's standard deviation.
    pub c_se: f64,
    /// The middle 95% of σ.
    pub sigma_interval: [f64; 2],
    /// The middle 95% of c.
    pub c_interval: [f64; 2],
}

impl Observations {
    /// Fits the model. The result does not depend on the number of threads.
    ///
    /// # Errors
    /// If there are too few turns, or the model needs depths that they lack.
    pub fn fit(&self, method: Method) -> Result<Estimate, FitError> {
        self.fit_with_bootstrap(method, 0, 0)
    }

    /// Fits the model, and again on each of `draws` resamplings of the games.
    ///
    /// # Errors
    /// As [`Observations::fit`], or if a bootstrap has fewer than five games to draw from.
    pub fn fit_with_bootstrap(&self, method: Method, draws: usize, seed: u64) -> Result<Estimate, FitError> {
        if draws > 0 && self.games.len() < LEAST_CLUSTERS {
            return Err(FitError::TooLittle(format!(
                "a bootstrap by game needs at least {LEAST_CLUSTERS} games, and there are {}",
                self.games.len()
            )));
        }
        let (problem, best) = Problem::solve(self, method, false)?;
        let (status, parameters) = (problem.status(&best), self.model.parameters(&problem.held.centre));
        let covariance = problem.covariance(&best).filter(|_| status <= Status::AtBound);
        // Intervals are symmetric in the parameters that were fitted, and so stay positive.
        let c_index = self.model.shape_parameters() - 1;
        let deviation = |index: usize| {
            Some(covariance.as_ref()?.get((index, index))?.sqrt()).filter(|value| value.is_finite())
        };
        // Student's t, because the standard errors are themselves estimated from the clusters.
        let freedom = best.detail.influence.len() as f64 - 1.0;
        let reach = critical_t(freedom);
        let interval = |index: usize, pick: &dyn Fn(&Parameters) -> f64| {
            let deviation = deviation(index)?;
            let [a, b] = [-reach?, reach?].map(|z| {
                let mut moved = problem.held.centre.clone();
                moved[index] += z * deviation;
                pick(&self.model.parameters(&moved))
            });
            Some([a.min(b), a.max(b)])
        };
        let (has_c, first) = (self.model.curve.has_c, self.model.first_further());
        let further = |(own, name): (usize, &String)| FurtherParameter {
            name: name.clone(),
            value: parameters.further[own],
            se: deviation(first + own).map(|deviation| parameters.further[own] * deviation),
            interval: interval(first + own, &|moved| moved.further[own]),
        };
        let joint = covariance.as_ref().filter(|_| has_c && c_index == 1 && status == Status::Converged);
        Ok(Estimate {
            method,
            turns: self.turns.len(),
            games: self.games.len(),
            sigma: parameters.sigma,
            c: if has_c { parameters.c } else { f64::NAN },
            log_loss: self.log_loss(&parameters),
            status,
            sigma_se: deviation(0).map(|deviation| parameters.sigma * deviation),
            c_se: deviation(c_index)
                .filter(|_| has_c)
                .map(|deviation| parameters.c * parameters.c_derivative.abs() * deviation),
            sigma_interval: interval(0, &|moved| moved.sigma),
            c_interval: interval(c_index, &|moved| moved.c).filter(|_| has_c),
            clustered_by_game: self.clusters_by_game(),
            correlation: joint
                .map(|v| v[(0, 1)] / (v[(0, 0)] * v[(1, 1)]).sqrt())
                .filter(|value| value.is_finite()),
            ridge_slope: joint
                .map(|v| parameters.c_derivative * v[(0, 1)] / v[(0, 0)])
                .filter(|value| value.is_finite()),
            depth_weights: self
                .model
                .depths
                .iter()
                .copied()
                .zip(parameters.weights.iter().copied())
                .collect(),
            swing: self.model.swing.then_some(parameters.swing),
            further: self.model.curve.parameters.iter().enumerate().map(further).collect(),
            fallback_turns: best.detail.fallbacks,
            bootstrap: (draws > 1).then(|| self.bootstrap(&problem, draws, seed)).flatten(),
            parameters,
        })
    }

    fn bootstrap(&self, problem: &Problem<'_>, draws: usize, seed: u64) -> Option<Bootstrap> {
        let refits = bootstrap::replicates(draws, seed, |random| {
            let mut weights = vec![0.0; self.games.len()];
            bootstrap::indices(self.games.len(), random).for_each(|game| weights[game] += 1.0);
            let mut redrawn = problem.clone();
            redrawn.weights = Some(weights);
            let best = redrawn.descend();
            (self.model.parameters(&redrawn.held.centre), redrawn.status(&best))
        });
        let (sigmas, cs) =
            (refits.iter().map(|(refit, _)| refit.sigma), refits.iter().map(|(refit, _)| refit.c));
        let has_c = self.model.curve.has_c;
        Some(Bootstrap {
            draws,
            unsettled: refits.iter().filter(|(_, status)| *status != Status::Converged).count(),
            sigma_se: sigmas.clone().std_dev(),
            c_se: if has_c { cs.clone().std_dev() } else { f64::NAN },
            sigma_interval: bootstrap::percentile_interval(sigmas)?,
            c_interval: if has_c { bootstrap::percentile_interval(cs)? } else { [f64::NAN; 2] },
        })
    }

    /// The mean of −ln p of the moves played.
    pub(crate) fn log_loss(&self, parameters: &Parameters) -> f64 {
        let of_game = |evaluation: &mut Evaluation, game: &std::ops::Range<usize>| {
            let losses = self.turns[game.clone()].iter().map(|observation| {
                self.model.evaluate(&self.inputs[observation.inputs.clone()], parameters, evaluation);
                -evaluation.p[observation.played].ln()
            });
            losses.sum::<f64>()
        };
        self.games.iter().par_map(|game| of_game(&mut Evaluation::default(), game)).sum::<f64>()
            / self.turns.len() as f64
    }
}
