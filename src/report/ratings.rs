//! Intrinsic ratings, in words and as a table.

use indexmap::IndexMap;
use serde_json::json;
use std::collections::BTreeMap;

use super::answers::ratings::{answers, headline, mistake, title, weakness};
use super::text::{Shown, bullet, count, optional, paragraph, percent, range, table};
use super::{portrait, spreadsheet::Row};
use crate::games::GameKind;
use crate::problem::{Kind, Problem, Remedy, Wording};
use crate::rate::{Portrait, RatedGroup, Ratings};

pub(super) const LIMITS: [&str; 3] = [
    "An intrinsic rating says how well these moves agree with a shallow engine, on the scale of the players that the fit was \
     made on. It is no prediction of results: style, opponents and the openings known at the time all move it.",
    "Intervals are 95%. They allow for chance and for dependence within games, not for form, so they describe these games and \
     not the player at large. Where intervals overlap widely, the order means little.",
    "The match rate and the average loss, in centipawns, take no account of how hard the positions were.",
];

const POOLED: &str =
    "A few moves say little, so \"pooled\" draws each rating towards the player's own. Go by that.";

/// What the chart of the careers leaves out of a portrait.
fn uncharted(found: &Ratings, Portrait { player, career, .. }: &Portrait) -> Option<String> {
    found.portraits.iter().find(|own| own.career.is_some())?;
    match career.as_ref().map(|career| career.undated) {
        None => Some(format!("{player} has no career here, since their dated games span under half a year.")),
        Some(0) => None,
        Some(games) => {
            Some(format!("The career of {player} leaves out {} without a date.", count(games, "game")))
        }
    }
}

fn kinds(counts: &BTreeMap<GameKind, usize>) -> impl Iterator<Item = String> {
    counts.iter().map(|(kind, games)| format!("{games} {}", kind.label()))
}

/// A group's notes, without those on an estimate that is not shown.
fn own_notes(rated: &RatedGroup, with_regan: bool) -> impl Iterator<Item = &Problem> {
    rated.notes.iter().filter(move |note| with_regan || note.kind != Kind::ReganExtrapolated)
}

