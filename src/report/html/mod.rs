//! Web pages. A report is one HTML file, which works offline and prints well; the application shows the same parts.
//! Templates escape all text.

pub(crate) mod field;
pub(crate) mod game;
mod inline;
pub(crate) mod player;
mod remedy;

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior, Value, context, value::Serde};
use serde::Serialize;

use super::text::{count, optional, percent, printable, shell_word};
use super::{answers, assessment, plot, ratings, screening};
use crate::assess::Screening;
use crate::games::occasion::name_of_events;
use crate::games::source::Digest;
use crate::rate::Ratings;
use crate::workflow::Assessed;

pub(crate) const STYLE: &str = include_str!("page.css");
pub(crate) const TABLE_SCRIPT: &str = include_str!("table.js");

/// The command and the inputs that reproduce a report.
#[derive(Serialize)]
pub(crate) struct Origin {
    /// The name that the user has given the event, if any.
    pub title: Option<String>,
    /// What to do before the command, if anything.
    pub preparation: Option<&'static str>,
    command: String,
    inputs: Vec<Digest>,
    /// What was corrected by hand, in words.
    corrections: Vec<String>,
    /// Why the figures may yet change, if they may.
    pub provisional: Option<&'static str>,
}

impl Origin {
    pub fn new(
        arguments: impl IntoIterator<Item = String>,
        inputs: Vec<Digest>,
        corrections: Vec<String>,
    ) -> anyhow::Result<Origin> {
        let mut origin = Origin {
            title: None,
            preparation: None,
            command: String::new(),
            inputs,
            corrections,
            provisional: None,
        };
        origin.add_command(arguments)?;
        Ok(origin)
    }

    pub fn add_command(&mut self, arguments: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
        let words = arguments.into_iter().map(|word| shell_word(&word)).collect::<Result<Vec<_>, _>>()?;
        self.command += &format!("touchstone {}\n", words.join(" "));
        Ok(())
    }
}

/// The templates of the reports, and those that are given, each a name and its text.
pub(crate) fn templates(further: &[(&'static str, &'static str)]) -> Environment<'static> {
    let own = [
        ("page.html", include_str!("page.html")),
        ("parts.html", include_str!("parts.html")),
        ("dossier-body.html", include_str!("dossier-body.html")),
        ("dossier.html", include_str!("dossier.html")),
        ("event.html", include_str!("event.html")),
        ("ratings.html", include_str!("ratings.html")),
    ];
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, text) in own.iter().chain(further) {
        templates.add_template(name, text).unwrap_or_else(|error| panic!("templates are tested: {error:#}"));
    }
    templates.add_filter("fixed", optional);
    templates.add_filter("percent", percent);

    templates.add_filter("sentence", super::text::sentence);
    templates.add_filter("count", count);
    templates.add_global("least_turns", crate::scoring::LEAST_TURNS);
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates
}

fn render(template: &str, content: Value) -> anyhow::Result<String> {
    static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| templates(&[]));
    let trusted = |text: &str| Value::from_safe_string(text.to_owned());
    let page = context! { style => trusted(STYLE), script => trusted(TABLE_SCRIPT), ..content };
    Ok(isolated(&TEMPLATES.get_template(template)?.render(page)?))
}

/// The page with its text made [`printable`]. Attributes stay as they are, since forms send them back. Users' text is
/// escaped by now, so each angle bracket belongs to a tag.
pub(crate) fn isolated(page: &str) -> String {
    let mut safe = String::with_capacity(page.len());
    for part in page.split_inclusive('>') {
        let (text, tag) = part.split_at(part.find('<').unwrap_or(part.len()));
        safe.extend([&*printable(text), tag]);
    }
    safe
}

pub(crate) fn assessment_limits() -> Vec<&'static str> {
    let depth = "The engine searches only a few moves deep. Help from a stronger one, or at only a few moments, can pass unseen.";
    assessment::LIMITS.into_iter().chain([depth]).collect()
}

/// What the template `dossier-body.html` needs. `field` is the screening that the player was in, if any.
pub(crate) fn dossier_view(
    found: &Assessed,
    field: Option<&Screening>,
    origin: &Origin,
) -> anyhow::Result<Value> {
    let peers = field.and_then(|field| field.field_of(&found.assessment));
    let players = peers.into_iter().flat_map(|peers| peers.assessments()).chain([&found.assessment]);
    Ok(context! {
        provisional => origin.provisional.or(answers::provisional(players)),
        player => player::view(found, field)?,
        games => found.reviews.iter().map(game::in_print).collect::<anyhow::Result<Vec<_>>>()?,
        limits => assessment_limits(),
        origin => Serde(origin),
        method => assessment::method(&found.assessment),
        judge => format!("{:#}", found.assessment.judge),
    })
}

pub(crate) fn dossier(
    found: &Assessed,
    field: Option<&Screening>,
    origin: &Origin,
) -> anyhow::Result<String> {
    render("dossier.html", dossier_view(found, field, origin)?)
}

pub(crate) fn event(found: &Screening, origin: &Origin) -> anyhow::Result<String> {
    let content = context! {
        field => field::view(found),
        title => origin.title.clone().or(name_of_events(&found.events)),
        provisional => origin.provisional.or(answers::provisional(found.players.iter().map(|one| &one.assessment))),
        plots => field::plots(found)?,
        players => Vec::from_iter(found.players.iter().map(|one| player::brief(&one.assessment, Some(found.peers_of(one))))),
        notes => field::notes(found),
        limits => assessment_limits(),
        origin => Serde(origin),
        method => screening::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("event.html", content)
}

pub(crate) fn ratings(found: &Ratings, origin: &Origin) -> anyhow::Result<String> {
    let (header, alignment, rows) = ratings::cells(found);
    let content = context! {
        limits => ratings::LIMITS,
        by => found.by.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and "),
        player => found.unlabelled_player(),
        differences => ratings::differences(found),
        header,
        alignment,
        rows,
        notes => ratings::notes(found, ToString::to_string),
        plots => plot::ratings(found).into_iter().map(|(_, svg)| inline::inline(svg)).collect::<anyhow::Result<Vec<_>>>()?,
        origin => Serde(origin),
        method => ratings::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("ratings.html", content)
}
