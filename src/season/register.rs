//! Every player of a season, beside what chance alone gives in a register of that size.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::people::Index;
use super::{Enrolled, Place, PlayerSeason, Ties};
use crate::assess::attention::{Attention, LARGE_FIELD, NAMED_BY_CHANCE};
use crate::games::name;
use crate::parallel::Parallel;
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy};
use crate::stats::normal::sidak_z;

/// The most of the ordinary players who are named over several events: 0.6% are above 2.5, and under 0.9% ever alerted.
const NAMED_OVER_EVENTS: f64 = 0.015;

/// Every player of several events, ranked by their z over all of them. It is no verdict on any of them.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Register {
    /// The events, in the order of play.
    pub events: Vec<RegisteredEvent>,
    /// How many players have a z.
    pub size: usize,
    /// How many are named for a closer look: their z is above 2.5, or has raised an alert.
    pub named: usize,
    /// How many would be at most, on average, if all were ordinary.
    pub named_by_chance: f64,
    /// How many have a z above 2 in two events or more.
    pub repeaters: usize,
    /// How many would on average, if all were ordinary.
    pub repeaters_by_chance: f64,
    /// What limits the result.
    pub warnings: Vec<Problem>,
    /// The players, with the highest z first and those without one last.
    pub players: Vec<RegisteredPlayer>,
    /// How many of them were summed up anew, and not taken over from an earlier register.
    #[serde(skip)]
    pub(crate) rescanned: usize,
}

/// One event of a register.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RegisteredEvent {
    /// Its name, with its first day if another has the same.
    pub name: String,
    /// Its first day.
    pub date: Option<String>,
    /// How many players it has.
    pub players: usize,
    /// The id of its source.
    #[serde(skip)]
    pub(crate) source: String,
    #[serde(skip)]
    pub(crate) turns: usize,
}

/// One player's season, set in the register.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RegisteredPlayer {
    /// The player's own result.
    #[serde(flatten)]
    pub season: Arc<PlayerSeason>,
    /// The z that is as rare for one player as theirs is for the highest of the register; at least 0.
    pub adjusted_z: Option<f64>,
    /// The same for their most unusual stretch, whose own `adjusted_z` allows for the search and for looking again and again.
    pub adjusted_stretch_z: Option<f64>,
    /// Whether they are on the user's watch list.
    pub watched: bool,
}

fn written([year, month, day]: [u16; 3]) -> String {
    format!("{year}-{month:02}-{day:02}")
}

/// The events of these sources, and every entry with the name of its event.
fn enrol(sources: &[Enrolled]) -> (Vec<RegisteredEvent>, Vec<Place>) {
    let mut events = Vec::new();
    for source in sources.iter().cloned().map(Arc::new) {
        let mut own: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (entry, index) in source.scores.entries.iter().zip(0..) {
            own.entry(entry.event.clone()).or_default().push(index);
        }
        let title = source.title.clone().filter(|_| own.len() == 1);
        events.extend(own.into_iter().map(|(name, entries)| {
            let day = entries.iter().filter_map(|&index| source.scores.entries[index].first_day()).min();
            let name = if name == "?" { "An event without a name".to_owned() } else { name };
            (day, title.clone().unwrap_or(name), source.clone(), entries)
        }));
    }
    events.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let mut editions: HashMap<String, BTreeSet<_>> = HashMap::new();
    for (day, name, ..) in &events {
        editions.entry(name.clone()).or_default().insert(*day);
    }
    let mut places = Vec::new();
    let event = |(day, name, source, entries): (Option<[u16; 3]>, String, Arc<Enrolled>, Vec<usize>)| {
        let date = day.map(written);
        let name = date
            .as_ref()
            .filter(|_| editions[&name].len() > 1)
            .map_or(name.clone(), |date| format!("{name} ({date})"));
        let event = Arc::<str>::from(&*name);
        places.extend(entries.iter().map(|&index| Place {
            source: source.clone(),
            index,
            event: event.clone(),
        }));
        let turns = entries.iter().map(|&index| source.scores.entries[index].turns()).sum();
        RegisteredEvent { name, date, players: entries.len(), source: source.id.clone(), turns }
    };
    (events.into_iter().map(event).collect(), places)
}

