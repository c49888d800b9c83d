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
    /// The share of moves that the test for occasional assistance supposes to be an engine's. A larger
    /// one sees real engines a little better, and lets a few odd moves cancel more of the others.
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
    /// that strong people see. Moves are scored at no higher intrinsic rating than this.
    pub strong_elo: f64,
    /// The cap, on the `log` scale, on how far the long line can change a move's value in that model.
    pub max_gain: f64,
    /// Derivatives by rating are central differences over this many points either way.
    pub elo_step: f64,
    /// The share of anybody's moves that the likelihood ratios suppose to be careless: any move that is no blunder.
    /// Without it, a move that people and engines both shun would count as an engine's if engines shun it less.
    pub careless_share: f64,
    /// The highest rating whose probabilities the likelihood ratios set an engine's against. Stronger people's are sharper
    /// than an engine's, so a weaker person's moves would pass for an engine's.
    pub reference_elo: f64,
    /// The rating of the far stronger person who takes the engine's place in the test `stronger`.
    pub stronger_elo: f64,
    /// The least by which that person is above the player.
    pub stronger_gap: f64,
    /// The rating of the strongest people. No credit is given for strength beyond it.
    pub strongest_elo: f64,
}

impl TestConstants {
    /// Those of the default fits, and of every new one. They were chosen on players and engines that no figure is from.
    pub const SHIPPED: TestConstants = TestConstants {
        max_error: 1.5,
        max_swing: 0.5,
        occasional_share: 0.5,
        critical_share: 0.4,
        critical_half_rank: 4.0,
        critical_power: 4.0,
        critical_weight: 1.25,
        strong_elo: 2700.0,
        max_gain: 0.5,
        elo_step: 50.0,
        careless_share: 0.012,
        reference_elo: 2500.0,
        stronger_elo: 3400.0,
        stronger_gap: 500.0,
        strongest_elo: 2850.0,
    };

    pub fn are_possible(&self) -> bool {
        let sizes =
            [self.max_error, self.max_swing, self.max_gain, self.critical_half_rank, self.critical_power];
        let ratings = [self.strong_elo, self.reference_elo, self.stronger_elo, self.strongest_elo];
        let steps = [self.elo_step, self.stronger_gap];
        [self.occasional_share, self.critical_share, self.careless_share]
            .iter()
            .all(|&share| share > 0.0 && share < 1.0)
            && sizes.iter().chain(&ratings).chain(&steps).all(|&size| size > 0.0 && size < 1e4)
            && self.critical_weight >= 0.0
    }
}
