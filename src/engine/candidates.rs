//! The candidate search: the few moves that are still close after the long line, searched together and much deeper.
//!
//! Its limit is in nodes, so its cost is the same in every position, and it goes deepest where the moves are few.
//! With one thread and an empty hash table, that gives the same values on every machine, as a fixed depth does.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::pass::Pass;
use super::{EngineError, Question, Values, query::Query, uci::Uci};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CandidateSearch {
    /// The most candidates.
    pub lines: u8,
    /// How far below the deep pass's best a candidate may be.
    pub margin_cp: u16,
    pub nodes: u64,
    /// How many of the last finished depths are kept.
    pub depths: u8,
}

impl CandidateSearch {
    /// The moves that the long line chose at any depth, the latest first, and then those that are close in the deep
    /// pass. `None` where there is no long line, or nothing to choose between.
    pub(super) fn moves(&self, values: &Values) -> Option<Vec<UciMove>> {
        let (long, deep) = (values.long.as_ref()?, values.trusted()?);
        let best = deep.best()?.clipped();
        let close = deep
            .lines()
            .filter(|line| line.last().is_some_and(|own| own.clipped().abs_diff(best) <= self.margin_cp));
        let moves: IndexSet<UciMove> = long.lines().chain(close).map(|line| line.0).collect();
        Some(Vec::from_iter(moves.into_iter().take(self.lines.into()))).filter(|moves| moves.len() > 1)
    }
}

/// The query says which moves to search.
impl Question for CandidateSearch {
    type Answer = Pass;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Pass, EngineError> {
        uci.new_game(query)?;
        Ok(Pass::from_blocks(&uci.search_candidates(query, self.nodes, self.depths)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::score::Score;

    #[test]
    fn the_candidates_are_the_long_lines_moves_and_the_close_ones() {
        let line = |uci: &str, value| (uci.parse().unwrap(), Score::Centipawns(value));
        let deep = Pass::from_blocks(&[vec![line("e2e4", 30), line("d2d4", -30), line("c2c4", -31)]]);
        let moves = |lines, margin_cp, long: &[&str]| {
            let blocks = Vec::from_iter(long.iter().map(|uci| vec![line(uci, 0)]));
            let long = (!long.is_empty()).then(|| Pass::from_blocks(&blocks));
            let values = Values { deep: Some(deep.clone()), long, ..Values::default() };
            let found = CandidateSearch { lines, margin_cp, nodes: 1, depths: 1 }.moves(&values)?;
            Some(Vec::from_iter(found.iter().map(UciMove::to_string)).join(" "))
        };
        assert_eq!(moves(5, 60, &["g1f3", "d2d4", "b2b3"]).unwrap(), "b2b3 d2d4 g1f3 e2e4");
        assert_eq!(moves(2, 61, &["c2c4"]).unwrap(), "c2c4 e2e4");
        assert_eq!(moves(5, 59, &["e2e4"]), None);
        assert_eq!(moves(5, 60, &[]), None);
    }
}
