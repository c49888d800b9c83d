//! A z among those of real players who did as well, and one game among real games. See "Context" in `docs/method.md`.

use serde::Serialize;

use crate::analysis::Side;
use crate::fit::track_record::Context;

/// A game of fewer turns has no z or percentile of its own.
pub(crate) const LEAST_TURNS_IN_GAME: usize = 10;

/// The z of a player beside their results.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct GivenResults {
    /// The points that they scored beyond what the ratings predict.
    pub points_above_expectation: f64,
    /// The mean z of ordinary players who did so.
    pub usual_z: f64,
    /// Their z among those players.
    pub z: f64,
}

/// The points above expectation in some games, in units that do not grow with their number. `None` without any.
pub(crate) fn performance(points: &[f64]) -> Option<f64> {
    (!points.is_empty()).then(|| points.iter().sum::<f64>() / (points.len() as f64).sqrt())
}

impl GivenResults {
    pub(super) fn of(context: &Context, sides: &[&Side], z: f64) -> Option<GivenResults> {
        let points =
            Vec::from_iter(sides.iter().filter_map(|side| side.game.points_above_expectation(side.color)));
        let usual_z = context.intercept + context.slope * performance(&points)?;
        Some(GivenResults {
            points_above_expectation: points.iter().sum(),
            usual_z,
            z: (z - usual_z) / context.residual_sd,
        })
    }
}
