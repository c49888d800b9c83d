//! Moments of a vector that takes one of several values, each with a known probability.

use nalgebra::{SMatrix, SVector};

/// Σ weight · value: the mean, if the weights are probabilities.
pub(crate) fn weighted_sum<const N: usize>(weights: &[f64], values: &[SVector<f64, N>]) -> SVector<f64, N> {
    let mut sum = [0.0; N];
    for (value, weight) in values.iter().zip(weights) {
        let value: [f64; N] = (*value).into();
        for row in 0..N {
            sum[row] += value[row] * weight;
        }
    }
    sum.into()
}

pub(crate) fn mean_and_covariance<const N: usize>(
    p: &[f64],
    values: &[SVector<f64, N>],
) -> (SVector<f64, N>, SMatrix<f64, N, N>) {
    let mean = weighted_sum(p, values);
    let mut covariance = [[0.0; N]; N];
    for (value, p) in values.iter().zip(p) {
        let gap: [f64; N] = (value - mean).into();
        for (column, factor) in covariance.iter_mut().zip(gap) {
            for row in 0..N {
                column[row] += gap[row] * factor * p;
            }
        }
    }
    (mean, covariance.into())
}

/// The third central moment of each component.
pub(crate) fn third_moments<const N: usize>(
    p: &[f64],
    values: &[SVector<f64, N>],
    mean: &SVector<f64, N>,
) -> SVector<f64, N> {
    values.iter().zip(p).map(|(value, p)| (value - mean).map(|gap| p * gap.powi(3))).sum()
}
