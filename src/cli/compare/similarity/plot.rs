//! Plots of move similarity: a dendrogram, a heat map, and the spread among unrelated engines.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::measure::{MARKS, Pair, Similarity};
use crate::cli::compare::plots::Plots;
use crate::report::plot::rows::{draw_rows, write_at};
use crate::report::plot::{
    FONT, GRID, INK, MODEL, SIZE, Svg, chart, draw, draw_sized, padded, short, shortened,
};

pub(super) fn all(found: &Similarity) -> Plots {
    let tree = (!found.dendrogram.is_empty()).then(|| ("dendrogram.svg", dendrogram(found)));
    let spread =
        (found.unrelated.shares.count > 1 && !found.are_ponder_hits).then(|| ("spread.svg", spread(found)));
    [("heat-map.svg", heat_map(found))].into_iter().chain(tree).chain(spread).collect()
}

/// Draws the dendrogram with distance (1 − similarity) on the x axis, so that the leaves are on the left.
fn dendrogram(found: &Similarity) -> Svg {
    let (leaves, distance) = (found.leaves(), |share: f64| 100.0 * (1.0 - share));
    let span = padded(found.dendrogram.iter().map(|join| distance(join.share)), 2.0);
    let names: Vec<&str> = leaves.iter().map(|&leaf| found.engines[leaf].name.as_str()).collect();
    let titles = ["Who chooses alike", "by average linkage", "per cent of moves that differ"];
    draw_rows(titles, span.clone(), &names, |chart| {
        let row = |leaf: usize| -(leaves.iter().position(|&own| own == leaf).unwrap_or(0) as f64);
        let mut nodes: Vec<(f64, f64)> = (0..leaves.len()).map(|leaf| (span.start, row(leaf))).collect();
        for join in &found.dendrogram {
            let ([a, b], x) = (join.clusters.map(|cluster| nodes[cluster]), distance(join.share));
            chart.draw_series([PathElement::new([a, (x, a.1), (x, b.1), b], INK.stroke_width(2))])?;
            nodes.push((x, a.1.midpoint(b.1)));
        }
        Ok(())
    })
}

fn heat_map(found: &Similarity) -> Svg {
    const NAMES: i32 = 260;
    let leaves = found.leaves();
    let side = ((SIZE.0 as i32 - NAMES - 30) / leaves.len() as i32).clamp(24, 56);
    let (span, extent) =
        (padded(found.pairs.iter().map(|pair| pair.share.share), 1e-6), side * leaves.len() as i32);
    let size = (SIZE.0.max((NAMES + extent + 30) as u32), (extent + 100) as u32);
    draw_sized(size, "Per cent of moves alike", "in the order of the dendrogram", |canvas| {
        let centred = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Center, VPos::Center));
        for (&own, row) in leaves.iter().zip(0..) {
            let top = 26 + side * row;
            write_at(
                canvas,
                &format!("{} ({})", shortened(&found.engines[own].name, 30), row + 1),
                (NAMES - 8, top + side / 2),
            )?;
            canvas.draw_text(&(row + 1).to_string(), &centred, (NAMES + side * row + side / 2, 14))?;
            for (share, column) in leaves
                .iter()
                .zip(0..)
                .filter_map(|(&other, column)| Some((found.matrix[own][other]?, column)))
            {
                let (left, height) = (NAMES + side * column, (share - span.start) / (span.end - span.start));
                canvas.draw(&Rectangle::new(
                    [(left, top), (left + side - 1, top + side - 1)],
                    ViridisRGB::get_color(height).filled(),
                ))?;
                let ink = centred.color(if height > 0.6 { &BLACK } else { &WHITE });
                canvas.draw_text(
                    &format!("{:.0}", 100.0 * share),
                    &ink,
                    (left + side / 2, top + side / 2),
                )?;
            }
        }
        Ok(())
    })
}

fn spread(found: &Similarity) -> Svg {
    let pairs = found.pairs.iter().rev();
    let has_human = |pair: &Pair| found.human.as_ref().is_some_and(|human| human.player == pair.second);
    let shares = |unrelated: bool| {
        pairs
            .clone()
            .filter(move |pair| pair.unrelated == unrelated && !has_human(pair))
            .map(|pair| 100.0 * pair.share.share)
    };
    let span = padded(shares(true).chain(shares(false)).chain(MARKS.map(|mark| 100.0 * mark)), 1.0);
    draw(
        "The spread among unrelated pairs",
        "crosses are pairs of one family; the lines are the marks of 55% and 60%",
        |canvas| {
            let mut chart = chart!(
                canvas,
                span,
                "per cent of moves alike",
                0.0..1.05,
                "share of unrelated pairs at or below"
            );
            chart.draw_series(
                MARKS.map(|mark| PathElement::new([(100.0 * mark, 0.0), (100.0 * mark, 1.05)], MODEL)),
            )?;
            let height = |share: f64| {
                shares(true).filter(|&other| other <= share).count() as f64
                    / found.unrelated.shares.count as f64
            };
            chart.draw_series(
                shares(true).map(|share| Circle::new((share, height(share)), 3, INK.filled())),
            )?;
            chart.draw_series(
                shares(false).map(|share| Cross::new((share, height(share)), 5, MODEL.stroke_width(2))),
            )?;
            Ok(())
        },
    )
}
