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
pub(crate) const OPENING_PLIES: usize = 16;
/// A changed listing is sought among this many of a pair's latest games, so that a match of
/// thousands of games does not take quadratic time. An unchanged one is found at any distance.
pub(super) const RECENT_GAMES: usize = 200;
/// The smaller limit for games that share only their moves or their surnames, and so may be anyone's.
const RECENT_NAMESAKES: usize = 24;

/// Finds earlier listings among games that the caller stores by index.
#[derive(Default)]
pub(crate) struct Duplicates {
    /// The indices of earlier games, under several hashes each: of the moves, of the opening and round, of
    /// both names, of both FIDE ids, and of the board.
    listings: HashMap<u64, SmallVec<[usize; 1]>>,
    /// The parsed form of each name met so far.
    names: HashMap<String, Parts>,
}

impl Duplicates {
    /// The index of an earlier listing of `game`. If there is none, `game` is noted as `index`.
    pub fn find_or_note<'a>(
        &mut self,
        game: &Game,
        index: usize,
        stored: impl Fn(usize) -> &'a Game,
    ) -> Option<usize> {
        for name in Color::BOTH.map(|color| game.name(color)) {
            if !self.names.contains_key(name) {
                self.names.insert(name.to_owned(), Parts::of(name));
            }
        }
        let (hasher, [white, black]) =
            (self.listings.hasher(), Color::BOTH.map(|color| &self.names[game.name(color)]));
        let surnames = hasher.hash_one((&white.surname, &black.surname));
        let ids = game.fide_id(Color::White).zip(game.fide_id(Color::Black));
        let opening = game.moves.get(..=OPENING_PLIES).zip(game.occasion.round);
        let by_moves = hasher.hash_one((&game.moves, (game.plies() < DISTINCTIVE_PLIES).then_some(surnames)));
        let words = hasher.hash_one((white.sorted(), black.sorted()));
        // Each key with how many of its latest games are compared.
        let keys: SmallVec<[(u64, usize); 7]> = [
            // A listing of the same players with the same moves must be found however many came between.
            (hasher.hash_one((by_moves, words)), RECENT_GAMES),
            (words, RECENT_GAMES),
            (by_moves, RECENT_NAMESAKES),
            (surnames, RECENT_NAMESAKES),
        ]
        .into_iter()
        .chain(ids.map(|ids| (hasher.hash_one(ids), RECENT_GAMES)))
        .chain(opening.map(|opening| (hasher.hash_one(opening), RECENT_NAMESAKES)))
        // A game that had only begun when its names were corrected has nothing else to be found by.
        .chain(board(game).map(|board| (hasher.hash_one((game.event(), board)), RECENT_NAMESAKES)))
        .collect();
        let mut rivals = keys
            .iter()
            .flat_map(|(key, most)| self.listings.get(key).into_iter().flatten().rev().take(*most));
        let is_same = |&&rival: &&usize| {
            let rival = stored(rival);
            same_game(rival, game, |shared| {
                Color::BOTH.iter().all(|&color| self.same_player(rival, game, color, shared))
                    || is_reseated(rival, game, shared)
            })
        };
        let earlier = rivals.find(is_same).copied();
        if earlier.is_none() {
            keys.into_iter().for_each(|(key, _)| self.listings.entry(key).or_default().push(index));
        }
        earlier
    }

    fn same_player(&self, a: &Game, b: &Game, color: Color, shared_plies: usize) -> bool {
        let (x, y) = (a.name(color), b.name(color));
        // Ids that differ prove nothing by themselves: correcting one is a reason to list a game again.
        if x == y || a.shares_id(b, color) {
            return true;
        }
        self.names.get(x).zip(self.names.get(y)).is_some_and(|(one, other)| {
            if shared_plies > OPENING_PLIES {
                x == "?" || y == "?" || one.is_alike(other)
            } else {
                one.is_compatible(other)
            }
        })
    }
}

/// A game's round and board, if its tags give both.
fn board(game: &Game) -> Option<(u32, &str)> {
    let in_round = || Some(game.tag("Round")?.split_once(['.', '-'])?.1);
    game.occasion
        .round
        .zip(in_round().or_else(|| game.tag("Board")).map(|board| board.trim_start_matches('0')))
}

/// Whether two listings of one round, which share so many plies, differ in that the names were the wrong way round,
/// or in that a substitute had one side.
fn is_reseated(earlier: &Game, later: &Game, shared_plies: usize) -> bool {
    let rounds = earlier.occasion.round.zip(later.occasion.round);
    let boards = board(earlier).zip(board(later));
    if rounds.is_none_or(|(a, b)| a != b) || boards.is_some_and(|(a, b)| a != b) {
        return false;
    }
    let is_beginning = |game: &&Game| shared_plies == game.plies();
    let is_under_way = |game: &&Game| is_beginning(game) && game.white_half_points().is_none();
    let both = [earlier, later];
    let has_moves = shared_plies >= DISTINCTIVE_PLIES
        || shared_plies > OPENING_PLIES && both.iter().any(is_beginning)
        || shared_plies > 0 && boards.is_some() && both.iter().any(is_under_way);
    // Two listings that are under way at the same move may be two boards that a relay has crossed.
    let is_one_board = boards.is_some() || !both.iter().all(is_under_way);
    // The two games of a match can repeat a known draw, under one round's number.
    let is_one_game = boards.is_some() || both.iter().any(|game| game.white_half_points() != Some(1));
    let has =
        |color: Color, theirs| earlier.name(color) != "?" && earlier.may_have_player_of(color, later, theirs);
    has_moves
        && (is_one_game && Color::BOTH.into_iter().all(|color| has(color, color.other()))
            || is_one_board && Color::BOTH.into_iter().any(|color| has(color, color)))
}

/// Whether `a` and `b` are listings of one game. `same_players` is given the number of
/// opening plies that they share.
fn same_game(a: &Game, b: &Game, same_players: impl Fn(usize) -> bool) -> bool {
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
    // On a server, the time and URL identify a game. In a relayed game they only describe the relay.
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
        // A second relay can name the event differently, and be dated by the day on which it was set up.
        let relayed_again =
            same_round == Some(true) && dates.is_some_and(|(x, y)| x.year().abs_diff(y.year()) <= 1);
        same_occasion || (distinctive && (same_day || undisputed || relayed_again))
    } else if same_round.is_some() {
        same_occasion && (shared == shorter || (shorter >= 20 && overlap(a, b) >= 0.8))
    } else {
        same_occasion && distinctive && (shared == shorter || overlap(a, b) >= 0.9)
    };
    listed_again && same_players(shared)
}

/// Whether the board numbers in two `Round` tags are compatible: `4` agrees with `4.21`,
/// and `4.21` with `04-21`.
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
