//! Judging fits and models on players that they were not made on. See `docs/validation.md`.
//!
//! [`workflow::Validate`](crate::workflow::Validate) runs a validation.

pub(crate) mod accuracy;
pub(crate) mod assistance;
pub(crate) mod detection;
pub(crate) mod diagnostics;
mod folds;
pub(crate) mod hidden_event;
pub(crate) mod outside;
pub(crate) mod plans;
pub(crate) mod player_event;
mod prediction;
pub(crate) mod ranking;
pub(crate) mod real_engines;
mod summary;
#[cfg(feature = "cli")]
pub(crate) mod tally;

pub use crate::scoring::null_summary::NullSummary;
pub use summary::Validation;
