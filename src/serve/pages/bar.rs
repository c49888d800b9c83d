//! What the bar at the top of every page says of the engine and of an event.

use minijinja::{Value, context, value::Serde};

use super::feeds;
use crate::plural::count;
use crate::serve::app::App;
use crate::serve::event::{Findings, State};
use crate::serve::phase::{Arrivals, Phase};
use crate::store::Mode;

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

/// The work that is left for the engine's idle time, if there is any and an engine to do it.
fn idle_work(app: &App, State { stored, found, .. }: &State) -> Option<Value> {
    app.engines.choose(found.engine.as_ref()).filter(|_| found.backlog.idle_searches > 0)?;
    Some(context! { players => found.backlog.deeper_later.len(), is_allowed => stored.allows_idle_work() })
}

pub(super) fn event(app: &App, state: &State) -> Value {
    let found = &state.found;
    // A batch can need searches that were not foreseen, and is not over until it says so.
    let ahead = found.progress.ahead.min(found.backlog.searches.saturating_sub(1));
    let left = found.backlog.searches - ahead;
    context! {
        phase => Serde(Phase::of(state, &app.engines)),
        arrivals => Serde(Arrivals::of(state, &app.engines)),
        failure => found.unreadable.as_ref().or(found.failure.as_ref()),
        is_unstarted => state.stored.mode == Mode::New,
        left,
        done => found.progress.done + ahead,
        time_left => time_left(found, left),
        is_deeper => !found.backlog.deeper.is_empty(),
        idle_work => idle_work(app, state),
        scoring => found.progress.scoring,
        needs => found.engine.as_ref().filter(|engine| !engine.matches(&app.engines.installable)).map(|engine| engine.name.clone()),
        failed => found.failed_turn.as_ref().filter(|_| found.backlog.failed > 0),
        in_play => if state.is_followed() { state.games_in_play() } else { 0 },
        lost_values => Serde(found.lost_values),
        has_unreadable_file => found.has_unreadable_file,
        feeds => feeds::view(state),
    }
}
