//! q: the probability that an assisting engine, stronger than the judge, would play each move.
//! See "Tests" in `docs/method.md`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::model::Scale;
use crate::model::features::compressed;
use crate::stats::softmax;
use crate::turn::Spread;

pub(crate) const FEATURES: usize = 12;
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
];
pub(crate) type MoveFeatures = [f64; FEATURES];

/// Each move's features, in the order of `FEATURE_NAMES`. `p_strong` has the moves' uncorrected
/// probabilities for a strong person.
pub(crate) fn features(spread: &Spread, p_strong: &[f64], max_gain: f64) -> Vec<MoveFeatures> {
    let losses = |depth| Scale::log().losses(spread.at_depth(depth)).map(compressed).collect::<Vec<_>>();
    let deep = [0, 1, 2, 3].map(|back| losses(spread.deep_depth().saturating_sub(back)));
    let wide = losses(spread.wide_depth());
    let features = |index: usize| {
        let (rank, long_share) = (spread.deep_rank(index), spread.long_share(index));
        [
            deep[0][index],
            deep[1][index],
            deep[2][index].midpoint(deep[3][index]),
            wide[index],
            f64::from(rank == 0),
            (rank as f64).ln_1p(),
            p_strong[index].ln(),
            p_strong[index],
            f64::from(index == 0 && long_share > 0.0),
            long_share,
            f64::from(long_share > 0.0),
            if index == 0 { long_gain(spread, max_gain) } else { 0.0 },
        ]
    };
    (0..p_strong.len()).map(features).collect()
}

/// How much higher the long line values its move than the deep pass did. A move whose value rises
/// with depth is more often found by another engine too.
fn long_gain(spread: &Spread, max_gain: f64) -> f64 {
    let Some(long) = spread.long_value() else { return 0.0 };
    let deep = spread.at_depth(spread.deep_depth())[0];
    let change = compressed(Scale::log().loss(long.max(deep), long.min(deep)).min(max_gain));
    if long < deep { -change } else { change }
}

/// A conditional logit for a stronger engine's move. A fit file has it under `assistant`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct EngineMoveModel {
    /// The second engine whose moves it was fitted on.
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
        Stored { engine, weights: FEATURE_NAMES.map(str::to_owned).into_iter().zip(weights).collect() }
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
    use crate::scoring::constants::TestConstants;
    use crate::turn::LongLine;

    const SHIPPED: TestConstants = TestConstants::SHIPPED;

    #[test]
    fn the_long_line_tells_by_how_its_own_move_gains() {
        let gains = |deep_rank: usize, value: Option<i16>| {
            let mut spread = Spread::new(&[50, 0]).unwrap();
            spread.add_long_line(LongLine { deep_rank, shares: vec![0.0; 2], value });
            let features = features(&spread, &[0.5; 2], SHIPPED.max_gain);
            [features[0][FEATURES - 1], features[1][FEATURES - 1]]
        };
        // The deep pass values the second move at 0.
        let rise = compressed(1.2f64.ln());
        for (value, gain) in [(20, rise), (-20, -rise), (0, 0.0), (900, compressed(SHIPPED.max_gain))] {
            let [own, other] = gains(1, Some(value));
            assert!((own - gain).abs() < 1e-6 && other == 0.0, "{value}: {own}");
        }
        assert_eq!(gains(0, None), [0.0; 2]);
    }
}