/// All that a player's season depends on. The earlier register keeps its scores alive, so an address is theirs alone.
fn basis(places: &[Place]) -> Vec<(usize, usize, &str, &str)> {
    places
        .iter()
        .map(|own| (Arc::as_ptr(&own.source.scores).addr(), own.index, &*own.source.id, &*own.event))
        .collect()
}

pub(crate) fn of_disputed_event(event: &str) -> Problem {
    let message = format!(
        "{event} is there twice, with other ratings. Where the games are the same, the copy with the lower z counts; remove the copy that is wrong."
    );
    Problem::new(Kind::Duplicate, message)
}

impl Register {
    /// Only the players whose entries are not as in the `earlier` register are summed up anew.
    pub(crate) fn new(sources: &[Enrolled], ties: &Ties, earlier: &Register) -> Register {
        let (events, places) = enrol(sources);
        let index = Index::new(&places, ties.joins.iter().chain(&ties.watched));
        let watched =
            HashSet::<usize>::from_iter(ties.watched.iter().flat_map(|person| index.entries(person)));
        let known = HashMap::<_, _>::from_iter(
            earlier.players.iter().map(|own| (basis(&own.season.places), &own.season)),
        );
        let sum_up = |entries: Vec<usize>| {
            let own = Vec::from_iter(entries.iter().map(|&index| places[index].clone()));
            let known = known.get(&basis(&own)).map(|&season| season.clone());
            let is_watched = entries.iter().any(|index| watched.contains(index));
            (known.is_none(), known.unwrap_or_else(|| PlayerSeason::of(own).into()), is_watched)
        };
        let mut found = Vec::from_iter(index.people(&ties.joins).into_iter().par_map(sum_up));
        let key = |season: &PlayerSeason| season.z.unwrap_or(f64::NEG_INFINITY);
        found.sort_by(|(_, a, _), (_, b, _)| {
            key(b).total_cmp(&key(a)).then_with(|| (&a.player, &a.id).cmp(&(&b.player, &b.id)))
        });

        let scored = || found.iter().map(|(_, season, _)| season).filter(|season| season.z.is_some());
        let (size, among) = (scored().count(), scored().count().max(LARGE_FIELD));
        let player = |(_, season, watched): &(bool, Arc<PlayerSeason>, bool)| RegisteredPlayer {
            adjusted_z: season.z.map(|z| sidak_z(z, among)),
            adjusted_stretch_z: season.most_unusual.as_ref().map(|own| sidak_z(own.adjusted_z, among)),
            watched: *watched,
            season: season.clone(),
        };
        let by_chance = |own: &Arc<PlayerSeason>| {
            if own.by_event.len() > 1 { NAMED_OVER_EVENTS } else { NAMED_BY_CHANCE }
        };
        let mut register = Register {
            events,
            size,
            named: 0,
            named_by_chance: scored().map(by_chance).sum(),
            repeaters: found.iter().filter(|(_, season, _)| season.high_events > 1).count(),
            repeaters_by_chance: found.iter().map(|(_, season, _)| season.chance_of_repeating).sum(),
            warnings: Vec::new(),
            players: found.iter().map(player).collect(),
            rescanned: found.iter().filter(|(is_new, ..)| *is_new).count(),
        };
        register.named = register.named_players().count();
        register.warnings = register.doubts();
        register
    }

    /// The number of players among whom one is taken to have been picked, if the register is larger than a large field. A
    /// small one may hold only the events of someone who was suspected already.
    pub(crate) fn crowd(&self) -> Option<usize> {
        Some(self.size).filter(|&size| size >= LARGE_FIELD)
    }

    pub(crate) fn attention(&self, player: &PlayerSeason) -> Attention {
        Attention::of_z(player.z, player.alert, self.crowd())
    }

    pub(crate) fn named_players(&self) -> impl Iterator<Item = &RegisteredPlayer> {
        self.players.iter().filter(|own| self.attention(&own.season).is_named())
    }

    /// Players who have one name, and may be one person: none of their FIDE ids differ, and they share no event.
    pub(crate) fn namesakes(&self) -> Vec<Vec<&PlayerSeason>> {
        let mut names: IndexMap<String, Vec<&PlayerSeason>> = IndexMap::new();
        self.players
            .iter()
            .for_each(|own| names.entry(name::key(&own.season.player)).or_default().push(&own.season));
        let may_be_one = |all: &Vec<&PlayerSeason>| {
            let mut events = HashSet::new();
            all.len() > 1
                && all.iter().filter(|own| own.fide_id.is_some()).count() < 2
                && all.iter().flat_map(|own| &own.by_event).all(|own| events.insert(&own.event))
        };
        names.sort_unstable_keys();
        names.into_values().filter(may_be_one).collect()
    }

