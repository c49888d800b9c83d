//! The percentile bootstrap. Every draw is seeded, so that a result repeats to the last digit.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::statistics::{Data, OrderStatistics};

use super::finite;

const DRAWS: usize = 1000;

/// The results of `draws` calls of `draw`.
pub(crate) fn replicates<T>(draws: usize, seed: u64, mut draw: impl FnMut(&mut ChaCha8Rng) -> T) -> Vec<T> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..draws).map(|_| draw(&mut random)).collect()
}

/// As many indices below `count` as there are, drawn with replacement.
pub(crate) fn indices(count: usize, random: &mut ChaCha8Rng) -> impl Iterator<Item = usize> {
    (0..count).map(move |_| random.random_range(0..count))
}

/// As many items as there are, drawn with replacement.
pub(crate) fn resample<T: Copy>(items: &[T], random: &mut ChaCha8Rng) -> Vec<T> {
    indices(items.len(), random).map(|index| items[index]).collect()
}

/// The middle 95% of the replicates. `None` if the figure is undefined in half of them or more.
pub(crate) fn percentile_interval(replicates: impl ExactSizeIterator<Item = f64>) -> Option<[f64; 2]> {
    let draws = replicates.len();
    let defined: Vec<f64> = replicates.filter_map(finite).collect();
    let mut defined = Data::new(Some(defined).filter(|defined| 2 * defined.len() > draws)?);
    Some([0.025, 0.975].map(|share| defined.quantile(share)))
}

/// The 95% interval of each figure that `draw` computes from a sample of its own drawing.
pub(crate) fn intervals<const N: usize>(
    draw: impl FnMut(&mut ChaCha8Rng) -> [f64; N],
) -> [Option<[f64; 2]>; N] {
    let drawn = replicates(DRAWS, 0, draw);
    std::array::from_fn(|figure| percentile_interval(drawn.iter().map(|figures| figures[figure])))
}