fn remarks(rated: &RatedGroup, with_regan: bool) -> String {
    own_notes(rated, with_regan)
        .map(|note| note.code().to_owned())
        .chain(kinds(&rated.flagged))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The table's headings, its alignment and its rows. A figure that no group has gets no column.
pub(super) fn cells(found: &Ratings, with_regan: bool) -> (Vec<String>, String, Vec<Vec<String>>) {
    let any = |has: fn(&RatedGroup) -> bool| found.ratings.iter().any(has);
    let (has_pooled, has_listed) = (any(|own| own.pooled.is_some()), any(|own| own.listed.is_some()));
    let is_rescaled =
        any(|own| own.listed.zip(own.listed_on_scale).is_some_and(|(a, b)| (a - b).abs() >= 0.5));
    let columns = |rated: &RatedGroup| {
        let signed = |value: f64| format!("{:+.0}", Shown(value));
        let above = rated.above_listed.map(|elo| (signed(elo.rating), elo.interval.map(signed).join(" to ")));
        let (above, above_interval) = above.unwrap_or_else(|| ("-".to_owned(), "-".to_owned()));
        let regan = rated.regan.as_ref();
        let figures = [
            (true, "games", rated.games.to_string()),
            (true, "moves", rated.turns.to_string()),
            (true, "rating", optional(rated.rating, 0)),
            (true, "interval", range(rated.interval, 0)),
            (has_pooled, "pooled", optional(rated.pooled.map(|own| own.rating), 0)),
            (has_pooled, "interval", range(rated.pooled.map(|own| own.interval), 0)),
            (has_listed, "listed", optional(rated.listed, 0)),
            (is_rescaled, "on today's scale", optional(rated.listed_on_scale, 0)),
            (has_listed, "above it", above),
            (has_listed, "interval", above_interval),
            (with_regan, "Regan's", optional(regan.map(|regan| regan.rating), 0)),
            (with_regan, "interval", range(regan.and_then(|regan| regan.interval), 0)),
            (true, "engine matches", rated.match_rate.map_or_else(|| "-".to_owned(), percent)),
            (true, "loss", optional(rated.average_loss, 1)),
            (true, "notes", remarks(rated, with_regan)),
        ];
        let figures =
            figures.into_iter().filter(|(is_shown, ..)| *is_shown).map(|(_, heading, cell)| (heading, cell));
        let facets = rated.group.iter().map(|(facet, value)| (facet.to_string(), value.clone()));
        facets.chain(figures.map(|(heading, cell)| (heading.to_owned(), cell))).unzip()
    };
    let (mut headings, rows): (Vec<Vec<String>>, Vec<_>) = found.ratings.iter().map(columns).unzip();
    let header = headings.pop().unwrap_or_default();
    let is_text = |column: usize| column < found.by.len() || column + 1 == header.len();
    let alignment = (0..header.len()).map(|column| if is_text(column) { 'l' } else { 'r' }).collect();
    (header, alignment, rows)
}

pub(super) fn notes(found: &Ratings, with_regan: bool, wording: Wording) -> Vec<String> {
    let used = found.ratings.iter().flat_map(|rated| own_notes(rated, with_regan));
    let used = IndexMap::<_, _>::from_iter(used.map(|note| (note.code(), note)));
    let flagged = found.ratings.iter().any(|rated| !rated.flagged.is_empty()).then(|| {
        let message =
            "The notes count odds games, exhibitions, tiebreaks and short draws. All are among the games, but as a rule no move of a short draw counts.";
        wording(&Problem::new(Kind::Remark, message).with(Remedy::LeaveOutKinds))
    });
    let left_out = (!found.left_out.is_empty())
        .then(|| format!("Games left out: {}.", kinds(&found.left_out).collect::<Vec<_>>().join(", ")));
    let above = found.ratings.iter().any(|rated| rated.above_listed.is_some()).then(|| {
        "\"Above it\" is how far the rated games were played above their listed ratings, once those are on today's scale. Its interval also allows for each player \
         being stronger or weaker than listed."
            .to_owned()
    });
    used.into_iter()
        .map(|(code, note)| format!("{code}: {}", wording(note)))
        .chain(flagged)
        .chain(left_out)
        .chain(above)
        .chain(found.ratings.iter().any(|rated| rated.pooled.is_some()).then(|| POOLED.to_owned()))
        .chain(found.portraits.iter().filter_map(|own| uncharted(found, own)))
        .chain(found.warnings.iter().map(wording))
        .collect()
}

pub(super) fn method(found: &Ratings) -> String {
    format!("Engine: {}. Fit: {}.", found.judge, found.fit)
}

/// One player's parts and mistakes.
fn in_detail(found: &Portrait) -> Vec<String> {
    let mistakes = found
        .mistakes
        .iter()
        .map(|own| bullet(&format!("{}, move {} {}", own.game, own.number, mistake(own))));
    let mistakes = Some(String::from_iter(mistakes)).filter(|all| !all.is_empty());
    let tables = portrait::of_parts(found, true).into_iter().map(|table| table.text());
    (weakness(found).iter().map(|text| paragraph(text)).chain(tables).chain([paragraph(portrait::POOLED)]))
        .chain(mistakes.map(|all| format!("The costliest mistakes that others avoid:\n{all}")))
        .collect()
}

pub(crate) fn text(found: &Ratings, with_regan: bool, wording: Wording) -> String {
    let (header, alignment, rows) = cells(found, with_regan);
    let mut parts = vec![paragraph(&title(found))];
    parts.extend(headline(found).into_iter().chain(answers(found)).map(|text| paragraph(&text)));
    parts.push(table(&header.iter().map(String::as_str).collect::<Vec<_>>(), &alignment, rows));
    parts.push(notes(found, with_regan, wording).iter().map(|note| bullet(note)).collect());
    parts.extend(found.head_to_head.iter().map(|own| portrait::of_match(own).text()));
    if let ([only], true) = (&found.portraits[..], found.is_by_player()) {
        parts.extend(in_detail(only));
    }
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
            ("notes", json!(remarks(rated, true))),
            ("listed_on_scale", json!(rated.listed_on_scale)),
            ("pooled", json!(rated.pooled.map(|own| own.rating))),
            ("pooled_low", json!(rated.pooled.map(|own| own.interval[0]))),
            ("pooled_high", json!(rated.pooled.map(|own| own.interval[1]))),
        ];
        let facets =
            rated.group.iter().map(|(facet, value)| (facet.to_string().replace('-', "_"), json!(value)));
        facets.chain(estimates).chain(others.map(|(name, value)| (name.to_owned(), value))).collect()
    };
    found.ratings.iter().map(row).collect()
}
