//! How people choose among moves: pure mathematics, described in `docs/models.md`.
//!
//! ```
//! use touchstone::analysis::Spread;
//! use touchstone::model::ReganModel;
//!
//! // The example in Regan's talk.
//! let model = ReganModel::new("inverse-poly-b".parse()?, "shares".parse()?, "unit".parse()?).with_floor(0.0)?;
//! let spread = Spread::new(&[0, -10, -30, -30]).expect("best first");
//! let p = model.probabilities(&spread, 0.1, 1.0)?;
//! assert!((p[0] - 0.5).abs() < 1e-12 && (p[3] - 0.125).abs() < 1e-12);
//! # Ok::<(), touchstone::model::ModelError>(())
//! ```

pub(crate) mod board;
pub(crate) mod cheat;
pub(crate) mod choice;
mod definition;
mod error;
pub(crate) mod features;
mod formula;
pub(crate) mod network;
pub(crate) mod regan;
pub(crate) mod scale;
pub(crate) mod swing;

pub use definition::Model;
pub use error::ModelError;
pub use network::settings::NetworkSettings;
pub use regan::ReganModel;
pub use regan::curve::Curve;
pub use regan::relation::Relation;
pub use scale::Scale;

/// Implements `Display`, `Debug` and serde for a model component that is written as its name.
macro_rules! written_by_name {
    ($part:ty) => {
        impl std::fmt::Display for $part {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.name)
            }
        }

        impl std::fmt::Debug for $part {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.name)
            }
        }

        impl serde::Serialize for $part {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.name)
            }
        }

        impl<'de> serde::Deserialize<'de> for $part {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use written_by_name;
