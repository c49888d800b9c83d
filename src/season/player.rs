//! One player's season: each event's z, and the z over all of them.

use std::cmp::Reverse;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::scores::EntryGame;
use super::{Person, Place};
use crate::assess::{OtherEngine, Played, RoundResult, Timeline, UnusualStretch};
use crate::games::correction::short_id;
use crate::problem::Who;
use crate::scoring::repeats::{self, EventZ, HIGH_Z};
use crate::scoring::sums::GameSums;

/// One player's games in all their events. It is no verdict.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerSeason {
    /// Their name in their latest event.
    pub player: String,
    /// Their FIDE id.
    pub fide_id: Option<u64>,
    /// What tells them from everybody else in the register.
    pub id: String,
    /// Their latest listed rating.
    pub rating: Option<u16>,
    /// How many games count in `z`.
    pub games: usize,
    /// The turns that count in it.
    pub turns: usize,
    /// The overall z of all those games.
    pub z: Option<f64>,
    /// Whether the z of the games so far has ever passed the alert line, which allows for looking again and again.
    pub alert: bool,
    /// Each event, in the order of play.
    pub by_event: Vec<EventScore>,
    /// The event, or run of games, that is hardest to put down to chance.
    pub most_unusual: Option<UnusualStretch>,
    /// In how many events their z is above 2.
    pub high_events: usize,
    /// The chance of as many for an ordinary player with these events, if there are two or more.
    pub chance_of_as_many: Option<f64>,
    /// Their latest event beside their earlier ones, if there are any.
    pub latest: Option<Latest>,
    /// The chance that an ordinary player with these events is above 2 in two or more.
    #[serde(skip)]
    pub(crate) chance_of_repeating: f64,
    #[serde(skip)]
    pub(crate) by_round: Vec<RoundResult>,
    /// All their entries, copies included.
    #[serde(skip)]
    pub(crate) places: Vec<Place>,
}

/// One player in one event of a season.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct EventScore {
    /// The event.
    pub event: String,
    /// When the player's games were played.
    pub dates: Option<String>,
    /// Their listed rating.
    pub rating: Option<u16>,
    /// How many games, without any that another event has too.
    pub games: usize,
    /// The turns that count.
    pub turns: usize,
    /// The engine matches found.
    pub matches: usize,
    /// The engine matches expected.
    pub expected: Option<f64>,
    /// The overall z, if there are enough turns.
    pub z: Option<f64>,
    /// Whether its games count in the player's z. They do not if they can have no z, or were judged under another fit
    /// than most of the player's.
    pub counts: bool,
    /// The labels of its warnings.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) place: Place,
    /// The indices of those games among the entry's.
    #[serde(skip)]
    pub(crate) kept: Vec<usize>,
}

/// A player's latest event, beside their own earlier play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Latest {
    /// The event.
    pub event: String,
    /// Its z.
    pub z: f64,
    /// How many earlier events have a z.
    pub earlier_events: usize,
    /// The mean of those.
    pub earlier_z: f64,
    /// By how many standard deviations the latest z is above that.
    pub rise: f64,
}

fn fit_of(place: &Place) -> Option<&str> {
    place.pooling().filter(|_| place.entry().games[0].sums.is_some()).map(|pooling| &*pooling.fit)
}

impl EventScore {
    fn new(place: &Place, kept: Vec<usize>, counts: bool) -> EventScore {
        let entry = place.entry();
        let games = || kept.iter().map(|&index| &entry.games[index]);
        EventScore {
            event: place.event.to_string(),
            dates: entry.dates.clone(),
            rating: entry.rating,
            games: kept.len(),
            turns: games().map(|game| game.turns).sum(),
            matches: games().map(|game| game.matches).sum(),
            expected: games().map(|game| game.expected).sum(),
            z: entry.z,
            counts,
            notes: entry.notes.clone(),
            place: place.clone(),
            kept,
        }
    }

    pub(crate) fn kept_games(&self) -> impl Iterator<Item = &EntryGame> {
        self.kept.iter().map(|&index| &self.place.entry().games[index])
    }

