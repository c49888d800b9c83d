//! Decides each game's event, round, date, speed and rating pool. See `docs/events.md`.
//!
//! [`Occasion::of`] weighs what one game says. A [`Survey`] then adds what the other games of its
//! round and event say, and what the user has [`Stated`] overrides both.

mod event;
mod of_game;
mod speed_signs;
mod survey;
mod venue;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::clocks::{Clocks, Setting};
use super::control::Control;
use super::pool::RatingPool;
use super::signs::{self, Signs};
use super::{Color, Period, Speed, Tags};
pub(crate) use event::name_of_events;
use speed_signs::SpeedSigns;
pub(crate) use survey::{CROWDED_DAY, Survey};

/// The circumstances in which a game was played: its event, round, date, speed and rating pool.
#[derive(Clone, Debug)]
pub(crate) struct Occasion {
    pub event: Option<String>,
    pub round: Option<u32>,
    /// When the game was played.
    pub date: Option<Period>,
    pub speed: Speed,
    pub pool: RatingPool,
    /// The evidence for `speed` in the game itself.
    pub speed_signs: SpeedSigns,
    /// Whether the game is a chapter of a broadcast or a study.
    pub is_chapter: bool,
    /// What kind of play the names of the event and round announce, if it is not the usual one.
    pub billing: Option<Billing>,
}

/// A kind of play that the name of an event or round can announce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Billing {
    Simul,
    Consultation,
    /// A game against a server's own engine.
    Computer,
    Tiebreak,
}

impl Billing {
    fn of(tags: &Tags, signs: &Signs) -> Option<Billing> {
        // Old collections shorten the word. With a capital it is a name.
        let is_sim = || {
            tags.known("Event")
                .is_some_and(|event| event.split([' ', '.', '(', ')']).any(|word| word == "sim"))
        };
        if signs.have(signs::SIMUL) || signs.have(&["sim"]) && is_sim() {
            Some(Billing::Simul)
        } else if signs.have(signs::CONSULTATION) {
            Some(Billing::Consultation)
        } else if tags.known("Event").is_some_and(|event| ["Play vs Bot", "vs Computer"].contains(&event))
            || tags.known("Link").is_some_and(|link| link.contains("/game/computer/"))
        {
            Some(Billing::Computer)
        } else {
            // A round can be written as `TB1`.
            let is_tiebreak = signs.have(signs::TIEBREAK)
                || tags.known("Round").is_some_and(|round| round.starts_with("TB"));
            is_tiebreak.then_some(Billing::Tiebreak)
        }
    }
}

/// Parts of a game's occasion that come from outside the game and override its tags: given by the user, or
/// inferred from other games that an analysis file leaves out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stated {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "super::date::as_text")]
    pub date: Option<Period>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<Speed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool: Option<RatingPool>,
}

impl Stated {
    pub fn is_empty(&self) -> bool {
        *self == Stated::default()
    }

    /// Fills each unset field from `other`.
    pub fn or(self, other: &Stated) -> Stated {
        Stated {
            event: self.event.or_else(|| other.event.clone()),
            round: self.round.or(other.round),
            date: self.date.or(other.date),
            speed: self.speed.or(other.speed),
            pool: self.pool.or(other.pool),
        }
    }
}

impl Occasion {
    /// The occasion from the game's own tags, clocks and `stated` overrides, ignoring other games.
    pub fn of(tags: &Tags, start: &Chess, clocks: &Clocks, stated: &Stated) -> Occasion {
        let signs = signs(tags);
        let (server, is_chapter) = (venue::server(tags, &signs), venue::is_chapter(tags));
        let pool = stated.pool.or(server).unwrap_or(RatingPool::Fide);
        let speed_signs =
            SpeedSigns::of(tags, start, clocks, &signs, server.is_some(), limits(tags, &signs, pool));
        // A chapter that shows a game played on Lichess keeps that game's own time.
        let is_timed = !is_chapter || server == Some(RatingPool::Lichess);
        let dated = |tag| Period::of_tag(tags.known(tag)?).0;
        let unless_told =
            if server.is_some() && pool != RatingPool::Fide { Speed::Unclear } else { Speed::Classical };
        Occasion {
            event: stated.event.clone().or_else(|| event::name(tags)),
            round: stated.round.or_else(|| event::round(tags)),
            date: stated.date.or_else(|| dated("Date")).or_else(|| dated("UTCDate").filter(|_| is_timed)),
            speed: stated
                .speed
                .or(speed_signs.clocks)
                .or(speed_signs.doubtful_clocks)
                .or(speed_signs.tags)
                .unwrap_or(unless_told),
            pool,
            speed_signs,
            is_chapter,
            billing: Billing::of(tags, &signs),
        }
    }

    /// Whether the speed is unclear because of a crowded day or other games, and not
    /// because of this game's own tags.
    pub fn is_by_schedule(&self) -> bool {
        self.speed == Speed::Unclear && self.speed_signs.tags.is_none() && self.pool == RatingPool::Fide
    }
}

/// The words of every name that a game's event and round go by.
pub(super) fn signs(tags: &Tags) -> Signs {
    let others = ["EventType", "BroadcastName", "StudyName", "Section", "Stage"]
        .into_iter()
        .filter_map(|tag| tags.known(tag));
    let round = tags.known("Round").filter(|round| round.contains(char::is_alphabetic));
    Signs::of_texts(event::without_pairing(tags).into_iter().chain(others).chain(round))
}

/// The pool whose limits between the speeds apply.
fn limits(tags: &Tags, signs: &Signs, pool: RatingPool) -> RatingPool {
    if venue::may_list_servers_ratings(tags, signs) { pool } else { RatingPool::Fide }
}

/// How the clocks of a game with these tags were set. `first` has the readings of its first two plies.
pub(super) fn clock_setting(tags: &Tags, start: &Chess, first: [Option<f32>; 2]) -> Setting {
    let signs = signs(tags);
    let server = venue::server(tags, &signs);
    let control = tags.known("TimeControl").and_then(|text| Control::read(text, server.is_some()));
    let pool = limits(tags, &signs, server.unwrap_or(RatingPool::Fide));
    let plies_before = 2 * (start.fullmoves().get() as usize - 1) + usize::from(start.turn().is_black());
    let is_berserk = |ply: usize| {
        speed_signs::is_berserk(tags, Color::BOTH[(plies_before + ply) % 2], control, pool, first[ply])
    };
    Setting {
        control,
        may_start_low: server.is_some() || signs.have(signs::BULLET) || plies_before > 1,
        berserk: [0, 1].map(is_berserk),
        plies_before,
    }
}
