//! Plots of compared rankings.

use plotters::prelude::*;

use super::rankers::{Pair, Rankings};
use crate::cli::compare::plots::Plots;
use crate::report::plot::rows::{MOST_ROWS, draw_rows};
use crate::report::plot::{FONT, GRID, INK, MODEL, Svg, chart, draw, legend, short, shortened};

pub(super) fn all(found: &Rankings) -> Plots {
    let bars = |title: &str, pairs: &[&Pair]| {
        let names: Vec<String> = pairs
            .iter()
            .map(|pair| format!("{} – {}", shortened(&pair.first, 32), shortened(&pair.second, 32)))
            .collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        draw_rows([title, "dots are M, and crosses G", "mean over positions"], 0.0..1.02, &names, |chart| {
            let points = |measure: &'static str| {
                pairs
                    .iter()
                    .zip(0..)
                    .filter_map(move |(pair, row)| Some((pair.means[measure]?, -f64::from(row))))
            };
            chart.draw_series(points("m").map(|point| Circle::new(point, 4, INK.filled())))?;
            chart.draw_series(points("g").map(|point| Cross::new(point, 4, MODEL.stroke_width(2))))?;
            Ok(())
        })
    };
    let all = (
        "rankings.svg",
        bars("How alike the rankings are", &found.pairs.iter().take(MOST_ROWS).collect::<Vec<_>>()),
    );
    [all]
        .into_iter()
        .chain((!found.stability.is_empty()).then(|| ("stability.svg", stability(found))))
        .collect()
}

fn stability(found: &Rankings) -> Svg {
    let limits = &found.stability[0].limits;
    draw(
        "Each engine against its own shorter search",
        &shortened(&format!("steps between {}", limits.join(", ")), 90),
        |canvas| {
            let mut chart = chart!(canvas, 0.8..limits.len() as f64 - 0.8, "step", 0.0..1.02, "M");
            for (index, engine) in found.stability.iter().enumerate() {
                let color = [INK, MODEL, RGBColor(0, 140, 100), RGBColor(190, 100, 160), BLACK][index % 5];
                let points = engine
                    .steps
                    .iter()
                    .zip(1..)
                    .filter_map(|(pair, step)| Some((f64::from(step), pair.means["m"]?)));
                let line = chart
                    .draw_series(LineSeries::new(points, color.filled().stroke_width(2)).point_size(4))?;
                line.label(shortened(&engine.engine, 40))
                    .legend(move |(x, y)| Circle::new((x + 9, y), 4, color.filled()));
            }
            legend!(chart, LowerRight);
            Ok(())
        },
    )
}
