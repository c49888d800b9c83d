//! Conditional logits with few weights, by maximum likelihood.

use nalgebra::{DMatrix, DVector, SMatrix, SVector};

use crate::parallel::Parallel;
use crate::stats::minimise::{Point, minimum};
use crate::stats::softmax;

/// The precision of a weak normal prior on each weight, which keeps a weight finite where a small sample has no data.
const PRIOR: f64 = 1.0;
/// Sums run over fixed chunks, in order, so that the number of threads changes nothing.
const CHUNK: usize = 512;

/// One choice: each option's fixed log-odds and its features, and the option that was taken.
pub(crate) struct DiscreteChoice<const N: usize> {
    pub options: Vec<(f64, [f64; N])>,
    pub taken: usize,
}

/// `None` if the search does not converge.
pub(crate) fn fit<const N: usize>(choices: &[DiscreteChoice<N>]) -> Option<[f64; N]> {
    let count = choices.len().max(1) as f64;
    let evaluate = |at: DVector<f64>| {
        let weights = SVector::<f64, N>::from_column_slice(at.as_slice());
        let zero = (0.0, SVector::<f64, N>::zeros(), SMatrix::<f64, N, N>::zeros());
        let add = |(cost, gradient, mut hessian): (f64, _, _),
                   DiscreteChoice { options, taken }: &DiscreteChoice<N>| {
            let features = |index: usize| SVector::from(options[index].1);
            let odds = |index: usize| options[index].0 + weights.dot(&features(index));
            let mut p: Vec<f64> = (0..options.len()).map(odds).collect();
            let total = softmax(&mut p);
            let mean: SVector<f64, N> = p.iter().enumerate().map(|(index, p)| features(index) * *p).sum();
            for (index, p) in p.iter().enumerate() {
                let gap = features(index) - mean;
                hessian += gap * gap.transpose() * *p;
            }
            (cost + total - odds(*taken), gradient + mean - features(*taken), hessian)
        };
        let parts = choices.chunks(CHUNK).par_map(|chunk| chunk.iter().fold(zero, add));
        let prior = (PRIOR * weights.norm_squared() / 2.0, PRIOR * weights, PRIOR * SMatrix::identity());
        let (cost, gradient, hessian): (_, _, SMatrix<f64, N, N>) =
            parts.fold(prior, |sum, part| (sum.0 + part.0, sum.1 + part.1, sum.2 + part.2));
        Point {
            cost: cost / count,
            gradient: DVector::from_column_slice(gradient.as_slice()) / count,
            hessian: DMatrix::from_column_slice(N, N, hessian.as_slice()) / count,
            at,
            detail: (),
        }
    };
    let best = minimum(DVector::zeros(N), evaluate)?;
    Some(std::array::from_fn(|index| best.at[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_makes_up_what_the_fixed_odds_lack() {
        let choice = |index: usize| DiscreteChoice {
            options: vec![(2f64.ln(), [1.0]), (0.0, [0.0])],
            taken: usize::from(index.is_multiple_of(7)),
        };
        let [weight] = fit(&(0..70_000).map(choice).collect::<Vec<_>>()).unwrap();
        assert!((weight - 3f64.ln()).abs() < 1e-3, "{weight}");
    }

    #[test]
    fn a_choice_that_was_impossible_gives_no_weights() {
        assert_eq!(
            fit(&[DiscreteChoice { options: vec![(f64::NEG_INFINITY, [1.0]), (0.0, [0.0])], taken: 0 }]),
            None
        );
    }
}
