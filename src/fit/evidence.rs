//! What one game says: each score's actual sum, and its moments under a model.

use nalgebra::{SMatrix, SVector};
use serde::Serialize;

use crate::model::scores::Test;

/// Each test's score, then the overall one, then the slope of the log-likelihood in rating.
pub(crate) const MEASURES: usize = STRENGTH + 1;
const OVERALL: usize = Test::ALL.len();
pub(crate) const STRENGTH: usize = OVERALL + 1;
pub(crate) type Sums = SVector<f64, MEASURES>;

/// The mean and covariance of the scores of a move drawn from `p`.
pub(super) fn moments<const N: usize>(
    p: &[f64],
    scores: &[[f64; N]],
) -> (SVector<f64, N>, SMatrix<f64, N, N>) {
    let mean = mean(p, scores);
    let gaps = scores.iter().map(|&scores| SVector::from(scores) - mean);
    (mean, gaps.zip(p).map(|(gap, p)| gap * gap.transpose() * *p).sum())
}

pub(crate) fn mean<const N: usize>(p: &[f64], scores: &[[f64; N]]) -> SVector<f64, N> {
    scores.iter().zip(p).map(|(&scores, p)| SVector::from(scores) * *p).sum()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub turns: usize,
    pub rating: f64,
    pub event: String,
    pub actual: Sums,
    pub expected: Sums,
    /// As if turns were independent.
    pub covariance: SMatrix<f64, MEASURES, MEASURES>,
    /// The third central moments.
    pub skew: Sums,
    /// The change in `expected` for each rating point.
    pub slope: Sums,
}

/// A sum whose distribution among real players is calibrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    /// The mean of the classic tests' textbook z-scores.
    Classic,
    /// Both likelihood ratios together.
    #[serde(rename = "overall")]
    Ratios,
    /// The evidence for a higher rating. It gives intrinsic ratings, and is no test.
    Strength,
    #[serde(untagged)]
    Test(Test),
}

/// One game's part in a statistic, signed so that more is stronger play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'a> {
    pub turns: f64,
    pub rating: f64,
    pub event: &'a str,
    /// Actual less expected.
    pub excess: f64,
    pub variance: f64,
    /// The third central moment, where z allows for it, and otherwise 0.
    pub skew: f64,
    pub slope: f64,
}

impl Statistic {
    pub fn label(self) -> &'static str {
        match self {
            Statistic::Classic => "three classic tests",
            Statistic::Ratios => "overall",
            Statistic::Strength => "strength",
            Statistic::Test(test) => test.label(),
        }
    }

    /// Whether its scores depend on the model's own probabilities. The correction cannot centre
    /// those, and a few unlikely moves give their sum a long upper tail.
    pub fn is_ratio(self) -> bool {
        matches!(self, Statistic::Ratios | Statistic::Test(Test::Occasional | Test::Critical))
    }

    /// The weight of each measure, for one player's games.
    pub fn weights(self, games: &[Evidence]) -> Sums {
        let mut weights = Sums::zeros();
        match self {
            Statistic::Test(test) => weights[test as usize] = test.direction(),
            Statistic::Ratios => weights[OVERALL] = 1.0,
            Statistic::Strength => weights[STRENGTH] = 1.0,
            Statistic::Classic => {
                for test in Test::CLASSIC {
                    let variance: f64 =
                        games.iter().map(|game| game.covariance[(test as usize, test as usize)]).sum();
                    weights[test as usize] =
                        test.direction() / (Test::CLASSIC.len() as f64 * variance.max(1e-12).sqrt());
                }
            }
        }
        weights
    }

    /// The terms of one player's games, without those in which no turn counts.
    pub fn terms(self, games: &[Evidence]) -> Vec<Term<'_>> {
        let weights = self.weights(games);
        let counted = games.iter().filter(|game| game.turns > 0);
        counted
            .map(|game| Term {
                turns: game.turns as f64,
                rating: game.rating,
                event: &game.event,
                excess: weights.dot(&(game.actual - game.expected)),
                variance: weights.dot(&(game.covariance * weights)),
                skew: if self.is_ratio() { weights.dot(&game.skew) } else { 0.0 },
                slope: weights.dot(&game.slope),
            })
            .collect()
    }
}
