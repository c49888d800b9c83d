//! Features from the speed and the clocks. With little time, people go more by habit and less by a move's value.

use shakmaty::Move;

use super::sparse::{Feature, Features};
use crate::turn::{Clock, Speed, Timing};

/// With this many seconds for the next ten moves, a player is halfway into time trouble.
const SHORT_OF_TIME: f32 = 240.0;

pub(super) struct Haste {
    timing: Timing,
    /// 0 for classical play, ½ for rapid, and 1 for blitz.
    fast: f64,
    /// From 0 with plenty of time, or without clocks, to 1 with none.
    trouble: f64,
}

impl Haste {
    pub fn new(timing: Timing) -> Haste {
        let fast = match timing.speed {
            Speed::Classical | Speed::Unclear => 0.0,
            Speed::Rapid => 0.5,
            Speed::Blitz | Speed::Bullet => 1.0,
        };
        let trouble = |clock: Clock| 1.0 / (1.0 + (clock.left + 10.0 * clock.increment) / SHORT_OF_TIME);
        Haste { timing, fast, trouble: timing.clock.map_or(0.0, trouble).into() }
    }

    pub fn describe_position(&self, features: &mut Features) {
        features.set(Feature::Rapid, self.timing.speed == Speed::Rapid);
        features.set(Feature::Blitz, self.timing.speed.is_fastest());
        let Some(Clock { base, increment, left, opponents }) = self.timing.clock else { return };
        // Every time is limited to those that tournaments have, so that a strange one cannot lead the networks astray.
        let log = |seconds: f32, most: f32| f64::from(seconds.min(most) + 10.0).ln();
        features.set(Feature::KnowsClock, 1);
        features.set(Feature::Allowance, log((base + 60.0 * increment).max(180.0), 9000.0) / 2.0 - 4.0);
        features.set(Feature::Increment, log(increment, 30.0) - 3.0);
        features.set(Feature::TimeLeft, log(left, 7200.0) / 2.0 - 3.0);
        features.set(Feature::ShareLeft, 2.0 * (left / base.max(1.0)).min(1.1) - 1.0);
        features.set(Feature::TimeTrouble, 2.0 * self.trouble);
        let lead = opponents.map_or(0.0, |theirs| log(theirs, 7200.0) - log(left, 7200.0));
        features.set(Feature::OpponentsTime, lead.clamp(-2.0, 2.0) / 2.0);
    }

    /// `loss` is the move's compressed loss, and `habit` how usual the board network finds it.
    pub fn describe(&self, legal: Move, loss: f64, habit: f64, features: &mut Features) {
        features.set(Feature::FastLoss, self.fast * (loss - 0.5));
        features.set(Feature::FastHabit, self.fast * habit);
        features.set(Feature::HurriedLoss, 2.0 * self.trouble * (loss - 0.5));
        features.set(Feature::HurriedHabit, 2.0 * self.trouble * habit);
        features.set(Feature::HurriedForcing, 2.0 * self.trouble * f64::from(legal.is_capture()));
    }
}
