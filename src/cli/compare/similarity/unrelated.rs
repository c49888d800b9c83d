//! How alike unrelated engines are, which is the yardstick for any one pair.

use serde::Serialize;
use statrs::statistics::Statistics;

use super::chooser::{Chooser, tally};
use crate::cli::compare::lists::pairs;
use crate::stats::summary::Summary;
use crate::stats::{bootstrap::intervals, bootstrap::resample, finite};

/// With fewer pairs, the standard deviation is too uncertain for a z or an interval.
const LEAST_PAIRS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Closest {
    pub engine: String,
    pub closest: String,
    pub share: f64,
}

#[derive(Serialize)]
pub(crate) struct Unrelated {
    #[serde(flatten)]
    pub shares: Summary,
    /// The 95% interval of the mean, by a bootstrap over engines, and over positions if the moves are known.
    /// Pairs share engines, so they are not independent and cannot be resampled themselves.
    pub mean_interval: Option<[f64; 2]>,
    pub sd_interval: Option<[f64; 2]>,
    pub skewness: Option<f64>,
    pub excess_kurtosis: Option<f64>,
    pub l_variation: Option<f64>,
    pub l_skewness: Option<f64>,
    pub l_kurtosis: Option<f64>,
    /// Each engine's most similar unrelated engine, and a summary of those shares.
    pub maximal: Vec<Closest>,
    pub maximal_shares: Summary,
}

impl Unrelated {
    pub(super) fn of(choosers: &[Chooser], matrix: &[Vec<Option<f64>>]) -> Unrelated {
        let among = |engines: &[usize], share: &dyn Fn(usize, usize) -> Option<f64>| -> Vec<f64> {
            let all = pairs(engines.len()).map(|(a, b)| (engines[a], engines[b]));
            all.filter(|&(a, b)| choosers[a].is_unrelated_to(&choosers[b]))
                .filter_map(|(a, b)| share(a, b))
                .collect()
        };
        let engines: Vec<usize> = (0..choosers.len()).filter(|&index| !choosers[index].is_human).collect();
        let positions: Vec<usize> = (0..choosers[0].moves.len()).collect();
        let shares = among(&engines, &|a, b| matrix[a][b]);
        let [mean_interval, sd_interval] = intervals(|random| {
            let (engines, positions) = (resample(&engines, random), resample(&positions, random));
            let drawn = among(&engines, &|a, b| {
                let (matches, count) =
                    tally(&choosers[a].moves, &choosers[b].moves, positions.iter().copied());
                if positions.is_empty() { matrix[a][b] } else { finite(matches as f64 / count as f64) }
            });
            [(&drawn).mean(), drawn.std_dev()]
        })
        .map(|interval| interval.filter(|_| shares.len() >= LEAST_PAIRS));

        let closest = |&own: &usize| {
            let others = engines.iter().filter(|&&other| choosers[own].is_unrelated_to(&choosers[other]));
            let (other, share) = others
                .filter_map(|&other| Some((other, matrix[own][other]?)))
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Closest { engine: choosers[own].name.clone(), closest: choosers[other].name.clone(), share })
        };
        let mut maximal: Vec<Closest> = engines.iter().filter_map(closest).collect();
        maximal.sort_by(|a, b| b.share.total_cmp(&a.share));
        let mean = (&shares).mean();
        let moment = |power: i32| shares.iter().map(|share| (share - mean).powi(power)).mean();
        let [l1, l2, l3, l4] = l_moments(&shares);
        Unrelated {
            mean_interval,
            sd_interval,
            skewness: finite(moment(3) / moment(2).powf(1.5)).filter(|_| shares.len() > 2),
            excess_kurtosis: finite(moment(4) / moment(2).powi(2) - 3.0).filter(|_| shares.len() > 3),
            l_variation: finite(l2 / l1),
            l_skewness: finite(l3 / l2),
            l_kurtosis: finite(l4 / l2),
            maximal_shares: Summary::of(maximal.iter().map(|closest| closest.share)),
            maximal,
            shares: Summary::of(shares),
        }
    }

    /// The z of one pair's share among the unrelated pairs. If the pair is itself one of them (`within`), it
    /// is left out of the mean and standard deviation, or a clone would mask itself by inflating them.
    pub(super) fn z(&self, share: f64, within: bool) -> Option<f64> {
        let (mut count, mut mean) = (self.shares.count as f64, self.shares.mean?);
        let mut squares = self.shares.sd?.powi(2) * (count - 1.0);
        if within {
            squares -= (share - mean).powi(2) * count / (count - 1.0);
            mean -= (share - mean) / (count - 1.0);
            count -= 1.0;
        }
        finite((share - mean) / (squares / (count - 1.0)).sqrt()).filter(|_| count >= LEAST_PAIRS as f64)
    }
}

/// The first four L-moments, by Hosking's unbiased estimators. One that needs more values
/// than there are is NaN.
fn l_moments(values: &[f64]) -> [f64; 4] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len() as f64 - 1.0;
    let [b0, b1, b2, b3] = [0, 1, 2, 3].map(|order| {
        let weight = |index: usize| {
            (0..order).map(f64::from).map(|k| (index as f64 - k) / (last - k)).product::<f64>()
        };
        sorted.iter().enumerate().map(|(index, value)| weight(index) * value).mean()
    });
    [b0, 2.0 * b1 - b0, 6.0 * b2 - 6.0 * b1 + b0, 20.0 * b3 - 30.0 * b2 + 12.0 * b1 - b0]
}

#[cfg(test)]
mod tests {
    use super::l_moments;

    #[test]
    fn the_l_moments_of_four_values_are_their_definitions() {
        let (a, b, c, d) = (1.0, 2.0, 4.0, 11.0);
        let [l1, l2, _, l4] = l_moments(&[c, a, d, b]);
        let expected = [4.5, (3.0 * (d - a) + c - b) / 12.0, (d - 3.0 * c + 3.0 * b - a) / 4.0];
        assert!([l1, l2, l4].iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
        assert!(
            (l_moments(&[a, b, c])[2] - (c - 2.0 * b + a) / 3.0).abs() < 1e-12
                && l_moments(&[a, b, c])[3].is_nan()
        );
    }
}
