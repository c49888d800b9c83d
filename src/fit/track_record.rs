//! What a fit's validation saw among ordinary players, which results quote.

use serde::{Deserialize, Serialize};

use crate::games::{RatingPool, Speed};
use crate::scoring::null_summary::NullSummary;

/// A fit file has it under `validation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TrackRecord {
    /// The overall z of all the player-events.
    pub null: NullSummary,
    /// A table of sums tells the pools apart. A validation in folds does not, and has none.
    #[serde(default)]
    pub pools: Vec<PoolRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detection: Option<DetectionRecord>,
}

/// How often real engines' moves were caught among real players'.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DetectionRecord {
    pub engines: usize,
    pub player_events: usize,
    pub caught: Vec<Caught>,
}

/// The share above z = 2.5, with one kind of assistance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Caught {
    pub assistance: String,
    pub share: f64,
    pub interval: Option<[f64; 2]>,
}

/// The player-events of one speed and pool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PoolRecord {
    pub speed: Speed,
    pub pool: RatingPool,
    pub null: NullSummary,
    /// `None` with too few player-events.
    pub context: Option<Context>,
}

/// How z goes with results, and how single games score. See "Context" in `docs/method.md`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Context {
    pub player_events: usize,
    /// z is `intercept` + `slope` · the player's performance, with this residual standard deviation.
    pub intercept: f64,
    pub slope: f64,
    pub residual_sd: f64,
    /// The 1st to the 99th percentile of the z of single games.
    pub single_games: Vec<f64>,
}

impl Context {
    /// How many of a hundred real games have a lower z, from 0 to 99.
    pub fn percentile(&self, z: f64) -> usize {
        self.single_games.iter().filter(|&&percentile| percentile < z).count()
    }
}
