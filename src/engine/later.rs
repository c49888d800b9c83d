//! The searches that follow the deep pass. Each starts with an empty hash table, so it can be added to stored values.

use serde::Serialize;
use shakmaty::uci::UciMove;

use super::candidates::CandidateSearch;
use super::{
    EngineError, Plan, Question, Recheck, Values, long::LongSearch, pass::Pass, query::Query, uci::Uci,
};

/// Its key in the cache is that of the search within.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum LaterSearch {
    Recheck(Recheck),
    Long(LongSearch),
    Candidates(CandidateSearch),
}

impl LaterSearch {
    /// If `values` call for this search and lack it: the only moves to search, or none for all.
    pub fn due(&self, values: &Values) -> Option<Vec<UciMove>> {
        match self {
            LaterSearch::Recheck(_) => Recheck::is_due(values).then(Vec::new),
            LaterSearch::Long(long) => (values.long.is_none() && long.applies(values)).then(Vec::new),
            LaterSearch::Candidates(search) => values.candidates.is_none().then(|| search.moves(values))?,
        }
    }

    /// Whether values are of no use without it. A recheck is never owed, and is added when the engine is at hand.
    pub fn is_owed(&self) -> bool {
        !matches!(self, LaterSearch::Recheck(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            LaterSearch::Recheck(_) => "recheck",
            LaterSearch::Long(_) => "long line",
            LaterSearch::Candidates(_) => "candidate search",
        }
    }
}

impl Question for LaterSearch {
    type Answer = Pass;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Pass, EngineError> {
        match self {
            LaterSearch::Recheck(search) => search.ask(uci, query),
            LaterSearch::Long(search) => search.ask(uci, query),
            LaterSearch::Candidates(search) => search.ask(uci, query),
        }
    }
}

impl Plan {
    /// In the order in which they are made, since each depends on those before it.
    pub(crate) fn later_searches(&self) -> impl Iterator<Item = LaterSearch> + use<> {
        let recheck =
            Recheck { after_depth: self.wide_depth, depth: self.deep_depth, lines: self.deep_lines };
        let (long, candidates) =
            (self.long.map(LaterSearch::Long), self.candidates.map(LaterSearch::Candidates));
        [Some(LaterSearch::Recheck(recheck)), long, candidates].into_iter().flatten()
    }

    /// The searches without which `values` are of no use, as far as they are known yet.
    pub(crate) fn owed(&self, values: &Values) -> impl Iterator<Item = LaterSearch> {
        self.later_searches().filter(|search| search.is_owed() && search.due(values).is_some())
    }

    /// How many those are.
    pub(crate) fn searches_owed(&self, values: &Values) -> usize {
        self.owed(values).count()
    }

    /// Adds what one of its later searches has found.
    pub(crate) fn add(&self, search: &LaterSearch, values: &mut Values, pass: Pass) {
        match search {
            LaterSearch::Recheck(_) => {
                // The deep pass that counts decides which moves are candidates, and whether there is a long line.
                (values.recheck, values.candidates) = (Some(pass), None);
                if !self.long.is_some_and(|long| long.applies(values)) {
                    values.long = None;
                }
            }
            LaterSearch::Long(_) => values.long = Some(pass),
            LaterSearch::Candidates(_) => values.candidates = Some(pass),
        }
    }
}
