//! Analysis plans: the searches that value the moves of one position.
//!
//! A plan never sees the move that was played. A separate search for that move would value it differently
//! from its rivals, and dropping the turns where it is not listed would delete blunders. A released search
//! never changes, because fits and caches depend on it. Stored values are known by their searches, so a better plan can
//! take an old one's name.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use shakmaty::{Chess, Position};

use super::candidates::CandidateSearch;
use super::long::LongSearch;
use super::pass::Pass;
use super::query::{Query, legal_uci};
use super::score::Score;
use super::{EngineError, Question, Values, uci::Uci};

/// How each position is searched.
///
/// ```
/// use touchstone::engine::Plan;
///
/// assert_eq!("full".parse(), Ok(Plan::full()));
/// assert!("deepest".parse::<Plan>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    pub(super) name: String,
    pub(crate) wide_depth: u8,
    pub(crate) deep_depth: u8,
    pub(crate) deep_lines: u8,
    pub(crate) skip_deep_above_cp: u16,
    /// Whether ties in the deep pass are broken by the wide pass's order instead of the engine's. Only then
    /// can the deep pass be cut from a deeper one, which does not record the engine's order at this depth.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) ties_as_wide: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) long: Option<LongSearch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) candidates: Option<CandidateSearch>,
}

impl Plan {
    /// Plans analyse turns from this move number on; earlier moves are mostly played from memory.
    pub(crate) const FIRST_MOVE: u32 = 9;

    /// Every move to depth 6, then the best five to depth 10, and those once more where their value jumps.
    pub fn screen() -> Plan {
        Plan {
            name: "screen".to_owned(),
            wide_depth: 6,
            deep_depth: 10,
            deep_lines: 5,
            skip_deep_above_cp: 600,
            ties_as_wide: false,
            long: None,
            candidates: None,
        }
    }

    /// [`Plan::screen`], then one line to depth 14, and then up to five moves that are still close, searched together for
    /// 250,000 nodes.
    pub fn full() -> Plan {
        Plan {
            name: "full".to_owned(),
            long: Some(LongSearch { from_depth: 11, depth: 14, skip_above_cp: 300, skip_lead_cp: 100 }),
            candidates: Some(CandidateSearch { lines: 5, margin_cp: 60, nodes: 250_000, depths: 4 }),
            ..Plan::screen()
        }
    }

    /// [`Plan::screen`] with its best five taken only to depth 7, then one line to depth 10.
    pub fn fast() -> Plan {
        let long = LongSearch { from_depth: 8, depth: 10, skip_above_cp: 300, skip_lead_cp: 20 };
        Plan {
            name: "fast".to_owned(),
            deep_depth: 7,
            ties_as_wide: true,
            long: Some(long),
            ..Plan::screen()
        }
    }

    /// The plans that can be asked for, from the deepest.
    pub(crate) fn all() -> [Plan; 3] {
        [Plan::full(), Plan::screen(), Plan::fast()]
    }

    /// Whether only stored values and fits have this plan, since it can no longer be asked for.
    pub(crate) fn is_former(&self) -> bool {
        !Plan::all().contains(self)
    }

    /// The plan's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name by which to ask for it. Beside a fit for a former plan, `full` stands for that one.
    pub(crate) fn name_to_ask(&self) -> &str {
        if self.is_former() { "full" } else { &self.name }
    }

    /// The engine's time for a turn, as a multiple of that under `screen`. See "Plans" in `docs/contributing/benchmarks.md`.
    pub(crate) fn cost(&self) -> f64 {
        match (self.long, self.candidates) {
            (_, Some(_)) => 7.8,
            (Some(_), None) if self.ties_as_wide => 0.34,
            (Some(_), None) => 1.6,
            (None, None) => 1.0,
        }
    }

    /// The plan's wide and deep passes alone.
    pub(crate) fn base(&self) -> Plan {
        let screen = Plan::screen();
        let is_lengthened = self.long.is_some() && self.deep_depth == screen.deep_depth;
        Plan {
            name: if is_lengthened { screen.name } else { self.name.clone() },
            long: None,
            candidates: None,
            ..*self
        }
    }

    /// Whether both have the same passes and the same long line, which is all that the trait model's networks read.
    pub(crate) fn informs_networks_as(&self, other: &Plan) -> bool {
        self.base() == other.base() && self.long == other.long
    }

