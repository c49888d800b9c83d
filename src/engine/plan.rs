//! Analysis plans: the searches that value the moves of one position.
//!
//! A plan never sees the move that was played. Searching that move apart would value it
//! differently from its rivals, and dropping turns where it is unlisted would delete blunders.
//! A released plan never changes, because fits and caches depend on it; a better one gets a new name.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::pass::Pass;
use super::query::{Query, legal_uci};
use super::score::Score;
use super::{EngineError, uci::Uci};

/// How each position is searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    name: String,
    pub(crate) wide_depth: u8,
    pub(crate) deep_depth: u8,
    deep_lines: u8,
    pub(crate) skip_deep_above_cp: u16,
}

/// What a plan found in one position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Values {
    /// Every legal move, from depth 1.
    pub wide: Pass,
    /// The best few moves, at the depths after the wide pass. Absent in decided positions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deep: Option<Pass>,
}

impl Plan {
    /// Plans cover each turn from this move on; earlier ones are mostly memory.
    pub(crate) const FIRST_MOVE: u32 = 9;

    /// Every move to depth 6, then the best five to depth 10.
    pub fn screen() -> Plan {
        Plan {
            name: "screen".to_owned(),
            wide_depth: 6,
            deep_depth: 10,
            deep_lines: 5,
            skip_deep_above_cp: 600,
        }
    }

    /// Every plan of this version.
    pub fn all() -> Vec<Plan> {
        vec![Plan::screen()]
    }

    /// The plan's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether plans analyse a turn in this position.
    pub(crate) fn covers(position: &Chess) -> bool {
        position.fullmoves().get() >= Plan::FIRST_MOVE && position.legal_moves().len() > 1
    }

    /// Checks that an engine can follow the plan at all.
    pub(crate) fn suits(&self, uci: &Uci) -> Result<(), EngineError> {
        if uci.most_lines() >= usize::from(self.deep_lines) {
            return Ok(());
        }
        Err(EngineError::Option(format!(
            "{} cannot value {} moves at once (its MultiPV option is missing or too small), which the plan `{}` needs; use another engine",
            uci.name, self.deep_lines, self.name
        )))
    }

    pub(crate) fn run(&self, uci: &mut Uci, query: &Query) -> Result<Values, EngineError> {
        uci.new_game(query)?;
        let wide = Pass::from_blocks(&uci.search(query, 256, self.wide_depth)?);
        let mut deep = None;
        if matches!(wide.best(), Some(Score::Centipawns(best)) if best.unsigned_abs() <= self.skip_deep_above_cp)
        {
            let blocks = uci.search(query, self.deep_lines.into(), self.deep_depth)?;
            deep = Some(Pass::from_blocks(&blocks[self.wide_depth.into()..]));
        }
        Ok(Values { wide, deep })
    }

    /// Checks that stored values are what this plan could give in `position`.
    pub(crate) fn check(&self, values: &Values, position: &Chess) -> Result<(), String> {
        let legal = legal_uci(position);
        values.wide.check(&legal, self.wide_depth.into())?;
        let deep_depths = self.deep_depth.saturating_sub(self.wide_depth);
        values.deep.iter().try_for_each(|deep| deep.check(&legal, deep_depths.into()))
    }
}
