//! An event while the application runs: the state that its worker, its feeds and its pages share, and the user's edits.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::failure::{DELETED, Failure, Missing, Outcome};
use super::feeds::Report;
use super::ledger::Ledger;
use super::lock::lock;
use crate::engine::Identity;
use crate::games::correction::{Corrected, Correction, Logged, Stamp};
use crate::rate::Ratings;
use crate::season::EventScores;
use crate::store::{Folder, Mode, Stored};
use crate::time::now;
use crate::workflow::monitor::{Backlog, Reading, Unsaved};
use crate::workflow::{Cancel, Standings};

/// How long an answer waits for the worker, so that a small event's next page is complete at once.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Event {
    pub id: String,
    pub folder: Folder,
    ledger: Mutex<Ledger>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone)]
pub(super) struct State {
    pub stored: Stored,
    pub corrected: Corrected,
    pub enrolment: Enrolment,
    /// It grows whenever a page may have changed.
    pub revision: u64,
    /// How often the sources or corrections have changed, and how many of those changes have been read.
    pub changes: u64,
    pub changes_read: u64,
    /// What the user has asked of the worker, which it has yet to see.
    pub orders: Orders,
    pub found: Findings,
    pub feeds: BTreeMap<u32, Feed>,
    /// Stops the worker's present step.
    pub switch: Cancel,
    pub is_open: bool,
    pub is_deleted: bool,
}

#[derive(Clone, Default)]
pub(super) struct Orders {
    /// Read and score now, however recently that was done.
    pub hurry: bool,
    /// Try again whatever has failed.
    pub retry: bool,
    /// Discard the engine's values.
    pub forget: bool,
    /// Discard the values of games that the event no longer has.
    pub prune: bool,
}

/// What the worker has published.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub reading: Option<Arc<Reading>>,
    /// Why the last attempt to read the games failed.
    pub unreadable: Option<String>,
    /// What the reading has said of rosters and encodings.
    pub notes: Vec<String>,
    pub results: Option<Arc<Results>>,
    /// Whether the results take in all that has been read and analysed.
    pub is_scored: bool,
    pub backlog: Backlog,
    /// Whether the engine is at work that nobody awaits, which any change interrupts.
    pub is_idling: bool,
    pub progress: Progress,
    /// The values of the screening and of the deeper checks, where they are newer than those on disk.
    pub unsaved: [Option<Unsaved>; 2],
    /// Whether the stored values of each were damaged.
    pub lost_values: [bool; 2],
    /// Whether a file of a source that is followed cannot be read.
    pub has_unreadable_file: bool,
    /// The engine that made the values so far.
    pub engine: Option<Identity>,
    /// Why analysing or scoring has stopped.
    pub failure: Option<String>,
    /// The last turn on which the engine kept failing.
    pub failed_turn: Option<String>,
}

/// What the event gives the season.
#[derive(Clone)]
pub(super) enum Enrolment {
    Awaited,
    Unanalysed,
    Failed(String),
    Scored(Arc<EventScores>),
}

impl Enrolment {
    pub fn of(scores: Option<EventScores>) -> Enrolment {
        let scores = scores.filter(|scores| !scores.entries.is_empty());
        scores.map_or(Enrolment::Unanalysed, |scores| Enrolment::Scored(scores.into()))
    }
}

/// A screening, and the reading that it was made from.
pub(super) struct Results {
    pub standings: Standings,
    pub reading: Arc<Reading>,
    pub backlog: Backlog,
    pub has_deeper_fit: bool,
    /// The intrinsic ratings that were last asked for, with a key for the question.
    pub ratings: Mutex<Option<(String, Arc<Ratings>)>>,
}

#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The searches that were made or found in the cache since there was last nothing to do.
    pub done: usize,
    /// The searches of a batch that has yet to end, with those that were made before it was interrupted.
    pub ahead: usize,
    /// The searches that the engine has made in earlier batches of the present kind, and the time that those took.
    pub timed: (usize, Duration),
    /// When the present batch began, and its searches so far.
    pub batch: Option<(Instant, usize)>,
    /// While players are scored: how many are done, and how many there are.
    pub scoring: Option<[usize; 2]>,
}

/// A folder or address that is being followed, or was.
#[derive(Clone, Default)]
pub(super) struct Feed {
    /// `None` once it has ended.
    pub switch: Option<Cancel>,
    /// `None` until it has first looked.
    pub report: Option<Report>,
}

impl State {
    /// Whether all that has arrived is read, analysed and scored.
    pub fn is_settled(&self) -> bool {
        self.is_scored() && self.found.backlog.searches == 0
    }

    /// Whether the results take in every game, correction and value that there is.
    pub fn is_scored(&self) -> bool {
        self.changes_read == self.changes && self.found.is_scored && self.found.unreadable.is_none()
    }

    pub fn reading(&self) -> Result<Arc<Reading>, Missing> {
        self.found.reading.clone().ok_or(Missing("The games are still being read. Try again in a moment."))
    }

    /// Whether the results may change without the user's doing.
    pub fn is_provisional(&self) -> bool {
        let is_waiting =
            self.found.results.as_ref().is_some_and(|results| !results.backlog.players.is_empty());
        is_waiting || !self.is_scored() || self.may_lack_games()
    }

    /// For a choice that the user makes now.
    pub fn stamp(&self) -> Stamp {
        Stamp { at: now(), after_results: self.stored.has_shown_results }
    }

    pub fn is_followed(&self) -> bool {
        self.feeds.values().any(|feed| feed.switch.is_some())
    }

