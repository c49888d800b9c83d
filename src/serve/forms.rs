//! Reads what the user has typed into forms, which is mostly the corrections of the Check pages.

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use super::failure::{Failure, Outcome};
use super::lookup;
use crate::games::case_file::LONGEST_OPINION;
use crate::games::correction::{Correction, WhichGame, WhichPlayer};
use crate::games::discrepancy::{Disagreement, Discrepancy, Fact, check_birth};
use crate::games::{Color, Game, RatingPool, Speed, name};
use crate::web::address::Address;
use crate::workflow::monitor::Reading;

/// Every field is text, and one that is left empty is absent. Players and games are given by their ids.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum CorrectionForm {
    Facts {
        player: String,
        rating: Option<String>,
        year: Option<String>,
    },
    Join {
        player: String,
        into: Option<String>,
    },
    Split {
        game: String,
        color: String,
        #[serde(default)]
        name: String,
    },
    Exchange {
        game: Option<String>,
    },
    Confirm {
        game: String,
    },
    ListedAs {
        player: String,
        name: String,
    },
    Keep(Dispute),
    Take(Dispute),
    Tiebreaks {},
    KeepAll {},
    TakeAll {},
    OnlyPlayer {
        player: String,
    },
    LeaveOut {
        game: String,
    },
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
        #[serde(default)]
        name: String,
    },
    Date {
        #[serde(default)]
        date: String,
    },
}

/// One of the disagreements with a list.
#[derive(Deserialize)]
pub(super) struct Dispute {
    player: String,
    fact: Fact,
    listed: String,
}

/// A name for the event of an account, if this is the address of one.
pub(super) fn name_of_account(address: &str) -> Option<String> {
    match Address::parse(address).ok()? {
        Address::Account { name, .. } => Some(format!("{name} on Lichess")),
        Address::ChessCom(account) => Some(format!("{} on chess.com", account.name)),
        _ => None,
    }
}

fn games(reading: &Reading) -> Vec<&Game> {
    reading.games.corpus().games().collect()
}

fn which_game<'a>(reading: &'a Reading, id: &str) -> anyhow::Result<(&'a Game, WhichGame)> {
    let (_, game) = lookup::game(reading.games.corpus().games(), id)?;
    Ok((game, WhichGame::of(game, &games(reading)).context("the game has no id")?))
}

fn which_player(reading: &Reading, id: &str) -> anyhow::Result<WhichPlayer> {
    Ok(WhichPlayer::of(lookup::player(reading, id)?, &games(reading)))
}

/// The rating and the year of birth.
fn facts(reading: &Reading, id: &str, typed: [Option<String>; 2]) -> anyhow::Result<Vec<Correction>> {
    // A number that is none gets the message of one that is out of range.
    let [rating, year] = typed.map(|text| text.map(|text| text.parse().unwrap_or(0)));
    ensure!(rating.or(year).is_some(), "fill in a rating or a year of birth");
    let played = lookup::player(reading, id)?.last_year(|index| reading.games.corpus().game(index));
    if let Some(year) = year {
        ensure!(year >= 1000, "write the year of birth in full, as in 2009");
        check_birth(year, played).map_err(|cause| anyhow!(cause))?;
    }
    let player = which_player(reading, id)?;
    let rating = rating.map(|rating| Correction::Rating { player: player.clone(), rating });
    Ok(rating.into_iter().chain(year.map(|year| Correction::Born { player, year })).collect())
}

/// Settles one disagreement or, for `None`, all: for the list if it is to be `taken`, and otherwise against it.
fn settle(reading: &Reading, which: Option<Dispute>, taken: bool) -> anyhow::Result<Vec<Correction>> {
    let mut made = Vec::new();
    for found in &reading.checked.discrepancies {
        let &Discrepancy::Disagreement(Disagreement { ref player, fact, listed, .. }) = found else {
            continue;
        };
        let id = player.id();
        if which
            .as_ref()
            .is_none_or(|own| own.player == id && own.fact == fact && own.listed == listed.to_string())
        {
            let player = which_player(reading, &id)?;
            made.push(match fact {
                _ if !taken => Correction::Keep { player, fact, listed },
                Fact::Rating => Correction::Rating { player, rating: listed },
                Fact::Born => Correction::Born { player, year: listed },
            });
        }
    }
    ensure!(!made.is_empty(), "that has been settled already");
    Ok(made)
}

