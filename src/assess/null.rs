//! How z is distributed among ordinary players, with intervals from a bootstrap by event.

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};
use statrs::statistics::{Data, OrderStatistics, Statistics};

const DRAWS: usize = 1000;
const LEAST_EVENTS: usize = 5;
/// The z from which FIDE's regulations let statistics support other evidence.
pub(crate) const NOTABLE_Z: f64 = 2.5;

/// The 95% interval of a statistic over items whose events are drawn with replacement. Players
/// of one event share games and conditions, so they are not independent of each other.
pub(crate) fn interval<T: Copy>(items: &[(&str, T)], statistic: impl Fn(&[T]) -> f64) -> Option<[f64; 2]> {
    let mut events: IndexMap<&str, Vec<T>> = IndexMap::new();
    items.iter().for_each(|&(event, item)| events.entry(event).or_default().push(item));
    if events.len() < LEAST_EVENTS {
        return None;
    }
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draw = || {
        (0..events.len())
            .flat_map(|_| &events[random.random_range(0..events.len())])
            .copied()
            .collect::<Vec<T>>()
    };
    let mut values = Data::new(
        (0..DRAWS).map(|_| statistic(&draw())).filter(|value| value.is_finite()).collect::<Vec<_>>(),
    );
    Some([0.025, 0.975].map(|share| values.quantile(share))).filter(|ends| ends[0].is_finite())
}

/// Clopper and Pearson's 95% interval for the share that `count` is of `total`.
pub(crate) fn share_interval(count: usize, total: usize) -> [f64; 2] {
    let (hits, misses) = (count as f64, (total - count) as f64);
    let quantile = |a, b, share, edge| Beta::new(a, b).map_or(edge, |beta| beta.inverse_cdf(share));
    [quantile(hits, misses + 1.0, 0.025, 0.0), quantile(hits + 1.0, misses, 0.975, 1.0)]
}

/// A summary of z-scores, which would be standard normal if the fit were exact.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Null {
    pub players: usize,
    pub mean: Option<f64>,
    pub mean_interval: Option<[f64; 2]>,
    pub sd: Option<f64>,
    pub sd_interval: Option<[f64; 2]>,
    pub above_2_5: usize,
    /// Of the share above 2.5. It also spans the exact interval for independent players, since a bootstrap
    /// of a count near 0 has no width.
    pub above_2_5_interval: Option<[f64; 2]>,
    pub below_minus_2_5: usize,
    pub highest: Option<f64>,
}

impl Null {
    /// From each player's event and z.
    pub fn of(scores: &[(&str, f64)]) -> Null {
        let all = || scores.iter().map(|(_, z)| *z);
        let known = |value: f64| Some(value).filter(|value| value.is_finite());
        let above_2_5 = all().filter(|&z| z > NOTABLE_Z).count();
        Null {
            players: scores.len(),
            mean: known(all().mean()),
            mean_interval: interval(scores, |z| z.mean()),
            sd: known(all().std_dev()),
            sd_interval: interval(scores, |z| z.std_dev()),
            above_2_5,
            above_2_5_interval: (!scores.is_empty()).then(|| {
                let exact = share_interval(above_2_5, scores.len());
                let drawn =
                    interval(scores, |z| z.iter().map(|&z| f64::from(z > NOTABLE_Z)).mean()).unwrap_or(exact);
                [exact[0].min(drawn[0]), exact[1].max(drawn[1])]
            }),
            below_minus_2_5: all().filter(|&z| z < -NOTABLE_Z).count(),
            highest: all().reduce(f64::max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flag_among_a_hundred_still_allows_some() {
        let [low, high] = share_interval(0, 100);
        assert!(low == 0.0 && (high - (1.0 - 0.025f64.powf(0.01))).abs() < 1e-4);
    }

    #[test]
    fn players_who_share_an_event_count_as_one() {
        let names: Vec<String> = (0..400).map(|index| index.to_string()).collect();
        let width = |per_event: usize| {
            let scores: Vec<_> =
                (0..400).map(|index| (names[index / per_event].as_str(), (index / 4 % 7) as f64)).collect();
            let [low, high] = Null::of(&scores).mean_interval.unwrap();
            high - low
        };
        assert!((width(4) / width(1) - 2.0).abs() < 0.25);
    }
}
