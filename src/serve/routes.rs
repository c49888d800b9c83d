//! What each address shows, and what each form does. A form's answer says which page to go `to`, if any other.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde_json::json;

use super::app::App;
use super::engines::Engines;
use super::event::Event;
use super::http::{Missing, Reply, Request};
use super::pages::{self, Visit, check, downloads, results, status};
use super::sources::{self, NewSource};
use super::store::{Mode, Stored};
use super::{archive, forms};
use crate::report::html;

const NO_PAGE: Missing = Missing("There is no such page.");
const EXAMPLE: &str = "example";

fn go_to(to: Option<String>) -> anyhow::Result<Reply> {
    Ok(Reply::Json(json!({ "to": to })))
}

pub(super) fn answer(app: &Arc<App>, request: &Request) -> anyhow::Result<Reply> {
    let path = Vec::from_iter(request.path.split('/').filter(|part| !part.is_empty()));
    let (script, style) = ("text/javascript; charset=utf-8", "text/css; charset=utf-8");
    match (request.is_post, &path[..]) {
        (false, []) => pages::events(app),
        (false, ["help"]) => pages::help(app),
        (false, ["folders"]) => pages::folders(app, request),
        (false, ["status"]) => status::of_app(app),
        (false, ["page.css"]) => Ok(Reply::Asset(style, html::STYLE)),
        (false, ["app.css"]) => Ok(Reply::Asset(style, include_str!("pages/app.css"))),
        (false, ["table.js"]) => Ok(Reply::Asset(script, html::TABLE_SCRIPT)),
        (false, ["app.js"]) => Ok(Reply::Asset(script, include_str!("pages/app.js"))),
        (false, ["game.js"]) => Ok(Reply::Asset(script, include_str!("pages/game.js"))),
        (false, ["events", id, rest @ ..]) => show(&Visit::to(app, id)?, rest),
        (true, ["ticket"]) => go_to(Some(app.ticket()?)),
        (true, ["engine"]) => Engines::install(app).map_err(Into::into).and_then(|()| go_to(None)),
        (true, ["quit"]) => {
            app.stop(Ok(()));
            Ok(Reply::Json(json!({ "has_quit": true })))
        }
        (true, ["example"]) => {
            let event = app.event(EXAMPLE).or_else(|_| app.create(Some(EXAMPLE), sources::example))?;
            go_to(Some(format!("{}/field", pages::base(app, &event))))
        }
        (true, ["sources"]) => add_source(app, request),
        (true, ["events", id, rest @ ..]) => change(app, &app.event(id)?, rest, request),
        _ => Err(NO_PAGE.into()),
    }
}

fn show(visit: &Visit<'_>, path: &[&str]) -> anyhow::Result<Reply> {
    match path {
        [] => Ok(Reply::Redirect(format!(
            "{}/{}",
            visit.base(),
            if visit.has_begun() { "field" } else { "check" }
        ))),
        ["status"] => status::of_event(visit),
        ["check"] => check::page(visit),
        ["check", player] => check::player(visit, player),
        ["settings"] => visit.page("settings.html", minijinja::context! {}),
        ["field"] => results::field(visit),
        ["players", player] => results::player(visit, player),
        ["players", player, "games", game] => results::game(visit, player, game),
        ["players", player, "dossier"] => results::dossier(visit, player),
        ["players", player, file] => downloads::of_player(visit, player, file),
        [file] => downloads::of_event(visit, file),
        _ => Err(NO_PAGE.into()),
    }
}

