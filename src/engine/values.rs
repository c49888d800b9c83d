//! What a plan's searches found in one position.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::{pass::Pass, score::Score};

/// The passes of one position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Values {
    /// Every legal move, from depth 1.
    pub wide: Pass,
    /// The best few moves, at the depths after the wide pass. Absent in decided positions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deep: Option<Pass>,
    /// A deep pass from an empty hash table, where the value had jumped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recheck: Option<Pass>,
    /// The best move, at the depths after the deep pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub long: Option<Pass>,
    /// The moves that were close after those searches, at the last depths of a much longer one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Pass>,
    /// What the former plan `double` found on the mirrored board. Nothing reads it, but a file that is written again keeps it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mirrored: Option<Box<Values>>,
}

impl Values {
    /// The deep pass that counts. Of two it is the one with the lower value, since a false value is nearly always too high.
    pub fn trusted(&self) -> Option<&Pass> {
        self.recheck.iter().chain(&self.deep).min_by_key(|pass| pass.best().map_or(i16::MAX, Score::clipped))
    }

    /// Whether the deep pass has neither side ahead by more than `limit`.
    pub fn is_within(&self, limit: u16) -> bool {
        self.trusted().and_then(Pass::best).is_some_and(|best| best.clipped().unsigned_abs() <= limit)
    }

    /// The moves to mate, if the deepest search of this move found one.
    pub fn mate(&self, chosen: UciMove) -> Option<i16> {
        let passes = [self.candidates.as_ref(), self.long.as_ref(), self.trusted(), Some(&self.wide)];
        let mut lines = passes.into_iter().flatten().flat_map(Pass::lines).filter(|line| line.0 == chosen);
        if let Score::Mate(moves) = lines.find_map(|line| line.last())? { Some(moves) } else { None }
    }

    /// Which later searches have been made. Of two records of one position by one judge, the greater supersedes the other.
    pub fn extent(&self) -> [bool; 4] {
        [self.recheck.is_some(), self.candidates.is_some(), self.long.is_some(), self.mirrored.is_some()]
    }
}
