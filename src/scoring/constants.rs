//! The constants that define the tests. See "Tests" in `docs/method.md`.
//!
//! A fit's error bars hold only for the constants that they were measured with, so each fit stores its own.

use serde::{Deserialize, Serialize};

/// The most that one error counts for where Regan's models are fitted by least squares, and in his intrinsic rating.
pub(crate) const MAX_ERROR: f64 = TestConstants::FIRST.max_error;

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub least_stake: Option<f64>,
    /// The rating of the far stronger person who takes the engine's place in the test `stronger`, and the least
    /// by which they are above the player. Without it, a fit has no rating-free z, and its overall z gives no credit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stronger_elo: Option<[f64; 2]>,
    /// A rating that no person has reached, and that of the strongest people. Strength does not explain play above the
    /// first, so the rating-free z also sets such play against the second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strongest_elo: Option<[f64; 2]>,
}

impl TestConstants {
    /// The constants of every fit file that lists none, so they must never change. They were fixed on
    /// players that no detection figure uses.
    pub const FIRST: TestConstants = TestConstants {
        max_error: 1.5,
        max_swing: 0.5,
        occasional_share: 0.1,
        critical_share: 0.4,
        critical_half_rank: 4.0,
        critical_power: 4.0,
        critical_weight: 1.0 / 3.0,
        strong_elo: 2700.0,
        max_gain: 0.5,
        elo_step: 50.0,
        least_stake: None,
        stronger_elo: None,
        strongest_elo: None,
    };

    /// The constants of a new fit with a rating map. Those that differ were fixed on players that
    /// no detection figure uses.
    pub const SECOND: TestConstants = TestConstants {
        critical_weight: 0.45,
        least_stake: Some(0.08),
        stronger_elo: Some([3400.0, 500.0]),
        strongest_elo: Some([2900.0, 2850.0]),
        ..TestConstants::FIRST
    };

    pub fn first() -> TestConstants {
        TestConstants::FIRST
    }

    /// Whether a game of random moves scores 0 in the likelihood ratios, as a turn with nothing at stake does.
    pub fn sets_random_games_aside(&self) -> bool {
        self.least_stake.is_some()
    }

    /// Whether version 1 of the fit file can hold them.
    pub fn are_first_edition(&self) -> bool {
        self.least_stake.is_none() && self.stronger_elo.is_none() && self.strongest_elo.is_none()
    }

    pub fn are_possible(&self) -> bool {
        let sizes =
            [self.max_error, self.max_swing, self.max_gain, self.critical_half_rank, self.critical_power];
        let ratings = self.stronger_elo.iter().chain(&self.strongest_elo).flatten();
        let further = self.least_stake.iter().chain(ratings);
        [self.occasional_share, self.critical_share].iter().all(|&share| share > 0.0 && share < 1.0)
            && sizes
                .iter()
                .chain([&self.elo_step, &self.strong_elo])
                .chain(further)
                .all(|&size| size > 0.0 && size < 1e4)
            && self.critical_weight >= 0.0
    }
}
