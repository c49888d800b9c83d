//! How a game's clocks were set, as far as that is known before their readings are checked.

use super::increment::period;
use super::times::{SLACK, start};
use super::{Control, Reading};

/// In hours and minutes, no game begins with more than `2:30`. As minutes and seconds, that would be bullet.
const MOST_HOURS_AND_MINUTES: f32 = 150.0;

/// What a game's tags and starting position say of its clocks.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::games) struct Setting {
    pub control: Option<Control>,
    /// Whether the game may have begun with a minute or two: it is online, or named bullet, or from a set position.
    pub may_start_low: bool,
    /// For the side that moves first and for the other: whether it gave up half its time and the increment.
    pub berserk: [bool; 2],
    /// How many plies lie between White's first move and the game's starting position.
    pub plies_before: usize,
}

/// What a working clock can gain from one of a side's readings to the next.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The increment in each [`period`].
    pub increments: [f32; 3],
    pub berserk: [bool; 2],
    /// The tolerance on a reading, in seconds.
    pub slack: f32,
}

impl Setting {
    /// Whether readings in two parts, such as `1:30`, are hours and minutes and not minutes and seconds.
    pub(super) fn has_hours_and_minutes(&self, readings: &[Reading], left: &[Option<f32>]) -> bool {
        let Some(start) = start(left).filter(|_| readings.iter().any(|reading| reading.is_short)) else {
            return false;
        };
        let fits = |unit: f32| self.control.is_some_and(|control| control.begins_with(unit * start));
        fits(60.0) || !fits(1.0) && !self.may_start_low && start <= MOST_HOURS_AND_MINUTES
    }

    /// A move as people name it: `White's move 12`.
    pub(super) fn name_of(&self, ply: usize) -> String {
        let ply = self.plies_before + ply;
        format!("{}'s move {}", if ply.is_multiple_of(2) { "White" } else { "Black" }, ply / 2 + 1)
    }
}

impl Allowance {
    pub fn new(increments: [f32; 3], berserk: [bool; 2], is_in_minutes: bool) -> Allowance {
        Allowance { increments, berserk, slack: if is_in_minutes { 60.0 } else { SLACK } }
    }

    /// How much more time a side has at the later ply than increments explain.
    pub fn excess(&self, left: &[Option<f32>], earlier: usize, later: usize) -> Option<f32> {
        let increment = if self.berserk[later % 2] { 0.0 } else { self.increments[period(later)] };
        Some(left[later]? - left[earlier]? - ((later - earlier) / 2) as f32 * increment)
    }
}
