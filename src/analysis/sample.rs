//! Drawing players at random from a large collection, to calibrate or validate on.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Corpus, SideIndex};
use crate::games::{Color, Game, Player, RatingPool, Speed, name};

/// The ratings at which the second and third rating band begin.
pub(crate) const BAND_EDGES: [f64; 2] = [1900.0, 2350.0];
pub(crate) const BAND_NAMES: [&str; 3] = ["under 1900", "1900 to 2349", "2350 and up"];
/// If fewer of a player's games in an event are published, they tend to be those on the top
/// boards, which are not a fair sample.
pub(crate) const LEAST_GAMES_IN_EVENT: usize = 6;
/// Over the board, a higher rating is an engine's or a mistake.
pub(crate) const HIGHEST_RATING: u16 = 2950;

pub(crate) fn band(rating: f64) -> usize {
    BAND_EDGES.iter().filter(|&&edge| rating >= edge).count()
}

/// Players drawn at random, and evenly from the rating bands. The draw is blind to moves and
/// results, and a larger sample extends a smaller one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// How many.
    pub players: usize,
    /// How many of them to pass over, which leaves those that a sample of that size lacks.
    pub skipped: usize,
    /// Each is given whole events of one year until they have this many games.
    pub least_games: usize,
    /// Of a longer event, only a run of this many consecutive games is taken.
    pub most_games: Option<usize>,
    /// Only players with at least this rating are drawn.
    pub least_rating: u16,
    /// The speed and pool of the events to draw from. The default is classical events, and
    /// only players with a FIDE id.
    pub kind: Option<(Speed, RatingPool)>,
    /// Whether to pass over the players who would bring a game that the shipped board network has learnt from.
    pub is_new_to_board: bool,
    /// The same seed draws the same players.
    pub seed: u64,
}

impl Sample {
    /// So many players, with one classical event each.
    pub fn new(players: usize) -> Sample {
        Sample {
            players,
            skipped: 0,
            least_games: 1,
            most_games: None,
            least_rating: 0,
            kind: None,
            is_new_to_board: false,
            seed: 1,
        }
    }

    fn lot(&self, label: &str) -> [u8; 32] {
        *blake3::hash(format!("{} {label}", self.seed).as_bytes()).as_bytes()
    }

    /// Returns the sides of the drawn players, and how many players that is. A drawn player is passed
    /// over if `is_wanted` refuses one of their games, given their name and FIDE id.
    pub(super) fn draw(
        &self,
        corpus: &Corpus,
        is_wanted: impl Fn(&Player, &Game) -> bool,
    ) -> (HashSet<SideIndex>, usize) {
        let mut bands: [Vec<_>; 3] = Default::default();
        for player in corpus.players().all() {
            let by_name = || self.kind.map(|_| name::key(player.name()));
            let Some(key) = player.fide_id().map(|id| id.to_string()).or_else(by_name) else { continue };
            let seats = self.seats(corpus, player, &key);
            let is_enough = seats.len() >= self.least_games.max(1)
                && seats.iter().all(|&(index, _)| is_wanted(player, &corpus.records[index].game));
            if let Some(rating) = player.rating().filter(|&rating| is_enough && rating >= self.least_rating) {
                bands[band(rating.into())].push((self.lot(&key), seats));
            }
        }
        let mut order = Vec::new();
        for players in &mut bands {
            players.sort();
            order.extend(players.iter().map(|(_, seats)| seats).enumerate());
        }
        order.sort_by_key(|(place, _)| *place);
        order.truncate(self.players);
        (order.iter().skip(self.skipped).flat_map(|(_, seats)| seats.iter().copied()).collect(), order.len())
    }

    /// The seats that the player with this `key` would bring to the sample.
    fn seats(&self, corpus: &Corpus, player: &Player, key: &str) -> Vec<SideIndex> {
        let mut events = self.usable_events(corpus, player);
        events.sort_by_cached_key(|(event, _), _| self.lot(&format!("{key} {event}")));
        let first_year = events.first().map(|((_, year), _)| *year);
        let mut seats = Vec::new();
        for ((_, year), mut games) in events {
            if Some(year) != first_year || seats.len() >= self.least_games.max(1) {
                continue;
            }
            if let Some(most) = self.most_games.filter(|&most| games.len() > most) {
                games
                    .sort_by_key(|&(index, _)| corpus.records[index].game.era().map(|date| date.first_day()));
                let [low, high, ..] = self.lot(&format!("{key} run"));
                let first = usize::from(u16::from_le_bytes([low, high])) % (games.len() - most + 1);
                games = games[first..][..most].to_vec();
            }
            seats.extend(games);
        }
        seats
    }

    /// The player's seats in each event that is wholly of the kind asked for, rated and long enough.
    fn usable_events<'a>(
        &self,
        corpus: &'a Corpus,
        player: &Player,
    ) -> IndexMap<(&'a str, Option<u16>), Vec<SideIndex>> {
        let mut events: IndexMap<_, Vec<_>> = IndexMap::new();
        let mut years = HashMap::new();
        for &(index, color) in player.seats() {
            let game = &corpus.records[index].game;
            let year = *years.entry(game.event()).or_insert(game.date().map(|date| date.year()));
            if game.plies() > 0 {
                events.entry((game.event(), year)).or_default().push((index, color));
            }
        }
        let usable = |&(index, color): &SideIndex| self.admits(&corpus.records[index].game, color);
        events.retain(|_, seats| seats.len() >= LEAST_GAMES_IN_EVENT && seats.iter().all(usable));
        events
    }

    fn admits(&self, game: &Game, color: Color) -> bool {
        let Some(rating) = game.rating(color).filter(|_| !game.is_chess960()) else { return false };
        match self.kind {
            None => game.occasion.speed == Speed::Classical,
            Some(kind) => kind == (game.occasion.speed, game.occasion.pool) && rating <= HIGHEST_RATING,
        }
    }
}
