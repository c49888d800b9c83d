//! Figures of intrinsic ratings. Each has a title and a source line, so that it can be published by itself.

use indexmap::IndexMap;
use plotters::prelude::*;

use super::lines::{Line, MOST_LINES, draw_lines};
use super::rows::{MOST_ROWS, draw_rows_from};
use super::{INK, MODEL, Svg, padded, shortened};
use crate::rate::{Facet, Match, Portrait, RatedGroup, Ratings};
use crate::rating::RatingEstimate;
use crate::report::answers::ratings::{kept, occasion, short_names};
use crate::report::text::count;

const MOST_CHARTS: usize = 4;
const MOST_OPENINGS: usize = 8;
const AXIS: &str = "intrinsic rating";
const CROSSES: &str = "; a cross is the listed rating, on today's scale";

pub(crate) struct Figure {
    /// For its file, without an ending.
    pub name: String,
    /// The index of the portrait that it is about, if it is about one.
    pub portrait: Option<usize>,
    pub svg: Svg,
}

/// All figures, from the one that answers the first question.
pub(crate) fn ratings(found: &Ratings) -> Vec<Figure> {
    let years =
        found.years.map(
            |[first, last]| {
                if first == last { format!(" of {first}") } else { format!(", {first} to {last}") }
            },
        );
    let games =
        occasion(found).or(years.map(|years| format!("{}{years}", count(found.events.len(), "event"))));
    let source = &format!(
        "Source: Touchstone {}, {}{}.{}",
        env!("CARGO_PKG_VERSION"),
        found.fit,
        kept(found),
        String::from_iter(games.map(|games| format!(" Games: {games}.")))
    );
    let rated = Vec::from_iter(found.ratings.iter().filter_map(|rated| Some((rated, rated.estimate()?))));
    let whole = [
        ("careers", careers(found, source)),
        (
            "ranking",
            (rated.len() > 1 || found.portraits.is_empty() && !rated.is_empty())
                .then(|| ranking(found, &rated, source)),
        ),
        ("match", found.head_to_head.as_ref().and_then(|own| difference(own, source))),
    ];
    let whole = whole.into_iter().filter_map(|(name, svg)| Some((name.to_owned(), svg?)));
    let years = by_year(found, &rated, source)
        .into_iter()
        .zip(1..)
        .map(|(svg, number)| (format!("career-{number}"), svg));
    let portraits =
        found.portraits.iter().enumerate().filter(|_| found.is_by_player()).map(|(index, own)| Figure {
            name: format!("parts-{}", index + 1),
            portrait: Some(index),
            svg: parts(own, source),
        });
    years.chain(whole).map(|(name, svg)| Figure { name, portrait: None, svg }).chain(portraits).collect()
}

fn careers(Ratings { portraits, peak, .. }: &Ratings, source: &str) -> Option<Svg> {
    let line = |own: &Portrait| {
        let career = own.career.as_ref().filter(|career| !career.spells.is_empty())?;
        Some(Line {
            name: own.player.clone(),
            runs: career
                .spells
                .iter()
                .map(|spell| spell.iter().map(|at| (at.year, at.rating)).collect())
                .collect(),
            peak: career.peak.as_ref().map(|peak| (peak.years, peak.rating.rating)),
            ..Line::default()
        })
    };
    let mut lines = Vec::from_iter(portraits.iter().filter_map(line));
    let title = match &mut lines[..] {
        [] => return None,
        [only] => format!("The career of {}", shortened(&std::mem::take(&mut only.name), 40)),
        all => {
            let names = short_names(&Vec::from_iter(all.iter().map(|line| line.name.as_str())));
            shortened(
                &format!("The careers of {}", names.join(if names.len() == 2 { " and " } else { ", " })),
                62,
            )
        }
    };
    let peaks = String::from_iter(
        lines
            .iter()
            .any(|line| line.peak.is_some())
            .then(|| format!("; triangles: the best {peak}, corrected")),
    );
    let subtitle = format!("rating of the nearest 30 games, with 95% intervals{peaks}");
    Some(draw_lines([&title, &subtitle, source], ["year", AXIS], &lines, false))
}

fn difference(Match { players: [first, second], games, .. }: &Match, source: &str) -> Option<Svg> {
    let run = Vec::from_iter(
        games.iter().zip(1..).filter_map(|(game, number)| Some((f64::from(number), game.difference?))),
    );
    let title = format!("{} minus {}", shortened(first, 26), shortened(second, 26));
    let words = [&title, "the difference in all the games so far, with its 95% band", source];
    (run.len() > 1).then(|| {
        draw_lines(
            words,
            ["after game", "rating points"],
            &[Line { runs: vec![run], ..Line::default() }],
            true,
        )
    })
}

