//! The correction, which brings each count's expected sum close to the actual one among real players,
//! across ratings and both before and after move 40. See "The correction" in `docs/method.md`.
//!
//! Maximum likelihood leaves a model's expected matches biased. The correction multiplies each
//! move's probability by exp(λ · its scores), which is the least change, in relative entropy,
//! that removes the bias. Unlike an offset to the sums, it leaves true probabilities.

use serde::{Deserialize, Serialize};

use super::constants::TestConstants;
use super::definitions::{MoveValue, Test};
use crate::rating::ModelRating;

/// The last move before the usual time control, after which play changes.
pub(crate) const LAST_EARLY_MOVE: u32 = 40;
/// The tests whose bias is removed, in the order in which a fit file stores their weights.
const TESTS: [Test; 4] = [Test::MoveMatch, Test::EqualValue, Test::ScaledError, Test::SwingCredit];
pub(crate) const CORRECTED: usize = TESTS.len();
pub(crate) const REGRESSORS: usize = 5;

/// λ for each corrected test is linear in the [`regressors`]. These are the coefficients.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Correction(pub [[f64; CORRECTED]; REGRESSORS]);

/// 1, R′, R′², L and L·R′, where R′ is the standardised rating, and L is 1 after move 40 and 0 before.
pub(crate) fn regressors(rating: ModelRating, move_number: u32) -> [f64; REGRESSORS] {
    let standardised = rating.among_people().standardised();
    let late = f64::from(move_number > LAST_EARLY_MOVE);
    [1.0, standardised, standardised * standardised, late, late * standardised]
}

/// A move's score in each corrected test.
#[inline]
pub(crate) fn corrected_scores(value: &MoveValue, constants: &TestConstants) -> [f64; CORRECTED] {
    TESTS.map(|test| test.value_score().expect("the corrected tests need no model")(value, constants))
}

impl Correction {
    /// Corrects one turn's probabilities, given each move's [`corrected_scores`].
    pub fn apply(
        &self,
        p: &mut [f64],
        scores: impl Iterator<Item = [f64; CORRECTED]>,
        regressors: [f64; REGRESSORS],
    ) {
        let lambda: [f64; CORRECTED] =
            std::array::from_fn(|test| self.0.iter().zip(regressors).map(|(row, x)| row[test] * x).sum());
        for (p, scores) in p.iter_mut().zip(scores) {
            let mut exponent = 0.0;
            for test in 0..CORRECTED {
                exponent += scores[test] * lambda[test];
            }
            *p *= exponent.clamp(-30.0, 30.0).exp();
        }
        let sum: f64 = p.iter().sum();
        p.iter_mut().for_each(|p| *p /= sum);
    }
}

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use super::*;

    #[test]
    fn a_late_turn_at_2000_is_corrected_to_its_reference_values() {
        let correction = Correction([
            [0.1, -0.05, 0.2, 0.3],
            [0.02, 0.0, -0.1, 0.0],
            [0.0, 0.01, 0.0, 0.0],
            [-0.04, 0.0, 0.1, 0.0],
            [0.0, 0.0, 0.0, 0.5],
        ]);
        let scores = [(0.0, 0.1), (0.4, -0.2), (2.5, 0.3)].map(|(loss, swing)| {
            corrected_scores(
                &MoveValue { is_engines_move: loss == 0.0, loss, swing },
                &TestConstants::SHIPPED,
            )
        });
        let mut p = [0.5, 0.3, 0.2];
        correction.apply(&mut p, scores.into_iter(), regressors(ModelRating(2000.0), 41));
        let expected = [0.425_654_61, 0.288_675_33, 0.285_670_06];
        assert!(p.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7), "{p:?}");
    }
}
