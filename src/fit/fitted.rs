//! A fit: a model of play at every rating, corrected and with error bars, for one engine and plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::provenance::Provenance;
use super::rating_map::RatingMap;
use super::reference::ReferenceSet;
use super::track_record::TrackRecord;
use super::trained::Trained;
use crate::analysis::{Judge, Rules, Situation};
use crate::games::{Game, Speed};
use crate::games::{RatingPool, rating_scale::RatingScale};
use crate::model::board::BoardNetwork;
use crate::rating::ModelRating;
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::credit::Strengths;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::field::{self, Aspect};
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::statistic::Statistic;
use crate::scoring::sums::GameSums;
use crate::scoring::time_use::TimeUseNull;
use crate::scoring::variance::VarianceModel;

/// What a player of each rating is expected to do, and how much real players vary.
///
/// [`Fit::to_json`] and [`Fit::from_json`] store and read it.
#[derive(Clone, Debug)]
pub struct Fit {
    /// What tables of sums know it by. It outlasts a new name, a new validation and a migration.
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) judge: Judge,
    pub(crate) rules: Rules,
    pub(crate) speed: Speed,
    pub(crate) scale: RatingScale,
    /// For online ratings, whose they are. Without it, the fit is taken to hold on any server.
    pub(crate) server: Option<RatingPool>,
    /// The model-scale ratings that it covers: those that it was fitted on, widened to whole hundreds.
    pub(crate) ratings: [f64; 2],
    pub(crate) rating_map: RatingMap,
    pub(crate) provenance: Provenance,
    pub(crate) validation: Option<TrackRecord>,
    pub(crate) variances: VarianceModels,
    /// How often people match each second engine whose moves were recorded.
    pub(crate) second_engines: BTreeMap<String, SecondEngineModel>,
    /// The same for any other engine.
    pub(crate) any_engine: Option<SecondEngineModel>,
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
    /// That of the overall z and the rating-free z, if the fit has a model of an engine's moves.
    pub ratios: Option<VarianceModel>,
    pub strength: VarianceModel,
    /// The listed tests that the fit can expect, and that existed when it was made.
    pub tests: BTreeMap<Test, VarianceModel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub time_use: Vec<PoolTimeUse>,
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

impl VarianceModels {
    /// The statistic of the overall z: the engine score or, without one, the three classic tests.
    pub fn overall(&self, constants: &TestConstants) -> CalibratedStatistic<'_> {
        let strengths = Strengths { variance: &self.strength, ceiling: constants.strongest_elo };
        self.ratios.as_ref().map_or(self.classic(), |ratios| CalibratedStatistic::credited(strengths, ratios))
    }

    pub fn classic(&self) -> CalibratedStatistic<'_> {
        CalibratedStatistic::plain(Statistic::Classic, &self.classic)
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
    pub(crate) fn probabilities(&self, situation: &Situation, rating: f64) -> Vec<f64> {
        self.predictor().predict(situation, ModelRating(rating))
    }

    /// Whether its board network learnt from this game.
    pub(crate) fn board_has_seen(&self, game: &Game) -> bool {
        let board = self.trained.as_traits().and_then(|model| model.definition.board);
        board.is_some_and(|board| has_learnt(board.network(), game))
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
        self.variances.overall(&self.constants)
    }

    /// What is measured of a field, in that order, and by which statistic.
    pub(crate) fn field_measures(&self) -> impl Iterator<Item = (Aspect, CalibratedStatistic<'_>)> {
        field::measures(&self.variances.strength, self.overall())
    }

    /// Gives each player's games what the other players say of their fields.
    pub(crate) fn settle_fields(&self, players: &mut [Vec<GameSums>]) {
        self.field_measures().for_each(|(aspect, statistic)| field::settle(aspect, statistic, players));
    }

    /// Every statistic that gets a z at the player's rating. That of the overall z comes first.
    pub(crate) fn statistics(&self) -> impl Iterator<Item = CalibratedStatistic<'_>> {
        let variances = &self.variances;
        let of_test = |(&test, model)| CalibratedStatistic::plain(Statistic::Test(test), model);
        let ratios = Some(self.overall()).filter(|overall| overall.statistic != Statistic::Classic);
        let combined = ratios.into_iter().chain([variances.classic()]);
        combined.chain(variances.tests.iter().map(of_test))
    }
}

/// Whether a board network learnt from this game. A short game does not count: others will have played it too.
pub(crate) fn has_learnt(board: &BoardNetwork, game: &Game) -> bool {
    const LEAST_PLIES: usize = 40;
    game.plies() >= LEAST_PLIES && board.has_seen(&game.moves)
}