fn join(reading: &Reading, ids: [&str; 2]) -> anyhow::Result<Correction> {
    let (player, into) = (lookup::player(reading, ids[0])?, lookup::player(reading, ids[1])?);
    ensure!(!std::ptr::eq(player, into), "choose another player");
    ensure!(
        !player.plays_beside(into),
        "{} and {} play in the same round, so they cannot be one player; if a game is listed twice, leave one out first",
        player.name(),
        into.name()
    );
    Ok(Correction::Join { player: which_player(reading, ids[0])?, into: which_player(reading, ids[1])? })
}

fn exchange((game, which): (&Game, WhichGame)) -> anyhow::Result<Correction> {
    let white = game.first_name(Color::Black).to_owned();
    ensure!(white != game.first_name(Color::White), "both sides have the same name; split one off first");
    Ok(Correction::Exchange { game: which, white })
}

fn split((game, which): (&Game, WhichGame), is_white: bool, typed: String) -> anyhow::Result<Correction> {
    let is_taken = Color::BOTH.iter().any(|&color| name::key(game.name(color)) == name::key(&typed));
    ensure!(
        !is_taken,
        "that name is in this game already; add what tells the two apart, such as a year of birth"
    );
    Ok(Correction::Split { game: which, is_white, name: typed })
}

impl CorrectionForm {
    /// The error says why the form is refused.
    pub fn corrections(self, reading: &Reading) -> anyhow::Result<Vec<Correction>> {
        let members = |event: &str, speed| reading.games.corpus().members(event, speed);
        let made = match self {
            Self::Facts { player, rating, year } => facts(reading, &player, [rating, year])?,
            Self::Join { player, into } => vec![join(reading, [&player, &into.context("choose a player")?])?],
            Self::Split { game, color, name } => {
                vec![split(which_game(reading, &game)?, color == "white", name)?]
            }
            Self::Exchange { game } => vec![exchange(which_game(reading, &game.context("choose a game")?)?)?],
            Self::Confirm { game } => vec![Correction::Confirm { game: which_game(reading, &game)?.1 }],
            Self::ListedAs { player, name } => {
                vec![Correction::ListedAs { player: which_player(reading, &player)?, name }]
            }
            Self::Keep(which) => settle(reading, Some(which), false)?,
            Self::Take(which) => settle(reading, Some(which), true)?,
            Self::Tiebreaks {} => vec![Correction::Tiebreaks {}],
            Self::KeepAll {} => settle(reading, None, false)?,
            Self::TakeAll {} => settle(reading, None, true)?,
            Self::OnlyPlayer { player } => {
                vec![Correction::OnlyPlayer { player: which_player(reading, &player)? }]
            }
            Self::LeaveOut { game } => vec![Correction::LeaveOut { game: which_game(reading, &game)?.1 }],
            Self::LeaveOutAll { event, read_as } => {
                vec![Correction::LeaveOutAll { members: members(&event, read_as), event, read_as }]
            }
            Self::Speed { event, read_as, speed } => {
                vec![Correction::Speed { members: members(&event, read_as), event, read_as, speed }]
            }
            Self::Pool { event, read_as, pool } => {
                vec![Correction::Pool { members: members(&event, read_as), event, read_as, pool }]
            }
            Self::OneEvent { name } => vec![Correction::OneEvent { name }],
            Self::Date { date } => vec![Correction::Date { date: Some(date.parse()?) }],
        };
        made.iter().try_for_each(Correction::check).map_err(|advice| anyhow!(advice))?;
        Ok(made)
    }
}

/// The officer's own words, with plain line ends.
pub(super) fn opinion(text: Option<String>) -> Outcome<Option<String>> {
    let text = text.map(|text| text.replace("\r\n", "\n"));
    if text.as_ref().is_some_and(|text| text.chars().count() > LONGEST_OPINION) {
        return Err(Failure::Refused(format!("write an opinion of at most {LONGEST_OPINION} letters")));
    }
    Ok(text)
}
