//! Straight lines by least squares.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::finite;

/// The ordinary least-squares line of y on x. Its figures are NaN for too few points.
pub(crate) struct Regression {
    pub intercept: f64,
    pub slope: f64,
    pub correlation: f64,
    /// The standard deviation of y about the line.
    pub residual_sd: f64,
}

impl Regression {
    pub fn of(points: &[(f64, f64)]) -> Regression {
        let (x, y): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let covariance = (&x).covariance(&y);
        let slope = covariance / (&x).variance();
        let intercept = (&y).mean() - slope * (&x).mean();
        Regression {
            intercept,
            slope,
            correlation: covariance / (x.std_dev() * y.std_dev()),
            residual_sd: points.iter().map(|(x, y)| y - intercept - slope * x).std_dev(),
        }
    }
}

/// The intercept and slope by weighted least squares, from each point's x, y and standard error of y.
pub(crate) fn weighted(points: &[(f64, f64, f64)]) -> [f64; 2] {
    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y, se)| value(x, y) / (se * se)).sum::<f64>()
            / points.iter().map(|point| point.2.powi(-2)).sum::<f64>()
    };
    let (x0, y0) = (mean(&|x, _| x), mean(&|_, y| y));
    let slope = mean(&|x, y| (x - x0) * (y - y0)) / mean(&|x, _| (x - x0).powi(2));
    [y0 - slope * x0, slope]
}

/// A coefficient and its standard error, before or after a regression. In a file it is those two numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Coefficient(pub f64, pub f64);

/// Weighted least squares, from each point's regressors, y and standard error of y. Each coefficient
/// has a normal prior. `None` if the equations have no finite solution.
pub(crate) fn ridge(
    points: impl Iterator<Item = (Vec<f64>, f64, f64)>,
    priors: &[Coefficient],
) -> Option<Vec<Coefficient>> {
    let by_prior =
        |value: fn(&Coefficient) -> f64| DVector::from_iterator(priors.len(), priors.iter().map(value));
    let mut normal = DMatrix::from_diagonal(&by_prior(|Coefficient(_, sd)| sd.powi(-2)));
    let mut right = by_prior(|Coefficient(mean, sd)| mean * sd.powi(-2));
    for (regressors, y, se) in points {
        let scaled = DVector::from_vec(regressors) / se;
        normal += &scaled * scaled.transpose();
        right += scaled * y / se;
    }
    let normal = normal.cholesky()?;
    let (values, variances) = (normal.solve(&right), normal.inverse().diagonal());
    values
        .iter()
        .zip(&variances)
        .map(|(&value, variance)| Some(Coefficient(finite(value)?, finite(variance.sqrt())?)))
        .collect()
}

/// The fitted value at these regressors.
pub(crate) fn fitted(coefficients: &[Coefficient], regressors: &[f64]) -> f64 {
    coefficients.iter().zip(regressors).map(|(Coefficient(value, _), x)| value * x).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_equal_weights_and_no_prior_all_three_give_one_line() {
        let points = [(0.0, 1.0), (1.0, 2.0), (2.0, 5.0), (3.0, 4.0)];
        let Regression { intercept, slope, .. } = Regression::of(&points);
        let found = |prior| ridge(points.iter().map(|&(x, y)| (vec![1.0, x], y, 2.0)), &[prior; 2]).unwrap();
        let with_prior = |sd| [0, 1].map(|index| found(Coefficient(0.0, sd))[index].0);
        assert!((found(Coefficient(0.0, 1e9))[1].1 - 2.0 / 5f64.sqrt()).abs() < 1e-9);
        assert!((found(Coefficient(7.0, 1e-4))[1].0 - 7.0).abs() < 1e-4);
        for line in [[intercept, slope], weighted(&points.map(|(x, y)| (x, y, 2.0))), with_prior(1e9)] {
            assert!(line.iter().all(|part| (part - 1.2).abs() < 1e-9), "{line:?}");
        }
        assert!(with_prior(1e-3)[1].abs() < 1e-4);
    }

    #[test]
    fn a_regression_that_fails_does_not_give_its_priors() {
        for (x, y, se) in [(f64::NAN, 1.0, 1.0), (1.0, f64::NAN, 1.0), (1.0, 1.0, 0.0)] {
            assert!(ridge([(vec![1.0, x], y, se)].into_iter(), &[Coefficient(0.0, 1.0); 2]).is_none());
        }
    }
}
