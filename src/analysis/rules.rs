//! Which turns count, and the reasons why the others do not.

use serde::{Deserialize, Serialize};

use crate::engine::Plan;

/// Which turns count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// The first move that counts (9). Earlier ones are mostly memory, and are not analysed.
    pub first_move: u32,
    /// The last move that counts, if there is one.
    pub last_move: Option<u32>,
    /// The largest advantage for either side, in centipawns, at which a turn counts (300).
    pub max_advantage: u16,
    /// Whether positions that occurred earlier in the game count (no).
    pub repetitions: bool,
    /// Whether to leave out what may be played from memory: short draws, known positions, a player's first quick
    /// moves, and positions that they have had in an earlier game (no).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub without_memory: bool,
    /// Whether to leave out the turns at which most moves are as good as the best (no). `without_memory` implies it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub without_idle: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Rules {
            first_move: Plan::FIRST_MOVE,
            last_move: None,
            max_advantage: 300,
            repetitions: false,
            without_memory: false,
            without_idle: false,
        }
    }
}

impl Rules {
    /// The rules for the trait model: won positions count, and what may be memory does not. The default is Regan's.
    pub(crate) fn of_trait_model() -> Rules {
        Rules { max_advantage: 600, without_memory: true, ..Rules::default() }
    }

    pub(crate) fn leaves_out_idle(&self) -> bool {
        self.without_idle || self.without_memory
    }

    /// The first move that counts, which is never earlier than the first move that plans analyse.
    pub(crate) fn first_counted_move(&self) -> u32 {
        self.first_move.max(Plan::FIRST_MOVE)
    }
}

/// How many turns do not count. Each is listed under the first reason that applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exclusions {
    /// Before the first move that counts.
    pub opening: usize,
    /// After the last move that counts.
    pub late: usize,
    /// With only one legal move.
    pub forced: usize,
    /// In a position that occurred earlier in the game.
    pub repeated: usize,
    /// Without values from the engine.
    pub unanalysed: usize,
    /// With one side too far ahead.
    pub decided: usize,
    /// In a game whose moves another game has too. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub copied: usize,
    /// Played within the player's first five minutes of thought. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub prepared: usize,
    /// In a position that the player has had in an earlier game. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub familiar: usize,
    /// In a position that was published before the game, or is in a book. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub known: usize,
    /// In a game that was drawn in 30 moves or fewer. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub short_draw: usize,
    /// With most moves as good as the best. JSON lists it only if there are any.
    #[serde(skip_serializing_if = "is_zero")]
    pub idle: usize,
}

/// Why one turn does not count. Each is a field of [`Exclusions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Exclusion {
    Opening,
    Late,
    Forced,
    Repeated,
    Unanalysed,
    Decided,
    Copied,
    Prepared,
    Familiar,
    Known,
    ShortDraw,
    Idle,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Exclusions {
    pub(crate) fn of<'a>(reasons: impl Iterator<Item = &'a Exclusion>) -> Exclusions {
        let mut total = Exclusions::default();
        for reason in reasons {
            *match reason {
                Exclusion::Opening => &mut total.opening,
                Exclusion::Late => &mut total.late,
                Exclusion::Forced => &mut total.forced,
                Exclusion::Repeated => &mut total.repeated,
                Exclusion::Unanalysed => &mut total.unanalysed,
                Exclusion::Decided => &mut total.decided,
                Exclusion::Copied => &mut total.copied,
                Exclusion::Prepared => &mut total.prepared,
                Exclusion::Familiar => &mut total.familiar,
                Exclusion::Known => &mut total.known,
                Exclusion::ShortDraw => &mut total.short_draw,
                Exclusion::Idle => &mut total.idle,
            } += 1;
        }
        total
    }
}
