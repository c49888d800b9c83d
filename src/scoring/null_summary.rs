//! How z is distributed among ordinary players, with intervals from a bootstrap by event.

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::NOTABLE_Z;
use crate::stats::{binomial::exact_interval, bootstrap::clustered_interval, finite};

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
    /// players, since the bootstrap interval of a count near 0 has no width.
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
            sd_interval: clustered_interval(scores, |z| z.std_dev()),
            above_2_5,
            above_2_5_interval: (!scores.is_empty()).then(|| {
                let exact = exact_interval(above_2_5, scores.len());
                let drawn =
                    clustered_interval(scores, |z| z.iter().map(|&z| f64::from(z > NOTABLE_Z)).mean())
                        .unwrap_or(exact);
                [exact[0].min(drawn[0]), exact[1].max(drawn[1])]
            }),
            below_minus_2_5: all().filter(|&z| z < -NOTABLE_Z).count(),
            highest: all().reduce(f64::max),
        }
    }
}
