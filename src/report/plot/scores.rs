//! Plots of players' z.

use plotters::prelude::*;
use statrs::distribution::{Beta, ContinuousCDF, Normal};

use super::{FONT, GRID, INK, MODEL, SIZE, Svg, draw, short};
use crate::scoring::NOTABLE_Z;
use crate::scoring::statistic::Statistic;
use crate::validate::{assistance::Assistance, detection::Detection};

/// A normal Q-Q plot of z-scores.
pub(crate) fn null(z_scores: &[f64], model: &str) -> Svg {
    let mut sorted = z_scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let reach = sorted.iter().map(|z| z.abs()).fold(3.5, f64::max) + 0.3;
    draw(
        "Players' z against the normal distribution",
        &format!("{model}; {} player-events", sorted.len()),
        |canvas| {
            let mut chart = chart!(
                canvas,
                -reach..reach,
                "z that a standard normal would give",
                -reach..reach,
                "z found"
            );
            chart.draw_series(LineSeries::new([(-reach, -reach), (reach, reach)], MODEL.stroke_width(2)))?;
            let quantile =
                |index: usize| Normal::standard().inverse_cdf((index as f64 + 0.5) / sorted.len() as f64);
            chart.draw_series(
                sorted
                    .iter()
                    .enumerate()
                    .map(|(index, &z)| Circle::new((quantile(index), z), 2, INK.filled())),
            )?;
            Ok(())
        },
    )
}

/// A field's z-scores, highest first, against what ordinary players would give at each rank.
pub(crate) fn field(z_scores: &[f64]) -> Svg {
    let size = z_scores.len() as f64;
    // The share of a normal population below the k-th highest of n has a Beta(n + 1 − k, k) distribution.
    let at = |rank: usize, quantile: f64| -> anyhow::Result<(f64, f64)> {
        let share = Beta::new(size + 1.0 - rank as f64, rank as f64)?.inverse_cdf(quantile);
        Ok((rank as f64, Normal::standard().inverse_cdf(share.clamp(1e-9, 1.0 - 1e-9))))
    };
    let [low, middle, high] = [0.025, 0.5, 0.975]
        .map(|quantile| (1..=z_scores.len()).map(|rank| at(rank, quantile)).collect::<Result<Vec<_>, _>>());
    let (band, middle): (Vec<_>, _) = (low?.into_iter().chain(high?.into_iter().rev()).collect(), middle?);
    let reach = z_scores.iter().map(|z| z.abs()).fold(3.7, f64::max) + 0.3;
    draw(
        "The field against what chance gives",
        "the band holds 95% of ordinary fields at each rank",
        |canvas| {
            let mut chart = chart!(canvas, 0.0..size + 1.0, "rank", -reach..reach, "z");
            chart.draw_series([Polygon::new(band, MODEL.mix(0.18))])?;
            chart.draw_series(LineSeries::new(middle, MODEL.stroke_width(2)))?;
            chart.draw_series(
                z_scores.iter().zip(1..).map(|(&z, rank)| Circle::new((f64::from(rank), z), 3, INK.filled())),
            )?;
            Ok(())
        },
    )
}

/// The share caught against the amount of assistance: at random turns, and at critical ones.
pub(crate) fn detection(found: &Detection) -> Svg {
    let subtitle =
        format!("moves from {}; {} player-events; bars are 95% intervals", found.engine, found.player_events);
    draw(&format!("Assisted players above z = {NOTABLE_Z}"), &subtitle, |canvas| {
        let (left, right) = canvas.split_horizontally(SIZE.0 * 11 / 20);
        let panels = [
            (left, -3.0..103.0, "per cent of moves", false),
            (right, 0.5..5.5, "critical moves a game", true),
        ];
        for (panel, span, label, critical) in panels {
            let mut chart =
                chart!(&panel, span, label, 0.0..101.0, if critical { "" } else { "per cent caught" });
            for (statistic, color) in [(Statistic::OVERALL, INK), (Statistic::Classic, MODEL)] {
                let points = found.curve.iter().filter_map(|point| {
                    let amount = match (point.assistance, critical) {
                        (Assistance::Share(share), false) => 100.0 * share,
                        (Assistance::CriticalMoves(moves), true) => moves as f64,
                        _ => return None,
                    };
                    Some((amount, point.caught.get(&statistic)?))
                });
                let line = points.clone().map(|(amount, caught)| (amount, 100.0 * caught.share));
                let drawn = chart.draw_series(LineSeries::new(line, color.stroke_width(2)))?;
                if !critical && points.clone().next().is_some() {
                    drawn
                        .label(statistic.label())
                        .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2)));
                }
                chart.draw_series(points.map(|(amount, caught)| {
                    let [low, high] = caught.interval.unwrap_or([caught.share; 2]).map(|share| 100.0 * share);
                    ErrorBar::new_vertical(amount, low, 100.0 * caught.share, high, color.filled(), 6)
                }))?;
            }
            if !critical {
                let mut legend = chart.configure_series_labels();
                legend
                    .position(SeriesLabelPosition::LowerRight)
                    .label_font((FONT, 15))
                    .background_style(WHITE)
                    .draw()?;
            }
        }
        Ok(())
    })
}
