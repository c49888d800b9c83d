//! The straight line through a cloud of points.

use statrs::statistics::Statistics;

/// By least squares. Its figures are NaN for too few points.
pub(crate) struct Line {
    pub intercept: f64,
    pub slope: f64,
    pub correlation: f64,
}

impl Line {
    pub fn through(points: &[(f64, f64)]) -> Line {
        let (x, y): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let covariance = (&x).covariance(&y);
        let slope = covariance / (&x).variance();
        Line {
            intercept: (&y).mean() - slope * (&x).mean(),
            slope,
            correlation: covariance / (x.std_dev() * y.std_dev()),
        }
    }
}
