//! Web pages. A report is one HTML file, which works offline and prints well; the application shows the same parts.
//! Templates escape all text.

mod annex;
pub(crate) mod field;
pub(crate) mod game;
mod inline;
mod origin;
pub(crate) mod player;
pub(crate) mod ratings;
mod remedy;
pub(crate) mod season;

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior, Value, context, value::Serde};

use super::answers::{Crowd, field::provisional};
use super::text::{count, optional, percent, printable};
use super::{assessment, screening};
use crate::assess::{ScreenedPlayer, Screening};
use crate::games::occasion::name_of_events;
use crate::rate::Ratings;
use crate::season::Register;
use crate::workflow::Assessed;
pub(crate) use origin::{Origin, command};

pub(crate) const STYLE: &str = include_str!("page.css");
pub(crate) const TABLE_SCRIPT: &str = include_str!("table.js");

/// The templates of the reports, and those that are given, each a name and its text.
pub(crate) fn templates(further: &[(&'static str, &'static str)]) -> Environment<'static> {
    let own = [
        ("page.html", include_str!("page.html")),
        ("parts.html", include_str!("parts.html")),
        ("dossier-body.html", include_str!("dossier-body.html")),
        ("dossier.html", include_str!("dossier.html")),
        ("event.html", include_str!("event.html")),
        ("player-parts.html", include_str!("player-parts.html")),
        ("season-parts.html", include_str!("season-parts.html")),
        ("season.html", include_str!("season.html")),
        ("ratings-body.html", include_str!("ratings-body.html")),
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
    crowd: &Crowd,
    field: Option<&Screening>,
    origin: &Origin,
) -> anyhow::Result<Value> {
    let (details, peers) = (&found.details, field.and_then(|field| field.field_of(&found.assessment)));
    let players = peers.into_iter().flat_map(|peers| peers.assessments()).chain([&found.assessment]);
    let of_deeper = "Provisional: when this was made, the player's deeper check had not ended. Its score will take the place of this one.";
    let games =
        details.reviews.iter().map(|review| game::in_print(review, details.complaints.has(&review.game)));
    Ok(context! {
        provisional => details.awaits_deeper.then_some(of_deeper).or(origin.provisional).or(provisional(players)),
        player => player::view(found, crowd)?,
        games => games.collect::<anyhow::Result<Vec<_>>>()?,
        annex => annex::view(found),
        limits => assessment_limits(),
        origin => Serde(origin),
        method => assessment::method(&found.assessment),
        judge => format!("{:#}", found.assessment.judge),
    })
}

pub(crate) fn dossier(
    found: &Assessed,
    crowd: &Crowd,
    field: Option<&Screening>,
    origin: &Origin,
) -> anyhow::Result<String> {
    render("dossier.html", dossier_view(found, crowd, field, origin)?)
}

pub(crate) fn season(register: &Register, origin: &Origin) -> anyhow::Result<String> {
    let places = register.players.iter().flat_map(|own| &own.season.places);
    let judges = Vec::from_iter(indexmap::IndexSet::<&str>::from_iter(
        places.map(|place| &*place.source.scores.judge),
    ));
    let content = context! {
        season => season::view(register)?,
        limits => assessment_limits(),
        origin => Serde(origin),
        method => "",
        judge => judges.join("; "),
    };
    render("season.html", content)
}

pub(crate) fn event(found: &Screening, origin: &Origin) -> anyhow::Result<String> {
    let brief = |ScreenedPlayer { assessment: first, .. }: &ScreenedPlayer| {
        let deeper = found.deeper_result(first);
        player::brief(deeper.unwrap_or(first), deeper.map(|_| first), &Crowd::of_field(found, first))
    };
    let content = context! {
        field => field::view(found),
        title => origin.title.clone().or(name_of_events(&found.events)),
        provisional => origin.provisional.or(provisional(found.players.iter().map(|one| &one.assessment))),
        plots => field::plots(found)?,
        players => Vec::from_iter(found.players.iter().map(brief)),
        notes => field::notes(found),
        limits => assessment_limits(),
        origin => Serde(origin),
        method => screening::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("event.html", content)
}

pub(crate) fn rating_report(found: &Ratings, with_regan: bool, origin: &Origin) -> anyhow::Result<String> {
    let content = context! {
        ratings => ratings::view(found, with_regan)?,
        origin => Serde(origin),
        method => super::ratings::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("ratings.html", content)
}
