//! One player's side of one game, with every legal move's probability and scores at a rating.

use super::definitions::{MoveOdds, score_move};
use super::predictor::{Forecast, Predictor, SideForecast};
pub(crate) use super::scored_turn::ScoredTurn;
use super::standard::{Adjustment, Standard};
use crate::rating::ModelRating;
use crate::stats::softmax;
use crate::turn::Turn;

/// A careless move is any that loses less than this: about a pawn and a half in a level position.
const BLUNDER: f64 = 1.0;

pub(crate) struct ScoredSide<'a> {
    /// What tells its field from others.
    pub event: String,
    pub rating: ModelRating,
    pub adjustment: Adjustment,
    pub turns: Vec<ScoredTurn<'a>>,
}

impl<'a> ScoredSide<'a> {
    pub fn new(
        predictor: Predictor<'_>,
        side: &SideForecast<'a>,
        standard: impl Into<Standard>,
    ) -> ScoredSide<'a> {
        let Standard { rating, adjustment } = standard.into();
        ScoredSide {
            event: side.event.clone(),
            rating,
            adjustment,
            turns: score(predictor, &side.turns, rating),
        }
    }
}

fn score<'a>(
    predictor: Predictor<'_>,
    turns: &[(&'a Turn, Forecast<'_>)],
    rating: ModelRating,
) -> Vec<ScoredTurn<'a>> {
    let constants = predictor.constants;
    let p: Vec<Vec<f64>> = turns.iter().map(|(_, forecast)| predictor.p(forecast, rating)).collect();
    let expected_error = |(p, (_, forecast)): (&Vec<f64>, &(&Turn, Forecast<'_>))| {
        forecast.values.iter().zip(p).map(|(value, p)| value.error(constants) * p).sum()
    };
    let ranks = criticality_ranks(&p.iter().zip(turns).map(expected_error).collect::<Vec<f64>>());

    let turns = turns.iter().zip(p).zip(ranks).map(|((&(turn, ref forecast), p), criticality_rank)| {
        let (gradient, q) = (rating_gradient(predictor, forecast, rating), predictor.q(forecast));
        let is_above = q.is_some() && rating.0 > constants.reference_elo;
        let reference = is_above.then(|| predictor.p(forecast, ModelRating(constants.reference_elo)));
        let sound = forecast.values.iter().filter(|value| value.loss < BLUNDER).count() as f64;
        let gap = (constants.stronger_elo - rating.0).max(constants.stronger_gap);
        let stronger = q.as_ref().map(|_| extrapolated(&p, &gradient, gap));
        let scores = forecast.values.iter().enumerate().map(|(index, value)| {
            let [q, stronger] = [&q, &stronger].map(|all| all.as_ref().map(|all| all[index]));
            let reference = reference.as_ref().unwrap_or(&p)[index];
            let careless = f64::from(value.loss < BLUNDER) / sound;
            let odds = MoveOdds {
                p: p[index],
                reference,
                gradient: gradient[index],
                q,
                stronger,
                careless,
                criticality_rank,
            };
            score_move(value, &odds, constants)
        });
        ScoredTurn { turn, scores: scores.collect(), p, gradient, q, criticality_rank }
    });
    turns.collect()
}

/// The probabilities for a person who is stronger by these points, were each move's log-odds linear in the rating.
/// The model itself knows nothing of ratings that nobody has.
fn extrapolated(p: &[f64], gradient: &[f64], points: f64) -> Vec<f64> {
    let log_odds = |(p, gradient): (&f64, &f64)| p.ln() + points * gradient / p.max(f64::MIN_POSITIVE);
    let mut stronger = Vec::from_iter(p.iter().zip(gradient).map(log_odds));
    softmax(&mut stronger);
    stronger
}

/// Each turn's place by its expected error, from 1 for the highest. Of equals, the earlier comes first.
fn criticality_ranks(errors: &[f64]) -> Vec<usize> {
    let harder =
        |own: usize| (0..errors.len()).filter(move |&other| (errors[other], own) > (errors[own], other));
    (0..errors.len()).map(|own| 1 + harder(own).count()).collect()
}

/// The derivative of each move's probability by the rating, as a central difference.
fn rating_gradient(predictor: Predictor<'_>, forecast: &Forecast<'_>, rating: ModelRating) -> Vec<f64> {
    let step = predictor.constants.elo_step;
    let [above, below] = [step, -step].map(|step| predictor.p(forecast, rating + step));
    above.iter().zip(below).map(|(above, below)| (above - below) / (2.0 * step)).collect()
}

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use super::*;
    use crate::scoring::constants::TestConstants;

    #[test]
    fn a_stronger_persons_log_odds_follow_the_gradient() {
        let found = extrapolated(
            &[0.5, 0.3, 0.2],
            &[4e-4, -1e-4, -3e-4],
            TestConstants::SHIPPED.stronger_elo - 2200.0,
        );
        let expected = [0.847_951_18, 0.130_581_49, 0.021_467_33];
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7),
            "{found:?}"
        );
    }

    #[test]
    fn the_highest_expected_error_ranks_first_and_then_the_earlier() {
        assert_eq!(criticality_ranks(&[0.1, 0.3, 0.1, 0.2]), [3, 1, 4, 2]);
    }
}
