//! Measures chess skill from the moves themselves, after Kenneth Regan.

pub mod analysis;
pub mod assess;
#[doc(hidden)]
pub mod cli;
pub mod engine;
pub mod fit;
pub mod games;
pub mod model;
mod report;
