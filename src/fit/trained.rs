//! A model after training, of any kind that a fit file can hold.
//!
//! Only training and storage tell the kinds apart. Everything else uses [`Trained::model`].

use serde::{Deserialize, Serialize};

use super::cross_fitting::CrossFitting;
use super::provenance::Provenance;
use super::regan::solve::Problem;
use super::{FitError, Method, Observations, Status, networks};
use crate::analysis::Side;
use crate::cancel::Cancel;
use crate::model::choice::ChoiceModel;
use crate::model::network::{Ensemble, TraitModel};
use crate::model::regan::Parameters;
use crate::model::regan::fitted::{FittedRegan, LinearSkill, Skill};
use crate::model::{Model, ReganModel};
use crate::rating::ModelRating;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
#[expect(clippy::large_enum_variant, reason = "a run has only a few models")]
pub(crate) enum Trained {
    #[serde(rename = "talk")]
    Regan(TrainedRegan),
    #[serde(rename = "traits")]
    Networks(TraitModel),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredRegan", into = "StoredRegan")]
pub(crate) struct TrainedRegan {
    model: FittedRegan<LinearSkill>,
    method: Method,
    status: Status,
}

#[derive(Serialize, Deserialize)]
struct StoredRegan {
    definition: ReganModel,
    method: Method,
    status: Status,
    parameters: LinearSkill,
}

impl From<TrainedRegan> for StoredRegan {
    fn from(TrainedRegan { model, method, status }: TrainedRegan) -> StoredRegan {
        StoredRegan { definition: model.definition, method, status, parameters: model.skill }
    }
}

impl TryFrom<StoredRegan> for TrainedRegan {
    type Error = &'static str;

    fn try_from(
        StoredRegan { definition, method, status, parameters }: StoredRegan,
    ) -> Result<Self, Self::Error> {
        if [parameters.centre.len(), parameters.slope.len()] != [definition.start().len(); 2] {
            return Err("its parameters do not match its model");
        }
        Ok(TrainedRegan { model: FittedRegan { definition, skill: parameters }, method, status })
    }
}

impl Trained {
    pub fn model(&self) -> &dyn ChoiceModel {
        match self {
            Trained::Regan(regan) => &regan.model,
            Trained::Networks(model) => model,
        }
    }

    /// What it takes to train the same model on other games.
    pub fn definition(&self) -> Model {
        match self {
            Trained::Regan(regan) => Model::Talk(regan.model.definition.clone()),
            Trained::Networks(model) => Model::Traits(model.definition.clone()),
        }
    }

    pub fn as_traits(&self) -> Option<&TraitModel> {
        if let Trained::Networks(model) = self { Some(model) } else { None }
    }

    fn as_regan(&self) -> Option<&TrainedRegan> {
        if let Trained::Regan(regan) = self { Some(regan) } else { None }
    }

    pub fn method(&self) -> Method {
        self.as_regan().map_or(Method::Likelihood, |regan| regan.method)
    }

    pub fn status(&self) -> Status {
        self.as_regan().map_or(Status::Converged, |regan| regan.status)
    }

    /// For one of Regan's models, its parameters at a rating.
    pub fn parameters(&self, rating: ModelRating) -> Option<Parameters> {
        self.as_regan().map(|regan| regan.model.skill.at(&regan.model.definition, rating))
    }
}

/// A trained model, and the record of which of its parts have learnt from whom.
pub(crate) struct Training {
    pub trained: Trained,
    halves: CrossFitting,
    /// For networks that were kept as they were: whom they had learnt from.
    taught_by: Option<Provenance>,
}

impl Training {
    /// Fits `model` to rated sides.
    pub fn run(
        model: &Model,
        method: Method,
        sides: &[&Side],
        cancel: &Cancel,
    ) -> Result<Training, FitError> {
        let rated = sides.iter().filter_map(|&side| Some((side, side.model_rating()?)));
        Training::continued(model, method, &Vec::from_iter(rated), None, cancel)
    }

    /// The same from the networks of a `start`, and at these ratings. Regan's models take the sides' own.
    pub(super) fn continued(
        model: &Model,
        method: Method,
        rated: &[(&Side, ModelRating)],
        start: Option<&Ensemble>,
        cancel: &Cancel,
    ) -> Result<Training, FitError> {
        cancel.check()?;
        let sides = &Vec::from_iter(rated.iter().map(|(side, _)| *side));
        let (trained, halves) = match model {
            Model::Talk(definition) => {
                let observations = Observations::of(definition, sides);
                let (problem, best) = Problem::solve(&observations, method, true)?;
                let status = problem.status(&best);
                let model = FittedRegan { definition: definition.clone(), skill: problem.held };
                (Trained::Regan(TrainedRegan { model, method, status }), CrossFitting::Dealt(Vec::new()))
            }
            Model::Traits(settings) if method == Method::Likelihood => {
                let players = sides.iter().map(|side| side.player_key()).collect();
                let halves =
                    if start.is_some() { CrossFitting::ByKey } else { CrossFitting::new(settings, &players) };
                let networks = networks::train(settings, rated, start, &halves, cancel)?;
                (Trained::Networks(TraitModel { definition: settings.clone(), networks }), halves)
            }
            Model::Traits(_) => {
                let advice = "the trait model is fitted by likelihood only; choose no other method";
                return Err(FitError::Unsuitable(advice.to_owned()));
            }
        };
        Ok(Training { trained, halves, taught_by: None })
    }

    /// A finished fit's model, as it is.
    pub(super) fn kept(trained: &Trained, provenance: &Provenance) -> Training {
        Training {
            trained: trained.clone(),
            halves: CrossFitting::ByKey,
            taught_by: Some(provenance.clone()),
        }
    }

    pub(super) fn has_halves_by_key(&self) -> bool {
        matches!(self.halves, CrossFitting::ByKey)
    }

    /// The model as it would meet this side's player if they were new. Regan's models have too few
    /// parameters to remember anyone, and stay whole.
    pub(super) fn out_of_fold(&self, side: &Side) -> Trained {
        let is_known = self.taught_by.as_ref().is_none_or(|provenance| provenance.has_seen_player(side));
        match &self.trained {
            Trained::Networks(TraitModel { definition, networks }) if is_known => {
                Trained::Networks(TraitModel {
                    definition: definition.clone(),
                    networks: self.halves.blind_to(&side.player_key(), networks),
                })
            }
            whole => whole.clone(),
        }
    }
}
