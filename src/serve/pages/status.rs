//! What the engine and an event are doing. Every open page asks for this each second.

use axum::extract::State;
use minijinja::context;
use serde_json::json;

use super::render::render;
use super::visit::Visit;
use crate::serve::extract::Shared;
use crate::serve::failure::Outcome;
use crate::serve::phase::Phase;
use crate::serve::reply::Json;

pub(in crate::serve) async fn of_app(State(app): Shared) -> Outcome<Json> {
    Ok(Json(json!({ "revision": app.revision(), "html": render(&app, "status.html", context! {})? })))
}

pub(in crate::serve) async fn of_event(visit: Visit) -> Outcome<Json> {
    let state = &visit.state;
    Ok(Json(json!({
        "revision": state.revision,
        "html": visit.page("status.html", context! {})?.0,
        "phase": Phase::of(state, &visit.app.engines),
        "is_settled": state.is_settled(),
        "plies": state.found.reading.as_ref().map(|reading| reading.checked.plies),
        "games_in_play": state.games_in_play(),
        "searches_left": state.found.backlog.searches,
        "idle_searches_left": state.found.backlog.idle_searches,
    })))
}
