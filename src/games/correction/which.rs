//! How a correction names a player or a game, so that it finds them whatever they come to be called.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::games::duplicates::{DISTINCTIVE_PLIES, OPENING_PLIES};
use crate::games::name::{self, Parts};
use crate::games::{Color, Game, Player, Players, Speed};
use crate::problem::Who;

/// A correction of a player notes at most so many of their games.
const MOST_SEATS: usize = 3;

/// A short name for anything, fit for an address or a file name.
pub(crate) fn short_id(value: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(value).unwrap_or_default()).to_hex()[..12].to_owned()
}

/// The id of a game as it is listed, before any roster changes it. Where the tags say which game it is, only the
/// opening enters, so that the id lasts while the game is played. Changing this would orphan stored corrections.
pub(super) fn listing_id(game: &Game) -> String {
    let (named, placed) = (["White", "Black", "Event", "Date"], ["Round", "UTCTime", "GameURL", "Link"]);
    let [named, placed] = [named, placed].map(|tags| tags.map(|tag| game.tag(tag)));
    let plies = if placed == [None; 4] { game.plies() } else { game.plies().min(OPENING_PLIES) };
    short_id(&(named, placed, &game.uci()[..plies]))
}

fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}

impl Who {
    pub(crate) fn of(player: &Player) -> Who {
        Who { name: player.name().to_owned(), fide_id: player.fide_id() }
    }

    pub(crate) fn id(&self) -> String {
        short_id(&self.fide_id.map_or_else(|| self.name.clone(), |id| id.to_string()))
    }

    /// The one player who has, or had, this FIDE id or else this name, however it is spelled and ordered.
    pub(crate) fn find<'a>(&self, players: &'a Players) -> Option<&'a Player> {
        let (key, parts, id) =
            (name::key(&self.name), Parts::of(&self.name), self.fide_id.map(|id| id.to_string()));
        let may_be = |player: &Player| self.fide_id.zip(player.fide_id()).is_none();
        let has_key = |spelling: &str| name::key(spelling) == key;
        let is_respelled = |spelling: &str| {
            let theirs = Parts::of(spelling);
            // `Li, Wang` is not `Wang, Li`, and an account's name has no words.
            let has_commas = spelling.contains(',') && self.name.contains(',');
            [spelling, &self.name].iter().all(|name| name.contains([' ', ',']))
                && theirs.sorted() == parts.sorted()
                && (!has_commas || theirs.surname == parts.surname)
        };
        let tests: [&dyn Fn(&Player) -> bool; 6] = [
            &|player| self.fide_id.is_some() && player.fide_id() == self.fide_id,
            &|player| player.was_called(|former| Some(former) == id.as_deref()),
            &|player| may_be(player) && player.name() == self.name,
            &|player| may_be(player) && player.is_called(has_key),
            &|player| may_be(player) && player.was_called(has_key),
            &|player| may_be(player) && (player.is_called(is_respelled) || player.was_called(is_respelled)),
        ];
        tests.iter().find_map(|test| only(players.all().iter().filter(|player| test(player))))
    }
}

/// A game's first moves and its round, by which a later version of it is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Beginning {
    plies: usize,
    digest: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    round: Option<String>,
}

impl Beginning {
    fn of(game: &Game) -> Beginning {
        let plies = game.plies().min(DISTINCTIVE_PLIES);
        Beginning { plies, digest: short_id(&&game.uci()[..plies]), round: game.round_label() }
    }

    fn has_moves_of(&self, game: &Game) -> bool {
        game.uci().get(..self.plies).is_some_and(|moves| short_id(&moves) == self.digest)
    }

    fn has_round_of(&self, game: &Game) -> bool {
        self.round == game.round_label()
    }

    fn is_distinctive(&self) -> bool {
        self.plies >= DISTINCTIVE_PLIES
    }
}

/// One side of a game that a player had when the correction was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct KnownSeat {
    listed_as: String,
    is_white: bool,
    beginning: Beginning,
}

/// A player, as a correction names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WhichPlayer {
    #[serde(flatten)]
    pub who: Who,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seats: Vec<KnownSeat>,
}

impl From<Who> for WhichPlayer {
    fn from(who: Who) -> WhichPlayer {
        WhichPlayer { who, seats: Vec::new() }
    }
}

impl WhichPlayer {
    pub fn of(player: &Player, games: &[&Game]) -> WhichPlayer {
        let mut seats = Vec::from_iter(player.seats().iter().map(|&(index, color)| (games[index], color)));
        seats.sort_by_key(|(game, _)| Reverse(game.plies().min(DISTINCTIVE_PLIES)));
        let known = |(game, color): (&Game, Color)| KnownSeat {
            listed_as: game.first_name(color).to_owned(),
            is_white: color == Color::White,
            beginning: Beginning::of(game),
        };
        WhichPlayer { who: Who::of(player), seats: seats.into_iter().take(MOST_SEATS).map(known).collect() }
    }

