//! What the buttons and forms of the season's pages do.

use axum::extract::{Path, State};
use serde::Deserialize;

use super::{Roll, news};
use crate::season::{Person, PlayerSeason};
use crate::serve::exports;
use crate::serve::extract::{Fields, OfPlayer, Shared, Upload};
use crate::serve::failure::{Failure, Outcome};
use crate::serve::{forms, reply::Json};
use crate::store::Opinion;
use crate::store::archive::{Export, MOST_UNPACKED_BYTES};

/// The most players that a search lists.
const MOST_FOUND: usize = 50;

#[derive(Deserialize)]
pub(in crate::serve) struct Nothing {}

pub(in crate::serve) async fn import(
    State(app): Shared,
    upload: Upload<Nothing, MOST_UNPACKED_BYTES>,
) -> Outcome<Json> {
    let export = upload.file.as_ref().and_then(|(file, _)| Export::open(file));
    let export = export
        .ok_or(Failure::refused("that is no export of a season or an event; add games on the Events page"))?;
    exports::import(&app, export).map(|_| Json::go_to(format!("{}/season", app.root)))
}

pub(in crate::serve) async fn mark_as_read(State(app): Shared) -> Outcome<Json> {
    let seen = news::snapshot(&app.roll()?.register);
    app.note(|notes| (notes.before, notes.latest) = (Some(seen.clone()), Some(seen)))?;
    Ok(Json::stay())
}

#[derive(Deserialize)]
pub(in crate::serve) struct Sought {
    /// A name, a FIDE id or an id.
    who: String,
}

/// The address names nobody, since it stays in the browser's history.
pub(in crate::serve) async fn find(
    State(app): Shared,
    Fields(Sought { who }): Fields<Sought>,
) -> Outcome<Json> {
    let roll = app.roll()?;
    let ids = Vec::from_iter(roll.register.matching(&who).into_iter().map(|own| &*own.season.id));
    match ids[..] {
        [] => Err(Failure::refused("nobody in the season has that name or FIDE id")),
        [only] => Ok(Json::go_to(format!("{}/season/players/{only}", app.root))),
        _ if ids.len() > MOST_FOUND => {
            Err(Failure::Refused(format!("{} players have that name; give more of it", ids.len())))
        }
        _ => Ok(Json::go_to(format!("{}/season?found={}", app.root, ids.join(",")))),
    }
}

pub(in crate::serve) async fn watch(State(app): Shared, Path(of): Path<OfPlayer>) -> Outcome<Json> {
    let player = app.roll()?.player(&of.player)?.clone();
    app.note(|notes| notes.ties.watched.extend((!player.watched).then(|| player.season.person())))?;
    Ok(Json::stay())
}

pub(in crate::serve) async fn unwatch(State(app): Shared, Path(of): Path<OfPlayer>) -> Outcome<Json> {
    let player = app.roll()?.player(&of.player)?.season.clone();
    app.note(|notes| notes.ties.watched.retain(|person| !player.is(person)))?;
    Ok(Json::stay())
}

/// The page of whoever now has this player's first entry.
fn page_of(root: &str, roll: &Roll, player: &PlayerSeason) -> Json {
    let person = Person::of(&player.places[..1]);
    let found = roll.register.players.iter().find(|own| own.season.is(&person));
    Json::go_to(format!(
        "{root}/season{}",
        String::from_iter(found.map(|own| format!("/players/{}", own.season.id)))
    ))
}

pub(in crate::serve) async fn join(
    State(app): Shared,
    Path(of): Path<OfPlayer>,
    Fields(sought): Fields<Sought>,
) -> Outcome<Json> {
    let roll = app.roll()?;
    let (player, mut others) = (&roll.player(&of.player)?.season, roll.register.matching(&sought.who));
    others.retain(|other| other.season.id != player.id);
    let other = match others[..] {
        [] => return Err(Failure::refused("nobody else in the season has that name or FIDE id")),
        [only] => &only.season,
        _ => {
            return Err(Failure::refused(
                "that could be several players; give the whole name, or the FIDE id",
            ));
        }
    };
    if let Some(event) = player.event_shared_with(other) {
        return Err(Failure::Refused(format!(
            "both played in {event}; if they are one person, join them on that event's Check page"
        )));
    }
    app.note(|notes| notes.ties.joins.push(PlayerSeason::as_one([&**player, &**other])))?;
    Ok(page_of(&app.root, &app.roll()?, player))
}

pub(in crate::serve) async fn separate(State(app): Shared, Path(of): Path<OfPlayer>) -> Outcome<Json> {
    let player = app.roll()?.player(&of.player)?.season.clone();
    app.note(|notes| notes.ties.joins.retain(|person| !player.is(person)))?;
    Ok(page_of(&app.root, &app.roll()?, &player))
}

pub(in crate::serve) async fn join_namesakes(State(app): Shared) -> Outcome<Json> {
    let roll = app.roll()?;
    app.note(|notes| {
        notes.ties.joins.extend(roll.register.namesakes().into_iter().map(PlayerSeason::as_one))
    })?;
    Ok(Json::stay())
}

#[derive(Deserialize)]
pub(in crate::serve) struct OpinionForm {
    opinion: Option<String>,
}

pub(in crate::serve) async fn opine(
    State(app): Shared,
    Path(of): Path<OfPlayer>,
    Fields(form): Fields<OpinionForm>,
) -> Outcome<Json> {
    let (player, text) = (app.roll()?.player(&of.player)?.season.clone(), forms::opinion(form.opinion)?);
    app.note(|notes| {
        notes.opinions.retain(|own| !player.is(&own.player));
        notes.opinions.extend(text.map(|text| Opinion { player: player.person(), text }));
    })?;
    Ok(Json::stay())
}
