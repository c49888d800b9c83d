//! The templates, and what every one of them is given.

use std::sync::LazyLock;

use minijinja::{Environment, Value, context};

use super::bar;
use crate::report::html;
use crate::serve::app::App;
use crate::serve::extract::MOST_UPLOAD_BYTES;

macro_rules! templates {
    ($($name:literal),+) => { html::templates(&[$(($name, include_str!($name))),+]) };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    templates!(
        "app.html",
        "controls.html",
        "status.html",
        "feeds.html",
        "sources.html",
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
        "ratings-screen.html",
        "dossier-screen.html",
        "season-screen.html",
        "season-player.html"
    )
});

pub(super) fn render(app: &App, template: &str, content: Value) -> anyhow::Result<String> {
    let shared = context! { root => &app.root, engine => bar::engine(app), most_bytes => MOST_UPLOAD_BYTES, screen => template };
    // Of two values for a name, the later wins.
    let values = minijinja::value::merge_maps([
        context! { event => (), status => (), revision => 0 },
        shared,
        content,
    ]);
    Ok(html::isolated(&TEMPLATES.get_template(template)?.render(values)?))
}
