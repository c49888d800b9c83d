//! The application's pages. Each is made whole on the server; `app.js` only sends forms and keeps a page up to date.

pub(super) mod check;
pub(super) mod downloads;
pub(super) mod results;
pub(super) mod status;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Context;
use minijinja::{Environment, Value, context, value::Serde};

use super::app::App;
use super::event::{Event, State};
use super::http::{MOST_UPLOAD_BYTES, Reply, Request};
use super::store::Mode;
use crate::games::source::{is_hidden, is_input};
use crate::report::html;

macro_rules! templates {
    ($($name:literal),+) => { html::templates(&[$(($name, include_str!($name))),+]) };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    templates!(
        "app.html",
        "controls.html",
        "status.html",
        "events.html",
        "folders.html",
        "help.html",
        "failure.html",
        "check.html",
        "check-player.html",
        "settings.html",
        "field.html",
        "player.html",
        "game.html",
        "dossier-screen.html"
    )
});

fn render(app: &App, template: &str, content: Value) -> anyhow::Result<String> {
    let shared = context! { root => &app.root, engine => status::engine(app), most_bytes => MOST_UPLOAD_BYTES, screen => template };
    // Of two values for a name, the later wins.
    let values = minijinja::value::merge_maps([
        context! { event => (), status => (), revision => 0 },
        shared,
        content,
    ]);
    Ok(TEMPLATES.get_template(template)?.render(values)?)
}

/// The start of the addresses of an event's pages.
pub(super) fn base(app: &App, event: &Event) -> String {
    format!("{}/events/{}", app.root, event.id)
}

/// An event as it was at one moment, so that all of a page agrees.
pub(super) struct Visit<'a> {
    app: &'a App,
    event: Arc<Event>,
    state: State,
}

impl<'a> Visit<'a> {
    pub fn to(app: &'a Arc<App>, id: &str) -> anyhow::Result<Visit<'a>> {
        let event = app.event(id)?;
        event.visit();
        let state = event.state().clone();
        Ok(Visit { app, event, state })
    }

    pub fn base(&self) -> String {
        base(self.app, &self.event)
    }

    /// Whether the check is behind the user.
    pub fn has_begun(&self) -> bool {
        self.state.stored.mode != Mode::New || self.state.found.results.is_some()
    }

    fn render(&self, template: &str, content: Value) -> anyhow::Result<String> {
        let event =
            context! { id => &self.event.id, base => self.base(), title => self.state.stored.title() };
        render(
            self.app,
            template,
            context! { event, status => status::view(self), revision => self.state.revision, ..content },
        )
    }

    pub fn page(&self, template: &str, content: Value) -> anyhow::Result<Reply> {
        self.render(template, content).map(Reply::Page)
    }
}

pub(super) fn events(app: &App) -> anyhow::Result<Reply> {
    let (revision, mut events) = (
        status::revision(app),
        Vec::from_iter(app.events().into_iter().map(|event| (event.state().clone(), event.clone()))),
    );
    events.sort_by_key(|(state, _)| std::cmp::Reverse(state.stored.created));
    let row = |(state, event): &(State, Arc<Event>)| {
        context! { base => base(app, event), title => state.stored.title(), state => status::in_brief(state), ..Value::from(Serde(&state.stored.summary)) }
    };
    let unreadable = Vec::from_iter(
        app.unreadable.iter().map(|(folder, cause)| [folder.display().to_string(), cause.clone()]),
    );
    render(
        app,
        "events.html",
        context! { events => Vec::from_iter(events.iter().map(row)), unreadable, revision },
    )
    .map(Reply::Page)
}

pub(super) fn help(app: &App) -> anyhow::Result<Reply> {
    render(
        app,
        "help.html",
        context! { limits => html::assessment_limits(), folder => app.folder.display().to_string() },
    )
    .map(Reply::Page)
}

pub(super) fn failure(app: &App, message: &str) -> anyhow::Result<Reply> {
    render(app, "failure.html", context! { message }).map(Reply::Page)
}

/// A folder and those in it. A browser never tells a page where a folder is, so the server lets the user walk to it.
pub(super) fn folders(app: &App, request: &Request) -> anyhow::Result<Reply> {
    let at = request
        .field("at")
        .map(PathBuf::from)
        .or_else(dirs::home_dir)
        .context("this user has no home folder")?;
    let entries = at.read_dir().with_context(|| format!("the folder {} cannot be opened", at.display()))?;
    let name = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let shown = entries.flatten().map(|entry| entry.path()).filter(|path| !is_hidden(&name(path)));
    let (mut folders, files): (Vec<_>, Vec<_>) = shown.partition(|path| path.is_dir());
    folders.sort_by_cached_key(|path| name(path).to_lowercase());
    let link = |path: &PathBuf| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query
            .append_pair("at", &path.to_string_lossy())
            .extend_pairs(request.field("event").map(|id| ("event", id)));
        context! { name => name(path), query => query.finish() }
    };
    let content = context! {
        at => at.display().to_string(),
        parent => at.parent().map(|parent| link(&parent.to_owned())),
        folders => Vec::from_iter(folders.iter().map(link)),
        inputs => files.iter().filter(|file| is_input(&name(file))).count(),
        into => request.field("event"),
    };
    render(app, "folders.html", content).map(Reply::Page)
}
