//! Regan's intrinsic rating: fit σ and c to the player, compute their expected error on a fixed set of
//! positions, and map that to Elo by a line. The fixed set keeps easy games from raising the rating.

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::out_of_fold::OutOfFold;
use super::{Method, Observations, Status};
use crate::analysis::{Side, Spread};
use crate::model::ReganModel;
use crate::parallel::Parallel;
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::{self, constants::MAX_ERROR};
use crate::stats::regression::Regression;

const SPREADS: usize = 200;
const LEAST_PLAYERS: usize = 20;
/// With fewer turns, a player's σ and c are too noisy to use in fitting the line.
const LEAST_TURNS: usize = 60;
/// The standard error in rating points, times the root of the turns, as two halves of 380 players' games gave it under
/// `screen`. A player's own games cannot tell it: where luck spared them blunders, they vary too little.
const TURN_SD: f64 = 4200.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ReferenceSet {
    pub model: ReganModel,
    /// The projected error, or its logarithm, is `line[0] + line[1] · R′`. It is regressed on
    /// rating, and not the reverse, so that estimates do not shrink towards the mean.
    pub line: [f64; 2],
    /// Whether the line is for the error itself, as Regan's is. Flawless play then has a finite rating.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_linear: bool,
    /// The reference positions: the move values of evenly spaced turns from the calibration's games.
    pub spreads: Vec<Vec<i16>>,
}

impl ReferenceSet {
    /// Builds the reference set. `None` if there are too few players, or their error does not
    /// fall with rating.
    pub(super) fn fit(model: ReganModel, players: &[Vec<&OutOfFold<'_>>]) -> Option<ReferenceSet> {
        let turns: Vec<_> = players.iter().flatten().flat_map(|game| &game.side.turns).collect();
        let spreads = turns.iter().step_by(turns.len().div_ceil(SPREADS).max(1));
        let spreads = spreads.map(|turn| turn.spread().values().to_vec()).collect();
        let reference = ReferenceSet { model, line: [0.0; 2], is_linear: true, spreads };
        let point = |games: &Vec<&OutOfFold<'_>>| {
            let sides = Vec::from_iter(games.iter().map(|game| game.side));
            let enough = sides.iter().map(|side| side.turns.len()).sum::<usize>() >= LEAST_TURNS;
            let rating = ModelRating(games.iter().map(|game| game.standard.rating.0).mean());
            Some((
                rating.standardised(),
                reference.projected_error(&Observations::of(&reference.model, enough.then_some(&sides)?))?,
            ))
        };
        let points: Vec<(f64, f64)> = players.iter().par_map(point).flatten().collect();
        let Regression { intercept, slope, .. } = Regression::of(&points);
        (points.len() >= LEAST_PLAYERS && slope < 0.0)
            .then(|| ReferenceSet { line: [intercept, slope], ..reference })
    }

    fn projected_error(&self, turns: &Observations) -> Option<f64> {
        let estimate =
            turns.fit(Method::Likelihood).ok().filter(|found| found.status != Status::NotConverged)?;
        let error = |values: &Vec<i16>| {
            let p = self.model.probabilities(&Spread::new(values)?, estimate.sigma, estimate.c).ok()?;
            Some(self.model.scale.losses(values).zip(p).map(|(loss, p)| p * loss.min(MAX_ERROR)).sum::<f64>())
        };
        let errors: Vec<f64> = self.spreads.iter().map(error).collect::<Option<_>>()?;
        Some(if self.is_linear { errors.mean() } else { errors.mean().ln() })
            .filter(|error| error.is_finite())
    }

    /// The intrinsic rating of these sides. `None` if they have too few turns, or σ and c cannot be fitted to them.
    pub fn rating(&self, sides: &[&Side]) -> Option<RatingEstimate> {
        self.rating_of(&Observations::of(&self.model, sides))
    }

    /// [`ReferenceSet::rating`], for turns that are gathered under its model.
    pub fn rating_of(&self, turns: &Observations) -> Option<RatingEstimate> {
        let count = Some(turns.count()).filter(|&count| count >= scoring::LEAST_TURNS)?;
        let standardised = (self.projected_error(turns)? - self.line[0]) / self.line[1];
        Some(RatingEstimate::new(
            ModelRating::CENTRE.0 + ModelRating::UNIT * standardised,
            TURN_SD / (count as f64).sqrt(),
        ))
    }

    pub(super) fn is_possible(&self) -> bool {
        self.line[1] < 0.0
            && !self.spreads.is_empty()
            && self.spreads.iter().all(|values| Spread::new(values).is_some())
    }
}
