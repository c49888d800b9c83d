//! The log-loss over a grid of σ and c around a fit.

use super::{Estimate, Observations};
use crate::model::regan::Parameters;

const STEPS: usize = 11;

/// Log-losses at points evenly spaced in ln σ and ln c.
#[derive(Debug)]
pub(crate) struct Surface {
    pub sigmas: Vec<f64>,
    pub cs: Vec<f64>,
    /// A row over σ for each c.
    pub log_loss: Vec<Vec<f64>>,
}

impl Observations {
    /// The log-loss on a grid of about eight standard errors either side of the estimate. Other
    /// parameters are fixed.
    pub(crate) fn surface(&self, estimate: &Estimate) -> Surface {
        let axis = |centre: f64, error: Option<f64>, most: f64| -> Vec<f64> {
            let reach = error.map_or(1.0, |error| 8.0 * error / centre).clamp(0.02, 1.5);
            let top = (centre.ln() + reach).min(most.ln());
            (0..STEPS)
                .rev()
                .map(|step| (top - 2.0 * reach * step as f64 / (STEPS - 1) as f64).exp())
                .collect()
        };
        let sigmas = axis(estimate.sigma, estimate.sigma_se, f64::INFINITY);
        let cs = axis(estimate.c, estimate.c_se, self.model.curve.max_c.unwrap_or(f64::INFINITY));
        let row = |&c: &f64| {
            sigmas
                .iter()
                .map(|&sigma| self.log_loss(&Parameters { sigma, c, ..estimate.parameters.clone() }))
                .collect()
        };
        Surface { log_loss: cs.iter().map(row).collect(), sigmas, cs }
    }
}
