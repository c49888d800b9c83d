//! Who is one person across events: by FIDE id, by an account, by a game that two events share, or because the user says
//! so. A name alone never joins two players.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::games::{RatingPool, name};
use crate::problem::Who;

/// Two people do not play the same game of so many turns that count.
const DISTINCTIVE_TURNS: usize = 10;
const ANCHORING_GAMES: usize = 3;

/// One entry, as the user's notes name it. It is found again after a name or an event is corrected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    #[serde(flatten)]
    pub player: Who,
    event: String,
    first_day: Option<[u16; 3]>,
    /// The beginnings of the player's longest games.
    games: Vec<u64>,
}

/// Somebody, by all the entries that they had when the user spoke of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Person(pub Vec<Anchor>);

/// What the user has said of the register's people.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ties {
    /// Each is one person, whatever their names and ids.
    pub joins: Vec<Person>,
    pub watched: Vec<Person>,
}

impl Person {
    pub fn of<'a>(places: impl IntoIterator<Item = &'a Place>) -> Person {
        let anchor = |place: &Place| {
            let entry = place.entry();
            let mut games = Vec::from_iter(entry.games.iter().filter(|game| game.turns > 0));
            games.sort_by_key(|game| std::cmp::Reverse(game.turns));
            let games = games.iter().take(ANCHORING_GAMES).map(|game| game.beginning).collect();
            Anchor {
                player: entry.player.clone(),
                event: entry.event.clone(),
                first_day: entry.first_day(),
                games,
            }
        };
        Person(places.into_iter().map(anchor).collect())
    }

    /// Whether this entry is one of theirs.
    pub fn has(&self, place: &Place) -> bool {
        let entry = place.entry();
        self.0.iter().any(|Anchor { player, event, first_day, games }| {
            match player.fide_id.zip(entry.player.fide_id) {
                Some((id, own)) => id == own,
                None => {
                    let shared = || entry.games.iter().filter(|own| games.contains(&own.beginning));
                    let is_same_event =
                        first_day.is_some() && (event, *first_day) == (&entry.event, entry.first_day());
                    // One game under another name may be a board that was wrongly labelled.
                    player.name == entry.player.name && (is_same_event || shared().next().is_some())
                        || shared().filter(|own| own.turns >= DISTINCTIVE_TURNS).count() > 1
                }
            }
        })
    }
}

/// What two entries of one person have in common.
#[derive(PartialEq, Eq, Hash)]
enum Bond {
    FideId(u64),
    Account(RatingPool, String),
    Game(u64, String),
    /// A source, and a player's page in it.
    SplitEvent(String, String),
}

fn bonds(place: &Place) -> Vec<Bond> {
    let (entry, key) = (place.entry(), name::key(&place.entry().player.name));
    let games = entry.games.iter().filter(|game| game.turns >= DISTINCTIVE_TURNS);
    let account = entry.server.map(|server| Bond::Account(server, entry.player.name.to_lowercase()));
    let own = entry.player.fide_id.map(Bond::FideId).into_iter().chain(account);
    let own =
        own.chain(entry.is_split.then(|| Bond::SplitEvent(place.source.id.clone(), entry.page.clone())));
    own.chain(games.map(|game| Bond::Game(game.beginning, key.clone()))).collect()
}

/// Disjoint sets of entries, each under its first.
struct Groups(Vec<usize>);

impl Groups {
    fn first(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// Finds the entries of the people whom the user has spoken of, without going through all entries for each.
pub(super) struct Index<'a> {
    places: &'a [Place],
    by_id: HashMap<u64, Vec<usize>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    by_game: HashMap<u64, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(places: &'a [Place], people: impl Iterator<Item = &'a Person>) -> Index<'a> {
        let (by_id, by_name) = Default::default();
        let by_game = people
            .flat_map(|person| &person.0)
            .flat_map(|anchor| &anchor.games)
            .map(|&game| (game, Vec::new()))
            .collect();
        let mut index = Index { places, by_id, by_name, by_game };
        for (entry, number) in places.iter().map(Place::entry).zip(0..) {
            entry.player.fide_id.into_iter().for_each(|id| index.by_id.entry(id).or_default().push(number));
            index.by_name.entry(&entry.player.name).or_default().push(number);
            for game in &entry.games {
                index.by_game.get_mut(&game.beginning).into_iter().for_each(|own| own.push(number));
            }
        }
        index
    }

    pub fn entries(&self, person: &Person) -> Vec<usize> {
        let near = person.0.iter().flat_map(|Anchor { player, games, .. }| {
            let by_id = player.fide_id.and_then(|id| self.by_id.get(&id));
            let by_game = games.iter().map(|game| self.by_game.get(game));
            [by_id, self.by_name.get(&*player.name)].into_iter().chain(by_game).flatten().flatten().copied()
        });
        near.filter(|&index| person.has(&self.places[index])).collect()
    }

    /// The entries of each person.
    pub fn people(&self, joins: &[Person]) -> Vec<Vec<usize>> {
        let (mut groups, mut met) = (Groups((0..self.places.len()).collect()), HashMap::default());
        let id = |index: usize| self.places[index].entry().player.fide_id;
        for (index, place) in self.places.iter().enumerate() {
            for bond in bonds(place) {
                let earlier = *met.entry(bond).or_insert(index);
                if id(index).zip(id(earlier)).is_none_or(|(a, b)| a == b) {
                    groups.join(index, earlier);
                }
            }
        }
        for entries in joins.iter().map(|person| self.entries(person)) {
            entries.iter().for_each(|&index| groups.join(index, entries[0]));
        }
        let mut people: IndexMap<usize, Vec<usize>> = IndexMap::new();
        (0..self.places.len()).for_each(|index| people.entry(groups.first(index)).or_default().push(index));
        people.into_values().collect()
    }
}
