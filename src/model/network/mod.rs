//! The trait model: an ensemble of small neural networks that turn a move's features into its log-odds.
//!
//! Each network has one hidden layer of 32 units: 30 ReLU and 2 linear. A move's log-odds are
//! `base + R′ · slope`, where R′ is the standardised rating and both parts are linear in those units. So
//! the likelihood has one peak in rating, and one forward pass serves all ratings. The arithmetic is
//! plain sums in a fixed order, and gives the same digits on every machine.

pub(crate) mod backpropagation;
mod ensemble;
mod explain;
mod layers;
pub(super) mod settings;

use serde::{Deserialize, Serialize};

use super::choice::{ChoiceModel, PreparedTurn, Reasons};
use super::features::Features;
use super::{NetworkSettings, Scale};
use crate::rating::ModelRating;
use crate::stats::softmax;
use crate::turn::Situation;
pub(crate) use ensemble::Ensemble;
pub(crate) use layers::{Network, UNITS};

/// The share of probability spread evenly over all moves. The networks learn how common blunders
/// are, so they need far less than Regan's models do.
const EVEN_SHARE: f64 = 0.001 / 100.0;

/// The trait model after training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TraitModel {
    pub definition: NetworkSettings,
    pub networks: Ensemble,
}

/// For each move, the base and the slope of its log-odds.
struct LogOdds(Vec<[f64; 2]>);

impl ChoiceModel for TraitModel {
    fn prepare(&self, situation: &Situation) -> Box<dyn PreparedTurn + '_> {
        let (features, networks) = (Features::of(situation, self.definition.sources()), &self.networks.0);
        let mut odds = vec![[0.0; 2]; features.moves().len()];
        for network in networks {
            for ([base, slope], own) in odds.iter_mut().zip(network.log_odds(&features)) {
                *base += f64::from(own[0]) / networks.len() as f64;
                *slope += f64::from(own[1]) / networks.len() as f64;
            }
        }
        Box::new(LogOdds(odds))
    }

    fn scale(&self) -> &Scale {
        Scale::log()
    }

    fn reads_several_depths(&self) -> bool {
        true
    }

    fn reasons(&self, situation: &Situation, p: &[f64], rating: ModelRating) -> Option<Vec<Reasons>> {
        let features = Features::of(situation, self.definition.sources());
        let mut reasons = self.networks.explain(&features, p, rating.standardised());
        reasons.iter_mut().for_each(|reasons| reasons.sort_by(|_, a, _, b| b.abs().total_cmp(&a.abs())));
        Some(reasons)
    }
}

impl PreparedTurn for LogOdds {
    fn probabilities(&self, rating: ModelRating) -> Vec<f64> {
        let standardised = rating.standardised();
        let mut p: Vec<f64> = self.0.iter().map(|[base, slope]| base + standardised * slope).collect();
        softmax(&mut p);
        p.iter().map(|p| (1.0 - EVEN_SHARE) * p + EVEN_SHARE / self.0.len() as f64).collect()
    }
}
