//! The fit that a calibration continues from.

use super::{Fit, FitError};
use crate::model::{Model, network::Ensemble};

/// A fit of the trait model that a calibration continues from.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    pub fit: &'a Fit,
    pub kept: Kept,
}

/// What stays as it is in the fit that a calibration continues from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kept {
    /// Its networks and its rating map both learn further.
    Nothing,
    /// Its rating map. The networks start afresh, and so may learn from its players again.
    Map,
    /// Its networks and its rating map, so that only the correction and the error bars are new.
    Networks,
}

impl<'a> Start<'a> {
    /// Its networks, if `model` can continue from them.
    pub fn networks(self, model: &Model) -> Result<&'a Ensemble, FitError> {
        let refusal =
            |why: &str| FitError::Unsuitable(format!("cannot continue from {}: {why}", self.fit.name));
        let (Some(own), Model::Traits(settings)) = (self.fit.trained.as_traits(), model) else {
            return Err(refusal("it and the model must both be trait models"));
        };
        if own.networks.0.len() != 2 * settings.pairs || !settings.extends(&own.definition) {
            return Err(refusal("the model must have as many pairs of networks, and all its inputs"));
        }
        Ok(&own.networks)
    }
}
