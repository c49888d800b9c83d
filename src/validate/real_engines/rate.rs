//! The mean z of some trials, and the share that pass, with intervals that allow for what trials have in common.

use indexmap::IndexSet;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::scoring::NOTABLE_Z;
use crate::stats::bootstrap::{LEAST_CLUSTERS, indices, intervals};
use crate::stats::finite;

/// The z of one engine's moves, alone or among a person's.
pub(super) struct Trial<'a> {
    pub family: &'a str,
    /// The person's number, counted from 0. Engines that play alone all have 0.
    pub person: usize,
    pub z: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Rate {
    pub trials: usize,
    pub mean_z: Option<f64>,
    pub mean_z_interval: Option<[f64; 2]>,
    /// The share above z = 2.5.
    pub share: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Rate {
    /// The intervals resample families and people at once, and weight each trial by how often both of its own were
    /// drawn. That is Owen's pigeonhole bootstrap, for data with two crossed kinds of cluster.
    pub(super) fn of(trials: &[Trial<'_>]) -> Rate {
        let mut families = IndexSet::new();
        let numbered =
            Vec::from_iter(trials.iter().map(|trial| (families.insert_full(trial.family).0, trial)));
        let sizes = [families.len(), trials.iter().map(|trial| trial.person + 1).max().unwrap_or(0)];
        let figures = |[of_family, of_person]: [Vec<f64>; 2]| {
            let mut sums = [0.0; 3];
            for &(family, &Trial { person, z, .. }) in &numbered {
                let weight = of_family[family] * of_person[person];
                sums.iter_mut()
                    .zip([1.0, z, f64::from(z > NOTABLE_Z)])
                    .for_each(|(sum, part)| *sum += weight * part);
            }
            [sums[1] / sums[0], sums[2] / sums[0]]
        };
        let times_drawn = |count: usize, random: &mut ChaCha8Rng| {
            let mut times = vec![0.0; count];
            indices(count, random).for_each(|index| times[index] += 1.0);
            times
        };
        let [mean_z, share] = figures(sizes.map(|count| vec![1.0; count])).map(finite);
        let [mean_z_interval, interval] = match families.len() {
            LEAST_CLUSTERS.. => intervals(|random| figures(sizes.map(|count| times_drawn(count, random)))),
            _ => [None; 2],
        };
        Rate { trials: trials.len(), mean_z, mean_z_interval, share, interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trying_the_same_people_and_families_again_does_not_narrow_the_interval() {
        let names = Vec::from_iter((0..36).map(|family| family.to_string()));
        let width = |z: fn(usize, usize) -> f64, times: usize| {
            let cells = (0..36 * 36 * times).map(|cell| (cell % 36, cell / 36 % 36));
            let trials =
                cells.map(|(family, person)| Trial { family: &names[family], person, z: z(family, person) });
            let rate = Rate::of(&Vec::from_iter(trials));
            assert_eq!((rate.mean_z, rate.share), (Some(3.0), Some(0.5)));
            rate.mean_z_interval.map(|[low, high]| high - low).unwrap()
        };
        // Either kind of cluster has 36 values of 3 ± 3, whose mean has a standard error of 0.5.
        let by_family: fn(usize, usize) -> f64 = |family, _| 6.0 * (family % 2) as f64;
        for found in
            [width(by_family, 1), width(by_family, 3), width(|_, person| 6.0 * (person % 2) as f64, 1)]
        {
            assert!((found - 1.96).abs() < 0.25, "{found}");
        }
    }
}
