//! The thread that keeps one event's results up to date. It decides only when each of the monitor's steps is taken.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use indexmap::IndexSet;

use super::engines::Engines;
use super::event::{Enrolment, Event, Findings, Orders, Progress, Results, State};
use super::failure::OWN_FAULT;
use crate::engine::Identity;
use crate::file;
use crate::games::occasion::name_of_events;
use crate::problem::Kind;
use crate::store::{Extent, Mode, Summary};
use crate::workflow::monitor::{Monitor, ReadRequest, Urgency};
use crate::workflow::{self, Cancel, Games, Job, Screen, Stage};

/// While games keep changing, reading and scoring each rest this many times as long as they last took. The engine
/// has the time between.
const REST: u32 = 3;
const LEAST_REST_FROM_SCORING: Duration = Duration::from_secs(2);
/// While games are in play, the values are stored this often. The cache has them meanwhile.
const SAVING_INTERVAL: Duration = Duration::from_secs(600);
/// While games are in play, an idle engine is kept this long for the next move.
const ENGINE_LINGER: Duration = Duration::from_secs(300);
/// While games are in play, the engine counts as idle once it has had no new move for this long.
const LULL: Duration = Duration::from_secs(30);

enum Step {
    Read,
    Score,
    /// With this engine.
    Search(PathBuf, Urgency),
    Save,
}

struct Worker {
    event: Arc<Event>,
    engines: Arc<Engines>,
    screen: Screen,
    monitor: Monitor,
    is_restored: bool,
    must_prune: bool,
    /// When each step may next be taken, if other work is waiting.
    read_after: Instant,
    score_after: Instant,
    save_after: Instant,
    last_search: Instant,
}

pub(super) fn start(event: Arc<Event>, engines: Arc<Engines>, screen: Screen) -> anyhow::Result<()> {
    // A pool of its own, so that pages do not queue behind the scoring of a large field.
    let (pool, now) = (rayon::ThreadPoolBuilder::new().build()?, Instant::now());
    let monitor = Monitor::new(screen.clone());
    let mut worker = Worker {
        event,
        engines,
        screen,
        monitor,
        is_restored: false,
        must_prune: false,
        read_after: now,
        score_after: now,
        save_after: now,
        last_search: now,
    };
    let work = move || {
        while let Some((step, state)) = worker.next_step() {
            pool.install(|| worker.take(step, state));
        }
        worker.engines.idle_time.report(&worker.event.id, false);
    };
    Ok(std::thread::Builder::new().spawn(work).map(drop)?)
}

fn summary(state: &State) -> Summary {
    let Some(checked) = state.found.reading.as_ref().map(|reading| &reading.checked) else {
        return state.stored.summary.clone();
    };
    let Findings { backlog, is_scored, .. } = &state.found;
    // Scoring may find players for the deeper check.
    let may_idle = state.stored.allows_idle_work() && (backlog.idle_searches > 0 || !is_scored);
    Summary {
        event: name_of_events(&Vec::from_iter(IndexSet::<String>::from_iter(
            checked.events.iter().map(|event| event.name.clone()),
        ))),
        games: checked.games,
        players: checked.players.len(),
        last_round: checked.events.iter().filter_map(|event| event.rounds.last().copied()).max(),
        is_busy: state.stored.mode == Mode::Running && backlog.searches > 0 || may_idle,
        analysed: match (backlog.has_values, backlog.searches) {
            (false, _) => Extent::Nothing,
            (true, 0) => Extent::All,
            (true, _) => Extent::Part,
        },
    }
}

impl Worker {
    fn obey(&mut self, state: &mut State) {
        let Orders { hurry, retry, forget, prune } = std::mem::take(&mut state.orders);
        if state.switch.check().is_err() {
            state.switch = Cancel::default();
            self.monitor.rest();
        }
        if forget {
            (self.monitor, self.is_restored, state.found) =
                (Monitor::new(self.screen.clone()), true, Findings::default());
            state.enrolment = Enrolment::Unanalysed;
            // One that cannot be removed is replaced when the new values are saved.
            self.event.folder.analysis_files().into_iter().for_each(|file| drop(std::fs::remove_file(file)));
        }
        self.must_prune |= prune;
        if retry {
            self.monitor.retry();
        }
        if hurry {
            (self.read_after, self.score_after, state.found.failure) = (Instant::now(), Instant::now(), None);
        }
    }

