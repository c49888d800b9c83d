//! What the user's buttons and forms do.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::json;

use super::app::EXAMPLE;
use super::extract::{Fields, OfEvent, OfPlayer, Opened, Shared, Upload};
use super::failure::{Failure, Missing, Outcome};
use super::forms::{self, CorrectionForm};
use super::reply::Json;
use super::sources::{self, NewSource};
use super::{exports, following, lookup};
use crate::games::case_file::CaseFile;
use crate::games::correction::{WhichGame, WhichPlayer, Who};
use crate::store::{Folder, Mode, Stored, archive::Export};

const NO_SOURCE: Missing = Missing("That source has been removed already.");

impl Opened {
    fn go_to(&self, page: &str) -> Json {
        Json::go_to(format!("{}/{page}", self.app.base(&self.event.id)))
    }

    fn set_mode(&self, mode: Mode) -> Outcome<Json> {
        self.app.edit(&self.event, |stored, orders| {
            (stored.mode, orders.retry) = (mode, true);
            Ok(Json::stay())
        })
    }

    fn set_followed(&self, source: u32, is_followed: bool) -> Outcome<Json> {
        self.app.edit(&self.event, |stored, _| {
            stored.source_mut(source).ok_or(NO_SOURCE)?.is_followed = is_followed;
            if is_followed && stored.mode == Mode::Cancelled {
                stored.mode = Mode::New;
            }
            Ok(Json::stay())
        })
    }
}

pub(super) async fn ticket(State(app): Shared) -> Outcome<Json> {
    Ok(Json::go_to(app.ticket()?))
}

pub(super) async fn install_engine(State(app): Shared) -> Outcome<Json> {
    app.engines.install(app.on_new_engines())?;
    Ok(Json::stay())
}

pub(super) async fn quit(State(app): Shared) -> Json {
    app.stop(Ok(()));
    Json(json!({ "has_quit": true }))
}

pub(super) async fn open_example(State(app): Shared) -> Outcome<Json> {
    let event = match app.event(EXAMPLE) {
        Err(Failure::Missing(_)) => app.create(Some(EXAMPLE), sources::example),
        found => found,
    }?;
    Ok(Opened { app, event }.go_to("field"))
}

#[derive(Deserialize)]
pub(super) struct SourceForm {
    /// Without one, a new event is made.
    event: Option<String>,
    address: Option<String>,
    all_rounds: Option<String>,
    folder: Option<String>,
}

pub(super) async fn add_source(
    State(app): Shared,
    Upload { fields, file }: Upload<SourceForm>,
) -> Outcome<Json> {
    let SourceForm { event, address, all_rounds, folder } = fields;
    let (event, file) = (event.map(|id| app.event(&id)).transpose()?, file.as_ref().map(|(file, _)| file));
    if let Some(export) = file.and_then(|file| Export::open(file)) {
        if event.is_some() {
            return Err(Failure::refused(
                "that is a whole exported event; drop it by itself on the page of all events",
            ));
        }
        return exports::import(&app, export).map(|(to, event)| Json(json!({ "to": to, "event": event })));
    }
    let sources = match (file, &address, folder) {
        (Some(file), ..) => NewSource::file(file)?,
        (_, Some(address), _) => vec![NewSource::address(address, all_rounds.is_some())?],
        (.., Some(folder)) => vec![NewSource::folder(&folder, &app.folder)?],
        _ => return Err(Failure::refused("give a file, an address or a folder")),
    };
    let add = |folder: &Folder, stored: &mut Stored| {
        let known = stored.sources.len();
        sources.into_iter().try_for_each(|source| source.add_to(folder, stored))?;
        Ok(stored.sources[known..].iter().find(|source| source.is_roster()).map(|list| stored.label(list)))
    };
    let event = match event {
        Some(event) => {
            let list = app.edit(&event, |stored, _| add(&event.folder, stored))?;
            list.map(|list| event.log(format!("The list of players {list} is added"))).transpose()?;
            event
        }
        None => app.create(None, |folder| {
            let mut stored = Stored::new();
            stored.name = address.as_deref().and_then(forms::name_of_account);
            add(folder, &mut stored).map(|_| stored)
        })?,
    };
    Ok(Json(json!({ "to": format!("{}/check", app.base(&event.id)), "event": event.id })))
}

pub(super) async fn start(opened: Opened) -> Outcome<Json> {
    opened.set_mode(Mode::Running).map(|_| opened.go_to("field"))
}

pub(super) async fn resume(opened: Opened) -> Outcome<Json> {
    opened.set_mode(Mode::Running)
}

pub(super) async fn pause(opened: Opened) -> Outcome<Json> {
    opened.set_mode(Mode::Paused)
}

pub(super) async fn cancel(opened: Opened) -> Outcome<Json> {
    opened.set_mode(Mode::Cancelled)
}

pub(super) async fn start_idle_work(Opened { app, event }: Opened) -> Outcome<Json> {
    app.edit(&event, |stored, _| {
        (stored.is_idle_work_stopped, stored.mode) = (false, Mode::Running);
        Ok(Json::stay())
    })
}

pub(super) async fn stop_idle_work(Opened { app, event }: Opened) -> Outcome<Json> {
    app.edit(&event, |stored, _| {
        stored.is_idle_work_stopped = true;
        Ok(Json::stay())
    })
}

