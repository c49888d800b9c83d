//! Fits the parameters of one of Regan's models by any method, as constants or as lines in rating.

use std::ops::Range;
use std::rc::Rc;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{FitError, Method, Observations};
use crate::model::regan::{Evaluation, fitted::LinearSkill};
use crate::parallel::Parallel;
use crate::stats::minimise::{Point, minimise};

const LEAST_TURNS: usize = 8;
/// Beyond this distance from its start, a parameter pays a quadratic penalty. That stops σ and c from
/// running off together along their ridge.
const FREE_RANGE: f64 = 7.0;
/// From this standard error in ln σ on, σ counts as unidentified: its interval spans a factor of thousands.
const VAGUE_LOG_SIGMA: f64 = 2.0;
/// A fit has converged when the remaining step is below this fraction of a standard error.
const CLOSE_ENOUGH: f64 = 0.2;

/// Whether a fit's σ and c can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The search reached a minimum.
    Converged,
    /// c is at the largest value that the curve allows.
    AtBound,
    /// σ and c ran off together, or the data cannot tell them apart. The probabilities can still be good.
    Ridge,
    /// The search stopped short of a minimum.
    NotConverged,
}

impl Status {
    /// What the user should know and do.
    pub(crate) fn advice(self) -> Option<&'static str> {
        match self {
            Status::Converged => None,
            Status::AtBound => Some(
                "c is at this curve's bound, so its standard error means nothing; another curve will fit better",
            ),
            Status::Ridge => Some(
                "the fit ran off along the sigma-c ridge: only their combination is determined, not either value. \
                 Use more turns, another curve, or a one-parameter model",
            ),
            Status::NotConverged => Some(
                "the fit did not converge, so do not rely on it. Use more turns, or another curve or method",
            ),
        }
    }
}

/// A minimisation problem. Its unknowns are the first `free` of the model's parameters and, if
/// `by_rating`, their slopes in standardised rating.
#[derive(Clone)]
pub(crate) struct Problem<'a> {
    observations: &'a Observations,
    clusters: Rc<[(usize, Range<usize>)]>,
    method: Method,
    /// Values for all parameters. Those after the first `free` stay fixed.
    pub held: LinearSkill,
    free: usize,
    by_rating: bool,
    /// Whether the data identify σ and c separately, whatever the method.
    identified: bool,
    /// How often each game counts, in a bootstrap.
    pub weights: Option<Vec<f64>>,
}

pub(crate) struct Detail {
    /// Each cluster's contribution to the gradient.
    pub influence: Vec<DVector<f64>>,
    pub fallbacks: usize,
}

/// Sums over the turns of one cluster.
struct ClusterSums {
    /// A row for each measured number: its sum, then its derivative with respect to each unknown.
    rows: DMatrix<f64>,
    /// For likelihood, the outer products of the turns' scores.
    information: DMatrix<f64>,
    fallbacks: usize,
}

impl<'a> Problem<'a> {
    /// Fits all parameters by likelihood. Any other method then moves σ and c alone, since its
    /// few sums cannot determine the weights of depths.
    pub fn solve(
        observations: &'a Observations,
        method: Method,
        by_rating: bool,
    ) -> Result<(Problem<'a>, Rc<Point<Detail>>), FitError> {
        if observations.turns.len() < LEAST_TURNS {
            return Err(FitError::TooLittle(format!(
                "only {} turns count, and a fit needs at least {LEAST_TURNS}; select more games",
                observations.turns.len()
            )));
        }
        if let Some(depth) = observations.model.depths.last().filter(|&&depth| depth > observations.depth) {
            return Err(FitError::Unsuitable(format!(
                "the model uses depth {depth}, but the analysis ends at depth {}",
                observations.depth
            )));
        }
        let centre = observations.model.start();
        let (free, held) = (centre.len(), LinearSkill { slope: vec![0.0; centre.len()], centre });
        let mut problem = Problem {
            observations,
            clusters: observations.clusters().into(),
            method: Method::Likelihood,
            held,
            free,
            by_rating,
            identified: true,
            weights: None,
        };
        let mut best = problem.descend();
        let variance = best
            .hessian
            .clone()
            .try_inverse()
            .map(|inverse| inverse[(0, 0)] / observations.turns.len() as f64);
        problem.identified =
            variance.is_some_and(|variance| (0.0..VAGUE_LOG_SIGMA.powi(2)).contains(&variance));
        if method != Method::Likelihood {
            (problem.method, problem.free) = (method, observations.model.shape_parameters());
            best = problem.descend();
        }
        Ok((problem, best))
    }

