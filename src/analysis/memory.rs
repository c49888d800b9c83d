//! The turns that may have been played from memory. See "Memory" in `docs/method.md`.

use std::collections::{HashMap, HashSet};

use shakmaty::{Chess, EnPassantMode, Position, zobrist::Zobrist64};

use super::{Corpus, SideIndex};
use crate::engine::Plan;
use crate::games::{Color, Game};

/// A player's preparation ends once they have thought for this many seconds in all.
const MOST_THOUGHT: f32 = 300.0;
/// The time of earlier moves is not added, since a latecomer's clock runs without them.
const FIRST_TIMED_MOVE: u32 = 3;
/// Preparation is taken to end here at the latest, so that a fast player's whole game is not left out.
const LAST_PREPARED_MOVE: u32 = 25;

pub(super) fn hash(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

/// The ply of this side's first move that is not taken to be prepared. It takes a classical game with clocks
/// to tell, so for any other this is 0. A move whose time is unknown ends the preparation, unless it is too
/// early to count anyway.
pub(super) fn end_of_preparation(game: &Game, positions: &[Chess], color: Color) -> usize {
    let mut thought = 0.0;
    let ends = |&ply: &usize| {
        let number = positions[ply].fullmoves().get();
        if number >= FIRST_TIMED_MOVE {
            thought += game.clocks.least_spent(ply).map_or(0.0, |spent| spent.max(0.0));
        }
        number > LAST_PREPARED_MOVE
            || thought >= MOST_THOUGHT
            || game.clocks.spent(ply).is_none() && number >= Plan::FIRST_MOVE
    };
    if !game.has_long_clocks() {
        return 0;
    }
    (0..game.plies()).filter(|&ply| game.mover(ply) == color).find(ends).unwrap_or(game.plies())
}

/// For each of a player's selected sides, the plies whose position they have had in an earlier game.
pub(super) fn familiar_plies(
    corpus: &Corpus,
    mut seats: Vec<SideIndex>,
) -> HashMap<SideIndex, HashSet<usize>> {
    let game = |index: usize| &corpus.records[index].game;
    seats.retain(|&(index, _)| game(index).copy.is_none());
    seats.sort_by_cached_key(|&(index, _)| game(index).order_of_play());
    let mut had = HashSet::new();
    let familiar = |(index, color): SideIndex| {
        let positions = game(index).positions();
        let own = (0..game(index).plies()).filter(|&ply| game(index).mover(ply) == color);
        let hashes: Vec<(usize, Zobrist64)> = own.map(|ply| (ply, hash(&positions[ply]))).collect();
        let plies = hashes.iter().filter(|(_, hash)| had.contains(hash)).map(|(ply, _)| *ply).collect();
        had.extend(hashes.into_iter().map(|(_, hash)| hash));
        ((index, color), plies)
    };
    seats.into_iter().map(familiar).collect()
}
