//! What an arbiter corrects by hand, one player or game at a time. See "Corrections" in `docs/formats.md`.

mod apply;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::duplicates::OPENING_PLIES;
use super::{Color, Game, Period, Player, Players, RatingPool, Speed, name};
pub(crate) use apply::Applying;

const FORMAT: &str = "touchstone-corrections";
const VERSION: u32 = 1;
pub(crate) const MOST_CORRECTIONS: usize = 5000;

/// A player, as a correction or a stored event names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Who {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fide_id: Option<u64>,
}

/// A game, as a correction names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WhichGame {
    pub id: String,
    /// For people to read.
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Correction {
    /// Two names are one player's.
    Join {
        player: Who,
        into: Who,
    },
    /// One side of a game was played by someone else.
    Split {
        game: WhichGame,
        is_white: bool,
        name: String,
    },
    Rating {
        player: Who,
        rating: u16,
    },
    Born {
        player: Who,
        year: u16,
    },
    /// Only the moves of the players so named are looked at.
    OnlyPlayer {
        player: Who,
    },
    LeaveOut {
        game: WhichGame,
    },
    /// The next three are about an event's games that were read as having one speed.
    LeaveOutAll {
        event: String,
        read_as: Speed,
    },
    Speed {
        event: String,
        read_as: Speed,
        speed: Speed,
    },
    Pool {
        event: String,
        read_as: Speed,
        pool: RatingPool,
    },
    OneEvent {
        name: String,
    },
    /// The date of the games that have none.
    Date {
        #[serde(with = "super::date::as_text")]
        date: Option<Period>,
    },
}

/// A short name for anything, fit for an address or a file name.
fn short_id(value: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(value).unwrap_or_default()).to_hex()[..12].to_owned()
}

/// The id of a game as it is listed, before any roster changes it. Where the tags say which game it is, only the
/// opening enters, so that the id lasts while the game is played. Changing this would orphan stored corrections.
fn listing_id(game: &Game) -> String {
    let (named, placed) = (["White", "Black", "Event", "Date"], ["Round", "UTCTime", "GameURL", "Link"]);
    let [named, placed] = [named, placed].map(|tags| tags.map(|tag| game.tag(tag)));
    let plies = if placed == [None; 4] { game.plies() } else { game.plies().min(OPENING_PLIES) };
    short_id(&(named, placed, &game.uci()[..plies]))
}

impl Who {
    pub fn of(player: &Player) -> Who {
        Who { name: player.name().to_owned(), fide_id: player.fide_id() }
    }

    pub fn id(&self) -> String {
        short_id(&self.fide_id.map_or_else(|| self.name.clone(), |id| id.to_string()))
    }

    /// The player with this FIDE id or else, if there is only one, with this name.
    pub fn find<'a>(&self, players: &'a Players) -> Option<&'a Player> {
        let only = |test: &dyn Fn(&Player) -> bool| {
            let mut found = players.all().iter().filter(|player| test(player));
            found.next().filter(|_| found.next().is_none())
        };
        let may_be = |player: &Player| self.fide_id.zip(player.fide_id()).is_none();
        only(&|player| self.fide_id.is_some() && player.fide_id() == self.fide_id)
            .or_else(|| only(&|player| may_be(player) && player.name() == self.name))
            .or_else(|| {
                let key = name::key(&self.name);
                only(&|player| may_be(player) && player.is_called(|spelling| name::key(spelling) == key))
            })
    }
}

impl WhichGame {
    /// `None` if the game was read without corrections.
    pub fn of(game: &Game) -> Option<WhichGame> {
        Some(WhichGame { id: game.listings.first()?.clone(), title: game.title() })
    }
}

impl Correction {
    pub fn id(&self) -> String {
        short_id(self)
    }

    /// Whether this one takes the place of an `earlier` one.
    pub fn replaces(&self, earlier: &Correction) -> bool {
        use Correction::*;
        match (self, earlier) {
            (Rating { player, .. }, Rating { player: other, .. })
            | (Born { player, .. }, Born { player: other, .. }) => player == other,
            (OneEvent { .. }, OneEvent { .. }) | (Date { .. }, Date { .. }) => true,
            _ => self == earlier,
        }
    }