    fn sums(&self) -> Vec<GameSums> {
        let field = |game: &EntryGame| {
            format!("{} {}", if game.has_own_field { &self.event } else { "" }, game.field)
        };
        self.kept_games().filter_map(|game| Some(game.sums?.in_field(field(game)))).collect()
    }
}

/// Each event, without the games that an earlier or fuller listing has. Those under the fit with most turns count.
fn events(places: &[Place]) -> Vec<EventScore> {
    let turns_under = |own: &Place| -> usize {
        let is_alike = |other: &&Place| fit_of(own).is_some() && fit_of(other) == fit_of(own);
        places.iter().filter(is_alike).map(|place| place.entry().turns()).sum()
    };
    let mut ranked = Vec::from_iter(places);
    ranked.sort_by_cached_key(|&own| {
        let plies: usize = own.entry().games.iter().map(|game| game.plies).sum();
        // Of two copies that differ only in their corrections, the one with the lower z counts.
        let z = own.entry().z.map(|z| Reverse((1e9 * z) as i64));
        Reverse((turns_under(own), fit_of(own), z.is_some(), plies, z))
    });
    let mut events: Vec<EventScore> = Vec::new();
    for place in &ranked {
        let is_new = |game: &EntryGame| {
            !events.iter().flat_map(EventScore::kept_games).any(|own| game.is_copy_of(own))
        };
        let games = &place.entry().games;
        let kept = Vec::from_iter((0..games.len()).filter(|&index| is_new(&games[index])));
        let counts = events.is_empty() || fit_of(place).is_some() && fit_of(place) == fit_of(ranked[0]);
        if kept.len() == games.len() || kept.iter().any(|&index| games[index].turns > 0) {
            events.push(EventScore::new(place, kept, counts));
        }
    }
    events.sort_by_cached_key(|own| (own.place.entry().first_day(), own.event.clone()));
    events
}

impl PlayerSeason {
    /// From all of one person's entries, of which there must be some.
    pub(super) fn of(places: Vec<Place>) -> PlayerSeason {
        let (mut by_event, mut scores) = (events(&places), Vec::new());
        for event in &mut by_event {
            let found = event.place.pooling().map(|pooling| EventZ::of(pooling.overall(), &event.sums()));
            let found = found.unwrap_or(event.z.map(|z| EventZ { z, loading: 0.0 }));
            event.z = found.map(|found| found.z);
            scores.extend(found.map(|found| (event.event.clone(), found)));
        }
        let counted = Vec::from_iter(by_event.iter().filter(|event| event.counts));
        let mut games = Vec::from_iter(counted.iter().flat_map(|event| {
            let played = |game: &EntryGame| Played { event: event.event.clone(), ..game.played.clone() };
            // Within an event the rounds go first, since a broadcast's dates can be wrong.
            let days =
                event.kept_games().scan(None, |day, game| Some(*day.insert(game.day.max(day.flatten()))));
            days.zip(event.kept_games().map(played).zip(event.sums()))
        }));
        games.sort_by_key(|(day, _)| *day);
        let (played, sums): (Vec<Played>, Vec<GameSums>) = games.into_iter().map(|(_, game)| game).unzip();
        let overall = counted[0].place.pooling().map(|pooling| pooling.overall());
        let timeline = Timeline { games: played.into_iter().zip(&sums).collect(), overall };
        let by_round = timeline.by_round();

        let (names, scores): (Vec<String>, Vec<EventZ>) = scores.into_iter().unzip();
        let high_events = scores.iter().filter(|own| own.z > HIGH_Z).count();
        let latest =
            scores.split_last().filter(|(_, earlier)| !earlier.is_empty()).map(|(&latest, earlier)| Latest {
                event: names[earlier.len()].clone(),
                z: latest.z,
                earlier_events: earlier.len(),
                earlier_z: earlier.iter().map(|own| own.z).mean(),
                rise: repeats::rise(earlier, latest),
            });
        let player = by_event[by_event.len() - 1].place.entry().player.name.clone();
        let fide_id = places.iter().filter_map(|place| place.entry().player.fide_id).min();
        let first = &by_event[0].place.entry();
        PlayerSeason {
            id: match fide_id {
                Some(_) => Who { name: String::new(), fide_id }.id(),
                None => short_id(&(
                    &first.player.name,
                    &first.event,
                    first.first_day(),
                    first.games[0].opening.unwrap_or(first.games[0].beginning),
                )),
            },
            player,
            fide_id,
            rating: by_event.iter().rev().find_map(|event| event.rating),
            games: counted.iter().map(|event| event.games).sum(),
            turns: counted.iter().map(|event| event.turns).sum(),
            z: overall.map_or(counted[0].z, |overall| overall.z_if_enough(&sums)),
            alert: by_round.last().is_some_and(|round| round.alert),
            most_unusual: timeline.most_unusual(),
            high_events,
            chance_of_as_many: (high_events > 1).then(|| repeats::chance_of_high(&scores, high_events)),
            latest,
            chance_of_repeating: if scores.len() > 1 { repeats::chance_of_high(&scores, 2) } else { 0.0 },
            by_round,
            by_event,
            places,
        }
    }

