//! Plots of an engine's strength by depth.

use plotters::prelude::*;

use super::climb::{Ladder, Rung};
use crate::cli::compare::plots::Plots;
use crate::rating::RatingEstimate;
use crate::report::plot::{FONT, GRID, INK, MODEL, chart, draw, padded, short, shortened};

pub(super) fn all(found: &Ladder) -> Plots {
    let measured = |pick: fn(&Rung) -> Option<RatingEstimate>| {
        found.rungs.iter().filter_map(move |rung| Some((f64::from(rung.depth), pick(rung)?)))
    };
    let bar = |(depth, elo): (f64, RatingEstimate)| {
        ErrorBar::new_vertical(depth, elo.interval[0], elo.rating, elo.interval[1], INK.filled(), 6)
    };
    let (name, last) = (shortened(&found.engine, 40), found.rungs.len() as f64);
    let ratings = draw(
        &format!("{name} on the human scale"),
        "bars are intrinsic ratings, and the band the curve from matches; both 95%",
        |canvas| {
            let edge = |end: usize| {
                found
                    .projection
                    .iter()
                    .filter_map(move |row| Some((f64::from(row.depth), row.interval?[end])))
            };
            let heights = measured(|rung| rung.intrinsic)
                .flat_map(|(_, elo)| elo.interval)
                .chain(edge(0).chain(edge(1)).map(|point| point.1));
            let mut chart = chart!(
                canvas,
                0.0..last.max(found.projection.len() as f64) + 1.0,
                "depth",
                padded(heights, 50.0),
                "rating"
            );
            chart.draw_series([Polygon::new(
                edge(0).chain(edge(1).rev()).collect::<Vec<_>>(),
                MODEL.mix(0.18),
            )])?;
            chart.draw_series(LineSeries::new(
                found.projection.iter().map(|row| (f64::from(row.depth), row.rating)),
                MODEL.stroke_width(2),
            ))?;
            chart.draw_series(measured(|rung| rung.intrinsic).map(bar))?;
            Ok(())
        },
    );
    let gains = draw(
        &format!("What a ply is worth to {name}"),
        "in matches against the depth before; bars are 95% intervals",
        |canvas| {
            let heights = measured(|rung| rung.gain).flat_map(|(_, elo)| elo.interval).chain([0.0]);
            let mut chart = chart!(canvas, 1.0..last + 1.0, "depth", padded(heights, 20.0), "Elo gained");
            let curve = found.rungs[1..]
                .iter()
                .filter_map(|rung| Some((f64::from(rung.depth), found.curve?.gain(rung.depth))));
            chart.draw_series(LineSeries::new(curve, MODEL.stroke_width(2)))?;
            chart.draw_series(measured(|rung| rung.gain).map(bar))?;
            Ok(())
        },
    );
    vec![("ladder.svg", ratings), ("plies.svg", gains)]
}
