//! How much time a player has for a move.

use super::Speed;

/// What is known of the time available. The time spent on the move is no part of it, since the player chooses that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timing {
    pub speed: Speed,
    pub is_online: bool,
    pub clock: Option<Clock>,
}

/// The clocks as the turn begins, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    /// The time with which the game began.
    pub base: f32,
    pub increment: f32,
    pub left: f32,
    pub opponents: Option<f32>,
}

impl Default for Timing {
    /// A classical game over the board, without clocks.
    fn default() -> Timing {
        Timing { speed: Speed::Classical, is_online: false, clock: None }
    }
}
