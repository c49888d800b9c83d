//! Reads the forms of the Check pages as corrections.

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use super::lookup;
use crate::games::correction::{Correction, WhichGame, Who};
use crate::games::{Color, Game, Player, RatingPool, Speed, name};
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

/// For the address of an account: its name, and the correction by which its many opponents are not analysed.
pub(super) fn only_account(address: &str) -> Option<(String, Correction)> {
    let Ok(Address::Account { name, .. }) = Address::parse(address) else { return None };
    Some((name.clone(), Correction::OnlyPlayer { player: Who { name, fide_id: None } }))
}

fn which_game<'a>(reading: &'a Reading, id: &str) -> anyhow::Result<(&'a Game, WhichGame)> {
    let (_, game) = lookup::game(reading.games.corpus().games(), id)?;
    Ok((game, WhichGame::of(game).context("the game has no id")?))
}

/// The rating and the year of birth, where they differ from what the games have.
fn facts(reading: &Reading, found: &Player, typed: [Option<String>; 2]) -> anyhow::Result<Vec<Correction>> {
    let corpus = reading.games.corpus();
    let differs = |fact: fn(&Game, Color) -> Option<u16>, value: &u16| {
        found.seats().iter().any(|&(index, color)| fact(corpus.game(index), color) != Some(*value))
    };
    // A number that is none gets the message of one that is out of range.
    let [rating, year] = typed.map(|text| text.map(|text| text.parse().unwrap_or(0)));
    ensure!(rating.or(year).is_some(), "fill in a rating or a year of birth");
    let rating = rating
        .filter(|rating| differs(Game::rating, rating))
        .map(|rating| Correction::Rating { player: Who::of(found), rating });
    let born = year
        .filter(|year| differs(Game::birth_year, year))
        .map(|year| Correction::Born { player: Who::of(found), year });
    Ok(rating.into_iter().chain(born).collect())
}

fn join(player: &Player, into: &Player) -> anyhow::Result<Correction> {
    ensure!(!std::ptr::eq(player, into), "choose another player");
    ensure!(
        !player.plays_beside(into),
        "{} and {} play in the same round, so they cannot be one player; if a game is listed twice, leave one out first",
        player.name(),
        into.name()
    );
    Ok(Correction::Join { player: Who::of(player), into: Who::of(into) })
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
        let find = |id: &str| lookup::player(reading, id);
        let made = match self {
            Self::Facts { player, rating, year } => facts(reading, find(&player)?, [rating, year])?,
            Self::Join { player, into } => {
                vec![join(find(&player)?, find(&into.context("choose a player")?)?)?]
            }
            Self::Split { game, color, name } => {
                vec![split(which_game(reading, &game)?, color == "white", name)?]
            }
            Self::OnlyPlayer { player } => vec![Correction::OnlyPlayer { player: Who::of(find(&player)?) }],
            Self::LeaveOut { game } => vec![Correction::LeaveOut { game: which_game(reading, &game)?.1 }],
            Self::LeaveOutAll { event, read_as } => vec![Correction::LeaveOutAll { event, read_as }],
            Self::Speed { event, read_as, speed } => vec![Correction::Speed { event, read_as, speed }],
            Self::Pool { event, read_as, pool } => vec![Correction::Pool { event, read_as, pool }],
            Self::OneEvent { name } => vec![Correction::OneEvent { name }],
            Self::Date { date } => vec![Correction::Date { date: Some(date.parse()?) }],
        };
        made.iter().try_for_each(Correction::check).map_err(|advice| anyhow!(advice))?;
        Ok(made)
    }
}
