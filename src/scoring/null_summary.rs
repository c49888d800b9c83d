//! How z is distributed among ordinary players, with intervals from a jackknife by event.

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::NOTABLE_Z;
use crate::stats::{
    binomial::exact_interval,
    finite,
    jackknife::{clustered_interval, deviation_interval, share_interval},
};

/// A summary of z-scores, which would be standard normal if the fit were exact.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NullSummary {
    /// How many z-scores there are: one for each player in each event.
    pub players: usize,
    /// Their mean.
    pub mean: Option<f64>,
    /// The 95% interval of the mean.
    pub mean_interval: Option<[f64; 2]>,
    /// Their standard deviation.
    pub sd: Option<f64>,
    /// The 95% interval of the standard deviation.
    pub sd_interval: Option<[f64; 2]>,
    /// How many are above 2.5.
    pub above_2_5: usize,
    /// The 95% interval of the share above 2.5. It is widened to include the exact interval for independent
    /// players, since a count near 0 says little of how events differ.
    pub above_2_5_interval: Option<[f64; 2]>,
    /// How many are below −2.5.
    pub below_minus_2_5: usize,
    /// The highest z-score.
    pub highest: Option<f64>,
}

impl NullSummary {
    /// Summarises `scores`, which holds the event and the z of each player-event.
    pub(crate) fn of(scores: &[(&str, f64)]) -> NullSummary {
        let all = || scores.iter().map(|(_, z)| *z);

        let above_2_5 = all().filter(|&z| z > NOTABLE_Z).count();
        NullSummary {
            players: scores.len(),
            mean: finite(all().mean()),
            mean_interval: clustered_interval(scores, |z| z.mean()),
            sd: finite(all().std_dev()),
            sd_interval: deviation_interval(scores),
            above_2_5,
            above_2_5_interval: (!scores.is_empty()).then(|| {
                let exact = exact_interval(above_2_5, scores.len());
                let hits = Vec::from_iter(scores.iter().map(|&(event, z)| (event, f64::from(z > NOTABLE_Z))));
                let by_event = share_interval(&hits).unwrap_or(exact);
                [exact[0].min(by_event[0]), exact[1].max(by_event[1])]
            }),
            below_minus_2_5: all().filter(|&z| z < -NOTABLE_Z).count(),
            highest: all().reduce(f64::max),
        }
    }
}