    /// Whether a source may have games that have not come in.
    pub fn may_lack_games(&self) -> bool {
        let is_current = |feed: &Feed| feed.report.as_ref().is_some_and(Report::is_current);
        self.found.has_unreadable_file || !self.feeds.values().all(is_current)
    }

    /// How many games have moves and no result.
    pub fn games_in_play(&self) -> usize {
        let games = self.found.reading.iter().flat_map(|reading| reading.games.corpus().games());
        games.filter(|game| game.plies() > 0 && game.result() == "*").count()
    }
}

impl Event {
    pub fn load(id: &str, folder: Folder) -> anyhow::Result<Arc<Event>> {
        let (stored, corrected) = folder.read()?;
        let (revision, changes_read, orders, found, feeds, switch, is_open, is_deleted) = Default::default();
        let state = State {
            stored,
            corrected,
            enrolment: Enrolment::Awaited,
            revision,
            changes: 1,
            changes_read,
            orders,
            found,
            feeds,
            switch,
            is_open,
            is_deleted,
        };
        Ok(Arc::new(Event {
            id: id.to_owned(),
            ledger: Ledger::at(folder.0.clone()).into(),
            folder,
            state: state.into(),
            changed: Condvar::new(),
        }))
    }

    /// While this is held, no game's file changes. It is taken before the state, and never after it.
    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Changes what pages show, and wakes whoever waits.
    pub fn publish<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        state.revision += 1;
        self.changed.notify_all();
        change(&mut state)
    }

    pub fn wait<'a>(&self, state: MutexGuard<'a, State>, at_most: Duration) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, at_most).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Gives the worker a moment to read and score what the user has just changed.
    pub fn await_worker(&self) {
        let (mut state, began) = (self.state(), Instant::now());
        let changes = state.changes;
        let is_behind = |state: &State| {
            // The Check page needs no scores, so a large event does not hold it up for long.
            !state.is_deleted
                && (state.changes_read < changes || !state.found.is_scored && began.elapsed() < PATIENCE / 3)
        };
        while is_behind(&state) && began.elapsed() < PATIENCE {
            state = self.wait(state, Duration::from_millis(50));
        }
    }

    /// Waits a moment for the first results of an event that has just been opened.
    pub fn visit(&self) {
        if self.state().changes_read == 0 {
            self.await_worker();
        }
    }

    /// Stops the worker and the feeds for good, if `remove` succeeds.
    pub fn close(&self, remove: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.state().switch.cancel();
        let _ledger = self.ledger();
        self.publish(|state| {
            remove()?;
            state.is_deleted = true;
            state
                .feeds
                .values()
                .filter_map(|feed| feed.switch.as_ref())
                .chain([&state.switch])
                .for_each(Cancel::cancel);
            Ok(())
        })
    }

    pub fn read_again(&self) {
        let mut state = self.state();
        state.changes += 1;
        if state.found.is_idling {
            state.switch.cancel();
        }
        self.changed.notify_all();
    }

    /// Changes the description, on disk first.
    pub fn store<T>(&self, state: &mut State, change: impl FnOnce(&mut Stored) -> Outcome<T>) -> Outcome<T> {
        if state.is_deleted {
            return Err(DELETED.into());
        }
        let mut stored = state.stored.clone();
        let answer = change(&mut stored)?;
        if stored != state.stored {
            self.folder.write(&stored)?;
            (state.stored, state.revision) = (stored, state.revision + 1);
        }
        Ok(answer)
    }

    /// Makes one of the user's changes, and has the worker drop what it is doing for it.
    fn interrupt<T>(&self, change: impl FnOnce(&mut State) -> Outcome<T>) -> Outcome<T> {
        self.publish(|state| {
            let answer = change(state)?;
            (state.changes, state.orders.hurry) = (state.changes + 1, true);
            state.switch.cancel();
            Ok(answer)
        })
    }

    /// The user's change to the description.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Stored, &mut Orders) -> Outcome<T>) -> Outcome<T> {
        self.interrupt(|state| {
            let mut orders = state.orders.clone();
            let answer = self.store(state, |stored| {
                let answer = change(stored, &mut orders)?;
                // Until the worker has looked, there may be work.
                stored.summary.is_busy = stored.mode == Mode::Running;
                Ok(answer)
            })?;
            state.orders = orders;
            Ok(answer)
        })
    }

    /// Notes that the user sees a result, so that no later correction passes for a blind one.
    pub fn show_results(&self) {
        let mut state = self.state();
        if !std::mem::replace(&mut state.stored.has_shown_results, true) && !state.is_deleted {
            // A full disk must not hide the results. It takes no correction either.
            let _ = self.folder.write(&state.stored);
        }
    }

    fn change_corrected(&self, change: impl FnOnce(&mut Corrected, Stamp)) -> Outcome<()> {
        self.interrupt(|state| {
            let mut corrected = state.corrected.clone();
            change(&mut corrected, state.stamp());
            corrected.check_size().map_err(Failure::Refused)?;
            self.folder.write_corrections(&corrected)?;
            state.corrected = corrected;
            Ok(())
        })?;
        self.await_worker();
        Ok(())
    }

    /// The user's change to the corrections.
    pub fn correct(&self, change: impl FnOnce(&mut Vec<Correction>)) -> Outcome<()> {
        self.change_corrected(|corrected, stamp| {
            let mut corrections = corrected.corrections.clone();
            change(&mut corrections);
            corrected.change_to(corrections, stamp);
        })
    }

    /// Logs a change of the sources that can move a score as a correction does.
    pub fn log(&self, text: String) -> Outcome<()> {
        self.change_corrected(|corrected, stamp| corrected.log.push(Logged { stamp, text }))
    }
}
