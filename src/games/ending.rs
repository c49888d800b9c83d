//! When a game that is being played out is over.

use shakmaty::{Chess, EnPassantMode, Position, zobrist::Zobrist64};

/// Whether the last of a game's positions ends it, with both sides claiming every draw that they can.
pub(crate) fn is_over(positions: &[Chess]) -> bool {
    let Some(last) = positions.last() else { return false };
    let hash = |position: &Chess| position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal);
    let reversible = positions.iter().rev().take(last.halfmoves() as usize + 1);
    last.is_game_over()
        || last.halfmoves() >= 100
        || reversible.filter(|earlier| hash(earlier) == hash(last)).count() >= 3
}
