//! An event as it was at one moment, so that all of a page agrees.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{Html, Redirect};
use minijinja::{Value, context};

use super::bar;
use super::render::render;
use crate::serve::app::App;
use crate::serve::event::{Event, State};
use crate::serve::extract::Opened;
use crate::serve::failure::{Failure, Outcome};
use crate::serve::reply::Page;
use crate::store::Mode;

pub(in crate::serve) struct Visit {
    pub(super) app: Arc<App>,
    pub(super) event: Arc<Event>,
    pub(super) state: State,
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Outcome<Visit> {
        let Opened { app, event } = Opened::from_request_parts(parts, app).await?;
        event.visit();
        let state = event.state().clone();
        Ok(Visit { app, event, state })
    }
}

impl Visit {
    pub(super) fn base(&self) -> String {
        self.app.base(&self.event.id)
    }

    pub(super) fn page(&self, template: &str, content: Value) -> Outcome<Page> {
        let State { stored, revision, .. } = &self.state;
        let event = context! {
            id => &self.event.id,
            base => self.base(),
            title => stored.title(),
            needs_name => stored.known_name().is_none() && stored.summary.games > 0,
        };
        let status = bar::event(&self.app, &self.state);
        Ok(Html(render(&self.app, template, context! { event, status, revision, ..content })?))
    }
}

/// An event opens at its Check page until that is behind the user.
pub(in crate::serve) async fn first_page(visit: Visit) -> Redirect {
    let has_begun = visit.state.stored.mode != Mode::New || visit.state.found.results.is_some();
    Redirect::to(&format!("{}/{}", visit.base(), if has_begun { "field" } else { "check" }))
}