    /// The player of that name or, once nobody has it, the one who has their games. A single game passes only to a
    /// similar name, since a wholly other one is a substitute's.
    pub fn find<'a>(&self, players: &'a Players, games: &[&Game]) -> Option<&'a Player> {
        let has_games = |player: &&Player| {
            let holds = |known: &&KnownSeat| {
                player.seats().iter().any(|&(index, color)| {
                    (color == Color::White) == known.is_white
                        && (known.beginning.is_distinctive() || known.beginning.has_round_of(games[index]))
                        && known.beginning.has_moves_of(games[index])
                })
            };
            let is_alike = |known: &&KnownSeat| {
                let is_alike = |name: &str| name::alike(name, &known.listed_as);
                player.is_called(is_alike) || player.was_called(is_alike)
            };
            let held = Vec::from_iter(self.seats.iter().filter(holds));
            held.iter().any(is_alike)
                || held.iter().filter(|known| known.beginning.is_distinctive()).count() > 1
        };
        self.who.find(players).or_else(|| only(players.all().iter().filter(has_games)))
    }
}

/// A game, as a correction names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WhichGame {
    pub id: String,
    pub title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    likeness: Option<Likeness>,
}

/// What tells a game once its listing has been replaced by one with another id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Likeness {
    players: [String; 2],
    beginning: Beginning,
    /// The ids of the other games that are like it. Often that is why it was left out, and they must stay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    twins: Vec<String>,
}

impl Likeness {
    /// How well a game fits, if it does.
    fn rank(&self, game: &Game) -> Option<(bool, usize, bool)> {
        let plays = |player: &&String| {
            let names = |color| game.former_names(color).chain([game.name(color)]);
            Color::BOTH.into_iter().flat_map(names).any(|name| name::alike(name, player))
        };
        let players = Some(self.players.iter().filter(plays).count()).filter(|&players| players > 0)?;
        let Likeness { beginning, .. } = self;
        let (has_moves, has_round) = (beginning.has_moves_of(game), beginning.has_round_of(game));
        let fits = has_moves
            && (beginning.is_distinctive() || has_round && (players == 2 || beginning.plies > 0))
            || players == 2 && has_round && beginning.round.is_some();
        let is_twin = game.listings.iter().any(|id| self.twins.contains(id));
        (fits && !is_twin).then_some((has_moves, players, has_round))
    }
}

impl WhichGame {
    /// One of the `games`. `None` if they were read without corrections.
    pub fn of(game: &Game, games: &[&Game]) -> Option<WhichGame> {
        let players = Color::BOTH.map(|color| game.first_name(color).to_owned());
        let mut likeness = Likeness { players, beginning: Beginning::of(game), twins: Vec::new() };
        let twins =
            games.iter().filter(|other| other.listings != game.listings && likeness.rank(other).is_some());
        likeness.twins = twins.flat_map(|twin| twin.listings.clone()).collect();
        Some(WhichGame { id: game.listings.first()?.clone(), title: game.title(), likeness: Some(likeness) })
    }

    /// The id that the game has now.
    pub fn find(&self, games: &[&Game]) -> Option<String> {
        if games.iter().any(|game| game.listings.contains(&self.id)) {
            return Some(self.id.clone());
        }
        let found = match &self.likeness {
            Some(likeness) => {
                let ranked =
                    Vec::from_iter(games.iter().filter_map(|game| Some((likeness.rank(game)?, game))));
                let best = ranked.iter().map(|(rank, _)| *rank).max()?;
                only(ranked.into_iter().filter(|(rank, _)| *rank == best))?.1
            }
            None => only(games.iter().filter(|game| game.title() == self.title))?,
        };
        found.listings.first().cloned()
    }
}

/// A game's event and speed as they were read, before any correction.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Part {
    pub event: String,
    pub speed: Speed,
}

/// The games that a correction of an event's games of one speed was made about. They stay its games, and later ones
/// of their `parts` join them, whatever other corrections make of their event and speed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Members {
    pub parts: Vec<Part>,
    /// Their ids, since games that come later can change the speed that is read.
    pub games: std::collections::BTreeSet<String>,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn include(&self, game: &Game, part: &Part) -> bool {
        game.listings.iter().any(|id| self.games.contains(id))
            || self
                .parts
                .iter()
                .any(|own| own.speed == part.speed && name::key(&own.event) == name::key(&part.event))
    }
}
