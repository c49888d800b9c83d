//! Measures chess skill from the moves themselves, after Kenneth Regan.
//!
//! Start with [`workflow`], which has each whole job as a request and a result: check some games,
//! analyse them, assess a player, screen an event or a season, rate play, and calibrate or validate a fit.
//!
//! ```
//! use touchstone::workflow::{Assess, Cancel, Games};
//!
//! let request = Assess::new(Games::new(["games/sample.jsonl.zst"]), "Simulated 2200");
//! let found = request.run(&Cancel::default(), |event| eprintln!("{event:?}"))?.result.assessment;
//! assert!(found.z.is_some() && found.tests.move_match.expected.is_some());
//! # Ok::<(), touchstone::workflow::Error>(())
//! ```
//!
//! The other modules hold the types of those requests and results, and one way to extend the library: a [`model`] of
//! Regan's kind can have a curve, a relation or a scale of your own, and be [`fit`]ted to analysed games.
//!
//! The default features `cli` and `serve` build the command line and the application. A library user can turn them off.

// Some internals serve only the two fronts. The default build still finds real dead code.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod assess;
mod cancel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod engine;
mod file;
pub mod fit;
#[cfg(any(all(test, feature = "cli"), feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
pub mod games;
pub mod model;
mod parallel;
mod plural;
pub mod problem;
pub mod rate;
mod rating;
#[cfg(feature = "cli")]
mod report;
mod scoring;
pub mod season;
#[cfg(feature = "serve")]
mod serve;
#[cfg(feature = "cli")]
mod simulate;
mod stats;
mod store;
mod time;
mod turn;
pub mod validate;
mod web;
pub mod workflow;
