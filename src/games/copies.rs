//! Finds games that have the same moves although their tags say that they are different games.
//!
//! A miswired relay shows one board's moves under two pairs of names, and nothing says whose they are. And a
//! player's own game, listed again under another round or date, would count twice.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::duplicates::{DISTINCTIVE_PLIES, OPENING_PLIES, RECENT_GAMES};
use super::{Color, Game, name};
use crate::parallel::Parallel;

/// Games that share this many first plies are the same game, however they end. Opening
/// theory can explain fewer.
const TELLING_PLIES: usize = 50;
/// The lower threshold for two games of one round, where there are fewer games to match by chance.
const TELLING_PLIES_IN_ROUND: usize = 40;
/// Names are slow to compare, so a game is compared with at most this many others that have its moves.
const MOST_TWINS: usize = 8;

/// A hash of the game's first `plies` moves that ignores their order, since a relay can transpose two.
fn hash_of_first(plies: usize, game: &Game) -> u64 {
    game.moves
        .iter()
        .take(plies)
        .fold(0, |sum, played| sum.wrapping_add(FixedState::default().hash_one(played)))
}

/// Hashes of a game's first moves with its event, and with its round. Two games that share one count as
/// having the same moves. A short game has none.
pub(crate) fn fingerprints(game: &Game) -> SmallVec<[u64; 2]> {
    let event = (name::key(game.event()), game.era().map(|date| date.year()));
    let print = |plies, round: Option<u32>| {
        FixedState::default().hash_one((hash_of_first(plies, game), &event, round))
    };
    let in_event = (game.plies() >= DISTINCTIVE_PLIES).then(|| print(TELLING_PLIES, None));
    let round = game.occasion.round.filter(|_| game.plies() >= TELLING_PLIES_IN_ROUND);
    in_event.into_iter().chain(round.map(|round| print(TELLING_PLIES_IN_ROUND, Some(round)))).collect()
}

/// For each game whose moves must not be scored, its index and the reason. `elsewhere` has the
/// fingerprints of other players' games that were read but not kept.
pub(crate) fn find(games: &[&Game], elsewhere: &[u64]) -> Vec<(usize, String)> {
    let mut reasons = vec![None; games.len()];
    for index in on_two_boards(games, elsewhere) {
        let reason = "another board of the event has the same moves, so neither pair is scored on them; remove the game that is wrong";
        reasons[index] = Some(reason.to_owned());
    }
    let starts = |game: &&Game| {
        let (opening, names) =
            (hash_of_first(OPENING_PLIES + 1, game), Color::BOTH.map(|color| game.name(color)));
        [FixedState::default().hash_one((opening, names)), opening, hash_of_first(TELLING_PLIES, game)]
    };
    let starts: Vec<[u64; 3]> = games.iter().par_map(starts).collect();
    let mut openings: HashMap<u64, SmallVec<[usize; 1]>> = HashMap::default();
    for (index, game) in games.iter().enumerate().filter(|(_, game)| game.plies() > OPENING_PLIES) {
        for start in starts[index] {
            let earlier = openings.entry(start).or_default();
            let recent = earlier.iter().rev().take(RECENT_GAMES).copied().filter(|&other| other != index);
            let mut twins = recent
                .filter(|&other| reasons[other].is_none() && have_same_moves(games[other], game))
                .take(MOST_TWINS);
            if let Some(other) = twins.find(|&other| share_players(games[other], game)) {
                let (kept, repeat) =
                    if game.plies() > games[other].plies() { (index, other) } else { (other, index) };
                reasons[repeat].get_or_insert_with(|| {
                    format!(
                        "a player has the same moves in another game ({}), so they are scored there alone",
                        super::game::title(&games[kept].tags)
                    )
                });
            }
            earlier.push(index);
        }
    }
    reasons.into_iter().enumerate().filter_map(|(index, reason)| Some((index, reason?))).collect()
}

fn on_two_boards(games: &[&Game], elsewhere: &[u64]) -> Vec<usize> {
    let mut boards: HashMap<u64, SmallVec<[usize; 1]>> = HashMap::default();
    for (index, prints) in games.iter().par_map(|game| fingerprints(game)).enumerate() {
        prints.into_iter().for_each(|print| boards.entry(print).or_default().push(index));
    }
    let elsewhere: HashSet<u64> =
        elsewhere.iter().copied().filter(|print| boards.contains_key(print)).collect();
    boards.retain(|print, twins| {
        let is_same_pair =
            |&twin: &usize| Color::BOTH.iter().all(|&color| is_same(games[twins[0]], games[twin], color));
        elsewhere.contains(print) || !twins[1..].iter().all(is_same_pair)
    });
    boards.into_values().flatten().collect()
}

fn is_same(a: &Game, b: &Game, color: Color) -> bool {
    a.shares_id(b, color) || name::alike(a.name(color), b.name(color))
}

fn have_same_moves(a: &Game, b: &Game) -> bool {
    let plies = a.plies().min(b.plies()).min(TELLING_PLIES);
    a.moves[plies - 1] == b.moves[plies - 1]
        && hash_of_first(plies, a) == hash_of_first(plies, b)
        && a.start == b.start
}

/// Whether two games share a player with the same colour. Short games must share both players, since a player
/// may well repeat a short game against someone else.
fn share_players(a: &Game, b: &Game) -> bool {
    let shares = |color: Color| a.name(color) != "?" && is_same(a, b, color);
    if a.plies().min(b.plies()) >= DISTINCTIVE_PLIES {
        Color::BOTH.into_iter().any(shares)
    } else {
        Color::BOTH.into_iter().all(shares)
    }
}
