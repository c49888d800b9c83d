//! Where an event stands. It is never stored, but worked out from its worker, its ledger and its feeds, so the bar and
//! the list of events cannot say otherwise than they do.

use serde::Serialize;

use super::engines::Engines;
use super::event::State;
use crate::store::{Extent, Mode};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Phase {
    Unreadable,
    /// Analysing, scoring or saving has stopped.
    Failed,
    Reading,
    Empty,
    /// The user has yet to start the analysis.
    New,
    /// The same, but some values came with the games.
    PartlyAnalysed,
    Paused,
    Cancelled,
    NoEngine,
    Analysing,
    Scoring,
    /// Nothing is left to do, but a source may have games that have not come in.
    Behind,
    Done,
}

/// What becomes of a game that is played from now on.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Arrivals {
    None,
    Fetched,
    Analysed,
}

fn has_engine(state: &State, engines: &Engines) -> bool {
    engines.choose(state.found.engine.as_ref()).is_some()
}

impl Arrivals {
    pub fn of(state: &State, engines: &Engines) -> Arrivals {
        match state.stored.mode {
            _ if !state.is_followed() => Arrivals::None,
            Mode::Running if has_engine(state, engines) => Arrivals::Analysed,
            _ => Arrivals::Fetched,
        }
    }
}

impl Phase {
    /// An event that has not been opened goes by the summary that its worker last stored.
    pub fn of(state: &State, engines: &Engines) -> Phase {
        let State { stored, found, is_open, .. } = state;
        let analysed = stored.summary.analysed;
        let has_work = if *is_open { found.backlog.searches > 0 } else { analysed != Extent::All };
        match stored.mode {
            _ if found.unreadable.is_some() => Phase::Unreadable,
            _ if found.failure.is_some() => Phase::Failed,
            _ if *is_open && state.changes_read == 0 => Phase::Reading,
            _ if stored.summary.games == 0 => Phase::Empty,
            _ if found.results.is_none() && found.progress.scoring.is_some() => Phase::Scoring,
            Mode::Cancelled => Phase::Cancelled,
            Mode::Paused => Phase::Paused,
            Mode::New if analysed == Extent::Nothing => Phase::New,
            Mode::New if has_work => Phase::PartlyAnalysed,
            _ if !is_open => Phase::Done,
            _ if has_work && !has_engine(state, engines) => Phase::NoEngine,
            _ if has_work => Phase::Analysing,
            _ if state.changes_read < state.changes => Phase::Reading,
            _ if !found.is_scored => Phase::Scoring,
            _ if state.may_lack_games() => Phase::Behind,
            _ => Phase::Done,
        }
    }

    /// For the list of events.
    pub fn in_brief(self, state: &State) -> &'static str {
        match self {
            Phase::Unreadable | Phase::Failed => "needs attention",
            _ if state.may_lack_games() => "may lack games",
            Phase::Reading => "being read",
            Phase::Empty => "no games yet",
            Phase::New => "not started",
            Phase::PartlyAnalysed => "partly analysed",
            Phase::Paused => "paused",
            Phase::Cancelled => "cancelled",
            Phase::NoEngine => "needs an engine",
            Phase::Analysing => "being analysed",
            Phase::Scoring => "being scored",
            Phase::Done | Phase::Behind if state.is_followed() => "watched",
            Phase::Done | Phase::Behind => "analysed",
        }
    }
}