    /// Refuses a value that cannot be right.
    pub fn check(&self) -> Result<(), &'static str> {
        match self {
            Correction::Rating { rating, .. } if !(100..=4000).contains(rating) => {
                Err("a rating is a whole number from 100 to 4000")
            }
            Correction::Born { year, .. } if !(1700..=2200).contains(year) => {
                Err("write the year of birth in full, as in 2009")
            }
            Correction::Split { name, .. } | Correction::OneEvent { name }
                if name::key(name).is_empty() || name.len() > 200 || name.contains(char::is_control) =>
            {
                Err("write a name, on one line, of at most 200 letters")
            }
            Correction::Date { date: None } => Err("write the date year first, as in 2025-04"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let group =
            |event: &str, speed: &Speed| format!("The games of \"{event}\" whose speed was read as {speed}");
        match self {
            Correction::Join { player, into } => {
                write!(f, "{} is the same player as {}", player.name, into.name)
            }
            Correction::Split { game, is_white, name } => {
                write!(f, "{name} played {} in {}", if *is_white { "White" } else { "Black" }, game.title)
            }
            Correction::Rating { player, rating } => write!(f, "{} is rated {rating}", player.name),
            Correction::Born { player, year } => write!(f, "{} was born in {year}", player.name),
            Correction::OnlyPlayer { player } => {
                write!(f, "The moves of {} are looked at, and not the whole field's", player.name)
            }
            Correction::LeaveOut { game } => write!(f, "The game {} is left out", game.title),
            Correction::LeaveOutAll { event, read_as } => write!(f, "{} are left out", group(event, read_as)),
            Correction::Speed { event, read_as, speed } => write!(f, "{} are {speed}", group(event, read_as)),
            Correction::Pool { event, read_as, pool } => {
                write!(f, "{} list {pool} ratings", group(event, read_as))
            }
            Correction::OneEvent { name } => write!(f, "All the games are of one event, \"{name}\""),
            Correction::Date { date } => {
                write!(
                    f,
                    "The games without a date were played in {}",
                    date.map(|date| date.to_string()).unwrap_or_default()
                )
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: String,
    version: u32,
    corrections: T,
}

/// The text of a corrections file.
pub(crate) fn to_json(corrections: &[Correction]) -> String {
    let stored = Stored { format: FORMAT.to_owned(), version: VERSION, corrections };
    serde_json::to_string_pretty(&stored).expect("corrections are plain data") + "\n"
}

pub(crate) fn from_json(text: &str) -> Result<Vec<Correction>, String> {
    let damaged = |error: serde_json::Error| format!("it is no corrections file, or is damaged: {error}");
    let Stored::<serde::de::IgnoredAny> { format, version, .. } =
        serde_json::from_str(text).map_err(damaged)?;
    if format != FORMAT || version != VERSION {
        return Err(format!(
            "this program reads only version {VERSION} of {FORMAT}; for a later one, upgrade Touchstone"
        ));
    }
    let Stored::<Vec<Correction>> { corrections, .. } = serde_json::from_str(text).map_err(damaged)?;
    if corrections.len() > MOST_CORRECTIONS {
        return Err(format!("it has more than the limit of {MOST_CORRECTIONS} corrections; use a roster"));
    }
    for (correction, number) in corrections.iter().zip(1..) {
        correction.check().map_err(|advice| format!("in correction {number}, {advice}"))?;
    }
    Ok(corrections)
}

fn set_tag(game: &mut Game, color: Color, suffix: &str, value: Option<impl ToString>) {
    let tag = format!("{}{suffix}", color.pick("White", "Black"));
    if value.is_some() || game.tag(&tag).is_some() {
        game.tags.set(&tag, &value.map_or_else(|| "?".to_owned(), |value| value.to_string()));
    }
}
