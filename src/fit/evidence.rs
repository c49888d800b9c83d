//! What one game says: each test's actual sum, and its mean and variance under a model.

use nalgebra::{SMatrix, SVector};

use super::predictor::{Forecast, Predictor};
use crate::analysis::Side;
use crate::model::scores::{Scores, TESTS, Test};

/// One number for each test.
pub(crate) type Sums = SVector<f64, TESTS>;
type Covariance = SMatrix<f64, TESTS, TESTS>;

/// Slopes in rating are taken over this many points either way.
const ELO_STEP: f64 = 50.0;

/// The mean and covariance of the scores of a move drawn from `p`.
pub(super) fn moments(p: &[f64], scores: &[Scores]) -> (Sums, Covariance) {
    let mean = mean(p, scores);
    let gaps = scores.iter().map(|&scores| Sums::from(scores) - mean);
    (mean, gaps.zip(p).map(|(gap, p)| gap * gap.transpose() * *p).sum())
}

pub(crate) fn mean(p: &[f64], scores: &[Scores]) -> Sums {
    scores.iter().zip(p).map(|(&scores, p)| Sums::from(scores) * *p).sum()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub turns: usize,
    pub rating: f64,
    pub actual: Sums,
    pub expected: Sums,
    /// As if turns were independent.
    pub covariance: Covariance,
    /// The change in `expected` for each rating point.
    pub slope: Sums,
}

impl Evidence {
    pub fn of(predictor: &Predictor, side: &Side, rating: f64) -> Evidence {
        let mut evidence = Evidence { rating, ..Evidence::default() };
        side.turns.iter().for_each(|turn| evidence.add(&predictor.forecast(&turn.situation), turn.played));
        evidence
    }

    pub fn add(&mut self, forecast: &Forecast<'_>, played: usize) {
        let (expected, covariance) = moments(&forecast.at(self.rating), &forecast.scores);
        let [above, below] =
            [ELO_STEP, -ELO_STEP].map(|step| mean(&forecast.at(self.rating + step), &forecast.scores));
        self.turns += 1;
        self.actual += Sums::from(forecast.scores[played]);
        self.expected += expected;
        self.covariance += covariance;
        self.slope += (above - below) / (2.0 * ELO_STEP);
    }
}

/// A sum whose distribution among real players is calibrated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Statistic {
    Test(Test),
    /// The mean of the classic tests' textbook z-scores.
    Headline,
}

/// One game's part in a statistic, signed so that more is stronger play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub turns: f64,
    pub rating: f64,
    /// Actual less expected.
    pub excess: f64,
    pub variance: f64,
    pub slope: f64,
}

impl Statistic {
    /// The terms of one player's games, without those in which no turn counts.
    pub fn terms(self, games: &[Evidence]) -> Vec<Term> {
        let mut weights = Sums::zeros();
        match self {
            Statistic::Test(test) => weights[test as usize] = test.direction(),
            Statistic::Headline => {
                for test in Test::CLASSIC {
                    let variance: f64 =
                        games.iter().map(|game| game.covariance[(test as usize, test as usize)]).sum();
                    weights[test as usize] =
                        test.direction() / (Test::CLASSIC.len() as f64 * variance.max(1e-12).sqrt());
                }
            }
        }
        let term = |game: &Evidence| Term {
            turns: game.turns as f64,
            rating: game.rating,
            excess: weights.dot(&(game.actual - game.expected)),
            variance: weights.dot(&(game.covariance * weights)),
            slope: weights.dot(&game.slope),
        };
        games.iter().filter(|game| game.turns > 0).map(term).collect()
    }
}
