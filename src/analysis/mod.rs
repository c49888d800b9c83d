//! Analysed games: reading them, filling them in with an engine, and the turns that count.
//!
//! Engine time dominates the cost of every job, so games are analysed once. Selections, exclusions and models
//! all apply to the stored analysis.

mod analyzer;
mod book;
mod cache;

mod corpus;
mod error;
mod file;
mod from_export;
mod input;
pub(crate) mod known;
pub(crate) mod memory;

pub(crate) mod move_list;
mod piecemeal;
pub(crate) mod problems;
mod reading;
pub(crate) mod real_engines;
mod record;
mod regroup;
mod rules;
pub(crate) mod sample;
pub(crate) mod searcher;
mod seat;
pub(crate) mod second;
mod select;
pub(crate) mod shard;
mod side;
mod spread;
mod stages;

mod wanted;

pub(crate) use analyzer::Analyzer;
#[cfg(feature = "cli")]
pub(crate) use cache::prepare_for_network_disk;
pub use corpus::Corpus;
pub(crate) use corpus::{DeeperChecks, SideIndex};
pub(crate) use error::AnalysisError;
pub use file::Judge;
pub(crate) use file::is_analysis;
pub(crate) use input::{Corrections, aliased};

pub(crate) use memory::prepared_moves;
pub use real_engines::EngineGroup;
pub(crate) use rules::Exclusion;
pub use rules::{Exclusions, Rules};
pub(crate) use seat::{Seat, seats_of};
pub use side::Side;
pub(crate) use side::sort_as_played;
pub(crate) use stages::{Analysed, Loaded, Selected};

pub use wanted::Work;

use crate::turn::History;
pub use crate::turn::{Situation, Spread, Turn};
