//! The two tests that need no rating, since they take a player at the strength that their own moves show.
//! See "The rating-free z" and "Time use" in `docs/method.md`.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Fit;
use super::catalogue::SpeedAndPool;
use super::intrinsic::RatingLikelihood;
use super::rating_map::kind_of;
use crate::analysis::Side;
use crate::games::{RatingPool, Speed};
use crate::rating::ModelRating;
use crate::scoring::predictor::{Predictor, SideForecast};
use crate::scoring::side::ScoredSide;
use crate::scoring::sums::GameSums;
use crate::scoring::time_use::{TimeCorrelation, TimeUseNull};
use crate::stats::finite;

/// One player's games, scored at their intrinsic rating.
pub(crate) struct AtOwnStrength {
    pub games: Vec<GameSums>,
    /// For the speed and pool that has the most timed turns.
    pub time: Option<(SpeedAndPool, TimeCorrelation)>,
}

/// How the players of one speed and pool use their time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PoolTimeUse {
    pub speed: Speed,
    pub pool: RatingPool,
    /// How many players it was measured on.
    pub players: usize,
    #[serde(flatten)]
    pub null: TimeUseNull,
}

impl AtOwnStrength {
    /// The `intrinsic` rating is held to that of a strong person at most, since few real players tell what is usual
    /// beyond. `None` if it is below the `ratings` that the fit covers: such play is close to random.
    pub(super) fn new(
        predictor: Predictor<'_>,
        games: &[(&Side, &SideForecast<'_>)],
        intrinsic: f64,
        ratings: [f64; 2],
    ) -> Option<AtOwnStrength> {
        let highest = ratings[1].min(predictor.constants.strong_elo);
        let rating = (intrinsic >= ratings[0]).then_some(ModelRating(intrinsic.min(highest)))?;
        let scored: Vec<_> =
            games.par_iter().map(|(_, side)| ScoredSide::new(predictor, side, rating)).collect();
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((side, _), scored) in games.iter().zip(&scored) {
            kinds.entry(kind_of(&side.game)).or_default().push(scored);
        }
        let times = kinds.into_iter().filter_map(|(kind, sides)| Some((kind, TimeCorrelation::of(sides)?)));
        Some(AtOwnStrength {
            time: times.max_by_key(|(_, found)| found.turns),
            games: scored.iter().map(GameSums::of).collect(),
        })
    }

    pub fn rating_free_z(&self, fit: &Fit) -> Option<f64> {
        finite(fit.variances.rating_free()?.z(&self.games))
    }

    /// How others of that speed and pool use their time, if the fit knows.
    pub fn time_use_null(&self, fit: &Fit) -> Option<TimeUseNull> {
        let (kind, _) = self.time?;
        Some(fit.variances.time_use.iter().find(|own| (own.speed, own.pool) == kind)?.null)
    }

    pub fn time_use_z(&self, fit: &Fit) -> Option<f64> {
        Some(self.time_use_null(fit)?.z(self.time?.1))
    }
}

impl RatingLikelihood<'_> {
    /// Its games at their `intrinsic` rating, if the fit has the tests for that.
    pub fn at_own_strength(&self, intrinsic: f64) -> Option<AtOwnStrength> {
        self.fit.variances.rating_free.as_ref()?;
        let games = Vec::from_iter(self.games.iter().map(|(side, forecast)| (*side, forecast)));
        AtOwnStrength::new(self.fit.predictor(), &games, intrinsic, self.fit.ratings)
    }
}
