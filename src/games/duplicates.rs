//! Recognises a game that is listed again, perhaps with corrected tags or moves.

use std::hash::BuildHasher;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::name::{self, Parts};
use super::pool::RatingPool;
use super::{Color, Game};

/// Two players can repeat a game shorter than this by habit or agreement.
pub(super) const DISTINCTIVE_PLIES: usize = 30;
/// No move of a game this short is scored.
pub(super) const OPENING_PLIES: usize = 16;
/// A changed listing is sought among this many of a pair's latest games, so that a match of
/// thousands of games does not take quadratic time. An unchanged one is found at any distance.
pub(super) const RECENT_GAMES: usize = 200;

/// Finds earlier listings among games that the caller stores by index.
#[derive(Default)]
pub(crate) struct Duplicates {
    /// By hashes of the moves, of the opening and round, of both names, and of both FIDE ids.
    listings: HashMap<u64, SmallVec<[usize; 1]>>,
    /// For each spelling, hashes of its surname and of its words in any order.
    names: HashMap<String, [u64; 2]>,
}

impl Duplicates {
    /// The index of an earlier listing of `game`. If there is none, `game` is noted as `index`.
    pub fn find_or_note<'a>(
        &mut self,
        game: &Game,
        index: usize,
        stored: impl Fn(usize) -> &'a Game,
    ) -> Option<usize> {
        let hasher = self.listings.hasher();
        let [white, black] = Color::BOTH.map(|color| {
            self.names.get(game.name(color)).copied().unwrap_or_else(|| {
                let parts = Parts::of(game.name(color));
                let hashes = [hasher.hash_one(&parts.surname), hasher.hash_one(parts.sorted())];
                *self.names.entry(game.name(color).to_owned()).or_insert(hashes)
            })
        });
        let [surnames, words] = [0, 1].map(|kind| hasher.hash_one((white[kind], black[kind])));
        let ids = game.fide_id(Color::White).zip(game.fide_id(Color::Black));
        let opening = game.moves.get(..=OPENING_PLIES).zip(game.occasion.round);
        let by_moves = hasher.hash_one((&game.moves, (game.plies() < DISTINCTIVE_PLIES).then_some(surnames)));
        let keys: SmallVec<[u64; 5]> = [by_moves, surnames, words]
            .into_iter()
            .chain(ids.map(|ids| hasher.hash_one(ids)))
            .chain(opening.map(|opening| hasher.hash_one(opening)))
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
    if [a, b].iter().any(|game| game.tag("White").is_none() && game.tag("Black").is_none()) {
        return identical && distinctive;
    }
    if shared < shorter && shorter < 20 {
        return false;
    }
    let address = |game| Game::tag(game, "GameURL");
    if address(a).is_some() && address(a) == address(b) && shared == shorter && shared > 0 {
        return true;
    }
    // A server's time and address tell its games apart. A relay's are those of the relay.
    let is_on_server = |game: &Game| !game.occasion.is_chapter && game.occasion.pool != RatingPool::Fide;
    let differs = |tag| a.tag(tag).zip(b.tag(tag)).is_some_and(|(x, y)| x != y);
    if is_on_server(a) && is_on_server(b) && (differs("UTCTime") || differs("Link")) {
        return false;
    }
    let dates = a.date().zip(b.date());
    let same_day = dates.is_some_and(|(x, y)| x == y && x.is_day());
    let same_name = a.event() == b.event() || name::key(a.event()) == name::key(b.event());
    let same_event = same_name && dates.is_none_or(|(x, y)| x.year() == y.year());
    // `4.1` and `4.2` may be two games of a match, unless they have the same moves well past the opening.
    let same_round = a
        .occasion
        .round
        .zip(b.occasion.round)
        .map(|(x, y)| x == y && (shared == shorter && shared > OPENING_PLIES || boards_agree(a, b)));
    let same_round = same_round.or_else(|| a.tag("Round").zip(b.tag("Round")).map(|(x, y)| x == y));
    let same_occasion = match same_round {
        Some(agree) => agree && (same_event || (same_day && shorter > 0)),
        None => dates.is_none_or(|(x, y)| x.overlaps(y)) && (same_event || distinctive),
    };
    let listed_again = if identical {
        let undisputed = same_round != Some(false) && dates.is_none_or(|(x, y)| x.overlaps(y));
        // A second relay can have another name for the event, and the day on which it was made.
        let relayed_again =
            same_round == Some(true) && dates.is_some_and(|(x, y)| x.year().abs_diff(y.year()) <= 1);
        same_occasion || (distinctive && (same_day || undisputed || relayed_again))
    } else if same_round.is_some() {
        same_occasion && (shared == shorter || (shorter >= 20 && overlap(a, b) >= 0.8))
    } else {
        same_occasion && distinctive && (shared == shorter || overlap(a, b) >= 0.9)
    };
    listed_again && Color::BOTH.iter().all(|&color| same_player(a, b, color, shared))
}

fn same_player(a: &Game, b: &Game, color: Color, shared_plies: usize) -> bool {
    let (x, y) = (a.name(color), b.name(color));
    // Ids that differ prove nothing by themselves: correcting one is a reason to list a game again.
    let same_id = a.fide_id(color).is_some() && a.fide_id(color) == b.fide_id(color);
    same_id
        || if shared_plies > OPENING_PLIES {
            x == "?" || y == "?" || name::alike(x, y)
        } else {
            name::compatible(x, y)
        }
}

/// `4` agrees with `4.21`, which adds the board, and that with `04-21`.
fn boards_agree(a: &Game, b: &Game) -> bool {
    let parts = |game| {
        Game::tag(game, "Round")
            .unwrap_or_default()
            .split(['.', '-'])
            .skip(1)
            .map(|part| part.trim_start_matches('0'))
    };
    parts(a).zip(parts(b)).all(|(x, y)| x == y)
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
