//! Plots of intrinsic ratings: a ranking with intervals, and lines through time with their bands.

use std::ops::Range;

use indexmap::IndexMap;
use plotters::prelude::*;

use super::rows::{MOST_ROWS, draw_rows};
use super::{FONT, GRID, INK, MODEL, Svg, draw, padded, short, shortened};
use crate::rate::{Facet, RatedGroup, Ratings};
use crate::rating::RatingEstimate;

const MOST_LINES: usize = 24;
const LEGEND: &str = "bars are 95% intervals; a cross is the listed rating";

/// The plots, each with a name for its file. If play is grouped by year or decade, there is a line through
/// time for each combination of the other facets, such as each player.
pub(crate) fn ratings(found: &Ratings) -> Vec<(String, Svg)> {
    let rated: Vec<(&RatedGroup, RatingEstimate)> =
        found.ratings.iter().filter_map(|rated| Some((rated, rated.estimate()?))).collect();
    let mut lines: IndexMap<String, Vec<(f64, &RatedGroup, RatingEstimate)>> = IndexMap::new();
    for &(rated, elo) in &rated {
        lines.entry(title(found, rated)).or_default().extend(year(rated).map(|year| (year, rated, elo)));
    }
    lines.retain(|_, points| points.len() > 1);
    lines.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let careers = lines.iter().take(MOST_LINES).zip(1..);
    let careers =
        careers.map(|((title, points), number)| (format!("career-{number}.svg"), career(title, points)));
    (!rated.is_empty())
        .then(|| ("ranking.svg".to_owned(), ranking(found, &rated)))
        .into_iter()
        .chain(careers)
        .collect()
}

/// The name of a group's line through time: its other facets or, without any, whose play it is.
fn title(found: &Ratings, rated: &RatedGroup) -> String {
    let others = rated.group.iter().filter(|(facet, _)| !facet.is_time());
    let others = Vec::from_iter(others.map(|(_, value)| value.as_str()));
    if others.is_empty() {
        found.unlabelled_player().unwrap_or("All players").to_owned()
    } else {
        others.join(" / ")
    }
}

/// The year, or the middle of the decade.
fn year(rated: &RatedGroup) -> Option<f64> {
    let value = |facet: Facet| rated.group.get(&facet)?.trim_end_matches('s').parse::<f64>().ok();
    value(Facet::Year).or(value(Facet::Decade).map(|start| start + 5.0))
}

fn span<'a>(rated: impl Iterator<Item = (&'a RatedGroup, RatingEstimate)>) -> Range<f64> {
    padded(rated.flat_map(|(rated, elo)| elo.interval.into_iter().chain(rated.listed)), 30.0)
}

/// From the highest down. The events of one player, or of all together, are in order of date instead.
fn ranking(found: &Ratings, rated: &[(&RatedGroup, RatingEstimate)]) -> Svg {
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
    } + &String::from_iter(
        found.unlabelled_player().map(|player| format!(" of {}", shortened(player, 30))),
    ) + if by_date { ", by date" } else { "" };
    let names: Vec<&str> = rows.iter().map(|(rated, _)| rated.label.as_str()).collect();
    draw_rows([&title, LEGEND, "rating"], span(rows.iter().copied()), &names, |chart| {
        for ((rated, elo), row) in rows.iter().zip(0..) {
            let (y, [low, high]) = (-f64::from(row), elo.interval);
            chart.draw_series([ErrorBar::new_horizontal(y, low, elo.rating, high, INK.filled(), 8)])?;
            chart
                .draw_series(rated.listed.map(|listed| Cross::new((listed, y), 4, MODEL.stroke_width(2))))?;
        }
        Ok(())
    })
}

fn career(title: &str, points: &[(f64, &RatedGroup, RatingEstimate)]) -> Svg {
    let years = points[0].0 - 1.0..points[points.len() - 1].0 + 1.0;
    draw(
        &shortened(title, 60),
        &LEGEND.replace("bars are 95% intervals", "the band joins 95% intervals"),
        |canvas| {
            let heights = span(points.iter().map(|&(_, rated, elo)| (rated, elo)));
            let mut chart = chart!(canvas, years, "year", heights, "intrinsic rating");
            let edge = |end: usize| points.iter().map(move |(year, _, elo)| (*year, elo.interval[end]));
            chart.draw_series([Polygon::new(
                edge(0).chain(edge(1).rev()).collect::<Vec<_>>(),
                INK.mix(0.18),
            )])?;
            let line = points.iter().map(|(year, _, elo)| (*year, elo.rating));
            chart.draw_series(LineSeries::new(line, INK.filled().stroke_width(2)).point_size(4))?;
            let listed = points.iter().filter_map(|(year, rated, _)| Some((*year, rated.listed?)));
            chart.draw_series(listed.map(|point| Cross::new(point, 4, MODEL.stroke_width(2))))?;
            Ok(())
        },
    )
}
