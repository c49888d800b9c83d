//! Why a filter on games cannot be read.

/// A filter that could not be understood.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SelectionError {
    /// A date that is not written year first.
    #[error("\"{0}\" is not a date; write the year first, as in 2013, 2013-04 or 2013-04-27")]
    Date(String),
    /// A list of rounds that is not numbers and ranges.
    #[error("\"{0}\" is not a list of rounds; write 3, 1-5 or 1,3,7-9")]
    Rounds(String),
}
