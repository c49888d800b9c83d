//! A choice that a player faced, and the move that they chose.
//!
//! These are plain data. `analysis` builds them from games and engine output, so the models
//! depend on neither.

mod speed;
mod spread;
mod timing;

use shakmaty::{Chess, Move, Position, san::SanPlus};

pub use speed::Speed;
pub use spread::Spread;
pub(crate) use spread::{CLIP, Candidate, Deeper};
pub(crate) use timing::{Clock, Timing};

/// What led to a position, as far as it is known.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Up to four moves, latest first: the opponent's, the player's own, and so on.
    pub moves: Vec<Move>,
    /// The position before the opponent's last move.
    pub before_reply: Option<Chess>,
    /// The moves on offer at the player's last turn, with their values.
    pub earlier: Option<(Vec<Move>, Spread)>,
}

impl History {
    /// `positions` holds the position before each of `moves`.
    pub fn new(moves: &[Move], positions: &[Chess], earlier: Option<&(Vec<Move>, Spread)>) -> History {
        History {
            moves: moves.iter().rev().take(4).copied().collect(),
            before_reply: moves.len().checked_sub(1).map(|ply| positions[ply].clone()),
            earlier: earlier.cloned(),
        }
    }
}

/// Everything that a model may know before the move is made.
#[derive(Clone, Debug)]
pub struct Situation {
    pub(crate) position: Chess,
    /// The legal moves, in the spread's order.
    pub(crate) moves: Vec<Move>,
    spread: Spread,
    pub(crate) history: History,
    pub(crate) timing: Timing,
}

impl Situation {
    pub(crate) fn new(
        position: Chess,
        (moves, spread): (Vec<Move>, Spread),
        history: History,
        timing: Timing,
    ) -> Situation {
        Situation { position, moves, spread, history, timing }
    }

    /// The engine's values.
    pub fn spread(&self) -> &Spread {
        &self.spread
    }

    /// The number of the move to be made.
    pub(crate) fn move_number(&self) -> u32 {
        self.position.fullmoves().get()
    }

    /// The legal moves in standard algebraic notation, in the spread's order.
    pub(crate) fn san(&self) -> Vec<String> {
        self.moves.iter().map(|&legal| SanPlus::from_move(self.position.clone(), legal).to_string()).collect()
    }

    /// The legal moves in UCI notation, in the spread's order.
    pub(crate) fn uci(&self) -> Vec<String> {
        self.moves.iter().map(|legal| legal.to_uci(self.position.castles().mode()).to_string()).collect()
    }
}

/// A turn that counts.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) situation: Situation,
    pub(crate) played: usize,
    pub(crate) ply: usize,
    /// The seconds that the move took, if they are known.
    pub(crate) spent: Option<f32>,
    /// Each second engine's name, and the index of its move in the spread.
    pub(crate) second_moves: Vec<(String, usize)>,
}

impl Turn {
    /// What the player faced.
    pub fn situation(&self) -> &Situation {
        &self.situation
    }

    /// The index in the spread of the move played; 0 is the engine's move.
    pub fn played(&self) -> usize {
        self.played
    }

    pub(crate) fn move_of(&self, engine: &str) -> Option<usize> {
        self.second_moves.iter().find(|(name, _)| name == engine).map(|(_, place)| *place)
    }

    pub(crate) fn spread(&self) -> &Spread {
        &self.situation.spread
    }
}
