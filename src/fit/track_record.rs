//! What a fit's validation saw among ordinary players, which results quote.

use serde::{Deserialize, Serialize};

use super::Fit;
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

impl Fit {
    fn pool_record(&self, pool: usize) -> Option<&PoolRecord> {
        let own = &self.rating_map.pools[pool];
        self.validation
            .as_ref()?
            .pools
            .iter()
            .find(|found| (found.speed, found.pool) == (own.speed, own.pool))
    }

    /// The overall z of the validation's players in these [standard pools](Fit::standard_pool), as far as it tells
    /// them apart.
    pub(crate) fn checked_nulls(&self, pools: impl IntoIterator<Item = usize>) -> Vec<&NullSummary> {
        let pools = pools.into_iter();
        match &self.validation {
            Some(whole) if whole.pools.is_empty() => pools.take(1).map(|_| &whole.null).collect(),
            _ => pools.filter_map(|pool| Some(&self.pool_record(pool)?.null)).collect(),
        }
    }

    /// That of the players of one [standard pool](Fit::standard_pool).
    pub(crate) fn context(&self, pool: usize) -> Option<&Context> {
        self.pool_record(pool)?.context.as_ref().filter(|found| found.residual_sd > 0.0)
    }
}
