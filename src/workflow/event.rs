//! What a job says while it runs.

use std::fmt;

use crate::problem::Problem;

/// Something that a job has to say while it runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A stage begins. A job goes through only those that it needs.
    Stage(Stage),
    /// How far a stage has come. The count starts again if the stage has several passes.
    Progress {
        /// The stage, which says what is counted.
        stage: Stage,
        /// How many are done.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// Something that may make the result wrong or incomplete.
    Warning(Problem),
    /// Something that was done, and needs no action if it is right.
    Note(Problem),
}

/// A part of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The games are read and selected. Nothing is counted.
    Reading,
    /// The engine makes the plan's wide and deep passes. Positions are counted, without those in the cache.
    Searching,
    /// The engine searches again where a value jumped. Those positions are counted likewise.
    Rechecking,
    /// The engine searches the plan's long lines, which are counted likewise.
    SearchingLongLines,
    /// The engine searches the moves that are still close. Positions are counted likewise.
    SearchingCandidates,
    /// A second engine chooses its moves. Positions are counted.
    SearchingSecondEngine,
    /// Fits are made. They are counted if there are several.
    Calibrating,
    /// Players are scored by fits that were made without them. The folds are counted.
    CrossValidating,
    /// The moves are set against the fit. In a screening, players are counted.
    Scoring,
    /// A stage of a job that is not public, with the name of what it counts.
    #[doc(hidden)]
    Other(String),
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stage::Reading => "reading",
            Stage::Searching => "searching",
            Stage::Rechecking => "checking values that jumped",
            Stage::SearchingLongLines => "searching long lines",
            Stage::SearchingCandidates => "searching the candidate moves",
            Stage::SearchingSecondEngine => "searching with the second engine",
            Stage::Calibrating => "calibrating",
            Stage::CrossValidating => "cross-validating",
            Stage::Scoring => "scoring",
            Stage::Other(counted) => counted,
        })
    }
}