    /// Moves `held` to the minimum.
    pub fn descend(&mut self) -> Rc<Point<Detail>> {
        let parts = [&self.held.centre, &self.held.slope].into_iter().take(self.terms());
        let start: Vec<f64> = parts.flat_map(|part| &part[..self.free]).copied().collect();
        let best = minimise(start.into(), |at| self.evaluate(at));
        self.held = self.line(&best.at);
        best
    }

    fn terms(&self) -> usize {
        1 + usize::from(self.by_rating)
    }

    fn line(&self, at: &DVector<f64>) -> LinearSkill {
        let mut line = self.held.clone();
        for (part, values) in
            [&mut line.centre, &mut line.slope].into_iter().zip(at.as_slice().chunks(self.free))
        {
            part[..self.free].copy_from_slice(values);
        }
        line
    }

    pub fn evaluate(&self, at: DVector<f64>) -> Point<Detail> {
        let (line, unknowns) = (self.line(&at), at.len());
        let Problem { observations, method, free, by_rating, .. } = *self;
        let weights = self.weights.as_deref();
        let weight = |game: usize| weights.map_or(1.0, |weights| weights[game]);
        let drawn: Vec<_> = self.clusters.iter().filter(|(game, _)| weight(*game) > 0.0).collect();
        // Collected in order and summed on one thread, so that the thread count changes no digit.
        let tallies: Vec<ClusterSums> = drawn
            .iter()
            .par_map(|(_, turns)| {
                tally(observations, turns.clone(), &line, method, free, by_rating, &mut Evaluation::default())
            })
            .collect();
        let turns: f64 = drawn.iter().map(|(game, turns)| weight(*game) * turns.len() as f64).sum();
        let mut mean = DMatrix::zeros(tallies[0].rows.nrows(), 1 + unknowns);
        let mut information = DMatrix::zeros(unknowns, unknowns);
        for (tally, (game, _)) in tallies.iter().zip(&drawn) {
            mean += &tally.rows * (weight(*game) / turns);
            information += &tally.information * (weight(*game) / turns);
        }
        let jacobian = mean.columns(1, unknowns);
        let pull = |rows: &DMatrix<f64>| match method {
            Method::Likelihood => rows.row(0).columns(1, unknowns).transpose(),
            _ => jacobian.transpose() * rows.column(0),
        };
        let (cost, hessian) = match method {
            Method::Likelihood => (mean[(0, 0)], information),
            _ => (mean.column(0).norm_squared() / 2.0, jacobian.transpose() * jacobian),
        };
        let influence = tallies.iter().map(|tally| pull(&tally.rows) / turns).collect();
        let detail = Detail { influence, fallbacks: tallies.iter().map(|tally| tally.fallbacks).sum() };
        self.penalised(Point { at, cost, gradient: pull(&mean), hessian, detail })
    }

    fn excess(&self, unknown: usize, value: f64) -> f64 {
        let away = value - if unknown < self.free { self.observations.model.start()[unknown] } else { 0.0 };
        away - away.clamp(-FREE_RANGE, FREE_RANGE)
    }

    fn penalised(&self, mut point: Point<Detail>) -> Point<Detail> {
        for unknown in 0..point.at.len() {
            let excess = self.excess(unknown, point.at[unknown]);
            point.cost += 0.005 * excess * excess;
            point.gradient[unknown] += 0.01 * excess;
            // The small constant keeps a depth whose weight has vanished from looking unconverged.
            point.hessian[(unknown, unknown)] += if excess == 0.0 { 1e-9 } else { 0.01 };
        }
        point
    }

