//! A fitted model of any kind, which gives each move's probability at a rating.

use serde::{Deserialize, Serialize};

use super::correction::Correction;
use super::solve::{Line, Problem};
use super::train::{self, Halves};
use super::{Choices, FitError, Method, Status};
use crate::analysis::{Side, Situation, Spread};
use crate::model::assistance::{Assistant, Cues, cues};
use crate::model::constants::TestConstants;
use crate::model::network::Ensemble;
use crate::model::scores::{COUNTS, Scores, Test, scores};
use crate::model::talk::Parameters;
use crate::model::traits::Facts;
use crate::model::{Model, Scale, Talk, Traits, strength};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Fitted {
    Talk {
        definition: Talk,
        method: Method,
        status: Status,
        parameters: Line,
    },
    Traits {
        definition: Traits,
        networks: Ensemble,
    },
    /// Parameters that hold whatever the rating.
    #[serde(skip)]
    Stated {
        definition: Talk,
        parameters: Parameters,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Predictor {
    #[serde(default = "TestConstants::first")]
    pub constants: TestConstants,
    pub correction: Option<Correction>,
    /// Without one there are no likelihood-ratio tests.
    pub assistant: Option<Assistant>,
    pub model: Fitted,
}

impl Predictor {
    /// Fits `model` to rated sides, as yet without a correction or an assistant.
    pub fn train(model: &Model, method: Method, sides: &[&Side]) -> Result<(Predictor, Halves), FitError> {
        let mut halves = Halves::default();
        let model = match model {
            Model::Talk(talk) => {
                let choices = Choices::of(talk, sides);
                let (problem, best) = Problem::solve(&choices, method, true)?;
                Fitted::Talk {
                    definition: talk.clone(),
                    method,
                    status: problem.status(&best),
                    parameters: problem.held,
                }
            }
            Model::Traits(settings) if method == Method::Likelihood => {
                halves = Halves::of(settings, sides);
                Fitted::Traits {
                    definition: settings.clone(),
                    networks: train::train(settings, sides, &halves),
                }
            }
            Model::Traits(_) => {
                return Err(FitError::Unsuitable(
                    "the trait model is fitted by likelihood only; leave out --method".to_owned(),
                ));
            }
        };
        Ok((Predictor { model, constants: TestConstants::FIRST, correction: None, assistant: None }, halves))
    }

    pub fn stated(talk: Talk, parameters: Parameters) -> Predictor {
        Predictor {
            model: Fitted::Stated { definition: talk, parameters },
            constants: TestConstants::FIRST,
            correction: None,
            assistant: None,
        }
    }

    pub fn definition(&self) -> Model {
        match &self.model {
            Fitted::Talk { definition, .. } | Fitted::Stated { definition, .. } => {
                Model::Talk(definition.clone())
            }
            Fitted::Traits { definition, .. } => Model::Traits(definition.clone()),
        }
    }

    pub fn method(&self) -> Method {
        if let Fitted::Talk { method, .. } = self.model { method } else { Method::Likelihood }
    }

    pub fn status(&self) -> Status {
        if let Fitted::Talk { status, .. } = self.model { status } else { Status::Converged }
    }

    /// For a model of the talk, its parameters at a rating.
    pub fn parameters(&self, rating: f64) -> Option<Parameters> {
        match &self.model {
            Fitted::Talk { definition, parameters, .. } => {
                Some(definition.parameters(&parameters.at(strength(rating))))
            }
            Fitted::Stated { parameters, .. } => Some(parameters.clone()),
            Fitted::Traits { .. } => None,
        }
    }

    /// The scale on which errors are measured.
    pub fn scale(&self) -> &Scale {
        match &self.model {
            Fitted::Talk { definition, .. } | Fitted::Stated { definition, .. } => &definition.scale,
            Fitted::Traits { .. } => Scale::log(),
        }
    }

    /// The tests that it can predict. A model of one depth knows nothing of swing.
    pub fn tests(&self) -> &'static [Test] {
        match &self.model {
            Fitted::Talk { definition, .. } | Fitted::Stated { definition, .. }
                if definition.components() == 1 && !definition.swing =>
            {
                &Test::CLASSIC
            }
            _ if self.assistant.is_none() => &Test::ALL[..COUNTS],
            _ => &Test::ALL,
        }
    }

    /// Does the part of a prediction that is the same at every rating.
    pub fn forecast(&self, situation: &Situation) -> Forecast<'_> {
        self.forecast_by(&|_| true, situation)
    }

    pub fn forecasts(&self, side: &Side) -> Vec<Forecast<'_>> {
        side.turns.iter().map(|turn| self.forecast(&turn.situation)).collect()
    }

    /// The same, by those of the trait model's networks whose index is `chosen`.
    pub(super) fn forecast_by(&self, chosen: &dyn Fn(usize) -> bool, situation: &Situation) -> Forecast<'_> {
        let inputs = match &self.model {
            Fitted::Talk { definition, .. } | Fitted::Stated { definition, .. } => {
                definition.inputs(situation.spread())
            }
            Fitted::Traits { networks, .. } => networks.odds(chosen, &Facts::of(situation)).into_flattened(),
        };
        let mut scores = scores(situation.spread(), self.scale(), &self.constants);
        scores.iter_mut().for_each(|scores| scores[self.tests().len().min(COUNTS)..].fill(0.0));
        Forecast { predictor: self, inputs, scores, move_number: situation.move_number() }
    }

    /// For each move, the reasons for its log-odds against the average candidate, largest first.
    /// Only the trait model has any.
    pub fn reasons(&self, situation: &Situation, rating: f64) -> Option<Vec<Vec<(&'static str, f64)>>> {
        let Fitted::Traits { networks, .. } = &self.model else { return None };
        let parts =
            networks.explain(&Facts::of(situation), &self.forecast(situation).at(rating), strength(rating));
        let sorted = parts
            .into_iter()
            .map(|parts| parts.sorted_by(|_, a, _, b| b.abs().total_cmp(&a.abs())).collect());
        Some(sorted.collect())
    }
}

/// One turn, ready to be predicted at any rating.
pub(crate) struct Forecast<'a> {
    pub(super) predictor: &'a Predictor,
    inputs: Vec<f64>,
    /// Zero in any test that the model cannot predict, so that the correction leaves it alone.
    pub scores: Vec<Scores>,
    pub move_number: u32,
}

impl Forecast<'_> {
    /// Each move's probability.
    pub fn at(&self, rating: f64) -> Vec<f64> {
        let mut p = self.uncorrected(rating);
        if let Some(correction) = &self.predictor.correction {
            correction.apply(&mut p, &self.scores, rating, self.move_number);
        }
        p
    }

    pub fn constants(&self) -> &TestConstants {
        &self.predictor.constants
    }

    /// What hints at each move being a stronger engine's. `spread` must be this turn's.
    pub fn cues(&self, spread: &Spread) -> Vec<Cues> {
        cues(spread, &self.uncorrected(self.constants().strong_elo), self.constants().max_gain)
    }

    pub fn uncorrected(&self, rating: f64) -> Vec<f64> {
        match (&self.predictor.model, self.predictor.parameters(rating)) {
            (Fitted::Talk { definition, .. } | Fitted::Stated { definition, .. }, Some(parameters)) => {
                definition.predict(&self.inputs, &parameters)
            }
            _ => Ensemble::probabilities(self.inputs.as_chunks().0, strength(rating)),
        }
    }
}
