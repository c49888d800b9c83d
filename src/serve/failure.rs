//! Why a request was not done. Each kind has its own status, and whatever nobody has classed is a fault of ours.

use std::fmt::Display;

/// What was asked for does not exist, or no longer does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Missing(pub &'static str);

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// What the user gave cannot be used.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Missing(#[from] Missing),
    /// With the limit, in bytes.
    #[error("the file is larger than the limit of {} MiB; split it, or pack it as a zip", .0 >> 20)]
    TooLarge(u64),
    /// The event is there, and is damaged or from a later release.
    #[error("this event cannot be opened: {0}. It is left as it is, and can be deleted on the Events page")]
    Unopenable(String),
    /// Touchstone or the machine has failed, as when the disk is full.
    #[error("{0:#}")]
    Fault(#[from] anyhow::Error),
}

pub(super) type Outcome<T> = Result<T, Failure>;

pub(super) const DELETED: Missing = Missing("This event has been deleted.");
pub(super) const OWN_FAULT: &str = "Touchstone has a fault of its own here; please report it";

impl Failure {
    pub fn refused(cause: impl Display) -> Failure {
        Failure::Refused(format!("{cause:#}"))
    }

    /// For an error in copying the user's input, which is at fault unless the system has failed.
    pub fn of_input(error: anyhow::Error) -> Failure {
        let is_of_system = error.downcast_ref().and_then(std::io::Error::raw_os_error).is_some();
        if is_of_system { Failure::Fault(error) } else { Failure::refused(error) }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Fault(error.into())
    }
}
