//! Reports as single HTML files, which work offline and print well. Templates escape all text.

use minijinja::{Environment, UndefinedBehavior, Value, context, value::Serde};
use serde::Serialize;
use shakmaty::{File, Position, Rank, Square};

use super::text::{optional, percent};
use super::{assessment, evidence, plot, ratings, screening};
use crate::analysis::Rules;
use crate::assess::Assessment;
use crate::assess::Screening;
use crate::assess::sensitivity::{Sensitivity, Surprise};
use crate::games::source::Digest;
use crate::rate::Ratings;
use crate::stats::normal::critical_z;

/// The command and the inputs that reproduce a report.
#[derive(Serialize)]
pub(crate) struct Origin {
    pub command: String,
    pub inputs: Vec<Digest>,
}

fn render(template: &str, origin: &Origin, content: Value) -> anyhow::Result<String> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("player.html", include_str!("player.html"))?;
    templates.add_template("event.html", include_str!("event.html"))?;
    templates.add_template("ratings.html", include_str!("ratings.html"))?;
    templates.add_filter("fixed", optional);
    templates.add_filter("percent", percent);
    let trusted = |text: &str| Value::from_safe_string(text.to_owned());
    let page = context! { origin => Serde(origin),
        version => env!("CARGO_PKG_VERSION"),
        style => trusted(include_str!("page.css")),
        script => trusted(include_str!("sort.js")),
        ..content
    };
    Ok(templates.get_template(template)?.render(page)?)
}

fn assessment_limits() -> Vec<&'static str> {
    let depth = "The engine searches only a few moves deep. Help from a stronger one, or at only a few moments, can pass unseen.";
    assessment::LIMITS.into_iter().chain([depth]).collect()
}

pub(crate) fn player(
    found: &Assessment,
    sensitivity: Option<&Sensitivity>,
    rules: &Rules,
    origin: &Origin,
) -> anyhow::Result<String> {
    let tests: Vec<Value> = found
        .tests
        .all()
        .map(|(test, result)| {
            // Where the result and the range fall on a strip that runs from z = −5 to 5, in per cent.
            let place = |z: f64| 50.0 + 10.0 * z.clamp(-4.9, 4.9);
            context! { cells => assessment::test_row(test, result), mark => result.z.map(place), from => place(-critical_z(found.confidence)) }
        })
        .collect();
    let answer: Vec<String> =
        [assessment::matches(found)].into_iter().chain(assessment::overall(found)).collect();
    let content = context! {
        limits => assessment_limits(),
        found => Serde(found),
        heading => assessment::heading(found),
        answer => answer.join(" "),
        level => assessment::level(found),
        tests,
        tests_note => assessment::tests_note(found),
        asides => assessment::asides(found),
        sections => Serde(evidence::sections(found)),
        has_percentiles => found.by_game.iter().any(|game| game.percentile.is_some()),
        sensitivity => Serde(sensitivity),
        robustness => sensitivity.map(assessment::robustness),
        visibility => sensitivity.map(assessment::visibility),
        boards => sensitivity.iter().flat_map(|sensitivity| &sensitivity.surprises).map(board).collect::<Vec<_>>(),
        exclusions => assessment::exclusions(found, rules),
        method => assessment::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("player.html", origin, content)
}

pub(crate) fn event(found: &Screening, origin: &Origin) -> anyhow::Result<String> {
    let scores: Vec<f64> = found.players.iter().filter_map(|player| player.assessment.z).collect();
    let (header, rows) = screening::cells(found, &found.players);
    let content = context! {
        limits => assessment_limits(),
        events => found.events.clone(),
        summary => screening::summary(found),
        // Safe without escaping: the plot holds only numbers and our own labels, and no names from the input.
        plot => (!scores.is_empty()).then(|| plot::field(&scores)).transpose()?.map(Value::from_safe_string),
        header,
        rows,
        follow_up => screening::follow_up(found),
        followed => screening::cells(found, screening::followed(found)).1,
        notes => screening::notes(found),
        method => screening::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("event.html", origin, content)
}

pub(crate) fn ratings(found: &Ratings, origin: &Origin) -> anyhow::Result<String> {
    let (header, alignment, rows) = ratings::cells(found);
    // The plotting library has already escaped the names in the plots.
    let plots = plot::ratings(found).into_iter().map(|(_, svg)| svg.map(Value::from_safe_string));
    let content = context! {
        limits => ratings::LIMITS,
        by => found.by.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and "),
        differences => ratings::differences(found),
        header,
        alignment,
        rows,
        notes => ratings::notes(found),
        plots => plots.collect::<anyhow::Result<Vec<_>>>()?,
        method => ratings::method(found),
        judge => format!("{:#}", found.judge),
    };
    render("ratings.html", origin, content)
}

/// The 64 squares as the player saw them, from the top left.
fn board(surprise: &Surprise) -> Vec<Value> {
    let mut squares: Vec<Square> = Rank::ALL
        .iter()
        .rev()
        .flat_map(|&rank| File::ALL.map(|file| Square::from_coords(file, rank)))
        .collect();
    if surprise.position.turn().is_black() {
        squares.reverse();
    }
    let square = |square: Square| {
        let piece = surprise.position.board().piece_at(square);
        context! {
            name => square.to_string(),
            dark => square.is_dark(),
            moved => surprise.played.from() == Some(square) || surprise.played.to() == square,
            white => piece.is_some_and(|piece| piece.color.is_white()),
            piece => piece.map_or("", |piece| ["♟", "♞", "♝", "♜", "♛", "♚"][piece.role as usize - 1]),
        }
    };
    squares.into_iter().map(square).collect()
}
