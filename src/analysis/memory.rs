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

/// How many moves are taken to be prepared, given a player's thinking times in seconds from move 1. A move whose time
/// is unknown ends the preparation, unless it is too early to count anyway.
pub(crate) fn prepared_moves(times: impl IntoIterator<Item = Option<f32>>) -> usize {
    let mut thought = 0.0;
    let is_prepared = |&(number, spent): &(u32, Option<f32>)| {
        thought += spent.filter(|_| number >= FIRST_TIMED_MOVE).map_or(0.0, |spent| spent.max(0.0));
        thought < MOST_THOUGHT && (spent.is_some() || number < Plan::FIRST_MOVE)
    };
    (1..=LAST_PREPARED_MOVE).zip(times).take_while(is_prepared).count()
}

/// The number of this side's last prepared move. It takes a classical game with clocks to tell, so for any other
/// this is 0.
pub(super) fn last_prepared_move(game: &Game, positions: &[Chess], color: Color) -> u32 {
    let number = |ply: usize| positions[ply].fullmoves().get();
    let mut own = (0..game.plies()).filter(|&ply| game.mover(ply) == color).peekable();
    let Some(&first) = own.peek().filter(|_| game.has_long_clocks()) else { return 0 };
    let time = |ply| {
        if number(ply) < Plan::FIRST_MOVE { game.clocks.least_spent(ply) } else { game.clocks.spent(ply) }
    };
    let before_set_up = (1..number(first)).map(|_| Some(0.0));
    prepared_moves(before_set_up.chain(own.map(time))) as u32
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