    pub fn status(&self, best: &Point<Detail>) -> Status {
        let model = &self.observations.model;
        let (turns, parameters) = (self.observations.turns.len() as f64, model.parameters(&self.held.centre));
        let strayed = (0..model.shape_parameters())
            .chain(model.first_further()..model.start().len())
            .any(|k| (self.held.centre[k] - model.start()[k]).abs() > FREE_RANGE - 1.5);

        if model.curve.max_c.is_some_and(|most| parameters.c > 0.99 * most) {
            Status::AtBound
        } else if strayed || !self.identified {
            Status::Ridge
        } else if best.distance() * turns.sqrt() < CLOSE_ENOUGH {
            Status::Converged
        } else {
            Status::NotConverged
        }
    }

    /// The unknowns' covariance by the sandwich estimator, which is valid even if the model is misspecified.
    pub fn covariance(&self, best: &Point<Detail>) -> Option<DMatrix<f64>> {
        let (unknowns, clusters) = (best.at.len(), best.detail.influence.len() as f64);
        let mut bread = best.hessian.clone();
        if self.method == Method::Likelihood {
            for unknown in 0..unknowns {
                let mut moved = best.at.clone();
                moved[unknown] += 1e-5;
                bread.set_column(unknown, &((self.evaluate(moved).gradient - &best.gradient) / 1e-5));
            }
            bread = (&bread + bread.transpose()) / 2.0;
        }
        let meat = best
            .detail
            .influence
            .iter()
            .fold(DMatrix::zeros(unknowns, unknowns), |sum, part| sum + part * part.transpose());
        let inverse = (bread + DMatrix::identity(unknowns, unknowns) * 1e-9).try_inverse()?;
        Some(&inverse * meat * &inverse * (clusters / (clusters - 1.0)))
    }
}

fn tally(
    observations: &Observations,
    turns: Range<usize>,
    line: &LinearSkill,
    method: Method,
    free: usize,
    by_rating: bool,
    evaluation: &mut Evaluation,
) -> ClusterSums {
    let terms = 1 + usize::from(by_rating);
    let (width, unknowns) = (method.width(), free * terms);
    // When fitting by rating, each residual must also be uncorrelated with standardised rating.
    let instruments = if method == Method::Likelihood { 1 } else { terms };
    let mut tally = ClusterSums {
        rows: DMatrix::zeros(width * instruments, 1 + unknowns),
        information: DMatrix::zeros(unknowns, unknowns),
        fallbacks: 0,
    };
    let (mut measured, mut row) = (vec![0.0; width * (1 + free)], DVector::zeros(1 + unknowns));
    for same_player in observations.turns[turns].chunk_by(|a, b| a.standardised == b.standardised) {
        let factors = [1.0, same_player[0].standardised];
        let parameters = observations.model.parameters(&line.at_standardised(factors[1]));
        for observation in same_player {
            observations.model.evaluate(
                &observations.inputs[observation.inputs.clone()],
                &parameters,
                evaluation,
            );
            method.measure(
                observation,
                &observations.inputs[observation.errors..],
                evaluation,
                &mut measured,
            );
            tally.fallbacks += usize::from(evaluation.fell_back);
            for (index, measured) in measured.chunks(1 + free).enumerate() {
                row[0] = measured[0];
                (0..unknowns).for_each(|unknown| {
                    row[1 + unknown] = measured[1 + unknown % free] * factors[unknown / free]
                });
                for (instrument, factor) in factors.iter().enumerate().take(instruments) {
                    tally
                        .rows
                        .row_mut(instrument * width + index)
                        .iter_mut()
                        .zip(&row)
                        .for_each(|(sum, value)| *sum += factor * value);
                }
            }
            if method == Method::Likelihood {
                tally.information.ger(1.0, &row.rows(1, unknowns), &row.rows(1, unknowns), 1.0);
            }
        }
    }
    tally
}