    /// Whether `other`'s wide and deep passes can be derived from this plan's, without an engine.
    pub(crate) fn holds_passes_of(&self, other: &Plan) -> bool {
        let searches = |plan: &Plan| (plan.wide_depth, plan.deep_lines, plan.skip_deep_above_cp);
        self.base() == other.base()
            || other.ties_as_wide && searches(self) == searches(other) && self.deep_depth > other.deep_depth
    }

    /// Whether values under this plan have the result of every search of `other`.
    pub(crate) fn holds(&self, other: &Plan) -> bool {
        self.base() == other.base()
            && (other.long.is_none() || other.long == self.long)
            && (other.candidates.is_none() || other.candidates == self.candidates)
    }

    /// Converts, in place, values from a plan that holds this plan's passes: truncates a deeper deep pass,
    /// and drops the later searches that do not belong to this plan.
    pub(crate) fn adopt(&self, values: &mut Values) {
        let depths = usize::from(self.deep_depth - self.wide_depth);
        let is_cut = values.trusted().is_some_and(|deep| deep.depths() > depths);
        if is_cut {
            values.deep = values.deep.take().and_then(|deep| deep.cut(depths, &values.wide));
            values.recheck = None;
        }
        values.long.take_if(|pass| is_cut || self.long.is_none_or(|long| long.depths() != pass.depths()));
        values.candidates.take_if(|_| self.candidates.is_none());
        values.mirrored.take_if(|_| is_cut || self.long.is_none());
    }

    /// Whether plans analyse a turn in this position.
    pub(crate) fn covers(position: &Chess) -> bool {
        position.fullmoves().get() >= Plan::FIRST_MOVE && position.legal_moves().len() > 1
    }

    /// Whether the passes' depths are in increasing order. A plan read from a damaged file may fail this.
    pub(crate) fn is_possible(&self) -> bool {
        (1..self.deep_depth).contains(&self.wide_depth)
            && self.long.is_none_or(|long| {
                self.deep_depth.checked_add(1) == Some(long.from_depth) && long.from_depth <= long.depth
            })
    }

    /// Checks that stored values are what this plan could give in `position`. They may lack its later searches.
    pub(crate) fn check(&self, values: &Values, position: &Chess) -> Result<(), String> {
        let legal = legal_uci(position);
        values.wide.check(&legal, self.wide_depth.into())?;
        let deep_depths = self.deep_depth.saturating_sub(self.wide_depth);
        values
            .deep
            .iter()
            .chain(&values.recheck)
            .try_for_each(|deep| deep.check(&legal, deep_depths.into()))?;
        if let Some(pass) = &values.long {
            let long =
                self.long.filter(|long| long.applies(values)).ok_or("the plan has no long line here")?;
            pass.check(&legal, long.depths())?;
        }
        if let Some(pass) = &values.candidates {
            let (search, moves) = (self.candidates.and_then(|search| Some((search, search.moves(values)?))))
                .ok_or("the plan has no candidate search here")?;
            pass.check(&moves, search.depths.into())?;
        }
        Ok(())
    }
}

/// The name in backticks, for a message.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let was_full = self.is_former() && self.long == Plan::full().long;
        write!(f, "`{}`{}", self.name, if was_full { " (the former `full` or `double`)" } else { "" })
    }
}

/// The error for an unknown plan name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the plans are fast, screen and full; full has taken the place of double and full-N")]
#[non_exhaustive]
pub struct PlanError;

impl FromStr for Plan {
    type Err = PlanError;

    /// `fast`, `screen` or `full`.
    fn from_str(name: &str) -> Result<Plan, PlanError> {
        Plan::all().into_iter().find(|plan| plan.name == name).ok_or(PlanError)
    }
}

/// Asks for the wide and the deep pass. Each later search is a question of its own.
impl Question for Plan {
    type Answer = Values;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Values, EngineError> {
        uci.new_game(query)?;
        let wide = Pass::from_blocks(&uci.search(query, 256, self.wide_depth)?);
        let mut deep = None;
        if matches!(wide.best(), Some(Score::Centipawns(best)) if best.unsigned_abs() <= self.skip_deep_above_cp)
        {
            let blocks = uci.search(query, self.deep_lines.into(), self.deep_depth)?;
            deep = Some(Pass::from_blocks(&blocks[self.wide_depth.into()..]));
        }
        if self.ties_as_wide {
            deep = deep.and_then(|deep| deep.cut(deep.depths(), &wide));
        }
        Ok(Values { wide, deep, ..Values::default() })
    }
}
