//! Which rating pool a game's ratings are from. The same number means a different strength in each pool.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Speed;

/// The kind of games that a fit is for.
pub(crate) type SpeedAndPool = (Speed, RatingPool);

/// Whose ratings a game lists, as far as the place where it was played says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RatingPool {
    /// It was played over the board.
    Fide,
    /// It was played online, on another server or on one that is not named.
    Unknown,
    /// It was played on Lichess.
    Lichess,
    /// It was played on chess.com.
    #[serde(rename = "chess.com")]
    ChessCom,
}

impl fmt::Display for RatingPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            RatingPool::Fide => "FIDE",
            RatingPool::Unknown => "unknown",
            RatingPool::Lichess => "Lichess",
            RatingPool::ChessCom => "chess.com",
        })
    }
}
