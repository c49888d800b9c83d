//! One game's totals in every test: the actual sum of scores, and its moments under the model.

use nalgebra::SMatrix;

use super::definitions::{Scores, Test};
use super::side::{ScoredSide, ScoredTurn};
use super::standard::{Adjustment, Standard};
use crate::rating::ModelRating;
use crate::stats::moments::{mean_and_covariance, third_moments, weighted_sum};

/// The moments treat turns as independent. The variance model makes up for that.
#[derive(Clone, Debug)]
pub(crate) struct GameSums {
    pub turns: usize,
    pub rating: ModelRating,
    pub adjustment: Adjustment,
    /// What tells its field from others.
    pub event: String,
    /// The scores of the moves played.
    pub actual: Scores,
    pub expected: Scores,
    pub covariance: SMatrix<f64, { Test::COUNT }, { Test::COUNT }>,
    pub third_moment: Scores,
    pub mixed_moments: MixedMoments,
    /// The derivative of `expected` by the player's true rating, with each move's scores held fixed.
    pub per_point: Scores,
}

/// The mixed third central moments of the overall score x and the score `stronger` y.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MixedMoments {
    pub xxy: f64,
    pub xyy: f64,
}

impl GameSums {
    /// Of no turn.
    pub fn empty(Standard { rating, adjustment }: Standard, event: String) -> GameSums {
        let (turns, actual, expected, covariance, third_moment, mixed_moments, per_point) =
            Default::default();
        GameSums {
            turns,
            rating,
            adjustment,
            event,
            actual,
            expected,
            covariance,
            third_moment,
            mixed_moments,
            per_point,
        }
    }

    pub fn of(side: &ScoredSide<'_>) -> GameSums {
        GameSums::of_turns(side, &side.turns)
    }

    /// The sums of a game that has these turns in place of its own.
    pub fn of_turns<'a>(
        side: &ScoredSide<'_>,
        turns: impl IntoIterator<Item = &'a ScoredTurn<'a>>,
    ) -> GameSums {
        let mut sums = GameSums::empty(
            Standard { rating: side.rating, adjustment: side.adjustment },
            side.event.clone(),
        );
        for ScoredTurn { turn, p, gradient, scores, .. } in turns {
            let (expected, covariance) = mean_and_covariance(p, scores);
            sums.turns += 1;
            sums.actual += scores[turn.played];
            sums.expected += expected;
            sums.covariance += covariance;
            sums.third_moment += third_moments(p, scores, &expected);
            for (p, scores) in p.iter().zip(scores) {
                let [x, y] = [Test::Overall, Test::Stronger].map(|test| scores[test] - expected[test]);
                sums.mixed_moments.xxy += p * x * x * y;
                sums.mixed_moments.xyy += p * x * y * y;
            }
            sums.per_point += weighted_sum(gradient, scores);
        }
        sums
    }

    /// The third central moment of a weighted sum of one ratio test or, at most, the overall one and `stronger`.
    pub fn third_moment_of(&self, weights: &Scores) -> f64 {
        let ([x, y], MixedMoments { xxy, xyy }) =
            ([weights[Test::Overall], weights[Test::Stronger]], self.mixed_moments);
        weights.map(|weight| weight.powi(3)).dot(&self.third_moment) + 3.0 * x * y * (x * xxy + y * xyy)
    }

    /// What the game is measured against.
    pub fn standard(&self) -> Standard {
        Standard { rating: self.rating, adjustment: self.adjustment }
    }

    /// Measures the game against another standard. The moves stay scored at the rating that they were.
    pub fn hold_to(&mut self, standard: Standard) {
        self.adjustment = standard.scored_at(self.rating).adjustment;
    }

    /// The mean of a test's sum, at the strength that the player is expected to have.
    pub fn mean(&self, test: Test) -> f64 {
        self.expected[test] + self.adjustment.shift * self.per_point[test]
    }

    pub fn variance(&self, test: Test) -> f64 {
        self.covariance[(test as usize, test as usize)]
    }
}

/// How many turns these games have.
pub(crate) fn total_turns(games: &[GameSums]) -> usize {
    games.iter().map(|game| game.turns).sum()
}

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use super::*;
    use crate::scoring::for_tests::{scored, side, turn};

    #[test]
    fn the_sums_and_moments_of_two_turns_have_their_reference_values() {
        let (first, second) = (turn(2), turn(0));
        let mut turns = vec![
            scored(&first, &[0.5, 0.3, 0.2], &[4e-4, -1e-4, -3e-4]),
            scored(&second, &[0.7, 0.3], &[2e-4, -2e-4]),
        ];
        let moves = turns.iter_mut().flat_map(|turn| &mut turn.scores);
        for (scores, own) in moves.zip([(0.2, 0.1), (-0.1, -0.05), (0.6, -0.2), (-0.05, 0.03), (0.4, -0.1)]) {
            (scores[Test::Overall], scores[Test::Stronger]) = own;
        }
        let sums = GameSums::of(&side(2200.0, turns));
        let (x, y, mut credited) = (Test::Overall, Test::Stronger, Scores::zeros());
        (credited[x], credited[y]) = (1.0, -0.5);
        for (found, expected) in [
            (sums.turns as f64, 2.0),
            (sums.actual[x], 0.55),
            (sums.expected[x], 0.275),
            (sums.expected[y], -0.014),
            (sums.variance(x), 0.101_425),
            (sums.covariance[(x as usize, y as usize)], -0.023_835),
            (sums.third_moment[x], 0.014_122_5),
            (sums.third_moment_of(&credited), 0.031_834_821),
            (sums.per_point[x], -0.000_18),
        ] {
            assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
        }
    }
}
