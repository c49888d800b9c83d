//! An ensemble of networks, and how a fit file holds it.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::layers::{Network, UNITS, Units};
use crate::model::features;

/// Networks whose log-odds are averaged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Stored>", into = "Vec<Stored>")]
pub(crate) struct Ensemble(pub Vec<Arc<Network>>);

/// A network in a fit file: each row under its name, in whole thousandths.
type Stored = IndexMap<String, [i32; UNITS]>;

const STORED_UNIT: f32 = 1000.0;

fn row_names() -> impl Iterator<Item = String> {
    features::names().map(|(name, _)| name).chain(["base".to_owned(), "slope".to_owned()])
}

impl Network {
    /// Rounds the weights as a fit file does, so that a fit behaves the same before and after saving.
    pub fn rounded(mut self) -> Network {
        self.0
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight = (*weight * STORED_UNIT).round() / STORED_UNIT);
        self
    }
}

impl From<Ensemble> for Vec<Stored> {
    fn from(ensemble: Ensemble) -> Self {
        let whole = |row: &Units| row.map(|weight| (weight * STORED_UNIT).round() as i32);
        let stored = |network: &Arc<Network>| {
            let rows = row_names().zip(network.0.iter().map(whole)).enumerate();
            let used = rows.filter(|(index, (_, row))| !features::is_optional(*index) || *row != [0; UNITS]);
            used.map(|(_, named)| named).collect()
        };
        ensemble.0.iter().map(stored).collect()
    }
}

impl TryFrom<Vec<Stored>> for Ensemble {
    type Error = String;

    fn try_from(stored: Vec<Stored>) -> Result<Self, String> {
        let places: HashMap<String, usize> = row_names().zip(0..).collect();
        let network = |stored: Stored| {
            let mut rows = vec![[0.0; UNITS]; Network::ROWS];
            for (name, row) in stored {
                let place = places.get(&name).ok_or_else(|| {
                    format!("the feature {name} is unknown to this version; upgrade Touchstone")
                })?;
                rows[*place] = row.map(|weight| weight as f32 / STORED_UNIT);
            }
            Ok(Arc::new(Network(rows)))
        };
        if stored.is_empty() {
            return Err("it has no network".to_owned());
        }
        stored.into_iter().map(network).collect::<Result<_, _>>().map(Ensemble)
    }
}
