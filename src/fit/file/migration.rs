//! Fit files of versions 1 and 2, and what they are in today's terms. Nothing else knows of them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::analysis::{Judge, Rules};
use crate::fit::fitted::PoolTimeUse;
use crate::fit::fitted::VarianceModels;
use crate::fit::provenance::Provenance;
use crate::fit::rating_map::{PoolMap, RatingMap};
use crate::fit::reference::ReferenceSet;
use crate::fit::trained::{Trained, TrainedRegan};
use crate::fit::{Fit, variance};
use crate::games::Speed;
use crate::games::{RatingPool, rating_scale::RatingScale};
use crate::model::NetworkSettings;
use crate::model::network::{Ensemble, TraitModel};
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::variance::VarianceModel;

#[derive(Deserialize)]
pub(super) struct EarlierFit {
    name: String,
    #[serde(flatten)]
    judge: Judge,
    rules: Rules,
    pace: Speed,
    #[serde(default)]
    pool: RatingScale,
    server: Option<RatingPool>,
    ratings: [f64; 2],
    rating_map: Option<RatingMap>,
    provenance: Provenance,
    validation: Option<serde_json::Value>,
    noise: Noise,
    second_engines: BTreeMap<String, SecondEngine>,
    reference: Option<ReferenceSet>,
    #[serde(default = "Constants::unlisted")]
    constants: Constants,
    correction: Option<Correction>,
    assistant: Option<EngineMoveModel>,
    model: Model,
}

#[derive(Deserialize)]
struct Noise {
    classic: Variance,
    ratios: Option<Variance>,
    strength: Variance,
    tests: BTreeMap<Test, Variance>,
    #[serde(default)]
    time_use: Vec<PoolTimeUse>,
}

#[derive(Deserialize)]
struct Variance {
    per_turn: f64,
    correlation: f64,
    doubt_elo: f64,
    doubt_slope: f64,
    lasting: f64,
    bias: [f64; 2],
    style: Option<f64>,
    /// What the bias gained for each 400 points above 2400.
    #[serde(default)]
    elite_bias: f64,
}

#[derive(Deserialize)]
struct SecondEngine {
    players: usize,
    weights: [f64; 4],
    noise: Variance,
}

#[derive(Deserialize)]
struct Constants {
    max_error: f64,
    max_swing: f64,
    occasional_share: f64,
    critical_share: f64,
    critical_half_rank: f64,
    critical_power: f64,
    critical_weight: f64,
    strong_elo: f64,
    max_gain: f64,
    elo_step: f64,
    stronger_elo: Option<(f64, f64)>,
    strongest_elo: Option<(f64, f64)>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[expect(clippy::large_enum_variant, reason = "a fit has only one")]
enum Model {
    Talk(TrainedRegan),
    Traits { definition: Settings, networks: Ensemble },
}

#[derive(Deserialize)]
struct Settings {
    #[serde(flatten)]
    kept: NetworkSettings,
    /// Every fit has a rating map now.
    #[serde(default, rename = "rating_map")]
    _has_map: bool,
}

impl EarlierFit {
    pub fn into_fit(mut self, id: String) -> Fit {
        let validation = self.validation.take().and_then(|figures| serde_json::from_value(figures).ok());
        let rating_map = self.rating_map.take().unwrap_or_else(|| self.neutral_map());
        Fit {
            id,
            name: self.name,
            judge: self.judge,
            rules: self.rules,
            speed: self.pace,
            scale: self.pool,
            server: self.server,
            ratings: self.ratings,
            rating_map,
            provenance: self.provenance,
            validation,
            variances: self.noise.into(),
            second_engines: self
                .second_engines
                .into_iter()
                .map(|(name, model)| (name, model.into()))
                .collect(),
            any_engine: None,
            reference: self.reference,
            constants: self.constants.into(),
            correction: self.correction,
            engine_moves: self.assistant,
            trained: match self.model {
                Model::Talk(regan) => Trained::Regan(regan),
                Model::Traits { definition, networks } => {
                    Trained::Networks(TraitModel { definition: definition.kept, networks })
                }
            },
        }
    }

