//! What an assessment shows beside its overall z: other explanations, the course over time, and the raw figures.

use serde::Serialize;
use serde_json::json;

use super::spreadsheet::Row;
use super::text::{Shown, count, optional, paragraph, percent, table};
use crate::assess::{Assessment, Figure, GivenResults, Stretch, TimeUse, UnusualStretch};
use crate::scoring::NOTABLE_Z;

/// From so many points above expectation, a result is one that draws attention.
const STRIKING_POINTS: f64 = 1.5;
/// The most rounds or months that a report lists. JSON has all.
const MOST_ROWS: usize = 36;

/// By plan: the standard deviation of the difference in a player's z between Stockfish 15.1 and 17.1. See "Two engines" in
/// `docs/validation.md`.
const BETWEEN_ENGINES: [(&str, f64); 2] = [("screen", 0.8), ("full", 0.7)];

/// A part of a report, for text and HTML alike.
#[derive(Serialize)]
pub(super) struct Section {
    heading: &'static str,
    paragraphs: Vec<String>,
    tables: Vec<Table>,
}

/// Its first column is words, and the others are figures.
#[derive(Serialize)]
pub(super) struct Table {
    header: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

impl Section {
    pub fn text(&self) -> String {
        let tables = self.tables.iter().map(|Table { header, rows }| {
            table(header, &format!("l{}", "r".repeat(header.len() - 1)), rows.iter().cloned())
        });
        Vec::from_iter(self.paragraphs.iter().map(|text| paragraph(text)).chain(tables)).join("\n")
    }
}

/// The sections that have anything to say.
pub(super) fn sections(found: &Assessment) -> Vec<Section> {
    let explanations =
        [found.given_results.and_then(results), rating_free(found), found.time_use.as_ref().map(time_use)];
    let sections = [
        Section {
            heading: "Other views of the same moves",
            paragraphs: explanations.into_iter().flatten().collect(),
            tables: Vec::new(),
        },
        Section {
            heading: "The course over time",
            paragraphs: alerts(found).into_iter().chain(stretch(found)).collect(),
            tables: course(found),
        },
    ];
    sections.into_iter().chain(figures(found)).filter(|section| !section.paragraphs.is_empty()).collect()
}

/// The nearest analysis for which it was measured how z differs between two engines, and that standard deviation.
pub(super) fn between_engines(found: &Assessment) -> (&'static str, f64) {
    let measured = BETWEEN_ENGINES.iter().find(|(plan, _)| *plan == found.judge.plan.name());
    measured.map_or(("the usual analysis", BETWEEN_ENGINES[0].1), |&(_, sd)| ("this analysis", sd))
}

/// How far the overall z depends on the engine.
pub(super) fn other_engine(found: &Assessment) -> Option<String> {
    found.z?;
    let (analysis, sd) = between_engines(found);
    Some(format!(
        "Another engine would give another z. Under {analysis}, Stockfish 15.1 and 17.1 differ by up to {sd:.1} for two players \
         in three, and by more than {:.1} for about one in twenty.",
        2.0 * sd
    ))
}

/// A description of a lone game.
pub(super) fn single_game(found: &Assessment) -> Option<String> {
    let [game] = &found.by_game[..] else { return None };
    Some(format!(
        "Of 100 real games by ordinary players, about {} look less like an engine's than this one does, given the rating. One \
         game can show little: a player with nine games usually has one above 90.",
        game.percentile?
    ))
}

pub(super) fn results(
    GivenResults { points_above_expectation: points, usual_z, z }: GivenResults,
) -> Option<String> {
    let [usual_z, z] = [usual_z, z].map(Shown);
    (points >= STRIKING_POINTS).then(|| {
        format!(
            "The player scored {points:.1} points more than the ratings predict. Ordinary players who do that well average z = \
             {usual_z:.2}, since good results come from good moves. Among them, this player's z would be {z:.2}."
        )
    })
}

pub(super) fn rating_free(found: &Assessment) -> Option<String> {
    let z = found.rating_free_z?;
    let reading = match (found.z.map(|z| z > NOTABLE_Z), z > NOTABLE_Z) {
        (Some(true), false) => {
            " It is the less sensitive test, so a lower value here does not by itself tell strength from help."
        }
        (_, true) => " A wrong rating cannot explain a high value here.",
        _ => "",
    };
    let z = Shown(z);
    Some(format!(
        "Rating-free z = {z:.2}. This asks whether the moves look like an engine's in a way that no stronger person's do, and 0 is \
         average.{reading}"
    ))
}

pub(super) fn time_use(TimeUse { turns, correlation, expected, z }: &TimeUse) -> String {
    let correlation = Shown(*correlation);
    let found = format!(
        "Time use: people think longer where the choice is hard. On {turns} timed moves, this player's thinking time has a \
         correlation of {correlation:.2} with difficulty."
    );
    match expected.map(Shown).zip(z.map(Shown)) {
        Some((expected, z)) => format!(
            "{found} Others have {expected:.2}. That gives z = {z:.2}, where higher means that time follows difficulty less. It is \
             no part of the overall z, and has not been tried on any real cheat."
        ),
        None => format!("{found} The fit does not know what others have at this speed and in this pool."),
    }
}

pub(super) fn alerts(found: &Assessment) -> Option<String> {
    found.z.filter(|_| found.by_round.len() > 1)?;
    let rate = "Fewer than 1 in 100 ordinary players ever pass it, however often they are looked at.";
    Some(match found.by_round.iter().find(|round| round.alert) {
        Some(first) => format!(
            "Alert: after round {}{}, the z of the games so far was {}, and passed the alert line of {:.2}. {rate}",
            first.round,
            if found.by_event.len() > 1 { format!(" of {}", first.event) } else { String::new() },
            optional(first.z, 2),
            first.boundary
        ),
        None => format!("No alert: the z of the games so far never passed the alert line. {rate}"),
    })
}

/// The games of a stretch, in words.
pub(super) fn which_games(stretch: &Stretch, names_events: bool) -> String {
    match (&stretch.event, &stretch.ends) {
        (Some(event), [(_, Some(first)), (_, Some(last))]) if names_events => {
            format!("rounds {first} to {last} of {event}")
        }
        (Some(_), [(_, Some(first)), (_, Some(last))]) => format!("rounds {first} to {last}"),
        (None, [(first, _), (last, _)]) if first != last => {
            format!("{}, from {first} to {last}", count(stretch.games, "game"))
        }
        _ => {
            format!("{}, from {} to {}", count(stretch.games, "game"), stretch.first_game, stretch.last_game)
        }
    }
}

pub(super) fn stretch(found: &Assessment) -> Option<String> {
    let UnusualStretch { stretch, searched, adjusted_z } =
        found.most_unusual.as_ref().filter(|unusual| unusual.stretch.games < found.games)?;
    let which = which_games(stretch, found.by_event.len() > 1);
    Some(match *adjusted_z > 0.0 {
        true => format!(
            "The most unusual stretch is {which}, with z = {}. The highest of {searched} stretches is bound to be high; with that \
             allowed for, it is like a z of {adjusted_z:.2}.",
            optional(stretch.z, 2)
        ),
        false => format!("No stretch of games stands out, among the {searched} that were searched."),
    })
}

pub(super) fn course(found: &Assessment) -> Vec<Table> {
    let parts = |heading, parts: &[Stretch], name: fn(&Stretch) -> &Option<String>| {
        let row = |part: &Stretch| {
            vec![
                name(part).clone().unwrap_or_default(),
                part.games.to_string(),
                part.turns.to_string(),
                optional(part.z, 2),
            ]
        };
        Table { header: vec![heading, "games", "moves", "z"], rows: parts.iter().map(row).collect() }
    };
    let rounds = found.by_round.iter().map(|round| {
        vec![
            round.round.to_string(),
            round.turns.to_string(),
            optional(round.z, 2),
            format!("{:.2}", round.boundary),
        ]
    });
    let rounds =
        Table { header: vec!["after round", "moves so far", "z so far", "boundary"], rows: rounds.collect() };
    let is_short = |table: &Table| (2..=MOST_ROWS).contains(&table.rows.len());
    let first = match found.by_event.len() {
        1 => Some(rounds).filter(is_short),
        _ => Some(parts("event", &found.by_event, |part| &part.event)),
    };
    let months = Some(parts("month", &found.by_month, |part| &part.month));
    first.into_iter().chain(months.filter(|months| is_short(months) && months.rows.len() > 2)).collect()
}

pub(super) fn figures(found: &Assessment) -> Option<Section> {
    let figures = found.figures.as_ref()?;
    let row = |name: &str, figure: Figure, show: fn(f64) -> String| {
        vec![name.to_owned(), show(figure.actual), figure.expected.map_or_else(|| "-".to_owned(), show)]
    };
    let rows = vec![
        row("the engine's first choice (top-1)", figures.top1, percent),
        row("one of its first two (top-2)", figures.top2, percent),
        row("one of its first three (top-3)", figures.top3, percent),
        row("average loss, in hundredths of a pawn", figures.centipawn_loss, |loss| format!("{loss:.1}")),
        row("most engine matches in a row", figures.longest_run, |run| format!("{run:.0}")),
    ];
    let about = "Other programs give the figures below. They depend on the positions as much as on the player, so each \
                 means something only beside what is expected in the same positions.";
    Some(Section {
        heading: "Figures that other programs give",
        paragraphs: vec![about.to_owned()],
        tables: vec![Table { header: vec!["figure", "found", "expected"], rows }],
    })
}

/// The last columns of a spreadsheet's row.
pub(super) fn columns(found: &Assessment) -> Row {
    let columns = [
        ("rating_free_z", json!(found.rating_free_z)),
        ("time_use_z", json!(found.time_use.as_ref().and_then(|time| time.z))),
        ("alert", json!(u8::from(found.is_alerted()))),
    ];
    columns.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
