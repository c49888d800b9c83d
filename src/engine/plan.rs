//! Analysis plans: the searches that value the moves of one position.
//!
//! A plan never sees the move that was played. A separate search for that move would value it differently
//! from its rivals, and dropping the turns where it is not listed would delete blunders. A released plan
//! never changes, because fits and caches depend on it; a better one gets a new name.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position, uci::UciMove};

use super::candidates::CandidateSearch;
use super::long::LongSearch;
use super::pass::Pass;
use super::query::{Query, legal_uci};
use super::score::Score;
use super::{EngineError, Question, Recheck, Values, uci::Uci};

const FULL_DEPTH: u8 = 14;
const LONG_DEPTHS: RangeInclusive<u8> = 11..=40;

/// How each position is searched.
///
/// ```
/// use touchstone::engine::Plan;
///
/// assert_eq!("full".parse(), Ok(Plan::full()));
/// assert!("full-20".parse::<Plan>().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    name: String,
    pub(crate) wide_depth: u8,
    pub(crate) deep_depth: u8,
    pub(crate) deep_lines: u8,
    pub(crate) skip_deep_above_cp: u16,
    /// Whether ties in the deep pass are broken by the wide pass's order instead of the engine's. Only then
    /// can the deep pass be cut from a deeper one, which does not record the engine's order at this depth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ties_as_wide: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) long: Option<LongSearch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) candidates: Option<CandidateSearch>,
    /// Whether all this is done a second time, on the mirrored board.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) twice: bool,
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
            twice: false,
        }
    }

    /// [`Plan::screen`], then one line to depth 14, whose move becomes the engine's move.
    pub fn full() -> Plan {
        Plan::lengthened("full", FULL_DEPTH)
    }

    /// [`Plan::full`], and the same again with the colours exchanged. An engine then tries the moves in another order,
    /// and so makes other mistakes. The overall z averages the two, and a fit for `full` holds for it.
    pub fn double() -> Plan {
        Plan { name: "double".to_owned(), twice: true, ..Plan::full() }
    }

    /// [`Plan::full`], then up to five moves that are still close, searched together for 250,000 nodes.
    fn with_candidates() -> Plan {
        let candidates = CandidateSearch { lines: 5, margin_cp: 60, nodes: 250_000, depths: 4 };
        Plan { name: "candidates".to_owned(), candidates: Some(candidates), ..Plan::full() }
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

    fn lengthened(name: &str, depth: u8) -> Plan {
        let screen = Plan::screen();
        let long =
            LongSearch { from_depth: screen.deep_depth + 1, depth, skip_above_cp: 300, skip_lead_cp: 100 };
        Plan { name: name.to_owned(), long: Some(long), ..screen }
    }

    /// The plan's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The plan without its search of the mirrored board.
    pub(crate) fn single(&self) -> Plan {
        Plan { name: if self.twice { Plan::full().name } else { self.name.clone() }, twice: false, ..*self }
    }

    /// The plan's wide and deep passes alone.
    pub(crate) fn base(&self) -> Plan {
        let screen = Plan::screen();
        let is_lengthened = self.long.is_some() && self.deep_depth == screen.deep_depth;
        Plan {
            name: if is_lengthened { screen.name } else { self.name.clone() },
            long: None,
            candidates: None,
            twice: false,
            ..*self
        }
    }

    /// Whether `other`'s wide and deep passes can be derived from this plan's, without an engine.
    pub(crate) fn holds_passes_of(&self, other: &Plan) -> bool {
        let searches = |plan: &Plan| (plan.wide_depth, plan.deep_lines, plan.skip_deep_above_cp);
        self.base() == other.base()
            || other.ties_as_wide && searches(self) == searches(other) && self.deep_depth > other.deep_depth
    }

    /// Converts, in place, values from a plan that holds this plan's passes: truncates a deeper deep pass,
    /// and drops the later searches that do not belong to this plan.
    pub(crate) fn adopt(&self, values: &mut Values) {
        let depths = usize::from(self.deep_depth - self.wide_depth);
        let is_cut = values.deep.as_ref().is_some_and(|deep| deep.depths() > depths);
        if is_cut {
            values.deep = values.deep.take().and_then(|deep| deep.cut(depths, &values.wide));
            values.recheck = None;
        }
        values.long.take_if(|pass| is_cut || self.long.is_none_or(|long| long.depths() != pass.depths()));
        values.candidates.take_if(|_| self.candidates.is_none());
        values.mirrored.take_if(|_| !self.twice);
    }

    /// Whether plans analyse a turn in this position.
    pub(crate) fn covers(position: &Chess) -> bool {
        position.fullmoves().get() >= Plan::FIRST_MOVE && position.legal_moves().len() > 1
    }

    /// The search that checks a jump in the deep pass. Values are usable without it, so it is never owed: it is
    /// added whenever the engine is at work on the games.
    pub(crate) fn recheck(&self) -> Recheck {
        Recheck { after_depth: self.wide_depth, depth: self.deep_depth, lines: self.deep_lines }
    }

    /// The long search that this plan still has to run to complete `values`, if any.
    pub(crate) fn owes(&self, values: &Values) -> Option<LongSearch> {
        self.long.filter(|long| values.long.is_none() && long.applies(values))
    }

    /// The moves that this plan's candidate search still has to value, if any.
    pub(crate) fn owes_candidates(&self, values: &Values) -> Option<Vec<UciMove>> {
        self.candidates.filter(|_| values.candidates.is_none())?.moves(values)
    }

    /// Whether that search is still to be run. A turn without a deep pass never counts, and needs none.
    pub(crate) fn owes_mirrored(&self, values: &Values) -> bool {
        self.twice && values.deep.is_some() && values.mirrored.is_none()
    }

    /// How many searches `values` are known to lack.
    pub(crate) fn searches_owed(&self, values: &Values) -> usize {
        let owed =
            [self.owes(values).is_some(), self.owes_candidates(values).is_some(), self.owes_mirrored(values)];
        owed.into_iter().map(usize::from).sum()
    }

    /// Whether the passes' depths are in increasing order. A plan read from a damaged file may fail this.
    pub(crate) fn is_possible(&self) -> bool {
        (1..self.deep_depth).contains(&self.wide_depth)
            && self.long.is_none_or(|long| {
                self.deep_depth.checked_add(1) == Some(long.from_depth) && long.from_depth <= long.depth
            })
    }

    /// Checks that stored values are what this plan could give in `position`.
    pub(crate) fn check(&self, values: &Values, position: &Chess) -> Result<(), String> {
        let legal = legal_uci(position);
        values.wide.check(&legal, self.wide_depth.into())?;
        let deep_depths = self.deep_depth.saturating_sub(self.wide_depth);
        values
            .deep
            .iter()
            .chain(&values.recheck)
            .try_for_each(|deep| deep.check(&legal, deep_depths.into()))?;
        match (self.candidates.and_then(|search| Some((search.moves(values)?, search))), &values.candidates) {
            (Some((moves, search)), Some(pass)) => pass.check(&moves, search.depths.into())?,
            (None, None) => {}
            (Some(_), None) => return Err("the candidate search is missing".to_owned()),
            (None, Some(_)) => return Err("the plan has no candidate search here".to_owned()),
        }
        match &values.mirrored {
            Some(mirrored) if self.twice => self.single().check(mirrored, position)?,
            Some(_) => return Err("the plan has no mirrored search".to_owned()),
            None if self.owes_mirrored(values) => return Err("the mirrored search is missing".to_owned()),
            None => {}
        }
        match (self.long.filter(|long| long.applies(values)), &values.long) {
            (Some(long), Some(pass)) => pass.check(&legal, long.depths()),
            (None, None) => Ok(()),
            (Some(_), None) => Err("the long line is missing".to_owned()),
            (None, Some(_)) => Err("the plan has no long line here".to_owned()),
        }
    }
}

/// The error for an unknown plan name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the plans are fast, screen, full, double, candidates, and full-N for a depth N from {} to {}", LONG_DEPTHS.start(), LONG_DEPTHS.end())]
#[non_exhaustive]
pub struct PlanError;

impl FromStr for Plan {
    type Err = PlanError;

    /// `fast`, `screen`, `full`, `double`, `candidates`, or `full-N`, whose long line goes to depth N.
    fn from_str(name: &str) -> Result<Plan, PlanError> {
        match (name, name.strip_prefix("full-").and_then(|depth| depth.parse().ok())) {
            ("fast", _) => Ok(Plan::fast()),
            ("screen", _) => Ok(Plan::screen()),
            ("double", _) => Ok(Plan::double()),
            ("candidates", _) => Ok(Plan::with_candidates()),
            ("full", _) | (_, Some(FULL_DEPTH)) => Ok(Plan::full()),
            (_, Some(depth)) if LONG_DEPTHS.contains(&depth) => {
                Ok(Plan::lengthened(&format!("full-{depth}"), depth))
            }
            _ => Err(PlanError),
        }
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
