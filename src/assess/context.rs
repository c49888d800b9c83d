//! A z among those of real players who did as well, and one game among real games. See "Context" in `docs/method.md`.

use serde::{Deserialize, Serialize};

use crate::analysis::Side;
use crate::fit::Fit;

/// A game of fewer turns has no z or percentile of its own.
pub(crate) const LEAST_TURNS_IN_GAME: usize = 10;

/// What a fit's table of sums shows of real players. It is part of the fit's `validation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Context {
    pub player_events: usize,
    /// z is `intercept` + `slope` · [`performance`], with this residual standard deviation.
    pub intercept: f64,
    pub slope: f64,
    pub residual_sd: f64,
    /// The 1st to the 99th percentile of the z of single games.
    pub single_games: Vec<f64>,
}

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

impl Context {
    /// That of the players of one [standard pool](Fit::standard_pool).
    pub(super) fn of(fit: &Fit, pool: usize) -> Option<Context> {
        Context::deserialize(&fit.validation_in(pool)?["context"])
            .ok()
            .filter(|found| found.residual_sd > 0.0)
    }

    pub(super) fn given_results(&self, sides: &[&Side], z: f64) -> Option<GivenResults> {
        let points =
            Vec::from_iter(sides.iter().filter_map(|side| side.game.points_above_expectation(side.color)));
        let usual_z = self.intercept + self.slope * performance(&points)?;
        Some(GivenResults {
            points_above_expectation: points.iter().sum(),
            usual_z,
            z: (z - usual_z) / self.residual_sd,
        })
    }

    /// How many of a hundred real games have a lower z, from 0 to 99.
    pub(super) fn percentile(&self, z: f64) -> usize {
        self.single_games.iter().filter(|&&percentile| percentile < z).count()
    }
}
