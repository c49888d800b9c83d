//! What a plan's searches found in one position.

use serde::{Deserialize, Serialize};

use super::pass::Pass;

/// The passes of one position. Each after the deep pass starts with an empty hash table, so that it can be added
/// later to stored values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Values {
    /// Every legal move, from depth 1.
    pub wide: Pass,
    /// The best few moves, at the depths after the wide pass. Absent in decided positions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deep: Option<Pass>,
    /// The deep pass once more, where its value jumped. It stands in the first one's place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recheck: Option<Pass>,
    /// The best move, at the depths after the deep pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub long: Option<Pass>,
    /// The moves that were close after those searches, at the last depths of a much longer one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Pass>,
    /// What the wide, deep and long searches found on the mirrored board, with the moves turned back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mirrored: Option<Box<Values>>,
}

impl Values {
    /// The deep pass that counts.
    pub fn trusted(&self) -> Option<&Pass> {
        self.recheck.as_ref().or(self.deep.as_ref())
    }

    /// Whether the deep pass has neither side ahead by more than `limit`.
    pub fn is_within(&self, limit: u16) -> bool {
        self.trusted().and_then(Pass::best).is_some_and(|best| best.clipped().unsigned_abs() <= limit)
    }

    /// Takes a recheck. Whether the later searches are due depends on it, so any that were made are dropped.
    pub fn set_recheck(&mut self, pass: Pass) {
        (self.recheck, self.long, self.candidates) = (Some(pass), None, None);
    }

    /// Which later searches have been made. Of two records of one position by one judge, the greater supersedes the other.
    pub fn extent(&self) -> [bool; 4] {
        [self.recheck.is_some(), self.candidates.is_some(), self.mirrored.is_some(), self.long.is_some()]
    }
}
