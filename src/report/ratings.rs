//! Intrinsic ratings, in words and as a table.

use indexmap::IndexMap;
use serde_json::json;
use std::collections::BTreeMap;

use super::spreadsheet::Row;
use super::text::{Shown, bullet, optional, paragraph, percent, range, table};
use crate::games::GameKind;
use crate::problem::{Kind, Problem, Remedy, Wording};
use crate::rate::{Difference, RatedGroup, Ratings};

pub(super) const LIMITS: [&str; 3] = [
    "An intrinsic rating says how well these moves agree with a shallow engine, on the scale of the players that the fit was \
     made on. It is no prediction of results: style, opponents and the openings known at the time all move it.",
    "Intervals are 95%. They allow for chance and for dependence within games, not for form, so they describe these games and \
     not the player at large. Where intervals overlap widely, the order means little.",
    "The match rate and the average loss, in centipawns, take no account of how hard the positions were.",
];

fn kinds(counts: &BTreeMap<GameKind, usize>) -> impl Iterator<Item = String> {
    counts.iter().map(|(kind, games)| format!("{games} {}", kind.label()))
}

fn remarks(rated: &RatedGroup) -> String {
    rated
        .notes
        .iter()
        .map(|note| note.code().to_owned())
        .chain(kinds(&rated.flagged))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The table's headings, its alignment and its rows. Listed ratings have columns only if there are any.
pub(super) fn cells(found: &Ratings) -> (Vec<String>, String, Vec<Vec<String>>) {
    let has_listed = found.ratings.iter().any(|rated| rated.listed.is_some());
    let columns = |rated: &RatedGroup| {
        let signed = |value: f64| format!("{:+.0}", Shown(value));
        let above = rated.above_listed.map(|elo| (signed(elo.rating), elo.interval.map(signed).join(" to ")));
        let (above, above_interval) = above.unwrap_or_else(|| ("-".to_owned(), "-".to_owned()));
        let listed =
            [("listed", optional(rated.listed, 0)), ("above it", above), ("interval", above_interval)];
        let own = [
            ("games", rated.games.to_string()),
            ("moves", rated.turns.to_string()),
            ("rating", optional(rated.rating, 0)),
            ("interval", range(rated.interval, 0)),
        ];
        let others = [
            ("Regan's", optional(rated.regan.as_ref().map(|regan| regan.rating), 0)),
            ("interval", range(rated.regan.as_ref().and_then(|regan| regan.interval), 0)),
            ("matches", rated.match_rate.map_or_else(|| "-".to_owned(), percent)),
            ("loss", optional(rated.average_loss, 1)),
            ("notes", remarks(rated)),
        ];
        let figures = own.into_iter().chain(listed.into_iter().filter(|_| has_listed)).chain(others);
        let facets = rated.group.iter().map(|(facet, value)| (facet.to_string(), value.clone()));
        facets.chain(figures.map(|(heading, cell)| (heading.to_owned(), cell))).unzip()
    };
    let (mut headings, rows): (Vec<Vec<String>>, Vec<_>) = found.ratings.iter().map(columns).unzip();
    let header = headings.pop().unwrap_or_default();
    let is_text = |column: usize| column < found.by.len() || column + 1 == header.len();
    let alignment = (0..header.len()).map(|column| if is_text(column) { 'l' } else { 'r' }).collect();
    (header, alignment, rows)
}

pub(super) fn differences(found: &Ratings) -> Vec<String> {
    let describe = |Difference { first, second, difference, interval: [low, high] }: &Difference| {
        let verdict = if *low <= 0.0 && 0.0 <= *high { "within" } else { "beyond" };
        let [difference, low, high] = [*difference, *low, *high].map(Shown);
        format!(
            "{first} minus {second}: {difference:+.0} points ({low:+.0} to {high:+.0}), which is {verdict} the margin of error."
        )
    };
    found.differences.iter().map(describe).collect()
}

pub(super) fn notes(found: &Ratings, wording: Wording) -> Vec<String> {
    let used = found.ratings.iter().flat_map(|rated| &rated.notes);
    let used = IndexMap::<_, _>::from_iter(used.map(|note| (note.code(), note)));
    let flagged = found.ratings.iter().any(|rated| !rated.flagged.is_empty()).then(|| {
        let message =
            "The notes count odds games, exhibitions, tiebreaks and short draws. They are included.";
        wording(&Problem::new(Kind::Remark, message).with(Remedy::LeaveOutKinds))
    });
    let left_out = (!found.left_out.is_empty())
        .then(|| format!("Games left out: {}.", kinds(&found.left_out).collect::<Vec<_>>().join(", ")));
    let above = found.ratings.iter().any(|rated| rated.above_listed.is_some()).then(|| {
        "\"Above it\" is how far the rated games were played above their listed ratings. Its interval also allows for each player \
         being stronger or weaker than listed."
            .to_owned()
    });
    used.into_iter()
        .map(|(code, note)| format!("{code}: {}", wording(note)))
        .chain(flagged)
        .chain(left_out)
        .chain(above)
        .chain(found.warnings.iter().map(wording))
        .collect()
}

pub(super) fn method(found: &Ratings) -> String {
    format!("Engine: {}. Fit: {}.", found.judge, found.fit)
}

pub(crate) fn text(found: &Ratings, wording: Wording) -> String {
    let (header, alignment, rows) = cells(found);
    let heading = found.unlabelled_player().map(|player| format!("Intrinsic ratings of {player}\n"));
    let mut parts = vec![
        heading.unwrap_or_default(),
        table(&header.iter().map(String::as_str).collect::<Vec<_>>(), &alignment, rows),
    ];
    parts.push(differences(found).iter().map(|text| paragraph(text)).collect());
    parts.push(notes(found, wording).iter().map(|note| bullet(note)).collect());
    parts.extend([paragraph(&method(found)), format!("How to read this:\n{}", LIMITS.map(bullet).concat())]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(crate) fn rows(found: &Ratings) -> Vec<Row> {
    let row = |rated: &RatedGroup| -> Row {
        let (regan, above) = (rated.regan.as_ref(), rated.above_listed);
        let estimates = [
            ("rating", rated.rating, rated.interval),
            ("regan", regan.map(|regan| regan.rating), regan.and_then(|regan| regan.interval)),
            ("above_listed", above.map(|elo| elo.rating), above.map(|elo| elo.interval)),
        ];
        let estimates = estimates.into_iter().flat_map(|(name, value, interval)| {
            let cells = [
                ("", value),
                ("_low", interval.map(|ends| ends[0])),
                ("_high", interval.map(|ends| ends[1])),
            ];
            cells.map(|(suffix, value)| (format!("{name}{suffix}"), json!(value)))
        });
        let others = [
            ("listed", json!(rated.listed)),
            ("games", json!(rated.games)),
            ("turns", json!(rated.turns)),
            ("match_rate", json!(rated.match_rate)),
            ("average_loss", json!(rated.average_loss)),
            ("notes", json!(remarks(rated))),
        ];
        let facets =
            rated.group.iter().map(|(facet, value)| (facet.to_string().replace('-', "_"), json!(value)));
        facets.chain(estimates).chain(others.map(|(name, value)| (name.to_owned(), value))).collect()
    };
    found.ratings.iter().map(row).collect()
}
