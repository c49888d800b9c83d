//! The plot of ratings from results.

use plotters::prelude::*;

use super::table::Results;
use crate::cli::compare::plots::Plots;
use crate::report::plot::rows::{MOST_ROWS, draw_rows};
use crate::report::plot::{INK, padded};

pub(super) fn all(found: &Results) -> Plots {
    let players: Vec<_> = found.players.iter().filter(|player| player.group == 1).take(MOST_ROWS).collect();
    let span = padded(players.iter().flat_map(|player| player.interval.unwrap_or([player.elo; 2])), 20.0);
    let names: Vec<&str> = players.iter().map(|player| player.name.as_str()).collect();
    let plot = draw_rows(
        ["Ratings from results", "the top of the largest group; bars are 95% intervals", "Elo"],
        span,
        &names,
        |chart| {
            chart.draw_series(players.iter().zip(0..).map(|(player, row)| {
                let [low, high] = player.interval.unwrap_or([player.elo; 2]);
                ErrorBar::new_horizontal(-f64::from(row), low, player.elo, high, INK.filled(), 8)
            }))?;
            Ok(())
        },
    );
    vec![("ratings.svg", plot)]
}
