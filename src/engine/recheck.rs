//! A second deep pass, where the first one's value jumps at its last depth.
//!
//! The deep pass inherits the wide pass's hash table, which saves time. Now and then that leads Stockfish 17.1 to a
//! false value of several pawns, which a search from an empty table does not give.

use serde::Serialize;

use super::pass::Pass;
use super::{EngineError, Question, Values, query::Query, uci::Uci};

/// The best value jumps if it is further than this from its median at the three depths before.
const JUMP_CP: u16 = 150;

/// Asks for the deep pass alone.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Recheck {
    pub(super) after_depth: u8,
    pub(super) depth: u8,
    pub(super) lines: u8,
}

impl Recheck {
    pub fn is_due(values: &Values) -> bool {
        let best = values.deep.as_ref().filter(|_| values.recheck.is_none()).map(Pass::best_by_depth);
        let Some(&[.., Some(a), Some(b), Some(c), Some(last)]) = best.as_deref() else { return false };
        last.abs_diff(c.clamp(a.min(b), a.max(b))) > JUMP_CP
    }
}

impl Question for Recheck {
    type Answer = Pass;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Pass, EngineError> {
        uci.new_game(query)?;
        Ok(Pass::from_blocks(&uci.search(query, self.lines.into(), self.depth)?[self.after_depth.into()..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::score::Score;

    #[test]
    fn only_a_jump_from_the_median_of_the_depths_before_is_searched_again_and_only_once() {
        let values = |best: &[i16]| {
            let block = |&value| vec![("e2e4".parse().unwrap(), Score::Centipawns(value))];
            let deep = Pass::from_blocks(&Vec::from_iter(best.iter().map(block)));
            Values { deep: Some(deep), ..Values::default() }
        };
        let cases: [(&[i16], bool); 6] = [
            (&[43, 48, 52, 662], true),
            (&[43, 48, 52, -110], true),
            (&[52, 132, 300, 325], true),
            (&[43, 48, 52, 198], false),
            (&[43, 600, 52, 60], false),
            (&[662], false),
        ];
        for (best, is_due) in cases {
            let mut values = values(best);
            assert_eq!(Recheck::is_due(&values), is_due, "{best:?}");
            values.recheck.clone_from(&values.deep);
            assert!(!Recheck::is_due(&values));
        }
    }
}
