//! The constants that define the tests. See "Tests" in `docs/method.md`.
//!
//! A fit's error bars hold only for the constants that they were measured with, so each fit stores its own.

use serde::{Deserialize, Serialize};

/// The most that one error counts for where Regan's models are fitted by least squares, and in his intrinsic rating.
pub(crate) const MAX_ERROR: f64 = TestConstants::SHIPPED.max_error;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestConstants {
    /// One blunder counts for no more than this, so that it cannot dominate the sum.
    pub max_error: f64,
    /// Swing compares losses up to this size: which of two lost moves looked better means nothing.
    pub max_swing: f64,
    /// The share of moves that the test for occasional assistance supposes to be an engine's. A small
    /// one suits the faint signs of partial help, and larger shares are caught all the same.
    pub occasional_share: f64,
    /// The share that the test for critical moments supposes at a game's hardest turn.
    pub critical_share: f64,
    /// The criticality rank at which that share has fallen to half.
    pub critical_half_rank: f64,
    /// How steeply that share falls with rank. The fall is gradual, since a cheat does not know the
    /// model's ranking.
    pub critical_power: f64,
    /// The weight of the critical score in the overall one, beside the occasional score's 1.
    pub critical_weight: f64,
    /// The rating whose choices are a feature of the engine-move model: a shallow search misses much
    /// that strong people see. The rating-free z takes no player for stronger than this.
    pub strong_elo: f64,
    /// The cap, on the `log` scale, on how far the long line can change a move's value in that model.
    pub max_gain: f64,
    /// Derivatives by rating are central differences over this many points either way.
    pub elo_step: f64,
    /// The likelihood ratios score 0 at a turn where the median legal move loses less than this. Where nothing is
    /// at stake, an engine's moves look random, so random moves would look like an engine's.
    pub least_stake: f64,
    /// The rating of the far stronger person who takes the engine's place in the test `stronger`.
    pub stronger_elo: f64,
    /// The least by which that person is above the player.
    pub stronger_gap: f64,
    /// A rating that no person has reached, so that strength does not explain play above it.
    pub unreached_elo: f64,
    /// The rating of the strongest people. The rating-free z also sets such play against theirs.
    pub strongest_elo: f64,
}

impl TestConstants {
    /// Those of the default fits, and of every new one. They were fixed on players that no detection figure uses.
    pub const SHIPPED: TestConstants = TestConstants {
        max_error: 1.5,
        max_swing: 0.5,
        occasional_share: 0.1,
        critical_share: 0.4,
        critical_half_rank: 4.0,
        critical_power: 4.0,
        critical_weight: 0.45,
        strong_elo: 2700.0,
        max_gain: 0.5,
        elo_step: 50.0,
        least_stake: 0.08,
        stronger_elo: 3400.0,
        stronger_gap: 500.0,
        unreached_elo: 2900.0,
        strongest_elo: 2850.0,
    };

    pub fn are_possible(&self) -> bool {
        let sizes =
            [self.max_error, self.max_swing, self.max_gain, self.critical_half_rank, self.critical_power];
        let ratings = [self.strong_elo, self.stronger_elo, self.unreached_elo, self.strongest_elo];
        let steps = [self.elo_step, self.stronger_gap, self.least_stake];
        [self.occasional_share, self.critical_share].iter().all(|&share| share > 0.0 && share < 1.0)
            && sizes.iter().chain(&ratings).chain(&steps).all(|&size| size > 0.0 && size < 1e4)
            && self.critical_weight >= 0.0
    }
}
