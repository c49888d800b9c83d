//! The normal distribution's critical values and extremes, and Student's t.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// How many standard deviations either way cover this share of a normal distribution: 1.96 for 0.95.
pub(crate) fn critical_z(confidence: f64) -> f64 {
    Normal::standard().inverse_cdf(0.5 + confidence / 2.0)
}

/// How many standard errors either way give a 95% interval, with so many degrees of freedom.
pub(crate) fn critical_t(freedom: f64) -> Option<f64> {
    StudentsT::new(0.0, 1.0, freedom).ok().map(|t| t.inverse_cdf(0.975))
}

/// The chance that at least one of `count` independent standard normal values is above `z`.
pub(crate) fn chance_of_any(z: f64, count: usize) -> f64 {
    -(count as f64 * (-Normal::standard().sf(z)).ln_1p()).exp_m1()
}

/// Šidák's correction: the z that is as rare for one value as `z` is for the highest of `count`.
/// It is at least 0.
pub(crate) fn sidak_z(z: f64, count: usize) -> f64 {
    (-Normal::standard().inverse_cdf(chance_of_any(z, count).clamp(f64::MIN_POSITIVE, 0.5))).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_field_discounts_a_high_score() {
        assert!((chance_of_any(2.5, 200) - 0.7123).abs() < 1e-4);
        assert!((sidak_z(3.0, 1) - 3.0).abs() < 1e-8);
        assert!((sidak_z(4.0, 200) - 2.4940).abs() < 1e-3);
        assert_eq!([sidak_z(2.5, 200), sidak_z(-50.0, 200)], [0.0; 2]);
        assert!(sidak_z(50.0, 200).is_finite());
    }
}
