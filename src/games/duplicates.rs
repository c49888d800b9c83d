//! Recognises a game that is listed again, perhaps with corrected tags or moves.

use std::hash::BuildHasher;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Color, Game, name};

/// Two players can repeat a game shorter than this by habit or agreement.
const DISTINCTIVE_PLIES: usize = 30;
/// A changed listing is sought among this many of a pair's latest games, so that a match of
/// thousands of games does not take quadratic time. An unchanged one is found at any distance.
const RECENT_GAMES: usize = 200;

/// Finds earlier listings among games that the caller stores by index.
#[derive(Default)]
pub(crate) struct Duplicates {
    /// By hashes of the moves, of both surnames, and of both FIDE ids.
    listings: HashMap<u64, SmallVec<[usize; 1]>>,
}

impl Duplicates {
    /// The index of an earlier listing of `game`. If there is none, `game` is noted as `index`.
    pub fn find_or_note<'a>(
        &mut self,
        game: &Game,
        index: usize,
        stored: impl Fn(usize) -> &'a Game,
    ) -> Option<usize> {
        let surnames = Color::BOTH.map(|color| name::surname(game.name(color)));
        let hasher = self.listings.hasher();
        let ids = game.fide_id(Color::White).zip(game.fide_id(Color::Black));
        let by_moves =
            hasher.hash_one((&game.moves, (game.plies() < DISTINCTIVE_PLIES).then_some(&surnames)));
        let keys: Vec<u64> = [by_moves, hasher.hash_one(&surnames)]
            .into_iter()
            .chain(ids.map(|ids| hasher.hash_one(ids)))
            .collect();
        let rivals = keys
            .iter()
            .filter_map(|key| self.listings.get(key))
            .flat_map(|listed| listed.iter().rev().take(RECENT_GAMES));
        let earlier = rivals.copied().find(|&rival| same_game(stored(rival), game));
        if earlier.is_none() {
            keys.into_iter().for_each(|key| self.listings.entry(key).or_default().push(index));
        }
        earlier
    }
}

fn same_game(a: &Game, b: &Game) -> bool {
    let Some(shared) = a.shared_plies(b) else { return false };
    let shorter = a.plies().min(b.plies());
    let identical = shared == a.plies().max(b.plies());
    let distinctive = shorter >= DISTINCTIVE_PLIES;
    if a.tag("White").is_none() && a.tag("Black").is_none() {
        return identical && distinctive;
    }
    let differs = |tag| a.tag(tag).zip(b.tag(tag)).is_some_and(|(x, y)| x != y);
    if differs("UTCTime") || differs("Link") {
        return false;
    }
    let dates = a.date().zip(b.date());
    let same_day = dates.is_some_and(|(x, y)| x == y && x.is_day());
    let same_event = a.event() == b.event() && dates.is_none_or(|(x, y)| x.year() == y.year());
    let same_round = a.tag("Round").zip(b.tag("Round")).map(|(x, y)| rounds_agree(x, y));
    let same_occasion = match same_round {
        Some(agree) => agree && (same_event || (same_day && shorter > 0)),
        None => dates.is_none_or(|(x, y)| x.overlaps(y)) && (same_event || distinctive),
    };
    let listed_again = if identical {
        let undisputed = same_round != Some(false) && dates.is_none_or(|(x, y)| x.overlaps(y));
        same_occasion || (distinctive && (same_day || undisputed))
    } else if same_round.is_some() {
        same_occasion && (shared == shorter || (shorter >= 20 && overlap(a, b) >= 0.8))
    } else {
        same_occasion && distinctive && (shared == shorter || overlap(a, b) >= 0.9)
    };
    listed_again && Color::BOTH.iter().all(|&color| same_player(a, b, color))
}

fn same_player(a: &Game, b: &Game, color: Color) -> bool {
    let (x, y) = (a.name(color), b.name(color));
    // Ids that differ prove nothing by themselves: correcting one is a reason to list a game again.
    (a.fide_id(color).is_some() && a.fide_id(color) == b.fide_id(color)) || name::compatible(x, y)
}

/// `4` agrees with `4.21`, which adds the board; `4.1` and `4.2` may be two games of a match.
fn rounds_agree(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(x, y)| x.trim_start_matches('0') == y.trim_start_matches('0'))
}

/// The share of the shorter game's moves that the other also has, in any order.
fn overlap(a: &Game, b: &Game) -> f64 {
    let mut unmatched = b.moves.clone();
    for played in &a.moves {
        if let Some(index) = unmatched.iter().position(|other| other == played) {
            unmatched.swap_remove(index);
        }
    }
    (b.plies() - unmatched.len()) as f64 / a.plies().min(b.plies()) as f64
}
