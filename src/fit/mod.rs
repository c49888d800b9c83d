//! Fitting models to real choices, and calibrating them by rating. See `docs/models.md`.
//!
//! ```
//! use touchstone::analysis::{Corpus, Rules};
//! use touchstone::fit::{Method, Observations};
//! use touchstone::model::{Curve, ReganModel};
//!
//! let sides = Corpus::read(&["games/sample.jsonl.zst"])?.sides(&Rules::default());
//! let curve = Curve::custom("mine", |x, c| (-x.powf(c)).exp())?;
//! let model = ReganModel::new(curve, "power-shares".parse()?, "log".parse()?);
//! let estimate = Observations::of(&model, &sides).fit(Method::Likelihood)?;
//! assert!(estimate.sigma > 0.05 && estimate.sigma < 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod applicability;
#[cfg(feature = "cli")]
pub(crate) mod board;
mod calibration;
pub(crate) mod catalogue;
mod cohort;
mod correction;
mod cross_fitting;
mod engine_moves;
mod error;
mod error_bars;
mod examples;
mod file;
mod fitted;
pub(crate) mod intrinsic;
pub(crate) mod logit;
mod mapping;
pub(crate) mod models;
mod networks;
mod out_of_fold;
pub(crate) mod own_strength;
mod provenance;
pub(crate) mod rating_map;
pub(crate) mod reference;
pub(crate) mod regan;
pub(crate) mod second_engine;
mod start;
pub(crate) mod track_record;
pub(crate) mod trained;
mod variance;

pub(crate) use calibration::Calibration;
pub(crate) use cohort::rated_players;
pub use error::FitError;
pub use fitted::Fit;
pub(crate) use fitted::has_learnt;
pub use regan::criterion::Method;
pub use regan::estimate::{Bootstrap, Estimate, FurtherParameter};
pub use regan::observations::Observations;
pub use regan::solve::Status;
pub(crate) use start::{Kept, Start};

#[cfg(test)]
mod calibration_tests;