    /// An event that both have played in, if there is one. They are then two people, or its games need correcting.
    pub(crate) fn event_shared_with(&self, other: &PlayerSeason) -> Option<&str> {
        self.by_event
            .iter()
            .map(|own| &*own.event)
            .find(|&own| other.by_event.iter().any(|theirs| theirs.event == own))
    }

    /// An event of which another copy gives the player another rating.
    pub(crate) fn disputed_event(&self) -> Option<&str> {
        let is_disputed = |own: &&EventScore| {
            let mut rivals = self.places.iter().map(Place::entry).filter(|other| other.rating != own.rating);
            rivals.any(|other| {
                other.games.iter().any(|game| own.kept_games().any(|kept| game.is_copy_of(kept)))
            })
        };
        self.by_event.iter().find(is_disputed).map(|own| &*own.event)
    }

    /// Two of their events that look like one.
    pub(crate) fn split_event(&self) -> Option<[&str; 2]> {
        let looks_like_one = |pair: &&[EventScore]| {
            let [earlier, later] = [0, 1].map(|index| pair[index].place.entry());
            later.continues(earlier) || earlier.is_split && later.is_split && earlier.first_day().is_none()
        };
        self.by_event.windows(2).find(looks_like_one).map(|pair| [&*pair[0].event, &*pair[1].event])
    }

    /// What the user's notes call them.
    pub(crate) fn person(&self) -> Person {
        Person::of(&self.places)
    }

    /// The same for several players who are one person.
    pub(crate) fn as_one<'a>(players: impl IntoIterator<Item = &'a PlayerSeason>) -> Person {
        Person::of(players.into_iter().flat_map(|own| &own.places))
    }

    /// What a user types to mean them and nobody else.
    pub(crate) fn id_to_ask(&self) -> String {
        self.fide_id.map_or_else(|| self.id.clone(), |id| id.to_string())
    }

    pub(crate) fn is(&self, person: &Person) -> bool {
        self.places.iter().any(|place| person.has(place))
    }

    /// The z of their games in the source with this id, where another source has just those under another engine,
    /// with the name of that event.
    pub(crate) fn by_other_engine(&self, source: &str, engine: &str) -> Option<(String, OtherEngine)> {
        let marks = |place: &Place| Vec::from_iter(place.entry().games.iter().map(|game| game.mark));
        let [own] = &Vec::from_iter(self.places.iter().filter(|place| place.source.id == source))[..] else {
            return None;
        };
        let is_other =
            |other: &&Place| !other.source.scores.judge.starts_with(engine) && marks(other) == marks(own);
        let other = self.places.iter().find(is_other)?;
        Some((
            other.event.to_string(),
            OtherEngine { judge: other.source.scores.judge.clone(), z: other.entry().z? },
        ))
    }
}
