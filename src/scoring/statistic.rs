//! The statistics that get a z, each as a sum of one term for every game.

use serde::Serialize;

use super::definitions::{Needs, Scores, Test};
use super::standard::Adjustment;
use super::sums::GameSums;
use crate::rating::ModelRating;

/// A weighted sum of tests, whose distribution among real players is calibrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    /// The mean of the three classic tests' textbook z-scores.
    Classic,
    /// One test alone.
    #[serde(untagged)]
    Test(Test),
}

/// One game's part in a statistic, signed so that more is stronger play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameTerm<'a> {
    /// n_g in the docs.
    pub turns: f64,
    pub rating: ModelRating,
    pub adjustment: Adjustment,
    pub event: &'a str,
    /// The actual sum minus the expected one.
    pub excess: f64,
    /// V_g: the textbook variance, which treats turns as independent.
    pub variance: f64,
    /// The third central moment for a likelihood ratio, whose z allows for skewness; otherwise 0.
    pub third_moment: f64,
    /// D_g: how much the expected sum rises for each point of true rating.
    pub per_point: f64,
    /// w_g: the weight that the four figures above have been given.
    pub weight: f64,
}

impl GameTerm<'_> {
    /// The term of a game whose scores count by this weight.
    pub fn weighted(self, weight: f64) -> Self {
        GameTerm {
            excess: weight * self.excess,
            variance: weight.powi(2) * self.variance,
            third_moment: weight.powi(3) * self.third_moment,
            per_point: weight * self.per_point,
            weight,
            ..self
        }
    }

    /// √(V_g·n_g): how much the sum rises if each turn's score does by one of its standard deviations.
    pub fn per_style(&self) -> f64 {
        (self.variance * self.turns).sqrt()
    }
}

pub(crate) fn total_excess(games: &[GameTerm<'_>]) -> f64 {
    games.iter().map(|game| game.excess).sum()
}

pub(crate) fn total_per_point(games: &[GameTerm<'_>]) -> f64 {
    games.iter().map(|game| game.per_point).sum()
}

/// The standard deviation of the total, if turns were independent and the rating exact.
pub(crate) fn independent_sd(games: &[GameTerm<'_>]) -> f64 {
    games.iter().map(|game| game.variance).sum::<f64>().sqrt()
}

impl Statistic {
    pub const OVERALL: Statistic = Statistic::Test(Test::Overall);
    pub const STRENGTH: Statistic = Statistic::Test(Test::Strength);

    pub fn label(self) -> &'static str {
        match self {
            Statistic::Classic => "three classic tests",
            Statistic::Test(test) => test.label(),
        }
    }

    /// Whether it is a likelihood ratio. Those scores depend on p itself, so the correction cannot
    /// centre them, and a few unlikely moves give their sum a long upper tail.
    pub fn is_ratio(self) -> bool {
        matches!(self, Statistic::Test(test) if test.needs() == Needs::EngineMoves)
    }

    /// The weight of each test in it, for one player's games.
    pub fn weights(self, games: &[GameSums]) -> Scores {
        let mut weights = Scores::zeros();
        match self {
            Statistic::Test(test) => weights[test] = test.direction(),
            Statistic::Classic => {
                for test in Test::CLASSIC {
                    let variance: f64 = games.iter().map(|game| game.variance(test)).sum();
                    weights[test] =
                        test.direction() / (Test::CLASSIC.len() as f64 * variance.max(1e-12).sqrt());
                }
            }
        }
        weights
    }

    /// The terms of one player's games, without those in which no turn counts.
    pub fn terms(self, games: &[GameSums]) -> Vec<GameTerm<'_>> {
        self.weighted_terms(&self.weights(games), games)
    }

    /// [`Statistic::terms`], with other weights than its own.
    pub(super) fn weighted_terms<'a>(self, weights: &Scores, games: &'a [GameSums]) -> Vec<GameTerm<'a>> {
        let counted = games.iter().filter(|game| game.turns > 0);
        counted
            .map(|game| GameTerm {
                turns: game.turns as f64,
                rating: game.rating,
                adjustment: if self.is_ratio() { game.adjustment } else { game.adjustment.without_style() },
                event: &game.event,
                excess: weights.dot(&(game.actual - game.expected)),
                variance: weights.dot(&(game.covariance * weights)),
                third_moment: if self.is_ratio() { game.third_moment_of(weights) } else { 0.0 },
                per_point: weights.dot(&game.per_point),
                weight: 1.0,
            })
            .collect()
    }
}
