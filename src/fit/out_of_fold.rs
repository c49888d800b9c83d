//! Predictions for a calibration's own players, by the parts of the model that have not learnt from them.
//!
//! A model knows its own players too well, so all that follows training is fitted on these.

use super::rating_map::RatingMap;
use super::trained::{Trained, Training};
use crate::analysis::Side;
use crate::parallel::Parallel;
use crate::scoring::predictor::{Predictor, SideForecast};
use crate::scoring::side::ScoredSide;
use crate::scoring::standard::Standard;

/// Each player's sides, with the model as it would meet that player if they were new.
pub(super) struct BlindModels<'a>(Vec<(&'a [&'a Side], Trained)>);

impl<'a> BlindModels<'a> {
    pub fn new(training: &Training, players: &'a [Vec<&'a Side>]) -> BlindModels<'a> {
        BlindModels(players.iter().map(|sides| (&sides[..], training.out_of_fold(sides[0]))).collect())
    }

    /// Each player's games.
    pub fn forecasts(&self, map: &RatingMap) -> Vec<Vec<OutOfFold<'_>>> {
        self.0
            .iter()
            .par_map(|(sides, model)| {
                sides.iter().filter_map(|side| OutOfFold::of(model, side, map)).collect()
            })
            .collect()
    }
}

/// One side, predicted out of fold.
pub(super) struct OutOfFold<'a> {
    pub side: &'a Side,
    /// The index of its pool in the rating map.
    pub pool: usize,
    pub standard: Standard,
    pub forecast: SideForecast<'a>,
}

/// What a side is measured against in a calibration, which leaves ages aside.
pub(super) fn standard(side: &Side, map: &RatingMap) -> Option<Standard> {
    Some(map.standard(&side.game, side.rating?, map.pool_of(&side.game)?, None))
}

impl<'a> OutOfFold<'a> {
    fn of(model: &'a Trained, side: &'a Side, map: &RatingMap) -> Option<OutOfFold<'a>> {
        let pool = map.pool_of(&side.game)?;
        let forecast = Predictor::uncalibrated(model.model()).forecast_side(&side.turns, side.field_key());
        Some(OutOfFold { side, pool, standard: standard(side, map)?, forecast })
    }

    pub fn scored(&self, predictor: Predictor<'_>) -> ScoredSide<'a> {
        ScoredSide::new(predictor, &self.forecast, self.standard)
    }
}

/// Brings every game's standard up to date with the map.
pub(super) fn remap(players: &mut [Vec<OutOfFold<'_>>], map: &RatingMap) {
    for game in players.iter_mut().flatten() {
        game.standard = standard(game.side, map).unwrap_or(game.standard);
    }
}

/// The games of the pool with this index, by player.
pub(super) fn in_pool<'a, 'b>(players: &'b [Vec<OutOfFold<'a>>], pool: usize) -> Vec<Vec<&'b OutOfFold<'a>>> {
    let own = players.iter().map(|games| Vec::from_iter(games.iter().filter(|game| game.pool == pool)));
    own.filter(|games| !games.is_empty()).collect()
}
