//! Finds games that are not listings of one game, and yet have the same moves.
//!
//! A relay that is wired wrongly shows one board's moves under two pairs of names, and nothing says
//! whose they are. And a player's own game, listed again under another round or date, would count twice.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::duplicates::{DISTINCTIVE_PLIES, OPENING_PLIES, RECENT_GAMES};
use super::{Color, Game, name};

/// Games that share so many plies are the same, however they end. Opening theory can explain fewer.
const TELLING_PLIES: usize = 50;

fn hash_of_first(plies: usize, game: &Game) -> u64 {
    FixedState::default().hash_one(&game.moves[..game.plies().min(plies)])
}

/// The same for two long games of one event that have the same moves.
pub(crate) fn fingerprint(game: &Game) -> Option<u64> {
    (game.plies() >= DISTINCTIVE_PLIES).then(|| {
        let event = (name::key(game.event()), game.era().map(|date| date.year()));
        FixedState::default().hash_one((hash_of_first(TELLING_PLIES, game), event))
    })
}

/// For each game whose moves must not be scored, its index and the reason. `elsewhere` has the
/// fingerprints of other players' games that were read but not kept.
pub(crate) fn find(games: &[&Game], elsewhere: &[u64]) -> Vec<(usize, String)> {
    let mut boards: HashMap<u64, SmallVec<[usize; 1]>> = HashMap::default();
    let keys = |game: &&Game| {
        (fingerprint(game), [OPENING_PLIES + 1, TELLING_PLIES].map(|plies| hash_of_first(plies, game)))
    };
    let (fingerprints, starts): (Vec<_>, Vec<_>) = games.par_iter().map(keys).unzip();
    for (index, fingerprint) in fingerprints.into_iter().enumerate() {
        fingerprint.into_iter().for_each(|print| boards.entry(print).or_default().push(index));
    }
    let elsewhere: HashSet<u64> =
        elsewhere.iter().copied().filter(|print| boards.contains_key(print)).collect();
    let mut reasons = vec![None; games.len()];
    for (print, twins) in &boards {
        let is_same_pair =
            |&twin: &usize| Color::BOTH.iter().all(|&color| is_same(games[twins[0]], games[twin], color));
        if elsewhere.contains(print) || !twins[1..].iter().all(is_same_pair) {
            let reason = "another board of the event has the same moves, so neither pair is scored on them; remove the game that is wrong";
            twins.iter().for_each(|&twin| reasons[twin] = Some(reason.to_owned()));
        }
    }
    let mut openings: HashMap<u64, SmallVec<[usize; 1]>> = HashMap::default();
    for (index, game) in games.iter().enumerate().filter(|(_, game)| game.plies() > OPENING_PLIES) {
        for start in starts[index] {
            let earlier = openings.entry(start).or_default();
            let mut recent = earlier.iter().rev().take(RECENT_GAMES).copied();
            if let Some(other) = recent
                .find(|&other| other != index && reasons[other].is_none() && repeats(games[other], game))
            {
                let (kept, repeat) =
                    if game.plies() > games[other].plies() { (index, other) } else { (other, index) };
                reasons[repeat].get_or_insert_with(|| {
                    format!(
                        "a player has the same moves in another game ({}), so they are scored there alone",
                        games[kept].title()
                    )
                });
            }
            earlier.push(index);
        }
    }
    reasons.into_iter().enumerate().filter_map(|(index, reason)| Some((index, reason?))).collect()
}

fn is_same(a: &Game, b: &Game, color: Color) -> bool {
    let is_same_id = a.fide_id(color).is_some() && a.fide_id(color) == b.fide_id(color);
    is_same_id || name::alike(a.name(color), b.name(color))
}

fn repeats(a: &Game, b: &Game) -> bool {
    let shorter = a.plies().min(b.plies());
    let plies = shorter.min(TELLING_PLIES);
    // From the end, where games of one opening differ.
    if !a.moves[..plies].iter().rev().eq(b.moves[..plies].iter().rev()) || a.start != b.start {
        return false;
    }
    let players = Color::BOTH.iter().filter(|&&color| a.name(color) != "?" && is_same(a, b, color)).count();
    players == 2 || players == 1 && shorter >= DISTINCTIVE_PLIES
}
