//! What one event's screening leaves for the register: enough to give any z over several events, without the games.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::analysis::{Judge, Side};
use crate::assess::{Assessment, AssumedRating, GameResult, Played};
use crate::fit::Fit;
use crate::games::{Period, RatingPool, Speed, span};
use crate::problem::{Kind, Who};
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::credit::Strengths;
use crate::scoring::overall_sums::OverallSums;
use crate::scoring::variance::VarianceModel;

/// A game is known by so many plies, however it goes on. With its day and round, the second number will do.
const TELLING_PLIES: [usize; 2] = [40, 20];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EventScores {
    pub judge: String,
    /// `None` if its games cannot be added to other events', as under fits that were made on the field.
    pub pooling: Option<Pooling>,
    pub entries: Vec<Entry>,
}

/// The parts of a fit that give an overall z from sums.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Pooling {
    /// The fit's id.
    pub fit: String,
    strength: VarianceModel,
    ratios: VarianceModel,
    ceiling: f64,
}

/// One player in one event.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The FIDE id is one that this event's own games or lists give.
    pub player: Who,
    /// The id of their page in the event.
    pub page: String,
    /// The server, if the name is that of an account.
    pub server: Option<RatingPool>,
    pub event: String,
    pub dates: Option<String>,
    pub speed: Speed,
    pub rating: Option<u16>,
    /// For an unrated player, the field's median.
    pub stand_in: Option<u16>,
    pub z: Option<f64>,
    /// Whether the player's screening found that two of its events look like one.
    pub is_split: bool,
    /// The labels of the player's warnings.
    pub notes: Vec<String>,
    /// In the order of play. There is at least one.
    pub games: Vec<EntryGame>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EntryGame {
    pub played: Played,
    pub day: Option<[u16; 3]>,
    /// The [marks](Side::mark) of all its moves, and of enough of them to tell it from any other game.
    pub mark: u64,
    pub beginning: u64,
    /// That of its opening, if its very day and its round are known.
    pub opening: Option<u64>,
    pub plies: usize,
    pub field: String,
    /// Whether that field is its event's alone, whatever another event is called.
    pub has_own_field: bool,
    pub turns: usize,
    pub matches: usize,
    pub expected: Option<f64>,
    pub sums: Option<OverallSums>,
}

/// One event's scores in a register.
#[derive(Clone, Debug)]
pub(crate) struct Enrolled {
    /// What the caller knows it by.
    pub id: String,
    /// The name that the user has given it.
    pub title: Option<String>,
    pub scores: Arc<EventScores>,
}

/// One entry of a register.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Enrolled>,
    pub index: usize,
    /// What the register calls its event.
    pub event: Arc<str>,
}

/// Scores never change, so the same ones are at the same address.
impl PartialEq for Enrolled {
    fn eq(&self, other: &Enrolled) -> bool {
        (&self.id, &self.title) == (&other.id, &other.title) && Arc::ptr_eq(&self.scores, &other.scores)
    }
}

impl Place {
    pub fn entry(&self) -> &Entry {
        &self.source.scores.entries[self.index]
    }

    pub fn pooling(&self) -> Option<&Pooling> {
        self.source.scores.pooling.as_ref()
    }
}

impl Pooling {
    pub fn overall(&self) -> CalibratedStatistic<'_> {
        CalibratedStatistic::credited(
            Strengths { variance: &self.strength, ceiling: self.ceiling },
            &self.ratios,
        )
    }
}

impl EntryGame {
    /// Whether it is the same game of one player's as `other`, perhaps at another stage.
    pub fn is_copy_of(&self, other: &EntryGame) -> bool {
        let is_placed_alike =
            (self.opening, self.day, self.played.round) == (other.opening, other.day, other.played.round);
        self.beginning == other.beginning && self.turns > 0 || self.opening.is_some() && is_placed_alike
    }
}

