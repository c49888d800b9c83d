//! Fit files of versions 1 and 2, and what they are in today's terms. Nothing else knows of them.
//!
//! They store no id. Their tables of sums know them by a digest of the text that [`EarlierFit`] gives, so neither its
//! keys nor their order may change, at any depth. The tables in `tests/stored` check that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::text::{id_of, text_of};
use crate::analysis::{Judge, Rules};
use crate::engine::{Identity, StoredPlan};
use crate::fit::Fit;
use crate::fit::fitted::PoolTimeUse;
use crate::fit::fitted::{Overall, VarianceModels};
use crate::fit::provenance::Provenance;
use crate::fit::rating_map::{PoolMap, RatingMap};
use crate::fit::reference::ReferenceSet;
use crate::fit::trained::{Trained, TrainedRegan};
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

#[derive(Serialize, Deserialize)]
pub(super) struct EarlierFit {
    format: String,
    version: u32,
    name: String,
    engine: Identity,
    plan: StoredPlan,
    rules: Rules,
    pace: Speed,
    #[serde(default)]
    pool: RatingScale,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<RatingPool>,
    ratings: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    rating_map: Option<RatingMap>,
    provenance: Provenance,
    validation: Option<serde_json::Value>,
    noise: Noise,
    second_engines: BTreeMap<String, SecondEngineModel>,
    reference: Option<ReferenceSet>,
    #[serde(default = "Constants::unlisted")]
    constants: Constants,
    correction: Option<Correction>,
    assistant: Option<EngineMoveModel>,
    model: Model,
}

#[derive(Serialize, Deserialize)]
struct Noise {
    classic: VarianceModel,
    ratios: Option<VarianceModel>,
    strength: VarianceModel,
    tests: BTreeMap<Test, VarianceModel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating_free: Option<VarianceModel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    time_use: Vec<PoolTimeUse>,
}

#[derive(Serialize, Deserialize)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    least_stake: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stronger_elo: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strongest_elo: Option<(f64, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[expect(clippy::large_enum_variant, reason = "a fit has only one")]
enum Model {
    Talk(TrainedRegan),
    Traits { definition: Settings, networks: Ensemble },
}

#[derive(Serialize, Deserialize)]
struct Settings {
    #[serde(flatten)]
    kept: NetworkSettings,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rating_map: bool,
}

impl From<EarlierFit> for Fit {
    fn from(mut earlier: EarlierFit) -> Fit {
        let validation = earlier.validation.take().and_then(|figures| serde_json::from_value(figures).ok());
        let id = id_of(&text_of(&earlier));
        let rating_map = earlier.rating_map.take().unwrap_or_else(|| earlier.neutral_map());
        Fit {
            id,
            name: earlier.name,
            judge: Judge { engine: earlier.engine, plan: earlier.plan.into() },
            rules: earlier.rules,
            speed: earlier.pace,
            scale: earlier.pool,
            server: earlier.server,
            ratings: earlier.ratings,
            rating_map,
            provenance: earlier.provenance,
            validation,
            variances: earlier.noise.into(),
            second_engines: earlier.second_engines,
            reference: earlier.reference,
            constants: earlier.constants.into(),
            correction: earlier.correction,
            engine_moves: earlier.assistant,
            trained: match earlier.model {
                Model::Talk(regan) => Trained::Regan(regan),
                Model::Traits { definition, networks } => {
                    Trained::Networks(TraitModel { definition: definition.kept, networks })
                }
            },
        }
    }
}

impl EarlierFit {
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

impl From<Noise> for VarianceModels {
    fn from(Noise { classic, ratios, strength, tests, rating_free, time_use }: Noise) -> VarianceModels {
        let overall = match (ratios, rating_free) {
            (Some(ratios), Some(rating_free)) => Overall::CreditedRatios { ratios, rating_free },
            (Some(ratios), None) => Overall::Ratios { ratios },
            (None, _) => Overall::Classic,
        };
        VarianceModels { classic, overall, strength, tests, time_use }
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
            least_stake: None,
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
        let (unreached_elo, strongest_elo) =
            own.strongest_elo.unwrap_or((shipped.unreached_elo, shipped.strongest_elo));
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
            least_stake: own.least_stake.unwrap_or(shipped.least_stake),
            stronger_elo,
            stronger_gap,
            unreached_elo,
            strongest_elo,
        }
    }
}
