//! Fits the correction's λ by penalised maximum likelihood. Without the penalty, its equations
//! would say that each test's expected and actual totals agree, when weighted by each regressor.

use nalgebra::{DMatrix, DVector, SMatrix, SVector};

use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::{CORRECTED, Correction, REGRESSORS, corrected_scores, regressors};
use crate::scoring::predictor::SideForecast;
use crate::stats::NotConverged;
use crate::stats::minimise::{Point, minimum};
use crate::stats::moments::mean_and_covariance;

const UNKNOWNS: usize = REGRESSORS * CORRECTED;
/// The precision of a weak normal prior at no correction, which keeps λ finite where a small sample has no data.
const PRIOR: f64 = 1.0;

/// The log-loss, its gradient and its Hessian.
type Derivatives = (f64, SVector<f64, UNKNOWNS>, SMatrix<f64, UNKNOWNS, UNKNOWNS>);

/// One turn, with its uncorrected probabilities.
struct Uncorrected {
    p: Vec<f64>,
    scores: Vec<SVector<f64, CORRECTED>>,
    played: usize,
    regressors: [f64; REGRESSORS],
}

impl Uncorrected {
    fn of(side: &SideForecast<'_>, rating: ModelRating, constants: &TestConstants) -> Vec<Uncorrected> {
        let turns = side.turns.iter().map(|(turn, forecast)| Uncorrected {
            p: forecast.uncorrected(rating),
            scores: forecast.values.iter().map(|value| corrected_scores(value, constants).into()).collect(),
            played: turn.played,
            regressors: regressors(rating, turn.situation.move_number()),
        });
        turns.collect()
    }

    fn derivatives(&self, correction: &Correction) -> Derivatives {
        let (mut p, x) = (self.p.clone(), self.regressors);
        correction.apply(&mut p, self.scores.iter().map(|&scores| scores.into()), x);
        let (mean, covariance) = mean_and_covariance(&p, &self.scores);
        let played = &self.scores[self.played];
        (
            -p[self.played].ln(),
            SVector::from_fn(|k, _| x[k / CORRECTED] * (mean[k % CORRECTED] - played[k % CORRECTED])),
            SMatrix::from_fn(|j, k| {
                x[j / CORRECTED] * x[k / CORRECTED] * covariance[(j % CORRECTED, k % CORRECTED)]
            }),
        )
    }
}

fn total(parts: impl Iterator<Item = Derivatives>) -> Derivatives {
    let zero = (0.0, SVector::zeros(), SMatrix::zeros());
    parts.fold(zero, |sum, part| (sum.0 + part.0, sum.1 + part.1, sum.2 + part.2))
}

pub(super) fn fit(
    games: &[(&SideForecast<'_>, ModelRating)],
    constants: &TestConstants,
) -> Result<Correction, NotConverged> {
    let games: Vec<_> =
        games.iter().par_map(|&(side, rating)| Uncorrected::of(side, rating, constants)).collect();
    let turns = games.iter().map(Vec::len).sum::<usize>() as f64;
    let unpack = |at: &DVector<f64>| {
        Correction(std::array::from_fn(|row| std::array::from_fn(|test| at[row * CORRECTED + test])))
    };
    let evaluate = |at: DVector<f64>| {
        let correction = unpack(&at);
        let of_game = |game: &Vec<Uncorrected>| total(game.iter().map(|turn| turn.derivatives(&correction)));
        let (cost, gradient, hessian) = total(games.iter().par_map(of_game));
        Point {
            cost: (cost + PRIOR * at.norm_squared() / 2.0) / turns,
            gradient: (DVector::from_column_slice(gradient.as_slice()) + PRIOR * &at) / turns,
            hessian: DMatrix::from_fn(UNKNOWNS, UNKNOWNS, |j, k| {
                (hessian[(j, k)] + PRIOR * f64::from(j == k)) / turns
            }),
            at,
            detail: (),
        }
    };
    Ok(unpack(&minimum(DVector::zeros(UNKNOWNS), evaluate).ok_or(NotConverged("the correction"))?.at))
}
