//! The pages that belong to no one event.

use std::path::PathBuf;

use anyhow::Context;
use axum::extract::State;
use axum::response::Html;
use minijinja::{Value, context, value::Serde};
use serde::Deserialize;

use super::render::render;
use crate::games::source::{is_hidden, is_input};
use crate::report::html;
use crate::serve::app::App;
use crate::serve::extract::{Fields, Shared};
use crate::serve::failure::{Failure, Outcome};
use crate::serve::phase::Phase;
use crate::serve::reply::Page;

pub(in crate::serve) async fn events(State(app): Shared) -> Outcome<Page> {
    let revision = app.revision();
    let mut events =
        Vec::from_iter(app.events().into_iter().map(|event| (event.state().clone(), event.clone())));
    events.sort_by_key(|(state, _)| std::cmp::Reverse(state.stored.created));
    let events = Vec::from_iter(events.iter().map(|(state, event)| {
        context! {
            base => app.base(&event.id),
            title => state.stored.title(),
            state => Phase::of(state, &app.engines).in_brief(state),
            ..Value::from(Serde(&state.stored.summary))
        }
    }));
    let unopenable = Vec::from_iter(app.unopenable().into_iter().map(|(id, cause)| {
        context! { base => app.base(&id), folder => app.folder.join(&id).display().to_string(), id, cause }
    }));
    Ok(Html(render(&app, "events.html", context! { events, unopenable, revision })?))
}

pub(in crate::serve) async fn help(State(app): Shared) -> Outcome<Page> {
    let content =
        context! { limits => html::assessment_limits(), folder => app.folder.display().to_string() };
    Ok(Html(render(&app, "help.html", content)?))
}

pub(in crate::serve) fn failure(app: &App, message: &str) -> Outcome<Page> {
    Ok(Html(render(app, "failure.html", context! { message })?))
}

#[derive(Deserialize)]
pub(in crate::serve) struct Walk {
    at: Option<PathBuf>,
    /// The event that the folder is for.
    event: Option<String>,
}

/// A folder and those in it. A browser never tells a page where a folder is, so the server lets the user walk to it.
pub(in crate::serve) async fn folders(
    State(app): Shared,
    Fields(Walk { at, event }): Fields<Walk>,
) -> Outcome<Page> {
    let at = at.or_else(dirs::home_dir).context("this user has no home folder")?;
    let entries = at.read_dir().map_err(|error| {
        Failure::Refused(format!("the folder {} cannot be opened: {error}", at.display()))
    })?;
    let name = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let shown = entries.flatten().map(|entry| entry.path()).filter(|path| !is_hidden(&name(path)));
    let (mut folders, files): (Vec<_>, Vec<_>) = shown.partition(|path| path.is_dir());
    folders.sort_by_cached_key(|path| name(path).to_lowercase());
    let link = |path: &PathBuf| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("at", &path.to_string_lossy()).extend_pairs(event.as_ref().map(|id| ("event", id)));
        context! { name => name(path), query => query.finish() }
    };
    let content = context! {
        at => at.display().to_string(),
        parent => at.parent().map(|parent| link(&parent.to_owned())),
        folders => Vec::from_iter(folders.iter().map(link)),
        inputs => files.iter().filter(|file| is_input(&name(file))).count(),
        into => &event,
    };
    Ok(Html(render(&app, "folders.html", content)?))
}
