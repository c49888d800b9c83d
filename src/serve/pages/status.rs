//! What the engine and an event are doing. Every open page asks for this each second.

use minijinja::{Value, context, value::Serde};
use serde_json::json;

use super::{Visit, render};
use crate::plural::count;
use crate::serve::app::App;
use crate::serve::event::{Findings, State};
use crate::serve::http::Reply;
use crate::serve::store::Mode;
use crate::serve::worker::games_in_play;

/// The time left is told once so many searches have been timed.
const LEAST_TIMED: usize = 20;

pub(super) fn engine(app: &App) -> Value {
    let (state, chosen) = (app.engines.state(), app.engines.choose(None).map(|(_, engine)| engine));
    context! {
        is_sought => state.found.is_none(),
        name => chosen.as_ref().map(|engine| engine.name.clone()),
        is_installable => chosen.as_ref().is_some_and(|engine| app.engines.installable.matches(engine)),
        has_fit => chosen.is_some_and(|engine| app.engines.has_fit(&engine)),
        others => Vec::from_iter(state.found.into_iter().flatten().map(|(_, engine)| engine.name)),
        installable => &app.engines.installable.name,
        installing => state.installing,
        failure => state.failure,
    }
}

/// A number that changes whenever the list of events may have.
pub(super) fn revision(app: &App) -> u64 {
    app.events().iter().map(|event| event.state().revision + 1).sum()
}

pub(in crate::serve) fn of_app(app: &App) -> anyhow::Result<Reply> {
    Ok(Reply::Json(json!({ "revision": revision(app), "html": render(app, "status.html", context! {})? })))
}

pub(in crate::serve) fn of_event(visit: &Visit<'_>) -> anyhow::Result<Reply> {
    let State { revision, found, .. } = &visit.state;
    Ok(Reply::Json(json!({
        "revision": revision,
        "html": visit.render("status.html", context! {})?,
        "is_settled": visit.state.is_settled(),
        "plies": found.reading.as_ref().map(|reading| reading.checked.plies),
        "games_in_play": games_in_play(found),
        "searches_left": found.backlog.searches,
    })))
}

fn time_left(Findings { progress, .. }: &Findings, searches: usize) -> Option<String> {
    let (since, now) =
        progress.batch.map(|(began, searches)| (began.elapsed(), searches)).unwrap_or_default();
    let timed = Some(progress.timed.0 + now).filter(|&timed| timed >= LEAST_TIMED)?;
    Some(match (progress.timed.1 + since).as_secs_f64() * searches as f64 / timed as f64 / 60.0 {
        ..0.75 => "under a minute".to_owned(),
        minutes @ ..90.0 => format!("about {}", count(minutes.round() as usize, "minute")),
        minutes => format!("about {:.1} hours", minutes / 60.0),
    })
}

/// One word for the event's state, on which the template `status.html` turns.
fn phase(state: &State, has_engine: bool) -> &'static str {
    let found = &state.found;
    match state.stored.mode {
        _ if found.unreadable.is_some() => "unreadable",
        _ if found.failure.is_some() => "failed",
        _ if found.reading.is_none() => "reading",
        _ if found.reading.as_ref().is_some_and(|reading| reading.checked.games == 0) => "empty",
        _ if found.results.is_none() && found.progress.scoring.is_some() => "scoring",
        Mode::Cancelled => "cancelled",
        Mode::Paused => "paused",
        _ if found.backlog.searches == 0 && !found.is_scored => "scoring",
        Mode::New if found.backlog.searches > 0 || found.results.is_none() => "new",
        _ if found.backlog.searches == 0 => "done",
        _ if !has_engine => "no-engine",
        _ => "analysing",
    }
}

/// The same for the list of events, where an event may not have been opened.
pub(super) fn in_brief(state: &State) -> &'static str {
    let is_followed = state.feeds.values().any(|feed| feed.switch.is_some());
    match state.stored.mode {
        _ if state.found.failure.is_some() || state.found.unreadable.is_some() => "needs attention",
        Mode::New => "not started",
        Mode::Paused => "paused",
        Mode::Cancelled => "cancelled",
        Mode::Running if state.found.backlog.searches > 0 => "being analysed",
        Mode::Running if is_followed => "watched",
        Mode::Running => "analysed",
    }
}

pub(super) fn view(Visit { app, state, .. }: &Visit<'_>) -> Value {
    let (found, in_batch) = (&state.found, state.found.progress.batch.map_or(0, |(_, searches)| searches));
    let (left, done) = (found.backlog.searches.saturating_sub(in_batch), found.progress.done + in_batch);
    let is_followed = state.feeds.values().any(|feed| feed.switch.is_some());
    context! {
        phase => phase(state, app.engines.choose(found.engine.as_ref()).is_some()),
        failure => found.unreadable.as_ref().or(found.failure.as_ref()),
        left,
        done,
        time_left => time_left(found, left),
        waiting => found.backlog.players.len(),
        is_deeper => !found.backlog.deeper.is_empty(),
        scoring => found.progress.scoring,
        needs => found.engine.as_ref().filter(|engine| !engine.matches(&app.engines.installable)).map(|engine| engine.name.clone()),
        failed => found.failed_turn.as_ref().filter(|_| found.backlog.failed > 0),
        is_followed,
        in_play => if is_followed { games_in_play(found) } else { 0 },
        feeds => Serde(Vec::from_iter(state.feeds.values().filter(|feed| feed.is_failing).map(|feed| &feed.news))),
    }
}
