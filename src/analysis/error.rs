//! The ways in which reading or analysing games fails.

use std::path::PathBuf;

use crate::engine::EngineError;
use crate::games::PlayerError;

use crate::cancel::Cancelled;
use crate::problem::{Problem, Remedy};

/// Why games could not be read, selected or analysed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AnalysisError {
    /// An input could not be read to its end, or something else that has a remedy.
    #[error(transparent)]
    Problem(#[from] Problem),
    /// No game is left to work on.
    #[error("{0}")]
    NoGames(String),
    /// A player or opponent was not found.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// The inputs, or the inputs and the engine, have different judges.
    #[error("values from {0} cannot be mixed with values from {1}. Use one engine and plan throughout")]
    Mixed(String, String),
    /// The inputs cannot be merged into one complete analysis.
    #[error("these files cannot be merged:{0}")]
    Merge(String),
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The cache at this path could not be used.
    #[error("cannot use the cache {}: {}", .0.display(), .1)]
    Cache(PathBuf, String),
    /// A position given by the user is invalid, or offers no move.
    #[error("{0}")]
    Position(String),
    /// The job was cancelled.
    #[error("the job was cancelled")]
    Cancelled,
}

impl AnalysisError {
    /// Its text, with its remedy if it has one.
    pub fn problem(&self) -> Problem {
        match self {
            AnalysisError::Problem(problem) => problem.clone(),
            AnalysisError::Engine(error) => error.problem(),
            AnalysisError::Mixed(..) => Problem::failure(self.to_string(), Remedy::AnalyseAgain(None)),
            AnalysisError::Cache(..) => Problem::failure(self.to_string(), Remedy::MoveCache),
            _ => self.to_string().into(),
        }
    }
}

impl From<Cancelled> for AnalysisError {
    fn from(_: Cancelled) -> AnalysisError {
        AnalysisError::Cancelled
    }
}
