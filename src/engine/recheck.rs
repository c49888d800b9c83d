//! A deep pass from an empty hash table, where the value that would count has jumped between depths.
//!
//! The first deep pass inherits the wide pass's table, which saves time. Now and then that leads Stockfish 17.1 to a
//! false value of several pawns. Stockfish 15.1 gives such values in the wide pass, and a level position then passes for
//! a decided one, which gets no deep pass.

use serde::Serialize;

use super::pass::Pass;
use super::score::Score;
use super::{EngineError, Question, Values, query::Query, uci::Uci};

/// The deep pass's best value jumps if it is further than this from its median at the three depths before.
const JUMP_CP: u16 = 150;
/// A wide pass that ends as decided has jumped if, at some depth, neither side was further ahead than this.
const OPEN_CP: u16 = 300;

/// Asks for the deep pass alone.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Recheck {
    pub(super) after_depth: u8,
    pub(super) depth: u8,
    pub(super) lines: u8,
}

impl Recheck {
    pub fn is_due(values: &Values) -> bool {
        values.recheck.is_none()
            && values.deep.as_ref().map_or_else(|| was_open(&values.wide), jumps_at_the_end)
    }
}

fn jumps_at_the_end(deep: &Pass) -> bool {
    let [.., Some(a), Some(b), Some(c), Some(last)] = deep.best_by_depth()[..] else { return false };
    last.abs_diff(c.clamp(a.min(b), a.max(b))) > JUMP_CP
}

/// A mate is proved, however suddenly it is found.
fn was_open(wide: &Pass) -> bool {
    matches!(wide.best(), Some(Score::Centipawns(_)))
        && wide.best_by_depth().iter().flatten().any(|best| best.unsigned_abs() <= OPEN_CP)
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

    fn pass(best: impl IntoIterator<Item = Score>) -> Pass {
        Pass::from_blocks(&Vec::from_iter(
            best.into_iter().map(|score| vec![("e2e4".parse().unwrap(), score)]),
        ))
    }

    #[test]
    fn a_position_that_passes_for_decided_is_searched_again_if_it_was_open_at_some_depth() {
        let is_due = |earlier: [i16; 5], last| {
            let wide = pass(earlier.map(Score::Centipawns).into_iter().chain([last]));
            Recheck::is_due(&Values { wide, ..Values::default() })
        };
        assert!(is_due([-2, -2, 7, 7, 15], Score::Centipawns(607)));
        assert!(is_due([16, 1061, 1061, 1273, 1169], Score::Centipawns(1061)));
        assert!(is_due([-31, -31, -31, -31, -71], Score::Centipawns(-603)));
        assert!(!is_due([301, 420, 450, 580, 590], Score::Centipawns(640)));
        assert!(!is_due([-2, -2, 7, 7, 15], Score::Mate(3)));
    }

    #[test]
    fn of_two_deep_passes_the_lower_counts() {
        let counted = |first, second| {
            let [deep, recheck] = [first, second].map(|value| Some(pass([Score::Centipawns(value)])));
            Values { deep, recheck, ..Values::default() }.trusted()?.best()
        };
        assert_eq!(counted(662, 50), Some(Score::Centipawns(50)));
        assert_eq!(counted(-6, 271), Some(Score::Centipawns(-6)));
    }

    #[test]
    fn only_a_jump_from_the_median_of_the_depths_before_is_searched_again_and_only_once() {
        let values = |best: &[i16]| Values {
            deep: Some(pass(best.iter().copied().map(Score::Centipawns))),
            ..Values::default()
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