    /// A map that changes no rating and no error bar. It has measured no ages, so a junior gets the allowance.
    fn neutral_map(&self) -> RatingMap {
        let pools = match (self.pool, self.server) {
            (_, Some(server)) => vec![server],
            (RatingScale::Online, None) => {
                vec![RatingPool::Unknown, RatingPool::Lichess, RatingPool::ChessCom]
            }
            (_, None) => vec![RatingPool::Fide],
        };
        let own = |pool| PoolMap { players: self.provenance.players, ..PoolMap::own((self.pace, pool)) };
        let mut map = RatingMap { pools: pools.into_iter().map(own).collect(), ..RatingMap::unmeasured() };
        map.age_doubt.iter_mut().for_each(|weight| weight.0 = 0.0);
        map
    }
}

impl From<Variance> for VarianceModel {
    fn from(own: Variance) -> VarianceModel {
        // The parabola that agrees with the bent line at 1600, 2200 and 2800.
        let bias = [own.bias[0], own.bias[1] + own.elite_bias / 3.0, own.elite_bias / 4.5];
        VarianceModel {
            per_turn: own.per_turn,
            correlation: own.correlation,
            rating_sd_at_centre: own.doubt_elo,
            rating_sd_slope: own.doubt_slope,
            lasting_share: own.lasting,
            bias,
            style: own.style.unwrap_or_default(),
        }
    }
}

impl From<SecondEngine> for SecondEngineModel {
    fn from(SecondEngine { players, weights, noise }: SecondEngine) -> SecondEngineModel {
        SecondEngineModel { players, weights, variance: noise.into() }
    }
}

impl From<Noise> for VarianceModels {
    fn from(Noise { classic, ratios, strength, tests, time_use }: Noise) -> VarianceModels {
        // Error bars that were measured without credit for strength have no term for style, and need one with it.
        let credited =
            |own: Variance| Variance { style: own.style.or(Some(variance::USUAL_STYLE)), ..own }.into();
        VarianceModels {
            classic: classic.into(),
            ratios: ratios.map(credited),
            strength: strength.into(),
            tests: tests.into_iter().map(|(test, own)| (test, own.into())).collect(),
            time_use,
        }
    }
}

impl Constants {
    /// Those of a file that lists none.
    fn unlisted() -> Constants {
        Constants {
            max_error: 1.5,
            max_swing: 0.5,
            occasional_share: 0.1,
            critical_share: 0.4,
            critical_half_rank: 4.0,
            critical_power: 4.0,
            critical_weight: 1.0 / 3.0,
            strong_elo: 2700.0,
            max_gain: 0.5,
            elo_step: 50.0,
            stronger_elo: None,
            strongest_elo: None,
        }
    }
}

impl From<Constants> for TestConstants {
    /// A fit keeps those that it has, and takes the others from the shipped fits.
    fn from(own: Constants) -> TestConstants {
        let shipped = TestConstants::SHIPPED;
        let (stronger_elo, stronger_gap) =
            own.stronger_elo.unwrap_or((shipped.stronger_elo, shipped.stronger_gap));
        let strongest_elo = own.strongest_elo.map_or(shipped.strongest_elo, |(_, strongest)| strongest);
        TestConstants {
            max_error: own.max_error,
            max_swing: own.max_swing,
            occasional_share: own.occasional_share,
            critical_share: own.critical_share,
            critical_half_rank: own.critical_half_rank,
            critical_power: own.critical_power,
            critical_weight: own.critical_weight,
            strong_elo: own.strong_elo,
            max_gain: own.max_gain,
            elo_step: own.elo_step,
            careless_share: shipped.careless_share,
            // Their error bars were measured at each player's own rating, and nobody's is this high.
            reference_elo: stronger_elo,
            stronger_elo,
            stronger_gap,
            strongest_elo,
        }
    }
}