    /// Waits until there is something to do. `None` once the event is deleted.
    fn next_step(&mut self) -> Option<(Step, State)> {
        let event = self.event.clone();
        let mut state = event.state();
        while !state.is_deleted {
            self.obey(&mut state);
            let (now, found, is_behind) = (Instant::now(), &state.found, state.changes_read < state.changes);
            let is_sound = found.failure.is_none() && found.unreadable.is_none();
            let engine = self.engines.choose(found.engine.as_ref()).map(|(path, _)| path);
            let engine = engine.filter(|_| is_sound && state.stored.mode == Mode::Running);
            let search = engine.clone().filter(|_| found.backlog.searches > 0);
            self.engines.idle_time.report(&event.id, search.is_some());
            let is_live = || state.is_followed() && state.games_in_play() > 0;
            let step = if is_behind && now >= self.read_after {
                Step::Read
            } else if !found.is_scored && (search.is_none() || now >= self.score_after) {
                Step::Score
            } else if let Some(path) = search {
                Step::Search(path, Urgency::Awaited)
            } else if self.monitor.is_unsaved()
                && is_sound
                && !is_behind
                && (now >= self.save_after || !is_live())
            {
                Step::Save
            } else if let Some(path) = engine
                && state.stored.allows_idle_work()
                && found.backlog.idle_searches > 0
                && !is_behind
                && (self.last_search.elapsed() > LULL || !is_live())
                && self.engines.idle_time.claim(&event.id, &state.switch)
            {
                state.found.is_idling = true;
                Step::Search(path, Urgency::Idle)
            } else {
                if !state.is_followed() || self.last_search.elapsed() > ENGINE_LINGER {
                    self.monitor.rest();
                }
                let pause = if is_behind { self.read_after - now } else { Duration::from_secs(1) };
                state = event.wait(state, pause);
                continue;
            };
            return Some((step, state.clone()));
        }
        None
    }

    /// In a deeper check, a position is done with its candidate search, which takes nearly all the time.
    fn job(&self, switch: Cancel, is_deeper: bool) -> Job {
        let event = self.event.clone();
        Job::new(switch, move |heard| {
            let found = &mut event.state().found;
            match heard {
                workflow::Event::Progress { stage: Stage::Scoring | Stage::Calibrating, done, total } => {
                    found.progress.scoring = Some([done, total])
                }
                workflow::Event::Progress { stage, done, .. }
                    if !is_deeper || stage == Stage::SearchingCandidates =>
                {
                    let Progress { ahead, batch, .. } = &mut found.progress;
                    if let Some((_, searches)) = batch.as_mut().filter(|_| done > 0) {
                        (*searches, *ahead) = (*searches + 1, *ahead + 1);
                    }
                }
                workflow::Event::Warning(turn) if turn.kind == Kind::EngineFailed => {
                    found.failed_turn = Some(turn.message)
                }
                _ => {}
            }
        })
    }

    /// `before` is the state in which the step was chosen.
    fn take(&mut self, step: Step, before: State) {
        let is_deeper = !before.found.backlog.deeper.is_empty();
        let (event, began, job) =
            (self.event.clone(), Instant::now(), self.job(before.switch.clone(), is_deeper));
        let attempt = catch_unwind(AssertUnwindSafe(|| match &step {
            Step::Read => self.read(&before),
            Step::Score => self.score(&before, &job),
            Step::Search(engine, urgency) => {
                event.state().found.progress.batch = (*urgency == Urgency::Awaited).then_some((began, 0));
                self.monitor.search(engine, *urgency, &job)
            }
            Step::Save => self.monitor.save(&event.folder.analysis_files(), |path, values| {
                Ok(file::write(path, |out| values.write(out))?)
            }),
        }));
        let outcome = attempt.unwrap_or_else(|_| Err(anyhow::anyhow!(OWN_FAULT)));
        // A step that was interrupted is taken again.
        let is_over = outcome.is_ok() || before.switch.check().is_ok();
        let (failure, now) =
            (outcome.err().filter(|_| is_over).map(|error| format!("{error:#}")), Instant::now());
        let rest = REST * began.elapsed();
        event.publish(|state| {
            let (found, backlog) = (&mut state.found, self.monitor.backlog());
            match step {
                Step::Read if is_over => {
                    (state.changes_read, self.read_after) = (before.changes, now + rest);
                    (found.is_scored, found.unreadable) = (failure.is_some(), failure.clone());
                }
                Step::Score if is_over => {
                    (found.is_scored, self.score_after) = (true, now + rest.max(LEAST_REST_FROM_SCORING))
                }
                Step::Search(_, Urgency::Idle) => {
                    (found.is_idling, found.is_scored) = (false, found.is_scored && !is_over)
                }
                Step::Search(_, Urgency::Awaited) => {
                    let (Progress { done, ahead, timed, batch, .. }, made) =
                        (&mut found.progress, found.backlog.searches.saturating_sub(backlog.searches));
                    let searched = batch.take().map_or(0, |(_, searches)| searches);
                    (*done, *timed) = (*done + made, (timed.0 + searched, timed.1 + began.elapsed()));
                    // What an interrupted batch has searched is in the cache, and stays counted.
                    *ahead = if is_over { 0 } else { ahead.saturating_sub(made) };
                    (found.is_scored, self.last_search) = (found.is_scored && made == 0, now);
                }
                Step::Save => self.save_after = now + SAVING_INTERVAL,
                _ => {}
            }
            found.progress.scoring = None;
            found.unsaved = self.monitor.unsaved();
            if backlog.searches == 0 {
                (found.progress.done, found.progress.ahead) = (0, 0);
            }
            if backlog.deeper.is_empty() == is_deeper {
                found.progress.timed = Default::default();
            }
            (found.backlog, found.engine) = (backlog, self.monitor.judge().map(|judge| judge.engine.clone()));
            found.failure = failure.filter(|_| !matches!(step, Step::Read)).or(found.failure.take());
            let (summary, results) = (summary(state), state.found.results.clone());
            let stored = event.store(state, |stored| {
                stored.summary = summary;
                if matches!(step, Step::Score) {
                    stored.picked = self.monitor.picked().to_vec();
                    stored.due = results.map(|own| own.standings.due()).unwrap_or_default();
                }
                Ok(())
            });
            stored.unwrap_or_else(|error| state.found.failure = Some(error.to_string()));
        });
    }

