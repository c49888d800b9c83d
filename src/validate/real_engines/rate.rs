//! The mean z of some trials, and the share that pass, with intervals that allow for what trials have in common.

use serde::Serialize;

use crate::scoring::NOTABLE_Z;
use crate::stats::{finite, jackknife::Jackknife};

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
    /// Families and people are two crossed kinds of cluster, and each adds its variance.
    pub(super) fn of(trials: &[Trial<'_>]) -> Rate {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let figure = |value: fn(f64) -> f64| {
            let by_family = Vec::from_iter(trials.iter().map(|trial| (trial.family, value(trial.z))));
            let by_person = Vec::from_iter(trials.iter().map(|trial| (trial.person, value(trial.z))));
            (
                finite(mean(&Vec::from_iter(trials.iter().map(|trial| value(trial.z))))),
                Jackknife::of(&by_family, mean).map(|own| own.crossed(Jackknife::of(&by_person, mean))),
            )
        };
        let ((mean_z, of_mean), (share, of_share)) = (figure(|z| z), figure(|z| f64::from(z > NOTABLE_Z)));
        Rate {
            trials: trials.len(),
            mean_z,
            mean_z_interval: of_mean.and_then(Jackknife::interval),
            share,
            interval: of_share.and_then(Jackknife::share_interval),
        }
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
