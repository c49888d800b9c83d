//! Regan's closing problem: given a₁ … aₙ ≥ 1, find p with Σ p^aᵢ = 1.
//!
//! With p = e^(−t) and the least exponent scaled to 1, the equation is
//! F(t) = ln Σ′ e^(−t·aᵢ) − ln(1 − e^(−t)) = 0, where Σ′ leaves out that least exponent. F is
//! convex and falling, so Newton's method climbs to the root from any lower bound and cannot
//! overshoot. Keeping the best move out of the sum avoids the cancellation that stalls Newton's
//! method on Σp − 1 when p is near 1.

/// A term smaller than the largest by a factor of e to this power is lost in rounding.
const NEGLIGIBLE: f64 = 45.0;

/// Solves for t = −ln p. The exponents must be finite and at least 1, and `exponents[best]` must be 1.
pub(super) fn level(exponents: &[f64], best: usize) -> f64 {
    let others = [&exponents[..best], &exponents[best + 1..]];
    let Some(second) = others.into_iter().flatten().copied().reduce(f64::min) else { return 0.0 };
    // e^(−t·a) ≤ 1 − e^(−t) ≤ t gives t·a ≥ W(a), and Lambert's W(a) exceeds 0.7·ln(1 + a).
    let mut t = 0.7 * second.ln_1p() / second;
    loop {
        let (mut sum, mut weighted) = (0.0, 0.0);
        for part in others {
            for exponent in part {
                let gap = t * (exponent - second);
                if gap < NEGLIGIBLE {
                    let term = (-gap).exp();
                    sum += term;
                    weighted += term * gap;
                }
            }
        }
        let rest = -(-t).exp_m1();
        let excess = sum.ln() - t * second - rest.ln();
        // F / (−t·F′): the step as a share of t.
        let step = excess / (t * second + weighted / sum + t * (1.0 - rest) / rest);
        t += t * step;
        // The error after a step is about the step's square.
        if step < 1e-7 || step.is_nan() {
            return t;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn power_shares(exponents: &[f64]) -> Vec<f64> {
        let finite = Vec::from_iter(exponents.iter().map(|exponent| exponent.min(1e300)));
        let t = level(&finite, finite.iter().position(|&exponent| exponent == 1.0).unwrap());
        finite.iter().map(|exponent| (-t * exponent).exp()).collect()
    }

    /// Bisects on ln t, with the first exponent 1.
    fn by_bisection(exponents: &[f64]) -> Vec<f64> {
        let shares = |u: f64| exponents.iter().map(move |a| (-u.exp() * a).exp());
        let (mut low, mut high) = (-740.0, 2.0);
        for _ in 0..80 {
            let middle: f64 = (low + high) / 2.0;
            let too_much = shares(middle).skip(1).sum::<f64>() > -(-middle.exp()).exp_m1();
            *(if too_much { &mut low } else { &mut high }) = middle;
        }
        shares(high).collect()
    }

    fn exponent() -> impl Strategy<Value = f64> {
        prop_oneof![
            Just(1.0),
            1.0..1.001,
            1.0..30.0,
            (0.0..30f64).prop_map(f64::exp),
            (0.0..760f64).prop_map(f64::exp)
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_bisection(
            others in prop_oneof![prop::collection::vec(exponent(), 0..4), prop::collection::vec(exponent(), 0..=217)],
            gap in exponent(),
            turn in 0..218usize,
        ) {
            let mut exponents: Vec<f64> = [1.0].into_iter().chain(others.iter().map(|a| a * gap)).collect();
            let mut expected = by_bisection(&exponents);
            let turn = turn % exponents.len();
            exponents.rotate_left(turn);
            expected.rotate_left(turn);
            let found = power_shares(&exponents);
            prop_assert!((found.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            for (found, expected) in found.iter().zip(expected) {
                prop_assert!((found - expected).abs() < 1e-12, "{found} against {expected}");
            }
        }
    }

    #[test]
    fn edge_cases_have_their_exact_answers() {
        assert_eq!(power_shares(&[1.0]), [1.0]);
        assert!(power_shares(&[1.0; 218]).iter().all(|p| (p - 1.0 / 218.0).abs() < 1e-15));
        assert!((power_shares(&[1.0, 2.0])[0] - (5f64.sqrt() - 1.0) / 2.0).abs() < 1e-14);
        assert_eq!(power_shares(&[f64::INFINITY, 1.0])[1], 1.0);
    }
}
