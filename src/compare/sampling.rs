//! Summaries of a sample, and intervals from resampling it.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::statistics::{Data, OrderStatistics, Statistics};

const DRAWS: u64 = 1000;

pub(super) fn finite(value: f64) -> Option<f64> {
    Some(value).filter(|value| value.is_finite())
}

/// The middle 95% of each figure that `draw` gives. Each draw has its own stream of random numbers,
/// so the number of threads changes nothing. A figure that most draws lack has no interval.
pub(super) fn intervals<const N: usize>(
    draw: impl Fn(&mut ChaCha8Rng) -> [f64; N] + Sync,
) -> [Option<[f64; 2]>; N] {
    let drawn: Vec<[f64; N]> =
        (0..DRAWS).into_par_iter().map(|seed| draw(&mut ChaCha8Rng::seed_from_u64(seed))).collect();
    std::array::from_fn(|figure| {
        let values: Vec<f64> = drawn.iter().filter_map(|figures| finite(figures[figure])).collect();
        let mut values = Data::new(Some(values).filter(|values| 2 * values.len() > drawn.len())?);
        Some([0.025, 0.975].map(|share| values.quantile(share)))
    })
}

/// As many items as there are, drawn with replacement.
pub(super) fn resample<T: Copy>(items: &[T], random: &mut ChaCha8Rng) -> Vec<T> {
    (0..items.len()).map(|_| items[random.random_range(0..items.len())]).collect()
}

/// The 95% interval of a share under a bootstrap of its trials, which is exactly binomial.
pub(super) fn share_interval(hits: usize, trials: usize) -> Option<[f64; 2]> {
    if hits == 0 || hits == trials {
        return (trials > 0).then(|| crate::assess::null::share_interval(hits, trials));
    }
    let binomial = Binomial::new(hits as f64 / trials as f64, trials as u64).ok()?;
    Some([0.025, 0.975].map(|share| binomial.inverse_cdf(share) as f64 / trials as f64))
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Summary {
    pub count: usize,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
}

impl Summary {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Summary {
        let values: Vec<f64> = values.into_iter().collect();
        Summary { count: values.len(), mean: finite((&values).mean()), sd: finite(values.std_dev()) }
    }
}
