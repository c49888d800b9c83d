//! The few of a game's sums from which the overall z comes. A season keeps these of every game.

use serde::{Deserialize, Serialize};

use super::definitions::Test::{self, Overall, Strength, Stronger};
use super::standard::{Adjustment, Standard};
use super::sums::{GameSums, MixedMoments};
use crate::rating::ModelRating;

const TESTS: [Test; 3] = [Overall, Stronger, Strength];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OverallSums {
    pub turns: usize,
    pub rating: f64,
    pub adjustment: Adjustment,
    /// For the engine score x, its twin y and the score for strength: the excess, the variance, the third moment, and the
    /// rise for each rating point.
    pub tests: [[f64; 4]; 3],
    /// The mixed moments xy, xxy and xyy.
    pub mixed: [f64; 3],
}

impl OverallSums {
    pub fn of(sums: &GameSums) -> OverallSums {
        let figures = |test: Test| {
            [
                sums.actual[test] - sums.expected[test],
                sums.variance(test),
                sums.third_moment[test],
                sums.per_point[test],
            ]
        };
        let MixedMoments { xxy, xyy } = sums.mixed_moments;
        OverallSums {
            turns: sums.turns,
            rating: sums.rating.0,
            adjustment: sums.adjustment,
            tests: TESTS.map(figures),
            mixed: [sums.covariance[(Overall as usize, Stronger as usize)], xxy, xyy],
        }
    }

    pub fn standard(&self) -> Standard {
        Standard { rating: ModelRating(self.rating), adjustment: self.adjustment }
    }

    /// Sums that give the same overall z, for a game of this field.
    pub fn in_field(&self, field: String) -> GameSums {
        let (mut sums, [xy, xxy, xyy]) = (GameSums::empty(self.standard(), field), self.mixed);
        for (test, [excess, variance, third_moment, per_point]) in TESTS.into_iter().zip(self.tests) {
            (sums.actual[test], sums.third_moment[test], sums.per_point[test]) =
                (excess, third_moment, per_point);
            sums.covariance[(test as usize, test as usize)] = variance;
        }
        let (x, y) = (Overall as usize, Stronger as usize);
        (sums.covariance[(x, y)], sums.covariance[(y, x)]) = (xy, xy);
        GameSums { turns: self.turns, mixed_moments: MixedMoments { xxy, xyy }, ..sums }
    }
}