impl Entry {
    fn of(found: &Assessment, event: &str, games: &[(&GameResult, &Side)]) -> Entry {
        let sides = || games.iter().map(|&(_, side)| side);
        let (first, pool) = (games[0].1, games[0].1.game.occasion.pool);
        let is_placed =
            |side: &Side| side.game.occasion.round.is_some() && side.game.era().is_some_and(Period::is_day);
        let game = |&(result, side): &(&GameResult, &Side)| EntryGame {
            played: Played::of(&side.game),
            day: side.game.era().map(|date| date.first_day()),
            mark: result.mark,
            beginning: side.mark(TELLING_PLIES[0]),
            opening: is_placed(side).then(|| side.mark(TELLING_PLIES[1])),
            plies: side.game.plies(),
            field: side.field_key(),
            has_own_field: side.game.occasion.pool == RatingPool::Fide,
            turns: result.turns,
            matches: result.actual,
            expected: result.expected,
            sums: result.sums,
        };
        // A warning does not say which of several events it is about.
        let warnings = found.warnings.iter().filter(|_| games.len() == found.by_game.len());
        let is_listed = |id: &u64| sides().any(|side| side.game.fide_id(side.color) == Some(*id));
        Entry {
            player: Who { name: first.player.clone(), fide_id: first.fide_id.filter(is_listed) },
            page: found.who().id(),
            server: matches!(pool, RatingPool::Lichess | RatingPool::ChessCom).then_some(pool),
            event: event.to_owned(),
            speed: first.game.occasion.speed,
            dates: span::when(sides().map(|side| &side.game)),
            rating: games.iter().rev().find_map(|(result, _)| result.rating),
            stand_in: if let AssumedRating::OfField { median, .. } = found.assumptions.rating {
                Some(median)
            } else {
                None
            },
            z: found.by_event.iter().find(|own| own.event.as_deref() == Some(event)).and_then(|own| own.z),
            is_split: found.warnings.iter().any(|warning| warning.kind == Kind::SplitEvent),
            notes: warnings.map(|warning| warning.kind.label().to_owned()).collect(),
            games: games.iter().map(game).collect(),
        }
    }

    pub fn turns(&self) -> usize {
        self.games.iter().map(|game| game.turns).sum()
    }

    /// Whether its rounds take up where those of an `earlier` entry of its speed end, within about two weeks.
    pub fn continues(&self, earlier: &Entry) -> bool {
        let (first, last) = (&self.games[0], &earlier.games[earlier.games.len() - 1]);
        let number =
            |[year, month, day]: [u16; 3]| (i32::from(year) * 12 + i32::from(month)) * 31 + i32::from(day);
        (self.speed == earlier.speed || [self.speed, earlier.speed].contains(&Speed::Unclear))
            && last.played.round.is_some_and(|round| first.played.round > Some(round))
            && first.day.zip(last.day).is_some_and(|(first, last)| (number(first) - number(last)).abs() <= 16)
    }

    pub fn first_day(&self) -> Option<[u16; 3]> {
        self.games.iter().filter_map(|game| game.day).min()
    }
}

impl EventScores {
    /// From each player's assessment and sides. `fit` is the one that all were assessed under, if there is one.
    pub fn of<'a>(
        players: impl Iterator<Item = (&'a Assessment, &'a [Side])>,
        judge: &Judge,
        fit: Option<&Fit>,
    ) -> EventScores {
        let entries = players.flat_map(|(found, sides)| {
            let mut games = Vec::from_iter(&found.by_game);
            games.sort_by_key(|game| game.place);
            let mut events: IndexMap<&str, Vec<_>> = IndexMap::new();
            for (game, side) in games
                .into_iter()
                .filter_map(|game| Some((game, sides.iter().find(|side| side.index() == game.side)?)))
            {
                events.entry(&game.event).or_default().push((game, side));
            }
            events.into_iter().map(move |(event, games)| Entry::of(found, event, &games))
        });
        let pooling = fit.filter(|fit| fit.check_judge(judge).is_ok()).and_then(|fit| {
            let (strength, ceiling) = (fit.variances.strength, fit.constants.strongest_elo);
            Some(Pooling { fit: fit.id.clone(), strength, ratios: fit.variances.ratios?, ceiling })
        });
        EventScores { judge: judge.to_string(), pooling, entries: entries.collect() }
    }
}
