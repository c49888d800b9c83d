//! How a game ends on the board.

use shakmaty::{Chess, EnPassantMode, Position, zobrist::Zobrist64};

use super::Color;

/// A final position after which no move can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FinalPosition {
    MateBy(Color),
    Stalemate,
}

impl FinalPosition {
    pub fn of(position: &Chess) -> Option<FinalPosition> {
        let last_mover = position.turn().fold_wb(Color::Black, Color::White);
        let ending =
            || if position.is_check() { FinalPosition::MateBy(last_mover) } else { FinalPosition::Stalemate };
        position.legal_moves().is_empty().then(ending)
    }

    pub fn white_half_points(self) -> u32 {
        match self {
            FinalPosition::MateBy(winner) => winner.pick(2, 0),
            FinalPosition::Stalemate => 1,
        }
    }
}

/// Whether the last of a game's positions ends it, with both sides claiming every draw that they can.
pub(crate) fn is_over(positions: &[Chess]) -> bool {
    let Some(last) = positions.last() else { return false };
    let hash = |position: &Chess| position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal);
    let reversible = positions.iter().rev().take(last.halfmoves() as usize + 1);
    last.is_game_over()
        || last.halfmoves() >= 100
        || reversible.filter(|earlier| hash(earlier) == hash(last)).count() >= 3
}
