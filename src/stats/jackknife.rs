//! 95% intervals from clusters whose items are not independent, such as the players of one event.
//!
//! This is the cluster jackknife with Student's t, which holds for few and unequal clusters, where a percentile
//! bootstrap is too narrow. The usual factor (G − 1) / G is left out, so that the variance is not too low however
//! unequal they are.

use std::hash::Hash;

use indexmap::IndexSet;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::finite;

/// Fewer clusters say too little of their own spread to give an interval.
pub(crate) const LEAST_CLUSTERS: usize = 5;

/// A statistic, and its variance by leaving out each cluster in turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jackknife {
    estimate: f64,
    variance: f64,
    degrees_of_freedom: f64,
    clusters: usize,
    items: usize,
}

impl Jackknife {
    /// Items with the same label are one cluster. `None` if the statistic is undefined without one of them.
    pub fn of<L: Hash + Eq, T: Copy>(items: &[(L, T)], statistic: impl Fn(&[T]) -> f64) -> Option<Jackknife> {
        let mut labels = IndexSet::new();
        let numbered = Vec::from_iter(items.iter().map(|(label, item)| (labels.insert_full(label).0, *item)));
        let without = |cluster: Option<usize>| {
            let kept = numbered.iter().filter(|(own, _)| Some(*own) != cluster);
            statistic(&Vec::from_iter(kept.map(|(_, item)| *item)))
        };
        let (clusters, estimate) = (Some(labels.len()).filter(|&count| count > 1)?, without(None));
        let variance =
            finite((0..clusters).map(|cluster| (without(Some(cluster)) - estimate).powi(2)).sum())?;
        Some(Jackknife {
            estimate,
            variance,
            degrees_of_freedom: clusters as f64 - 1.0,
            clusters,
            items: items.len(),
        })
    }

    /// Adds the variance from a second way to cluster the same items, with Satterthwaite's degrees of freedom.
    pub fn crossed(self, other: Option<Jackknife>) -> Jackknife {
        let Some(other) = other.filter(|other| other.variance > 0.0) else { return self };
        let variance = self.variance + other.variance;
        let [own, theirs] =
            [self, other].map(|one| (one.variance / variance).powi(2) / one.degrees_of_freedom);
        Jackknife { variance, degrees_of_freedom: 1.0 / (own + theirs), ..self }
    }

    fn critical_t(self) -> Option<f64> {
        let t = StudentsT::new(0.0, 1.0, self.degrees_of_freedom).ok()?;
        (self.clusters >= LEAST_CLUSTERS).then(|| t.inverse_cdf(0.975))
    }

    pub fn interval(self) -> Option<[f64; 2]> {
        let margin = self.critical_t()? * self.variance.sqrt();
        Some([self.estimate - margin, self.estimate + margin])
    }

    /// For a statistic that is positive, on the scale of its logarithm.
    fn log_interval(self) -> Option<[f64; 2]> {
        let factor = finite((self.critical_t()? * self.variance.sqrt() / self.estimate).exp())?;
        Some([self.estimate / factor, self.estimate * factor])
    }

    /// For a share: Wilson's interval for as many independent trials as would give this variance. A share of 0 or 1
    /// shows no variance, so there each item is taken for a trial.
    pub fn share_interval(self) -> Option<[f64; 2]> {
        let share = self.estimate;
        let trials = finite(share * (1.0 - share) / self.variance).filter(|&trials| trials > 0.0);
        let weight = self.critical_t()?.powi(2) / trials.unwrap_or(self.items as f64);
        let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        Some([-margin, margin].map(|side| ((share + weight / 2.0 + side) / (1.0 + weight)).clamp(0.0, 1.0)))
    }
}

/// The interval of a statistic of items, each of which has the label of its cluster.
pub(crate) fn clustered_interval<T: Copy>(
    items: &[(&str, T)],
    statistic: impl Fn(&[T]) -> f64,
) -> Option<[f64; 2]> {
    Jackknife::of(items, statistic)?.interval()
}

/// The interval of the items' standard deviation.
pub(crate) fn deviation_interval(items: &[(&str, f64)]) -> Option<[f64; 2]> {
    Jackknife::of(items, |values| values.std_dev())?.log_interval()
}

/// The interval of a share, to which each item adds from 0 to 1.
pub(crate) fn share_interval(items: &[(impl Hash + Eq, f64)]) -> Option<[f64; 2]> {
    Jackknife::of(items, |hits| hits.iter().sum::<f64>() / hits.len() as f64)?.share_interval()
}

/// The ratio of two sums over the items, and its interval. `parts` gives an item's cluster, and what it adds to the
/// numerator and the denominator.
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
    use rand::RngExt;
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::Normal;

    use super::*;
    use crate::stats::bootstrap::replicates;

    #[test]
    fn five_single_items_give_students_interval_without_the_usual_factor() {
        let items = [("a", 1.0), ("b", 2.0), ("c", 3.0), ("d", 4.0), ("e", 5.0)];
        let [low, high] = clustered_interval(&items, |values| values.mean()).unwrap();
        let margin = 2.776_445 * (0.5_f64 * 5.0 / 4.0).sqrt();
        assert!((low - 3.0 + margin).abs() < 1e-4 && (high - 3.0 - margin).abs() < 1e-4, "{low} {high}");
        assert_eq!(clustered_interval(&items[1..], |values| values.mean()), None);
    }

    #[test]
    fn four_equal_items_in_a_cluster_count_as_one() {
        let names: Vec<String> = (0..400).map(|index| index.to_string()).collect();
        let width = |per_cluster: usize| {
            let items: Vec<_> =
                (0..400).map(|index| (names[index / per_cluster].as_str(), (index / 4 % 7) as f64)).collect();
            let [low, high] = clustered_interval(&items, |values| values.mean()).unwrap();
            high - low
        };
        assert!((width(4) / width(1) - 2.0).abs() < 0.1);
    }

    #[test]
    fn a_share_of_none_still_allows_some() {
        let [low, high] =
            share_interval(&["a", "b", "c", "d", "e"].map(|label| (label, 0.0)).repeat(20)).unwrap();
        assert!(low < 1e-12 && (high - 0.0716).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn intervals_from_five_unequal_clusters_cover_95_percent() {
        let normal =
            |random: &mut ChaCha8Rng| Normal::standard().inverse_cdf(random.random_range(1e-12..1.0));
        // Standard normal values, of whose variance a tenth is their cluster's.
        let covered = replicates(2000, 1, |random| {
            let mut items = Vec::new();
            for (label, size) in [("a", 8), ("b", 15), ("c", 22), ("d", 35), ("e", 70)] {
                let shared = 0.1_f64.sqrt() * normal(random);
                items.extend((0..size).map(|_| (label, shared + 0.9_f64.sqrt() * normal(random))));
            }
            let above_1 = Vec::from_iter(items.iter().map(|&(label, value)| (label, f64::from(value > 1.0))));
            [
                (clustered_interval(&items, |values| values.mean()), 0.0),
                (deviation_interval(&items), 1.0),
                (share_interval(&above_1), 0.158_655),
            ]
            .map(|(interval, truth)| interval.is_some_and(|[low, high]| low < truth && truth < high))
        });
        let coverage = [0, 1, 2].map(|figure| covered.iter().map(|own| f64::from(own[figure])).mean());
        println!("mean, standard deviation and share: {coverage:.3?}");
        assert!(coverage.iter().all(|share| (0.93..0.98).contains(share)), "{coverage:?}");
    }
}
