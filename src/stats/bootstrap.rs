//! The percentile bootstrap. Every draw is seeded, so that a result repeats to the last digit.

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::statistics::{Data, OrderStatistics};

use super::finite;

const DRAWS: usize = 1000;
/// With fewer clusters, a bootstrap has too few different samples to draw.
pub(crate) const LEAST_CLUSTERS: usize = 5;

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

/// The 95% interval of a statistic by the cluster bootstrap: items with the same label are not
/// independent of each other, so they are drawn together.
pub(crate) fn clustered_interval<T: Copy>(
    items: &[(&str, T)],
    statistic: impl Fn(&[T]) -> f64,
) -> Option<[f64; 2]> {
    let mut clusters: IndexMap<&str, Vec<T>> = IndexMap::new();
    items.iter().for_each(|&(label, item)| clusters.entry(label).or_default().push(item));
    if clusters.len() < LEAST_CLUSTERS {
        return None;
    }
    let draw = |random: &mut ChaCha8Rng| {
        statistic(&Vec::from_iter(
            indices(clusters.len(), random).flat_map(|index| &clusters[index]).copied(),
        ))
    };
    percentile_interval(replicates(DRAWS, 0, draw).into_iter())
}

/// The ratio of two sums over the items, and its interval by the cluster bootstrap. `parts` gives
/// an item's cluster, and what it adds to the numerator and the denominator.
pub(crate) fn clustered_ratio<T>(
    items: &[T],
    parts: impl Fn(&T) -> (&str, (f64, f64)),
) -> (f64, Option<[f64; 2]>) {
    let ratio = |parts: &[(f64, f64)]| {
        parts.iter().map(|part| part.0).sum::<f64>() / parts.iter().map(|part| part.1).sum::<f64>()
    };
    let items: Vec<_> = items.iter().map(parts).collect();
    (ratio(&items.iter().map(|item| item.1).collect::<Vec<_>>()), clustered_interval(&items, ratio))
}

#[cfg(test)]
mod tests {
    use statrs::statistics::Statistics;

    use super::*;

    #[test]
    fn four_equal_items_in_a_cluster_count_as_one() {
        let names: Vec<String> = (0..400).map(|index| index.to_string()).collect();
        let width = |per_cluster: usize| {
            let items: Vec<_> =
                (0..400).map(|index| (names[index / per_cluster].as_str(), (index / 4 % 7) as f64)).collect();
            let [low, high] = clustered_interval(&items, |values| values.mean()).unwrap();
            high - low
        };
        assert!((width(4) / width(1) - 2.0).abs() < 0.25);
    }
}