pub(super) async fn analyse_afresh(opened: Opened) -> Outcome<Json> {
    opened.app.edit(&opened.event, |stored, orders| {
        (stored.afresh, stored.mode, orders.forget) = (true, Mode::Running, true);
        Ok(opened.go_to("field"))
    })
}

#[derive(Deserialize)]
pub(super) struct NameForm {
    name: Option<String>,
}

pub(super) async fn rename(Opened { event, .. }: Opened, Fields(form): Fields<NameForm>) -> Outcome<Json> {
    let name = form.name.filter(|name| name.chars().count() <= 200);
    let name = name.ok_or(Failure::refused("write a name of at most 200 letters"))?;
    event.publish(|state| {
        event.store(state, |stored| {
            stored.name = Some(name.replace(char::is_control, " "));
            Ok(Json::stay())
        })
    })
}

pub(super) async fn delete(State(app): Shared, Path(of): Path<OfEvent>) -> Outcome<Json> {
    app.delete(&of.event).map(|()| Json::go_to(format!("{}/", app.root)))
}

#[derive(Deserialize)]
pub(super) struct OfSource {
    source: u32,
}

pub(super) async fn follow(opened: Opened, Path(of): Path<OfSource>) -> Outcome<Json> {
    following::restart(&opened.event, &opened.app.folder, |number| number == of.source)?;
    opened.set_followed(of.source, true)
}

pub(super) async fn unfollow(opened: Opened, Path(of): Path<OfSource>) -> Outcome<Json> {
    opened.set_followed(of.source, false)
}

pub(super) async fn remove_source(Opened { app, event }: Opened, Path(of): Path<OfSource>) -> Outcome<Json> {
    let (label, removed) = app.edit(&event, |stored, orders| {
        orders.prune = true;
        let place = stored.sources.iter().position(|source| source.number == of.source).ok_or(NO_SOURCE)?;
        let source = &stored.sources[place];
        // The log goes into dossiers, which have no use for a path on this computer.
        let label = source
            .file()
            .map_or("A folder or address".to_owned(), |_| format!("The file {}", stored.label(source)));
        Ok((label, stored.sources.remove(place)))
    })?;
    {
        // A delivery that is under way ends first.
        let _ledger = event.ledger();
        event.folder.remove(&removed)?;
    }
    event.log(format!("{label} is removed")).map(|()| Json::stay())
}

pub(super) async fn correct(opened: Opened, Fields(form): Fields<CorrectionForm>) -> Outcome<Json> {
    opened.event.visit();
    let reading = opened.event.state().reading()?;
    let made = form.corrections(&reading).map_err(Failure::refused)?;
    opened.event.correct(|all| {
        all.retain(|earlier| !made.iter().any(|correction| correction.replaces(earlier)));
        all.extend(made);
    })?;
    Ok(opened.go_to("check"))
}

#[derive(Deserialize)]
pub(super) struct OfCorrection {
    correction: String,
}

pub(super) async fn undo(Opened { event, .. }: Opened, Path(of): Path<OfCorrection>) -> Outcome<Json> {
    event.correct(|all| all.retain(|correction| correction.id() != of.correction)).map(|()| Json::stay())
}

pub(super) async fn deepen(Opened { app, event }: Opened, Path(of): Path<OfPlayer>) -> Outcome<Json> {
    event.visit();
    let reading = event.state().reading()?;
    let who = Who::of(lookup::player(&reading, &of.player)?);
    app.edit(&event, |stored, _| {
        stored.deeper.retain(|earlier| *earlier != who);
        stored.deeper.push(who);
        stored.mode = Mode::Running;
        Ok(Json::stay())
    })
}

/// The form has the `opinion`, and a field named by the id of each game that was complained of.
pub(super) async fn file_case(
    Opened { event, .. }: Opened,
    Path(of): Path<OfPlayer>,
    Fields(mut form): Fields<BTreeMap<String, String>>,
) -> Outcome<Json> {
    event.visit();
    let (reading, opinion) = (event.state().reading()?, forms::opinion(form.remove("opinion"))?);
    let (player, games) =
        (lookup::player(&reading, &of.player)?, Vec::from_iter(reading.games.corpus().games()));
    let which = |id: &String| {
        let mut own = player.seats().iter().map(|&(index, _)| games[index]);
        let found = own.find(|game| game.listings.contains(id)).and_then(|game| WhichGame::of(game, &games));
        found.ok_or(Missing("That game is no longer among this player's."))
    };
    let complained = form.keys().map(which).collect::<Result<Vec<_>, _>>()?;
    event.publish(|state| {
        let stamp = state.stamp();
        event.store(state, |stored| {
            let earlier = Vec::from_iter(
                stored.cases.extract_if(.., |case| case.is_of(player, &reading.players, &games)),
            );
            let mut case = CaseFile {
                player: WhichPlayer::of(player, &games),
                complained,
                marked: Some(stamp),
                opinion,
            };
            if let Some(same) =
                earlier.iter().find(|own| own.complained_among(&games) == case.complained_among(&games))
            {
                case.marked = same.marked;
            }
            stored.cases.extend((case.opinion.is_some() || !case.complained.is_empty()).then_some(case));
            Ok(Json::stay())
        })
    })
}
