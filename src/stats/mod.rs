//! Statistics that are not about chess. Nothing here knows of games, files, engines or threads.

pub(crate) mod adamw;
pub(crate) mod binomial;
pub(crate) mod bootstrap;
pub(crate) mod jackknife;
pub(crate) mod minimise;
pub(crate) mod moments;
pub(crate) mod normal;
pub(crate) mod regression;
pub(crate) mod rows;
pub(crate) mod runs;
pub(crate) mod shared_effect;
pub(crate) mod summary;

/// A numerical method has not reached its answer. It holds what was being estimated.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "the estimate of {0} did not converge; give more games, and leave out any with false ratings or results"
)]
pub(crate) struct NotConverged(pub &'static str);

/// `None` for NaN or an infinity, so that neither reaches a result.
pub(crate) fn finite(value: f64) -> Option<f64> {
    Some(value).filter(|value| value.is_finite())
}

/// Turns log-odds into probabilities, and returns the logarithm of the sum that it divided by.
pub(crate) fn softmax(values: &mut [f64]) -> f64 {
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter_mut().for_each(|value| *value = (*value - most).exp());
    let sum: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
    most + sum.ln()
}
