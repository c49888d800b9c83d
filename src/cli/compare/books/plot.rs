//! Plots of two books.

use plotters::prelude::*;

use super::comparison::Comparison;
use crate::cli::compare::plots::Plots;
use crate::report::plot::{FONT, GRID, INK, MODEL, chart, draw, legend, padded, short, shortened};

pub(super) fn all(found: &Comparison) -> Plots {
    let names = found.books.each_ref().map(|book| shortened(&book.name, 40));
    let scatter = draw("The two measures, by position", &names.join(" against "), |canvas| {
        let points = found.positions.iter().filter_map(|row| Some((row.m, row.jsd?)));
        let (across, up) = (
            padded(points.clone().map(|point| point.0), 0.02),
            padded(points.clone().map(|point| point.1), 0.02),
        );
        chart!(canvas, across, "M", up, "Jensen–Shannon similarity")
            .draw_series(points.map(|point| Circle::new(point, 3, INK.filled())))?;
        Ok(())
    });
    let row = &found.positions[found.commonest];
    let popularity = draw("Popularity by rank, with exponential fits", &shortened(&row.name, 80), |canvas| {
        let (last, least) = row
            .shares(0)
            .chain(row.shares(1))
            .fold((1.0, 1.0), |(last, least), (rank, share)| (rank.max(last), share.min(least)));
        let mut chart =
            chart!(canvas, 0.0..last + 1.0, "rank", (least / 2.0..1.0).log_scale(), "share of games");
        for (book, color) in [INK, MODEL].into_iter().enumerate() {
            let dots =
                chart.draw_series(row.shares(book).map(|point| Circle::new(point, 3, color.filled())))?;
            dots.label(&names[book]).legend(move |(x, y)| Circle::new((x + 9, y), 3, color.filled()));
            let fitted = row.shares(book).filter_map(|(rank, _)| {
                found.books[book].popularity.map(|fit| (rank, (fit.intercept - fit.rate * rank).exp()))
            });
            chart.draw_series(LineSeries::new(
                fitted.filter(|point| (least / 2.0..1.0).contains(&point.1)),
                color,
            ))?;
        }
        legend!(chart, UpperRight);
        Ok(())
    });
    vec![("measures.svg", scatter), ("popularity.svg", popularity)]
}
