//! Minimises a smooth cost with argmin's L-BFGS, preconditioned by an approximate Hessian.
//!
//! Parameters such as σ and c trade off along a long ridge. Whitening the coordinates by the Hessian
//! makes the first step Newton's, and the tolerance independent of how the parameters are scaled.
//! argmin's own Newton solver takes no damping, and its trust regions are not scaled by the Hessian.

use std::cell::RefCell;
use std::rc::Rc;

use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use nalgebra::{DMatrix, DVector};

/// The search ends when Newton's step, in units of one observation's noise, is this short.
const TOLERANCE: f64 = 2e-6;
/// The search is not restarted once the step is this short: at a kink in the cost it would only crawl.
const NEAR: f64 = 1e-4;
/// A point counts as the minimum if the step is shorter than this: a third of a standard error of 100,000 observations.
const CONVERGED: f64 = 1e-3;
const RESTARTS: usize = 8;
const ITERATIONS_PER_RESTART: u64 = 15;
const EVALUATIONS_PER_RESTART: usize = 30;

/// A cost at one point.
pub(crate) struct Point<T> {
    pub at: DVector<f64>,
    pub cost: f64,
    pub gradient: DVector<f64>,
    /// The Hessian, or a positive semi-definite approximation to it.
    pub hessian: DMatrix<f64>,
    /// Whatever else the caller wants back from the best point.
    pub detail: T,
}

impl<T> Point<T> {
    /// A matrix W with W·Wᵀ = (curvature + damping)⁻¹.
    fn whitening(&self, damping: f64) -> Option<DMatrix<f64>> {
        let size = self.at.len();
        let damped =
            &self.hessian + DMatrix::identity(size, size) * (damping + 1e-13 * self.hessian.trace() + 1e-300);
        damped.cholesky()?.l().transpose().try_inverse()
    }

    /// The length of Newton's step, in whitened units.
    pub fn distance(&self) -> f64 {
        self.whitening(0.0).map_or(f64::INFINITY, |whitening| (whitening.transpose() * &self.gradient).norm())
    }
}

/// The minimum, if the search reaches it.
pub(crate) fn minimum(
    start: DVector<f64>,
    evaluate: impl Fn(DVector<f64>) -> Point<()>,
) -> Option<Rc<Point<()>>> {
    Some(minimise(start, evaluate)).filter(|best| best.cost.is_finite() && best.distance() < CONVERGED)
}

/// The best point found. The caller judges from [`Point::distance`] whether it is a minimum.
pub(crate) fn minimise<T>(start: DVector<f64>, evaluate: impl Fn(DVector<f64>) -> Point<T>) -> Rc<Point<T>> {
    let mut best = Rc::new(evaluate(start));
    for _ in 0..RESTARTS {
        // Damped until the first step changes no parameter by more than 1.
        let dampings = [0.0, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0, 1e2, 1e4].into_iter();
        let whitening = dampings
            .filter_map(|damping| best.whitening(damping))
            .find(|w| (w * w.transpose() * &best.gradient).amax() <= 1.0);
        let Some(whitening) = whitening.filter(|_| best.distance() > TOLERANCE) else { break };
        let restart = Restart { evaluate: &evaluate, whitening, seen: RefCell::new(vec![best.clone()]) };
        // A line search that gives up still leaves the points that it tried.
        let _ = restart.run();
        let lowest = restart.seen.into_inner().into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let Some(lowest) = lowest.filter(|lowest| lowest.cost < best.cost) else { break };
        let gain = best.cost - lowest.cost;
        best = lowest;
        if gain < NEAR.powi(2) || best.distance() < NEAR {
            break;
        }
    }
    best
}

struct Restart<'a, T, F> {
    evaluate: &'a F,
    whitening: DMatrix<f64>,
    /// The origin, then each point tried: argmin asks for a cost and its gradient separately.
    seen: RefCell<Vec<Rc<Point<T>>>>,
}

impl<T, F: Fn(DVector<f64>) -> Point<T>> Restart<'_, T, F> {
    fn run(&self) -> Result<(), Error> {
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), 10).with_tolerance_grad(TOLERANCE / 2.0)?;
        let origin = vec![0.0; self.whitening.nrows()];
        Executor::new(self, solver)
            .configure(|state| state.param(origin).max_iters(ITERATIONS_PER_RESTART))
            .run()
            .map(drop)
    }

    fn point(&self, whitened: &[f64]) -> Result<Rc<Point<T>>, Error> {
        let mut seen = self.seen.borrow_mut();
        let at = &seen[0].at + &self.whitening * DVector::from_column_slice(whitened);
        if let Some(point) = seen.iter().find(|point| point.at == at) {
            return Ok(point.clone());
        }
        let point =
            (seen.len() <= EVALUATIONS_PER_RESTART && at.amax() < 1e6).then(|| Rc::new((self.evaluate)(at)));
        let point = point
            .filter(|point| (point.cost + point.gradient.sum()).is_finite())
            .ok_or_else(|| Error::msg("the search is lost"))?;
        seen.push(point.clone());
        Ok(point)
    }
}

impl<T, F: Fn(DVector<f64>) -> Point<T>> CostFunction for &Restart<'_, T, F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, whitened: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.point(whitened)?.cost)
    }
}

impl<T, F: Fn(DVector<f64>) -> Point<T>> Gradient for &Restart<'_, T, F> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, whitened: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok((self.whitening.transpose() * &self.point(whitened)?.gradient).as_slice().to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_point_that_is_a_minimum_is_given_as_one() {
        let found = |curve: fn(f64) -> [f64; 3]| {
            let evaluate = |at: DVector<f64>| {
                let [cost, slope, curvature] = curve(at[0]);
                let (gradient, hessian) =
                    (DVector::from_element(1, slope), DMatrix::from_element(1, 1, curvature));
                Point { at, cost, gradient, hessian, detail: () }
            };
            minimum(DVector::zeros(1), evaluate).map(|best| best.at[0])
        };
        assert!(
            (found(|x| [(x - 3.0).cosh(), (x - 3.0).sinh(), (x - 3.0).cosh()]).unwrap() - 3.0).abs() < 1e-4
        );
        assert_eq!(found(|x| [x, 1.0, 1.0]), None);
        assert_eq!(found(|_| [f64::NAN, 0.0, 1.0]), None);
    }
}