    fn doubts(&self) -> Vec<Problem> {
        let (namesakes, seasons) = (self.namesakes(), || self.players.iter().map(|own| &own.season));
        let of_names = namesakes.first().map(|first| {
            let message = format!(
                "Players without a FIDE id are kept apart from event to event, since a name alone does not say who is who. That \
                 concerns {}, such as {}.",
                count(namesakes.len(), "name"),
                first[0].player
            );
            Problem::new(Kind::Identity, message).with(Remedy::JoinPlayers)
        });
        let kept = |own: &PlayerSeason| own.by_event.iter().map(|event| event.games).sum::<usize>();
        let listed =
            |own: &PlayerSeason| own.places.iter().map(|place| place.entry().games.len()).sum::<usize>();
        let with_copies = seasons().filter(|own| listed(own) > kept(own)).count();
        let with_other_fits = seasons()
            .filter(|own| own.by_event.iter().any(|event| !event.counts && event.z.is_some()))
            .count();
        let others = [
            (with_copies, "Some games are in two events, and count once"),
            (
                with_other_fits,
                "Some events were judged by another engine or fit than the player's others, and are left out of the z over all",
            ),
        ];
        let others = others.into_iter().filter(|(players, _)| *players > 0);
        let others = others.map(|(players, what)| {
            Problem::new(Kind::LeftOut, format!("{what}. That concerns {}.", count(players, "player")))
        });
        let split = seasons().find_map(|own| own.split_event()).map(|[one, other]| {
            let message = format!("\"{one}\" and \"{other}\" are taken to be two events, but their rounds and dates would fit one. If they are one, their players' z are too large, and a high score counts twice.");
            Problem::new(Kind::SplitEvent, message).with(Remedy::JoinEvents)
        });
        let disputed = seasons().find_map(|own| own.disputed_event()).map(of_disputed_event);
        of_names.into_iter().chain(split).chain(disputed).chain(others).collect()
    }

    /// The players whom a user may mean by this name, FIDE id or id.
    pub(crate) fn matching(&self, query: &str) -> Vec<&RegisteredPlayer> {
        let (key, words, id) = (name::key(query), name::words(query), query.trim().parse().ok());
        let names = |own: &'_ PlayerSeason| {
            Vec::from_iter(own.places.iter().map(|place| place.entry().player.clone()))
        };
        let tests: [&dyn Fn(&PlayerSeason) -> bool; 3] = [
            &|own| own.id == query || id.is_some() && names(own).iter().any(|who| who.fide_id == id),
            &|own| names(own).iter().any(|who| name::key(&who.name) == key),
            &|own| {
                !words.is_empty()
                    && names(own)
                        .iter()
                        .any(|who| words.iter().all(|word| name::words(&who.name).contains(word)))
            },
        ];
        let found =
            tests.iter().map(|test| Vec::from_iter(self.players.iter().filter(|own| test(&own.season))));
        found.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The one player who is meant.
    pub(crate) fn find(&self, query: &str) -> Result<&RegisteredPlayer, Problem> {
        let describe = |RegisteredPlayer { season, .. }: &&RegisteredPlayer| {
            format!("\n  {} ({}, in {})", season.player, season.id_to_ask(), season.by_event[0].event)
        };
        match &self.matching(query)[..] {
            [only] => Ok(only),
            [] => Err(format!("no player \"{query}\" is in the register").into()),
            several => Err(format!(
                "\"{query}\" could be several players. Give the id of one, or say that they are one person:{}",
                String::from_iter(several.iter().take(20).map(describe))
            )
            .into()),
        }
    }

    /// The player who has this game in the source with this id.
    pub(crate) fn with_game(&self, source: &str, name: &str, mark: u64) -> Option<&RegisteredPlayer> {
        let has_game = |place: &Place| {
            let entry = place.entry();
            place.source.id == source
                && entry.player.name == name
                && entry.games.iter().any(|game| game.mark == mark)
        };
        self.players.iter().find(|own| own.season.places.iter().any(has_game))
    }
}