/// Adds a file, an address or a folder to the `event` that the request names, or else to a new one.
fn add_source(app: &Arc<App>, request: &Request) -> anyhow::Result<Reply> {
    let (event, file) = (
        request.field("event").map(|id| app.event(id)).transpose()?,
        request.upload.as_ref().map(|(file, _)| file),
    );
    let event = if let Some(export) = file.filter(|file| archive::is_export(file)) {
        ensure!(
            event.is_none(),
            "that is a whole exported event; drop it by itself on the page of all events"
        );
        app.create(None, |folder| archive::import(export, folder))?
    } else {
        let source = match (file, request.field("address"), request.field("folder")) {
            (Some(file), ..) => NewSource::file(file)?,
            (_, Some(address), _) => NewSource::address(address, request.field("all_rounds").is_some())?,
            (.., folder) => NewSource::folder(folder.context("give a file, an address or a folder")?, app)?,
        };
        let account = request.field("address").and_then(forms::only_account);
        match event {
            Some(event) => {
                event.edit(app, |stored, _| source.add_to(&event.folder, stored)).map(|()| event)?
            }
            None => app.create(None, |folder| {
                let mut stored = Stored::new();
                stored.name = account.as_ref().map(|(name, _)| format!("{name} on Lichess"));
                folder.write_corrections(&Vec::from_iter(account.map(|(_, only)| only)))?;
                source.add_to(folder, &mut stored).map(|()| stored)
            })?,
        }
    };
    Ok(Reply::Json(json!({ "to": format!("{}/check", pages::base(app, &event)), "event": event.id })))
}

fn change(app: &Arc<App>, event: &Arc<Event>, path: &[&str], request: &Request) -> anyhow::Result<Reply> {
    let page = |name: &str| Some(format!("{}/{name}", pages::base(app, event)));
    let reading = || {
        event.state().found.reading.clone().context("the games are still being read; try again in a moment")
    };
    let set_mode = |mode: Mode| {
        event.edit(app, |stored, orders| {
            (stored.mode, orders.retry) = (mode, true);
            Ok(())
        })
    };
    match path {
        ["start"] => set_mode(Mode::Running).and_then(|()| go_to(page("field"))),
        ["resume"] => set_mode(Mode::Running).and_then(|()| go_to(None)),
        ["pause"] => set_mode(Mode::Paused).and_then(|()| go_to(None)),
        ["cancel"] => set_mode(Mode::Cancelled).and_then(|()| go_to(None)),
        ["afresh"] => {
            event.edit(app, |stored, orders| {
                (stored.afresh, stored.mode, orders.forget) = (true, Mode::Running, true);
                Ok(())
            })?;
            go_to(page("field"))
        }
        ["rename"] => {
            let name = request
                .field("name")
                .filter(|name| name.chars().count() <= 200)
                .context("write a name of at most 200 letters")?;
            event.publish(|state| {
                event.store(state, |stored| {
                    stored.name = Some(name.replace(char::is_control, " "));
                    Ok(())
                })
            })?;
            go_to(page("settings"))
        }
        ["delete"] => app.delete(event).and_then(|()| go_to(Some(format!("{}/", app.root)))),
        ["sources", number, action @ ("follow" | "unfollow" | "remove")] => {
            let mut removed = None;
            event.edit(app, |stored, _| {
                let place = stored.sources.iter().position(|source| source.number.to_string() == *number);
                let place = place.ok_or(Missing("That source has been removed already."))?;
                stored.sources[place].is_followed = *action == "follow";
                if *action == "follow" && stored.mode == Mode::Cancelled {
                    stored.mode = Mode::New;
                }
                removed = (*action == "remove").then(|| stored.sources.remove(place));
                Ok(())
            })?;
            removed
                .map(|source| std::fs::remove_dir_all(event.folder.0.join(source.folder())))
                .transpose()?;
            go_to(None)
        }
        ["corrections"] => {
            let made = forms::corrections(request, &*reading()?)?;
            event.correct(|all| {
                all.retain(|earlier| !made.iter().any(|correction| correction.replaces(earlier)));
                all.extend(made);
            })?;
            go_to(page("check"))
        }
        ["corrections", id, "undo"] => {
            event.correct(|all| all.retain(|correction| correction.id() != *id)).and_then(|()| go_to(None))
        }
        ["players", id, "deeper"] => {
            let who = forms::who(&*reading()?, id)?;
            event.edit(app, |stored, _| {
                stored.deeper.retain(|earlier| *earlier != who);
                stored.deeper.push(who);
                stored.mode = Mode::Running;
                Ok(())
            })?;
            go_to(None)
        }
        _ => Err(NO_PAGE.into()),
    }
}