    fn read(&mut self, State { stored, switch, .. }: &State) -> anyhow::Result<()> {
        let folder = &self.event.folder;
        if !self.is_restored {
            let lost = self.monitor.restore(&folder.analysis_files());
            self.event.state().found.lost_values = lost;
            self.is_restored = true;
        }
        let (sender, heard) = std::sync::mpsc::channel();
        let job = Job::new(switch.clone(), move |event| match event {
            workflow::Event::Note(note) => drop(sender.send(note.to_string())),
            workflow::Event::Warning(note) if note.kind == Kind::NotInGames => {
                drop(sender.send(note.to_string()))
            }
            _ => {}
        });
        let engines = &self.engines;
        let engine = engines.choose(None).map_or_else(|| engines.installable.clone(), |(_, engine)| engine);
        let mut ledger = self.event.ledger();
        // A source may have been removed since, or the whole event.
        switch.check()?;
        ledger.settle(&stored.sources).context("the event's games cannot be kept")?;
        let faults = Vec::from_iter(ledger.unreadable(&stored.sources));
        let has_unreadable_file = faults.iter().any(|(source, ..)| source.is_followed);
        let unread = Vec::from_iter(
            faults
                .into_iter()
                .map(|(source, name, cause)| (stored.name_of_file(source, name), cause.to_owned())),
        );
        let request = ReadRequest {
            games: &Games::default().of_event(folder, stored),
            afresh: stored.afresh,
            engine,
            // Once the engines are found, the games are read again.
            is_at_hand: &|own: &Identity| {
                engines.state().found.is_none() || engines.choose(Some(own)).is_some()
            },
            deeper: &stored.deeper,
            picked: &stored.picked,
            unread: &unread,
        };
        let reading = self.monitor.read(request, &job)?;
        if std::mem::take(&mut self.must_prune) {
            self.monitor.prune(|game| ledger.holds(game));
        }
        let found = &mut self.event.state().found;
        found.has_unreadable_file = has_unreadable_file;
        (found.reading, found.notes) = (Some(reading), heard.try_iter().collect());
        Ok(())
    }

    fn score(&mut self, before: &State, job: &Job) -> anyhow::Result<()> {
        let results =
            self.monitor.score(job)?.zip(before.found.reading.clone()).map(|(standings, reading)| {
                let (backlog, has_deeper_fit) = (self.monitor.backlog(), self.monitor.deeper_fit().is_some());
                Arc::new(Results { standings, reading, backlog, has_deeper_fit, ratings: Default::default() })
            });
        let enrolment = Enrolment::of(results.as_ref().map(|results| results.standings.scores()));
        self.event.state().enrolment = enrolment;
        // The old results are freed after the lock is.
        let _old = std::mem::replace(&mut self.event.state().found.results, results);
        Ok(())
    }
}
