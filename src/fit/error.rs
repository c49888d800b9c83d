//! The ways in which making or reading a fit fails.

use crate::cancel::Cancelled;
use crate::problem::Problem;
use crate::stats::NotConverged;

/// Why there is no fit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// There are too few turns, players or events.
    #[error("{0}")]
    TooLittle(String),
    /// The model and the data, or the model and the method, do not go together.
    #[error("{0}")]
    Unsuitable(String),
    /// A numerical method has not reached its answer.
    #[error("{0}")]
    NotConverged(String),
    /// A fit file is damaged, foreign or from a newer version.
    #[error("{0}")]
    File(String),
    /// Something that has a remedy.
    #[error(transparent)]
    Problem(#[from] Problem),
    /// The job was cancelled.
    #[error("the job was cancelled")]
    Cancelled,
    /// A temporary file cannot be used.
    #[error("{0}")]
    Disk(String),
}

impl From<Cancelled> for FitError {
    fn from(_: Cancelled) -> FitError {
        FitError::Cancelled
    }
}

impl From<NotConverged> for FitError {
    fn from(failure: NotConverged) -> FitError {
        FitError::NotConverged(failure.to_string())
    }
}