/// If play is grouped by year or decade: a line for each combination of the other facets, such as each player.
fn by_year(found: &Ratings, rated: &[(&RatedGroup, RatingEstimate)], source: &str) -> Vec<Svg> {
    let (facet, step) =
        if found.by.contains(&Facet::Year) { (Facet::Year, 1.0) } else { (Facet::Decade, 10.0) };
    let mut grouped = IndexMap::<String, Vec<(f64, &RatedGroup, RatingEstimate)>>::new();
    for &(own, estimate) in rated {
        let others = own.group.iter().filter(|(facet, _)| !facet.is_time()).map(|(_, value)| value.as_str());
        let start = own.group.get(&facet).and_then(|value| value.trim_end_matches('s').parse::<f64>().ok());
        let point = start.map(|start| (start + (step / 2.0_f64).floor(), own, estimate));
        grouped.entry(Vec::from_iter(others).join(" / ")).or_default().extend(point);
    }
    let lines = Vec::from_iter(grouped.into_iter().filter(|(_, points)| points.len() > 1).map(
        |(name, mut points)| {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let runs = points
                .chunk_by(|a, b| b.0 - a.0 <= step)
                .map(|run| run.iter().map(|own| (own.0, own.2)).collect());
            let crosses = points.iter().filter_map(|(year, own, _)| Some((*year, own.listed_on_scale?)));
            Line { name, runs: runs.collect(), crosses: crosses.collect(), peak: None }
        },
    ));
    let whose =
        String::from_iter(found.unlabelled_player().map(|player| format!(" of {}", shortened(player, 30))));
    let title = format!("Intrinsic ratings{whose} by {facet}");
    let chart = |lines: &[Line]| {
        let crosses = if lines.iter().any(|line| !line.crosses.is_empty()) { CROSSES } else { "" };
        draw_lines(
            [&title, &format!("bands and bars are 95% intervals{crosses}"), source],
            ["year", AXIS],
            lines,
            false,
        )
    };
    lines.chunks(MOST_LINES).take(MOST_CHARTS).map(chart).collect()
}

/// A row for each name, with its interval and any listed rating. `level` is drawn through all.
fn bars(
    [title, subtitle, source]: [&str; 3],
    rows: &[(&str, RatingEstimate, Option<f64>)],
    level: Option<f64>,
) -> Svg {
    let span = padded(rows.iter().flat_map(|(_, own, listed)| own.interval.into_iter().chain(*listed)), 30.0);
    let names = Vec::from_iter(rows.iter().map(|row| row.0));
    draw_rows_from([title, subtitle, AXIS], source, span, &names, |chart| {
        let ends = level.map(|level| [(level, 0.5), (level, 0.5 - rows.len() as f64)]);
        chart.draw_series(ends.map(|ends| PathElement::new(ends, MODEL.stroke_width(2))))?;
        for ((_, own, listed), row) in rows.iter().zip(0..) {
            let (y, [low, high]) = (-f64::from(row), own.interval);
            chart.draw_series([ErrorBar::new_horizontal(y, low, own.rating, high, INK.filled(), 8)])?;
            chart.draw_series(listed.map(|listed| Cross::new((listed, y), 4, MODEL.stroke_width(2))))?;
        }
        Ok(())
    })
}

/// From the highest down. The events of one player, or of all together, are in order of date instead.
fn ranking(found: &Ratings, rated: &[(&RatedGroup, RatingEstimate)], source: &str) -> Svg {
    let is_one_line =
        !found.by.contains(&Facet::Player) || rated.iter().all(|(own, _)| own.player == rated[0].0.player);
    let (mut rows, by_date) = (rated.to_vec(), found.by.contains(&Facet::Event) && is_one_line);
    if by_date {
        rows.sort_by_key(|(rated, _)| rated.first_day);
        rows.drain(..rows.len().saturating_sub(MOST_ROWS));
    } else {
        rows.sort_by(|a, b| b.1.rating.total_cmp(&a.1.rating));
        rows.truncate(MOST_ROWS);
    }
    let title = match rows.len() < rated.len() {
        true => format!("The {MOST_ROWS} {} intrinsic ratings", if by_date { "latest" } else { "highest" }),
        false => "Intrinsic ratings".to_owned(),
    } + &match found.unlabelled_player() {
        Some(player) => format!(" of {}", shortened(player, 30)),
        None => String::from_iter(occasion(found).map(|name| format!(": {}", shortened(&name, 40)))),
    } + if by_date { ", by date" } else { "" };
    let rows = Vec::from_iter(
        rows.iter().map(|(own, estimate)| (own.label.as_str(), *estimate, own.listed_on_scale)),
    );
    let crosses = if rows.iter().any(|row| row.2.is_some()) { CROSSES } else { "" };
    bars([&title, &format!("bars are 95% intervals{crosses}"), source], &rows, None)
}

fn parts(portrait: &Portrait, source: &str) -> Svg {
    let shown =
        portrait.by(Facet::Phase).chain(portrait.by(Facet::TimeLeft).filter(|_| portrait.has_clocks()));
    let shown = shown.chain(portrait.by(Facet::Opening).take(MOST_OPENINGS));
    let rows = Vec::from_iter(shown.map(|part| (part.value.as_str(), part.pooled, None)));
    let title = format!("The parts of the play of {}", shortened(&portrait.player, 34));
    let subtitle = "pooled ratings with 95% intervals; the line is the rating of all these moves";
    bars([&title, subtitle, source], &rows, Some(portrait.rating.rating))
}
