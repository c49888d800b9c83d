//! Why the networks give a move its probability.

use super::Ensemble;
use super::layers::{FLOORS, UNITS, Units};
use crate::model::choice::Reasons;
use crate::model::features::{self, FeatureValue, Features};

impl Ensemble {
    /// Splits each move's log-odds, relative to the average candidate, into a part for each
    /// group of features.
    ///
    /// The average candidate has each feature at its mean under `p`. The parts are integrated
    /// gradients (Sundararajan, Taly and Yan, 2017), which for one layer have this closed form,
    /// and they sum exactly to the difference in log-odds.
    pub(super) fn explain(&self, features: &Features, p: &[f64], standardised: f64) -> Vec<Reasons> {
        let dense = |row: &[FeatureValue]| {
            let mut values = vec![0.0; features::COUNT];
            row.iter().for_each(|feature| values[usize::from(feature.index)] = f64::from(feature.value()));
            values
        };
        let rows: Vec<Vec<f64>> = features.moves().map(dense).collect();
        let mean: Vec<f64> = (0..features::COUNT)
            .map(|index| rows.iter().zip(p).map(|(row, p)| p * row[index]).sum())
            .collect();
        let reasons: Vec<&str> = features::names().map(|(_, reason)| reason).collect();
        let mut parts = vec![Reasons::new(); rows.len()];
        for network in &self.0 {
            let (sums, head): (Vec<Units>, _) =
                (network.sums(features).collect(), network.head(standardised as f32));
            for unit in 0..UNITS {
                let usual: f64 = sums.iter().zip(p).map(|(sums, p)| p * f64::from(sums[unit])).sum();
                let passed = |sum: f64| sum.max(FLOORS[unit].into());
                for ((row, sums), parts) in rows.iter().zip(&sums).zip(&mut parts) {
                    let own = f64::from(sums[unit]);
                    let open = if own == usual { 0.0 } else { (passed(own) - passed(usual)) / (own - usual) };
                    let gain = open * f64::from(head[unit]) / self.0.len() as f64;
                    for index in (0..features::COUNT).filter(|&index| row[index] != mean[index]) {
                        *parts.entry(reasons[index]).or_insert(0.0) +=
                            gain * f64::from(network.0[index][unit]) * (row[index] - mean[index]);
                    }
                }
            }
        }
        parts
    }
}
