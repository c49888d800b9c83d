//! q: the probability that an assisting engine, stronger than the judge, would play each move.
//! See "Tests" in `docs/method.md`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::model::Scale;
use crate::model::features::compressed;
use crate::stats::softmax;
use crate::turn::{Deeper, Spread};

pub(crate) const FEATURES: usize = 17;
/// As a fit file has them. `docs/models.md` defines each.
const FEATURE_NAMES: [&str; FEATURES] = [
    "loss",
    "loss_one_depth_before",
    "loss_two_and_three_depths_before",
    "wide_loss",
    "first",
    "log_rank",
    "strong_player",
    "strong_share",
    "long_move",
    "long_share",
    "long_candidate",
    "long_gain",
    "candidate",
    "candidate_move",
    "candidate_loss",
    "candidate_earlier_loss",
    "candidate_gain",
];
pub(crate) type MoveFeatures = [f64; FEATURES];

/// Each move's features, in the order of `FEATURE_NAMES`. `p_strong` has the moves' uncorrected
/// probabilities for a strong person.
pub(crate) fn features(spread: &Spread, p_strong: &[f64], max_gain: f64) -> Vec<MoveFeatures> {
    let losses = |depth| Scale::log().losses(spread.at_depth(depth)).map(compressed).collect::<Vec<_>>();
    let deep = [0, 1, 2, 3].map(|back| losses(spread.deep_depth().saturating_sub(back)));
    let wide = losses(spread.wide_depth());
    let candidates = || (0..p_strong.len()).filter_map(|index| spread.deeper(index).candidate);
    let (best, earlier_best) =
        (candidates().map(|own| own.value).max(), candidates().map(|own| own.earlier_value).max());
    let behind = |best: Option<i16>, own: Option<i16>| {
        best.zip(own).map_or(0.0, |(best, own)| compressed(Scale::log().loss(best, own)))
    };
    let features = |index: usize| {
        let Deeper { deep_rank, long_share, long_value, candidate } = spread.deeper(index);
        [
            deep[0][index],
            deep[1][index],
            deep[2][index].midpoint(deep[3][index]),
            wide[index],
            f64::from(deep_rank == 0),
            f64::from(deep_rank).ln_1p(),
            p_strong[index].ln(),
            p_strong[index],
            f64::from(long_value.is_some()),
            long_share.into(),
            f64::from(long_share > 0.0),
            long_value.map_or(0.0, |long| gain(spread.at_depth(spread.deep_depth())[index], long, max_gain)),
            f64::from(candidate.is_some()),
            f64::from(candidate.is_some_and(|own| own.rank == 0)),
            behind(best, candidate.map(|own| own.value)),
            behind(earlier_best, candidate.map(|own| own.earlier_value)),
            candidate.and(best).map_or(0.0, |best| gain(spread.best(), best, max_gain)),
        ]
    };
    (0..p_strong.len()).map(features).collect()
}

/// How much higher a later search values a move than the deep pass did. A move whose value rises
/// with depth is more often found by another engine too.
fn gain(deep: i16, later: i16, max_gain: f64) -> f64 {
    let change = compressed(Scale::log().loss(later.max(deep), later.min(deep)).min(max_gain));
    if later < deep { -change } else { change }
}

/// A conditional logit for a stronger engine's move. A fit file has it under `assistant`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct EngineMoveModel {
    /// The engines whose moves it was fitted on.
    pub engine: String,
    pub weights: MoveFeatures,
}

impl EngineMoveModel {
    pub fn probabilities(&self, features: &[MoveFeatures]) -> Vec<f64> {
        let odds = |features: &MoveFeatures| {
            features.iter().zip(self.weights).map(|(feature, weight)| feature * weight).sum()
        };
        let mut q: Vec<f64> = features.iter().map(odds).collect();
        softmax(&mut q);
        q
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    engine: String,
    weights: IndexMap<String, f64>,
}

impl From<EngineMoveModel> for Stored {
    fn from(EngineMoveModel { engine, weights }: EngineMoveModel) -> Stored {
        let named = FEATURE_NAMES.map(str::to_owned).into_iter().zip(weights);
        Stored { engine, weights: named.filter(|(_, weight)| *weight != 0.0).collect() }
    }
}

impl TryFrom<Stored> for EngineMoveModel {
    type Error = String;

    fn try_from(Stored { engine, mut weights }: Stored) -> Result<EngineMoveModel, String> {
        let known = FEATURE_NAMES.map(|name| weights.shift_remove(name).unwrap_or_default());
        match weights.first() {
            Some((name, _)) => {
                Err(format!("the feature {name} is unknown to this version; upgrade Touchstone"))
            }
            None => Ok(EngineMoveModel { engine, weights: known }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::turn::Candidate;

    const MAX_GAIN: f64 = 0.5;

    /// A feature of the moves that the deep pass values at 50 and at 0, in that order.
    fn feature(name: &str, deeper: [Deeper; 2]) -> [f64; 2] {
        let mut spread = Spread::new(&[50, 0]).unwrap();
        let order = spread.deepen(&deeper);
        let column = FEATURE_NAMES.iter().position(|own| *own == name).unwrap();
        [0, 1].map(|index| features(&spread, &[0.5; 2], MAX_GAIN)[order[index]][column])
    }

    #[test]
    fn the_long_line_tells_by_how_its_own_move_gains() {
        let rise = compressed(1.2f64.ln());
        for (value, gain) in [(20, rise), (-20, -rise), (0, 0.0), (900, compressed(MAX_GAIN))] {
            let chosen = Deeper { deep_rank: 1, long_value: Some(value), ..Deeper::default() };
            let [other, own] = feature("long_gain", [Deeper::default(), chosen]);
            assert!((own - gain).abs() < 1e-6 && other == 0.0, "{value}: {own}");
        }
    }

    #[test]
    fn the_candidates_are_set_against_each_other() {
        let deeper = [(0, 1, 0, 20), (1, 0, 20, 0)].map(|(deep_rank, rank, value, earlier_value)| Deeper {
            deep_rank,
            candidate: Some(Candidate { rank, value, earlier_value }),
            ..Deeper::default()
        });
        let (gap, fall) = (compressed(1.2f64.ln()), -compressed(1.25f64.ln()));
        for (name, expected) in [
            ("candidate_move", [0.0, 1.0]),
            ("candidate_loss", [gap, 0.0]),
            ("candidate_earlier_loss", [0.0, gap]),
            ("candidate_gain", [fall, fall]),
        ] {
            let found = feature(name, deeper);
            assert!(
                found.iter().zip(expected).all(|(found, own)| (found - own).abs() < 1e-6),
                "{name}: {found:?}"
            );
        }
    }
}
