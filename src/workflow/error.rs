//! The ways in which a job fails.

use crate::analysis::AnalysisError;
use crate::cancel::Cancelled;
use crate::engine::EngineError;
use crate::fit::FitError;
use crate::problem::{Kind, Problem, Remedy};

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct Error {
    kind: ErrorKind,
    problem: Problem,
}

/// The kinds of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The job was cancelled.
    Cancelled,
    /// The request cannot be right, whatever the games are.
    BadRequest,
    /// The games need an engine, and none is installed.
    NoEngine,
    /// Anything else: a file that cannot be read, too few games, an engine that fails.
    Failed,
}

impl Error {
    /// Its kind.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can set or run to mend it, beyond what its text advises.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.problem.remedy.as_ref()
    }

    /// Inside a job, errors gather context with `anyhow`. This is where they leave it.
    pub(super) fn of(error: anyhow::Error) -> Error {
        let problem = problem_of(&error);
        let kind = match (problem.kind, &problem.remedy) {
            (Kind::BadRequest, _) => ErrorKind::BadRequest,
            (_, Some(Remedy::InstallEngine)) => ErrorKind::NoEngine,
            _ => ErrorKind::Failed,
        };
        Error { kind, problem }
    }

    pub(super) fn cancelled() -> Error {
        Error { kind: ErrorKind::Cancelled, problem: Cancelled.to_string().into() }
    }
}

/// An error with all its context, and with the kind and the remedy of its cause.
pub(crate) fn problem_of(error: &anyhow::Error) -> Problem {
    let cause = match error.downcast_ref() {
        Some(FitError::Problem(problem)) => Some(problem),
        _ => error.downcast_ref().or(error.downcast_ref().map(|own: &Error| &own.problem)),
    };
    let cause = (cause.cloned())
        .or(error.downcast_ref().map(AnalysisError::problem))
        .or(error.downcast_ref().map(EngineError::problem));
    let (kind, remedy) = cause.map_or((Kind::Failed, None), |cause| (cause.kind, cause.remedy));
    Problem::new(kind, format!("{error:#}")).with(remedy)
}

/// Refuses a request unless `holds`.
pub(super) fn require(holds: bool, message: impl Into<String>) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::bad_request(message)) }
}
