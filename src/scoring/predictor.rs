//! Each legal move's probability: p for a person of some rating, and q for an assisting engine.

use super::constants::TestConstants;
use super::correction::{Correction, corrected_scores, regressors};
use super::definitions::{MoveValue, Needs, Test};
use super::engine_move::{self, EngineMoveModel, MoveFeatures};
use crate::model::choice::{ChoiceModel, PreparedTurn};
use crate::rating::ModelRating;
use crate::turn::{Situation, Turn};

/// A model of move choice, with whatever a calibration has added to it.
#[derive(Clone, Copy)]
pub(crate) struct Predictor<'a> {
    pub model: &'a dyn ChoiceModel,
    pub constants: &'a TestConstants,
    pub correction: Option<&'a Correction>,
    /// Without one there is no q, and so there are no likelihood-ratio tests.
    pub engine_moves: Option<&'a EngineMoveModel>,
}

/// The part of one turn's prediction that is the same at every rating.
pub(crate) struct Forecast<'a> {
    pub situation: &'a Situation,
    prepared: Box<dyn PreparedTurn + 'a>,
    pub values: Vec<MoveValue>,
}

/// The forecasts for one player's side of one game.
pub(crate) struct SideForecast<'a> {
    /// What tells its field from others.
    pub event: String,
    pub turns: Vec<(&'a Turn, Forecast<'a>)>,
}

impl Forecast<'_> {
    /// The model's own probabilities, before the correction.
    pub fn uncorrected(&self, rating: ModelRating) -> Vec<f64> {
        self.prepared.probabilities(rating)
    }

    /// Each move's features for the model of an engine's moves.
    pub fn engine_features(&self, constants: &TestConstants) -> Vec<MoveFeatures> {
        let strong = self.uncorrected(ModelRating(constants.strong_elo));
        engine_move::features(self.situation.spread(), &strong, constants.max_gain)
    }
}

impl<'a> Predictor<'a> {
    /// The model as it is, with no correction and no q.
    pub fn uncalibrated(model: &'a dyn ChoiceModel) -> Predictor<'a> {
        Predictor { model, constants: &TestConstants::SHIPPED, correction: None, engine_moves: None }
    }

    /// Whether it can say what to expect in this test.
    pub fn can_expect(&self, test: Test) -> bool {
        match test.needs() {
            Needs::Nothing => true,
            Needs::Depths => self.model.reads_several_depths(),
            Needs::EngineMoves => self.engine_moves.is_some(),
        }
    }

    pub fn forecast(&self, situation: &'a Situation) -> Forecast<'a> {
        let mut values = MoveValue::of_all(situation.spread(), self.model.scale(), self.constants);
        if !self.model.reads_several_depths() {
            // The correction must not give the model a sense of swing that it does not have.
            values.iter_mut().for_each(|value| value.swing = 0.0);
        }
        Forecast { situation, prepared: self.model.prepare(situation), values }
    }

    pub fn forecast_side(&self, turns: &'a [Turn], event: String) -> SideForecast<'a> {
        SideForecast {
            event,
            turns: turns.iter().map(|turn| (turn, self.forecast(&turn.situation))).collect(),
        }
    }

    /// p: each move's probability for a person of this rating.
    pub fn p(&self, forecast: &Forecast<'_>, rating: ModelRating) -> Vec<f64> {
        let mut p = forecast.uncorrected(rating);
        if let Some(correction) = self.correction {
            let scores = forecast.values.iter().map(|value| corrected_scores(value, self.constants));
            correction.apply(&mut p, scores, regressors(rating, forecast.situation.move_number()));
        }
        p
    }

    /// q: each move's probability for an assisting engine.
    pub fn q(&self, forecast: &Forecast<'_>) -> Option<Vec<f64>> {
        Some(self.engine_moves?.probabilities(&forecast.engine_features(self.constants)))
    }

    /// [`Predictor::p`], for a turn that is needed at one rating only.
    pub fn predict(&self, situation: &'a Situation, rating: ModelRating) -> Vec<f64> {
        self.p(&self.forecast(situation), rating)
    }
}
