//! How often people play a second engine's move. See "Matches with a named engine" in `docs/method.md`.
//!
//! The sum of the model's probabilities for those moves is too low, since a move that another
//! search also likes is better than the judge's values say. A logit fitted on real players makes that up.

use serde::{Deserialize, Serialize};

use super::side::ScoredSide;
use super::statistic::GameTerm;
use super::variance::VarianceModel;
use crate::rating::ModelRating;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SecondEngineModel {
    /// How many players it was fitted on.
    pub players: usize,
    /// Added to the log-odds of the engine's move: a constant and a slope in standardised rating where the judge
    /// has the same move, then both where the judge has another.
    pub weights: [f64; 4],
    #[serde(rename = "noise")]
    pub variance: VarianceModel,
}

/// One turn at which the second engine has a move.
pub(crate) struct Chance {
    /// The model's probability for that move, and its derivative by the rating.
    pub p: f64,
    gradient: f64,
    /// What the weights multiply.
    pub features: [f64; 4],
    pub matched: bool,
}

pub(crate) fn chances(side: &ScoredSide<'_>, engine: &str) -> impl Iterator<Item = Chance> {
    let standardised = side.rating.standardised();
    side.turns.iter().filter_map(move |scored| {
        let index = scored.turn.move_of(engine)?;
        Some(Chance {
            p: scored.p[index].clamp(1e-9, 1.0 - 1e-9),
            gradient: scored.gradient[index],
            features: if index == 0 { [1.0, standardised, 0.0, 0.0] } else { [0.0, 0.0, 1.0, standardised] },
            matched: scored.turn.played == index,
        })
    })
}

/// For each game that has any of the engine's moves: the matches, against those expected under `weights`.
pub(crate) fn terms<'a>(weights: [f64; 4], sides: &'a [ScoredSide<'_>], engine: &str) -> Vec<GameTerm<'a>> {
    let term = |side: &'a ScoredSide<'_>| {
        let (turns, excess, variance, third_moment, per_point) = Default::default();
        let mut term = GameTerm {
            turns,
            rating: side.rating,
            adjustment: side.adjustment.without_style(),
            event: &side.event,
            excess,
            variance,
            third_moment,
            per_point,
            weight: 1.0,
        };
        for Chance { p, gradient, features, matched } in chances(side, engine) {
            let odds =
                p / (1.0 - p) * features.iter().zip(weights).map(|(x, weight)| x * weight).sum::<f64>().exp();
            let (expected, variance) = (odds / (1.0 + odds), odds / (1.0 + odds).powi(2));
            let own_slope = (features[0] * weights[1] + features[2] * weights[3]) / ModelRating::UNIT;
            term.turns += 1.0;
            term.excess += f64::from(matched) - expected;
            term.variance += variance;
            term.per_point += variance * (gradient / (p * (1.0 - p)) + own_slope);
        }
        term
    };
    sides.iter().map(term).filter(|term| term.turns > 0.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::for_tests::{scored, side, turn};
    use crate::turn::Turn;

    /// The weights are those of `sf17.1-screen`, rounded. The reference slope is a numerical derivative.
    #[test]
    fn a_match_and_a_miss_have_their_reference_values() {
        let turns = [0, 1].map(|own| Turn { second_moves: vec![("Other".to_owned(), own)], ..turn(0) });
        let sides =
            [side(2600.0, turns.iter().map(|turn| scored(turn, &[0.6, 0.4], &[2e-4, -2e-4])).collect())];
        let found = terms([0.216, 0.097, 0.5, 0.129], &sides, "Other")[0];
        for (found, expected) in
            [(found.excess, -0.2279211), (found.variance, 0.4672262), (1e3 * found.per_point, 0.1109051)]
        {
            assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
        }
    }
}
