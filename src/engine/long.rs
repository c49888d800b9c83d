//! The long line: a single-PV search beyond the deep pass's depth.

use serde::{Deserialize, Serialize};

use super::pass::Pass;
use super::score::Score;
use super::{EngineError, Question, Values, query::Query, uci::Uci};

/// It is run only where the position is undecided and the best move has no clear lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LongSearch {
    pub from_depth: u8,
    pub depth: u8,
    pub skip_above_cp: u16,
    pub skip_lead_cp: u16,
}

impl LongSearch {
    pub fn depths(&self) -> usize {
        usize::from(self.depth - self.from_depth) + 1
    }

    pub(super) fn applies(&self, values: &Values) -> bool {
        let value = |rank: usize| values.trusted()?.lines().nth(rank)?.last().map(Score::clipped);
        let lead = value(0).zip(value(1)).map_or(0, |(best, second)| best.abs_diff(second));
        values.is_within(self.skip_above_cp) && lead < self.skip_lead_cp
    }
}

impl Question for LongSearch {
    type Answer = Pass;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Pass, EngineError> {
        uci.new_game(query)?;
        Ok(Pass::from_blocks(&uci.search(query, 1, self.depth)?[usize::from(self.from_depth) - 1..]))
    }
}
