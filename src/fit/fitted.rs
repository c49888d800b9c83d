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
use crate::scoring::calibrated::{CalibratedStatistic, Credit};
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::statistic::Statistic;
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
    #[serde(flatten)]
    pub overall: Overall,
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

/// Which statistic gives the overall z, with the error bars that it needs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "overall", rename_all = "snake_case")]
pub(crate) enum Overall {
    /// The three classic tests, for a fit without a model of an engine's moves.
    Classic,
    /// The likelihood ratios, where their error bars were measured without credit for strength.
    Ratios { ratios: VarianceModel },
    /// The likelihood ratios, with credit for strength. Only these have a rating-free z beside them.
    CreditedRatios { ratios: VarianceModel, rating_free: VarianceModel },
}

impl Overall {
    pub fn variances(&self) -> Vec<&VarianceModel> {
        match self {
            Overall::Classic => Vec::new(),
            Overall::Ratios { ratios } => vec![ratios],
            Overall::CreditedRatios { ratios, rating_free } => vec![ratios, rating_free],
        }
    }
}

impl VarianceModels {
    /// The statistic of the overall z.
    pub fn overall(&self) -> CalibratedStatistic<'_> {
        match &self.overall {
            Overall::Classic => self.classic(),
            Overall::Ratios { ratios } => CalibratedStatistic::new(Statistic::OVERALL, Credit::None, ratios),
            Overall::CreditedRatios { ratios, .. } => {
                CalibratedStatistic::new(Statistic::OVERALL, Credit::ForDoubt(&self.strength), ratios)
            }
        }
    }

    /// Widens the error bars of every z by `factor`.
    pub fn widen(&mut self, factor: f64) {
        let mut all = match &mut self.overall {
            Overall::Classic => Vec::new(),
            Overall::Ratios { ratios } => vec![ratios],
            Overall::CreditedRatios { ratios, rating_free } => vec![ratios, rating_free],
        };
        all.extend([&mut self.classic, &mut self.strength].into_iter().chain(self.tests.values_mut()));
        all.into_iter().for_each(|model| model.widen(factor));
    }

    pub fn classic(&self) -> CalibratedStatistic<'_> {
        CalibratedStatistic::new(Statistic::Classic, Credit::None, &self.classic)
    }

    /// The statistic of the rating-free z, for games that are scored at the player's own strength.
    pub fn rating_free(&self) -> Option<CalibratedStatistic<'_>> {
        let Overall::CreditedRatios { rating_free, .. } = &self.overall else { return None };
        Some(CalibratedStatistic::new(Statistic::OVERALL, Credit::Whole, rating_free))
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
        self.variances.overall()
    }

    /// Every statistic that gets a z at the player's rating. That of the overall z comes first.
    pub(crate) fn statistics(&self) -> impl Iterator<Item = CalibratedStatistic<'_>> {
        let variances = &self.variances;
        let of_test = |(&test, model)| CalibratedStatistic::new(Statistic::Test(test), Credit::None, model);
        let ratios = Some(variances.overall()).filter(|overall| overall.statistic != Statistic::Classic);
        let combined = ratios.into_iter().chain([variances.classic()]);
        combined.chain(variances.tests.iter().map(of_test))
    }
}

/// Whether a board network learnt from this game. A short game does not count: others will have played it too.
pub(crate) fn has_learnt(board: &BoardNetwork, game: &Game) -> bool {
    const LEAST_PLIES: usize = 40;
    game.plies() >= LEAST_PLIES && board.has_seen(&game.moves)
}
