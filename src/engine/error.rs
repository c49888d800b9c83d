//! The ways in which an engine fails.

use std::{io, path::PathBuf};

use crate::cancel::Cancelled;
use crate::problem::{Problem, Remedy};

/// Why an engine gave no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    /// No engine was named, and none is installed in a usual place.
    #[error("no chess engine was found")]
    NotInstalled,
    /// The named engine does not exist or is not a program.
    #[error("there is no program at {}", .0.display())]
    NotFound(PathBuf),
    /// The operating system would not run the program.
    #[error("the engine {} could not be started: {}", .0.display(), .1)]
    Start(PathBuf, io::Error),
    /// The program ran, but did not introduce itself as a UCI engine.
    #[error("{} does not answer as a UCI engine: {}", .0.display(), .1)]
    NotUci(PathBuf, Box<Problem>),
    /// The engine lacks or ignores a setting that the job needs, or an option's value is not allowed.
    #[error("{0}")]
    Option(String),
    /// The engine's process ended in the middle of its work.
    #[error("the engine crashed")]
    Crashed,
    /// The same, with the engine's own last words.
    #[error("the engine crashed, and said: {0}")]
    Failed(String),
    /// The engine made no progress within the time-out. Holds the time-out, in seconds.
    #[error("the engine hung: no progress for {0} s")]
    Hung(f64),
    /// The engine went on searching after it was told to stop.
    #[error("the engine ignored `stop`")]
    IgnoredStop,
    /// The engine's answer is incomplete or contradicts the position.
    #[error("the engine's answer is unusable: {0}")]
    Answer(String),
    /// A restarted engine is not the one that the run began with.
    #[error("the engine now calls itself \"{0}\", and was \"{1}\"; run the command again")]
    Changed(String, String),
    /// The job was cancelled.
    #[error("the job was cancelled")]
    Cancelled,
}

impl EngineError {
    /// Its text, with its remedy if it has one.
    pub fn problem(&self) -> Problem {
        let remedy = match self {
            EngineError::NotInstalled => Some(Remedy::InstallEngine),
            EngineError::NotFound(_) => Some(Remedy::NameEngine),
            EngineError::NotUci(_, cause) => cause.remedy.clone(),
            EngineError::Hung(_) => Some(Remedy::RaiseTimeout),
            _ => None,
        };
        Problem::failure(self.to_string(), remedy)
    }
}

impl From<Cancelled> for EngineError {
    fn from(_: Cancelled) -> EngineError {
        EngineError::Cancelled
    }
}
