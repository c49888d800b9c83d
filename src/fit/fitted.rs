//! A fit: a model of play at every rating, corrected and with error bars, for one engine and plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::own_strength::PoolTimeUse;
use super::provenance::Provenance;
use super::rating_map::RatingMap;
use super::reference::ReferenceSet;
use super::trained::Trained;
use crate::analysis::{Judge, Rules, Situation};
use crate::games::pool::{RatingPool, RatingScale};
use crate::games::{Game, Speed};
use crate::rating::ModelRating;
use crate::scoring::calibrated::{CalibratedStatistic, Credit};
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::statistic::Statistic;
use crate::scoring::variance::VarianceModel;

/// What a player of each rating is expected to do, and how much real players vary.
///
/// [`Fit::to_json`] and [`Fit::from_json`] store and read it.
#[derive(Clone, Debug)]
pub struct Fit {
    pub(crate) name: String,
    pub(crate) judge: Judge,
    pub(crate) rules: Rules,
    pub(crate) speed: Speed,
    pub(crate) scale: RatingScale,
    /// For online ratings, whose they are. Without it, the fit is taken to hold on any server.
    pub(crate) server: Option<RatingPool>,
    /// The model-scale ratings that it covers: those that it was fitted on, widened to whole hundreds.
    pub(crate) ratings: [f64; 2],
    /// With one, the fit holds for further speeds and pools than its own.
    pub(crate) rating_map: Option<RatingMap>,
    pub(crate) provenance: Provenance,
    /// The figures of `validate`, if they were measured.
    pub(crate) validation: Option<serde_json::Value>,
    pub(crate) variances: VarianceModels,
    /// How often people match each second engine whose moves were recorded.
    pub(crate) second_engines: BTreeMap<String, SecondEngineModel>,
    /// For Regan's intrinsic rating.
    pub(crate) reference: Option<ReferenceSet>,
    pub(crate) constants: TestConstants,
    pub(crate) correction: Option<Correction>,
    pub(crate) engine_moves: Option<EngineMoveModel>,
    pub(crate) trained: Trained,
}

/// The variance model of each statistic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VarianceModels {
    pub classic: VarianceModel,
    /// Present if the fit has a model of an engine's moves.
    #[serde(rename = "ratios")]
    pub overall: Option<VarianceModel>,
    pub strength: VarianceModel,
    /// The listed tests that the fit can expect, and that existed when it was made.
    pub tests: BTreeMap<Test, VarianceModel>,
    /// Present if the fit's constants define the test `stronger`. The overall z then gives credit for strength too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_free: Option<VarianceModel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub time_use: Vec<PoolTimeUse>,
}

impl VarianceModels {
    /// The statistic of the overall z. A fit without likelihood ratios has the classic tests in their place.
    pub fn overall(&self) -> CalibratedStatistic<'_> {
        let credit = if self.rating_free.is_some() { Credit::ForDoubt(&self.strength) } else { Credit::None };
        let ratios =
            self.overall.as_ref().map(|model| CalibratedStatistic::new(Statistic::OVERALL, credit, model));
        ratios.unwrap_or(self.classic())
    }

    /// Widens the error bars of every z by `factor`.
    pub fn widen(&mut self, factor: f64) {
        let optional = self.overall.iter_mut().chain(&mut self.rating_free);
        let all = optional.chain([&mut self.classic, &mut self.strength]).chain(self.tests.values_mut());
        all.for_each(|model| model.widen(factor));
    }

    pub fn classic(&self) -> CalibratedStatistic<'_> {
        CalibratedStatistic::new(Statistic::Classic, Credit::None, &self.classic)
    }

    /// The statistic of the rating-free z, for games that are scored at the player's own strength.
    pub fn rating_free(&self) -> Option<CalibratedStatistic<'_>> {
        Some(CalibratedStatistic::new(Statistic::OVERALL, Credit::Whole, self.rating_free.as_ref()?))
    }
}

impl Fit {
    /// The fit's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The engine and plan for which it holds.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// The rules that say which turns count.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether this rating, on the fit's own scale, is within those that it was made on.
    pub fn covers(&self, rating: f64) -> bool {
        (self.ratings[0]..=self.ratings[1]).contains(&rating)
    }

    /// Each move's probability, in the order of the situation's spread.
    pub fn probabilities(&self, situation: &Situation, rating: f64) -> Vec<f64> {
        self.predictor().predict(situation, ModelRating(rating))
    }

    /// Whether its board network learnt from this game. A short game does not count: others will have played it too.
    pub(crate) fn board_has_seen(&self, game: &Game) -> bool {
        const LEAST_PLIES: usize = 40;
        let board = self.trained.as_traits().and_then(|model| model.definition.board);
        game.plies() >= LEAST_PLIES && board.is_some_and(|board| board.network().has_seen(&game.moves))
    }

    pub(crate) fn predictor(&self) -> Predictor<'_> {
        Predictor {
            model: self.trained.model(),
            constants: &self.constants,
            correction: self.correction.as_ref(),
            engine_moves: self.engine_moves.as_ref(),
        }
    }

    pub(crate) fn overall(&self) -> CalibratedStatistic<'_> {
        self.variances.overall()
    }

    /// Every statistic that gets a z at the player's rating. That of the overall z comes first.
    pub(crate) fn statistics(&self) -> impl Iterator<Item = CalibratedStatistic<'_>> {
        let variances = &self.variances;
        let of_test = |(&test, model)| CalibratedStatistic::new(Statistic::Test(test), Credit::None, model);
        let combined = variances.overall.iter().map(|_| variances.overall()).chain([variances.classic()]);
        combined.chain(variances.tests.iter().map(of_test))
    }
}
