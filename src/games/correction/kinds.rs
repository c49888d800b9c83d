//! Every kind of correction.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::which::{self, Members, WhichGame, WhichPlayer};
use crate::games::discrepancy::Fact;
use crate::games::{Period, RatingPool, Speed, name};
use crate::problem::{Kind, Place, Problem, Subject};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Correction {
    /// Two names are one player's.
    Join {
        player: WhichPlayer,
        into: WhichPlayer,
    },
    /// One side of a game was played by someone else.
    Split {
        game: WhichGame,
        is_white: bool,
        name: String,
    },
    /// A game's names are the wrong way round, and the player who was listed as `white` had White.
    Exchange {
        game: WhichGame,
        white: String,
    },
    /// A game's names are right, whatever a tournament report says.
    Confirm {
        game: WhichGame,
    },
    /// A start list has the player under this name.
    ListedAs {
        player: WhichPlayer,
        name: String,
    },
    /// What is known of a player stands, although a list has the value `listed`.
    Keep {
        player: WhichPlayer,
        fact: Fact,
        listed: u16,
    },
    Rating {
        player: WhichPlayer,
        rating: u16,
    },
    Born {
        player: WhichPlayer,
        year: u16,
    },
    /// Only the moves of the players so named are looked at.
    OnlyPlayer {
        player: WhichPlayer,
    },
    LeaveOut {
        game: WhichGame,
    },
    /// The next three are about an event's games that were read as having one speed.
    LeaveOutAll {
        event: String,
        read_as: Speed,
        #[serde(default, skip_serializing_if = "Members::is_empty")]
        members: Members,
    },
    Speed {
        event: String,
        read_as: Speed,
        #[serde(default, skip_serializing_if = "Members::is_empty")]
        members: Members,
        speed: Speed,
    },
    Pool {
        event: String,
        read_as: Speed,
        #[serde(default, skip_serializing_if = "Members::is_empty")]
        members: Members,
        pool: RatingPool,
    },
    OneEvent {
        name: String,
    },
    Tiebreaks {},
    /// The date of the games that have none.
    Date {
        #[serde(with = "crate::games::date::as_text")]
        date: Option<Period>,
    },
}

impl Correction {
    pub fn id(&self) -> String {
        which::short_id(self)
    }

    /// The single game that it is about, if any.
    pub(super) fn game(&self) -> Option<&WhichGame> {
        use Correction::*;
        match self {
            Split { game, .. } | Exchange { game, .. } | Confirm { game } | LeaveOut { game } => Some(game),
            _ => None,
        }
    }

    /// The problem that it has no effect, for this cause.
    pub fn not_applied(&self, cause: &str) -> Problem {
        use Correction::*;
        let subject = match (self, self.game()) {
            (Join { player, into }, _) => Subject::Players(vec![player.who.clone(), into.who.clone()]),
            (
                ListedAs { player, .. } | Keep { player, .. } | Rating { player, .. } | Born { player, .. },
                _,
            ) => Subject::Players(vec![player.who.clone()]),
            (_, Some(game)) => {
                Subject::Input(Place { title: Some(game.title.clone()), ..Place::default() }.into())
            }
            _ => Subject::Everyone,
        };
        Problem::new(Kind::NotApplied, format!("A correction {cause}, and is not applied: {self}"))
            .about(subject)
    }

    /// Whether this one takes the place of an `earlier` one.
    pub fn replaces(&self, earlier: &Correction) -> bool {
        use Correction::*;
        match (self, earlier) {
            (Rating { player, .. }, Rating { player: other, .. })
            | (Born { player, .. }, Born { player: other, .. }) => player.who == other.who,
            (Exchange { game, .. }, Exchange { game: other, .. }) => game.id == other.id,
            (OneEvent { .. }, OneEvent { .. }) | (Date { .. }, Date { .. }) => true,
            _ => self == earlier,
        }
    }

    /// Refuses a value that cannot be right for any games.
    pub fn check(&self) -> Result<(), &'static str> {
        match self {
            Correction::Rating { rating, .. } if !(100..=4000).contains(rating) => {
                Err("a rating is a whole number from 100 to 4000")
            }
            Correction::Born { year, .. } if !(1700..=2200).contains(year) => {
                Err("write the year of birth in full, as in 2009")
            }
            Correction::Split { name, .. }
            | Correction::ListedAs { name, .. }
            | Correction::OneEvent { name }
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
                write!(f, "{} is the same player as {}", player.who.name, into.who.name)
            }
            Correction::Split { game, is_white, name } => {
                write!(f, "{name} played {} in {}", if *is_white { "White" } else { "Black" }, game.title)
            }
            Correction::Exchange { game, white } => {
                write!(f, "{white} had White in the game listed as {}", game.title)
            }
            Correction::Confirm { game } => write!(f, "The names are right in {}", game.title),
            Correction::ListedAs { player, name } => {
                write!(f, "{} is in the start list as {name}", player.who.name)
            }
            Correction::Keep { player, fact, listed } => {
                write!(f, "The {fact} of {} is not the {listed} of a list", player.who.name)
            }
            Correction::Rating { player, rating } => write!(f, "{} is rated {rating}", player.who.name),
            Correction::Born { player, year } => write!(f, "{} was born in {year}", player.who.name),
            Correction::OnlyPlayer { player } => {
                write!(f, "The moves of {} are looked at, and not the whole field's", player.who.name)
            }
            Correction::LeaveOut { game } => write!(f, "The game {} is left out", game.title),
            Correction::LeaveOutAll { event, read_as, .. } => {
                write!(f, "{} are left out", group(event, read_as))
            }
            Correction::Speed { event, read_as, speed, .. } => {
                write!(f, "{} are {speed}", group(event, read_as))
            }
            Correction::Pool { event, read_as, pool, .. } => {
                write!(f, "{} list {pool} ratings", group(event, read_as))
            }
            Correction::OneEvent { name } => write!(f, "All the games are of one event, \"{name}\""),
            Correction::Tiebreaks {} => f.write_str("Tiebreaks at another speed are scored too"),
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
