//! UCI engines: one process, a pool of them, and the plans that say how a position is analysed.

mod build;
mod candidates;
mod error;
mod identity;
pub(crate) mod info;
pub(crate) mod install;
mod last_words;
mod later;
pub(crate) mod leela;
mod limit;
mod locate;
mod long;
mod packed;
pub(crate) mod pass;
mod plan;
pub(crate) mod pool;
mod process;
pub(crate) mod query;
mod question;
mod recheck;
pub(crate) mod score;
pub(crate) mod search;
mod stored_plan;
pub(crate) mod uci;
mod values;

pub(crate) use build::Build;
pub(crate) use error::EngineError;
pub use identity::Identity;
pub(crate) use limit::Limit;
pub(crate) use locate::{Engine, install_folder};
pub use plan::{Plan, PlanError};
pub(crate) use question::{BestMove, Question, TopMoves};
pub(crate) use recheck::Recheck;
pub(crate) use values::Values;
