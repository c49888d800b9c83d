//! Reads the forms of the Check pages as corrections.

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::DeserializeOwned;

use super::http::{Missing, Request};
use crate::games::correction::{Correction, WhichGame, Who};
use crate::games::{Color, Game, Player, name};
use crate::web::address::Address;
use crate::workflow::monitor::Reading;

pub(super) fn player<'a>(reading: &'a Reading, id: &str) -> Result<&'a Player, Missing> {
    let found = reading.players.all().iter().find(|player| Who::of(player).id() == id);
    found.ok_or(Missing(
        "This player is no longer in the event. They may have been joined with another, or renamed.",
    ))
}

pub(super) fn who(reading: &Reading, id: &str) -> Result<Who, Missing> {
    player(reading, id).map(Who::of)
}

/// The index of the game with this id, and the game.
pub(super) fn game<'a>(
    games: impl Iterator<Item = &'a Game>,
    id: &str,
) -> Result<(usize, &'a Game), Missing> {
    games
        .enumerate()
        .find(|(_, game)| game.listings.iter().any(|own| own == id))
        .ok_or(Missing("This game is no longer in the event."))
}

/// For the address of an account: its name, and the correction by which its many opponents are not analysed.
pub(super) fn only_account(address: &str) -> Option<(String, Correction)> {
    let Ok(Address::Account { name, .. }) = Address::parse(address) else { return None };
    Some((name.clone(), Correction::OnlyPlayer { player: Who { name, fide_id: None } }))
}

struct Form<'a> {
    request: &'a Request,
    reading: &'a Reading,
}

impl Form<'_> {
    fn text(&self, field: &str) -> anyhow::Result<&str> {
        self.request.field(field).with_context(|| format!("fill in the {field}"))
    }

    /// One of a list's choices.
    fn choice<T: DeserializeOwned>(&self, field: &str) -> anyhow::Result<T> {
        serde_json::from_value(self.text(field)?.into())
            .with_context(|| format!("choose a {field} from the list"))
    }

    /// A number that is none gets the message of one that is out of range.
    fn number(&self, field: &str) -> Option<u16> {
        self.request.field(field).map(|text| text.parse().unwrap_or(0))
    }

    fn player(&self, field: &str) -> anyhow::Result<&Player> {
        Ok(player(self.reading, self.request.field(field).context("choose a player")?)?)
    }

    fn game(&self) -> anyhow::Result<(&Game, WhichGame)> {
        let (_, game) = game(self.reading.games.corpus().games(), self.text("game")?)?;
        Ok((game, WhichGame::of(game).context("the game has no id")?))
    }

    /// The rating and the year of birth, where they differ from what the games have.
    fn facts(&self) -> anyhow::Result<Vec<Correction>> {
        let (found, corpus) = (self.player("player")?, self.reading.games.corpus());
        let differs = |fact: fn(&Game, Color) -> Option<u16>, value: &u16| {
            found.seats().iter().any(|&(index, color)| fact(corpus.game(index), color) != Some(*value))
        };
        let (rating, year) = (self.number("rating"), self.number("year"));
        ensure!(rating.or(year).is_some(), "fill in a rating or a year of birth");
        let rating = rating
            .filter(|rating| differs(Game::rating, rating))
            .map(|rating| Correction::Rating { player: Who::of(found), rating });
        let born = year
            .filter(|year| differs(Game::birth_year, year))
            .map(|year| Correction::Born { player: Who::of(found), year });
        Ok(rating.into_iter().chain(born).collect())
    }

    fn join(&self) -> anyhow::Result<Correction> {
        let (player, into) = (self.player("player")?, self.player("into")?);
        ensure!(!std::ptr::eq(player, into), "choose another player");
        ensure!(
            !player.plays_beside(into),
            "{} and {} play in the same round, so they cannot be one player; if a game is listed twice, leave one out first",
            player.name(),
            into.name()
        );
        Ok(Correction::Join { player: Who::of(player), into: Who::of(into) })
    }

    fn split(&self) -> anyhow::Result<Correction> {
        let ((game, which), is_white, typed) =
            (self.game()?, self.text("color")? == "white", self.text("name")?);
        let is_taken = Color::BOTH.iter().any(|&color| name::key(game.name(color)) == name::key(typed));
        ensure!(
            !is_taken,
            "that name is in this game already; add what tells the two apart, such as a year of birth"
        );
        Ok(Correction::Split { game: which, is_white, name: typed.to_owned() })
    }
}

pub(super) fn corrections(request: &Request, reading: &Reading) -> anyhow::Result<Vec<Correction>> {
    let form = Form { request, reading };
    let event = || form.text("event").map(str::to_owned);
    let made = match form.text("kind")? {
        "facts" => form.facts()?,
        "join" => vec![form.join()?],
        "split" => vec![form.split()?],
        "only-player" => vec![Correction::OnlyPlayer { player: Who::of(form.player("player")?) }],
        "leave-out" => vec![Correction::LeaveOut { game: form.game()?.1 }],
        "leave-out-all" => {
            vec![Correction::LeaveOutAll { event: event()?, read_as: form.choice("read_as")? }]
        }
        "speed" => vec![Correction::Speed {
            event: event()?,
            read_as: form.choice("read_as")?,
            speed: form.choice("speed")?,
        }],
        "pool" => vec![Correction::Pool {
            event: event()?,
            read_as: form.choice("read_as")?,
            pool: form.choice("pool")?,
        }],
        "one-event" => vec![Correction::OneEvent { name: form.text("name")?.to_owned() }],
        "date" => vec![Correction::Date { date: Some(form.text("date")?.parse()?) }],
        other => bail!("there is no correction of the kind {other:.30}"),
    };
    made.iter().try_for_each(Correction::check).map_err(|advice| anyhow!(advice))?;
    Ok(made)
}
