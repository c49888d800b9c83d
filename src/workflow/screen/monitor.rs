//! A screener that is kept running: it reads its games again as they change, and stores and restores their values.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chosen::Chosen;
use super::screener::Screener;
use super::valuation::{Batch, Valuation};
use super::{Screen, Standings};
use crate::analysis::{Corpus, Judge, Selected};
use crate::engine::{Identity, Plan};
use crate::fit::Fit;
use crate::games::roster::Roster;
use crate::games::{Game, InFull, Players, correction::Who};
use crate::problem::{Kind, Problem};
use crate::workflow::expectation::usual_kind;
use crate::workflow::{CheckedGames, Digest, EngineSettings, Games, Job, Papers};

pub(crate) struct Monitor {
    screener: Screener,
    /// They are kept open, since a rating list takes seconds to read.
    rosters: (Vec<PathBuf>, Arc<[Roster]>),
    chosen: Chosen,
    /// Whether the engine that made the values so far is at hand.
    has_engine: bool,
    /// The judge for which a fit for the deeper check was last sought.
    deeper_for: Option<Judge>,
}

/// Which work the engine is to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urgency {
    /// The screening, and the deeper checks that were asked for.
    Awaited,
    /// The rechecks that stored values lack, and then the deeper check of the highest scorers.
    Idle,
}

/// Values that are newer than the stored ones. It shares them with the screener, and copies nothing.
#[derive(Clone)]
pub(crate) struct Unsaved {
    games: Selected,
    spare: Arc<Corpus>,
}

impl Unsaved {
    fn of(valuation: &Valuation) -> Option<Unsaved> {
        let games = valuation.games.clone().filter(|games| matches!(games.corpus().judge(), Ok(Some(_))))?;
        valuation.is_unsaved.then(|| Unsaved { games, spare: valuation.spare.clone() })
    }

    /// What is to be stored.
    pub fn values(&self) -> Corpus {
        self.games.values_with(&self.spare)
    }
}

pub(crate) struct ReadRequest<'a> {
    pub games: &'a Games,
    /// Whether values in the inputs are not to be used.
    pub afresh: bool,
    /// Until there are any values, the games are checked against the fit for this engine.
    pub engine: Identity,
    pub is_at_hand: &'a dyn Fn(&Identity) -> bool,
    /// The players for whom the deeper check was asked, and those who have had it unasked.
    pub deeper: &'a [Who],
    pub picked: &'a [Who],
    /// The files that have not become inputs, each with the cause.
    pub unread: &'a [(String, String)],
}

/// The games as they were last read.
pub(crate) struct Reading {
    pub checked: CheckedGames,
    pub games: Selected,
    pub players: Arc<Players>,
    pub papers: Papers,
    pub digests: Vec<Digest>,
}

/// What the engine has yet to do.
#[derive(Clone, Default)]
pub(crate) struct Backlog {
    /// The searches that are [awaited](Urgency::Awaited).
    pub searches: usize,
    /// Those that are left for [idle](Urgency::Idle) time.
    pub idle_searches: usize,
    /// Whether any selected game has values already.
    pub has_values: bool,
    /// The ids of the players who await the screening, and of those who await a deeper check that was asked for.
    pub players: HashSet<String>,
    pub deeper: HashSet<String>,
    /// The same for the deeper checks that are left for idle time, or for a time when there is an engine.
    pub deeper_later: HashSet<String>,
    /// How many sides of games the engine has failed on.
    pub failed: usize,
}

impl Monitor {
    pub fn new(request: Screen) -> Monitor {
        let (rosters, chosen, has_engine, deeper_for) = Default::default();
        Monitor { screener: Screener::new(request), rosters, chosen, has_engine, deeper_for }
    }

    fn valuations(&self) -> [&Valuation; 2] {
        [&self.screener.field, &self.screener.deeper]
    }

    fn valuations_mut(&mut self) -> [&mut Valuation; 2] {
        [&mut self.screener.field, &mut self.screener.deeper]
    }

    /// Takes up the values that [`Monitor::save`] gave, from those of these files that exist. Says of each whether it
    /// was damaged, which costs only the time to search again.
    pub fn restore(&mut self, files: &[PathBuf; 2]) -> [bool; 2] {
        [0, 1].map(|index| {
            self.valuations_mut()[index].spare = Corpus::read(&[&files[index]]).unwrap_or_default().into();
            files[index].exists() && self.valuations()[index].judge().is_none()
        })
    }

    /// Each set of values that has changed since it was saved.
    pub fn unsaved(&self) -> [Option<Unsaved>; 2] {
        self.valuations().map(Unsaved::of)
    }

    /// Hands each set of values that has changed to `save`, with its file.
    pub fn save(
        &mut self,
        files: &[PathBuf; 2],
        save: impl Fn(&Path, Corpus) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        for (valuation, file) in self.valuations_mut().into_iter().zip(files) {
            Unsaved::of(valuation).map(|unsaved| save(file, unsaved.values())).transpose()?;
            valuation.is_unsaved = false;
        }
        Ok(())
    }

    /// Of the values that no selected game has, keeps only those of the games that `may_return`.
    pub fn prune(&mut self, may_return: impl Fn(&Game) -> bool) {
        for valuation in self.valuations_mut() {
            valuation.is_unsaved |= Arc::make_mut(&mut valuation.spare).keep_games(&may_return);
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.valuations().iter().any(|valuation| valuation.is_unsaved)
    }

    /// The engine and plan of the values so far.
    pub fn judge(&self) -> Option<&Judge> {
        self.screener.field.judge()
    }

    /// Reads the games again.
    pub fn read(&mut self, request: ReadRequest<'_>, job: &Job) -> anyhow::Result<Arc<Reading>> {
        let ReadRequest { games, afresh, engine, is_at_hand, deeper, picked, unread } = request;
        let mut games = games.clone();
        games.selection.in_full = InFull::Everyone;
        if self.rosters.0 != games.rosters {
            self.rosters = (games.rosters.clone(), games.open_rosters(job)?);
        }
        let read = games.read_with(self.rosters.1.clone(), job)?;
        let mut selected =
            if read.corpus().games().len() == 0 { read.all() } else { games.select(read, job)? };
        if afresh {
            selected.reopen(true);
        }
        self.screener.field.carry_over(&mut selected)?;
        // An event keeps the plan that it was begun under, unless that is a former part of the one that is asked for.
        let stored = selected.corpus().judge()?.map(|judge| &judge.plan).filter(|plan| plan.is_former());
        let asked = self.screener.request.engine.plan.clone();
        if let Some(plan) = asked.filter(|plan| stored.is_some_and(|stored| plan.holds(stored))) {
            selected.convert(&plan);
            self.screener.field.convert(&plan);
        }
        self.has_engine = selected.corpus().judge()?.is_some_and(|judge| is_at_hand(&judge.engine));
        if self.has_engine {
            selected.reopen(false);
        }
        self.screener.take(selected.clone())?;
        let (games, players) = (selected, self.screener.players.clone());
        let plan = self.screener.request.engine.plan.clone().unwrap_or_else(Plan::screen);
        let judge = self.judge().cloned().unwrap_or(Judge { engine, plan });
        let fit = self.screener.fit_for(&judge, games.corpus());
        let mut checked = CheckedGames::of(games.corpus(), &players, &fit);
        checked
            .skipped
            .extend(unread.iter().map(|(file, cause)| Problem::new(Kind::Broken, cause).in_file(file)));
        let (papers, digests) = job.with_sources(|sources| (sources.papers.clone(), sources.digests()));
        (self.chosen.asked, self.chosen.picked) = (deeper.to_vec(), picked.to_vec());
        self.choose_deeper()?;
        Ok(Arc::new(Reading { checked, games, players, papers, digests }))
    }

    /// The players who have had the deeper check unasked.
    pub fn picked(&self) -> &[Who] {
        &self.chosen.picked
    }

    /// The fit for the deeper check, if there is one for the engine.
    pub fn deeper_fit(&self) -> Option<&Fit> {
        self.screener.deeper.fit.as_deref()
    }

    fn choose_deeper(&mut self) -> anyhow::Result<()> {
        let Screener { request, players, field, deeper } = &mut self.screener;
        let Some(corpus) = field.games.as_ref().map(Selected::corpus) else { return Ok(()) };
        let Some(judge) = corpus.judge()? else { return Ok(()) };
        if self.deeper_for.replace(judge.clone()).as_ref() != Some(judge) {
            deeper.fit = request.deeper_fit(judge, usual_kind(corpus)).ok().map(Arc::new);
        }
        let sides = self.chosen.sides(players);
        self.screener.deepen(&sides)
    }

    /// The indices of the players whose deeper check is awaited. Without an engine nobody waits, since the screening stands.
    fn awaited(&self) -> HashSet<usize> {
        let (players, asked) = (&self.screener.players, self.chosen.asked.iter().filter(|_| self.has_engine));
        let seats = asked.filter_map(|who| who.find(players)?.seats().first());
        seats.filter_map(|seat| self.screener.field.seated.get(seat).copied()).collect()
    }

    pub fn backlog(&self) -> Backlog {
        let (Screener { players, field, deeper, .. }, awaited) = (&self.screener, self.awaited());
        let (is_awaited, is_for_later) =
            (|index| awaited.contains(&index), |index| !awaited.contains(&index));
        let ids = |valuation: &Valuation, is_meant: &dyn Fn(usize) -> bool| {
            let waiting = valuation.lacking.keys().filter(|&&index| is_meant(index));
            waiting.filter_map(|&index| players.all().get(index)).map(|player| Who::of(player).id()).collect()
        };
        Backlog {
            searches: field.searches_left(|_| true) + deeper.searches_left(is_awaited),
            idle_searches: field.rechecks + deeper.searches_left(is_for_later),
            has_values: field.has_values(),
            players: ids(field, &|_| true),
            deeper: ids(deeper, &is_awaited),
            deeper_later: ids(deeper, &is_for_later),
            failed: field.given_up.len() + deeper.given_up.len(),
        }
    }

    /// Analyses the next few players. A deeper check that was asked for goes first, since someone is waiting for it.
    pub fn search(&mut self, engine: &Path, urgency: Urgency, job: &Job) -> anyhow::Result<()> {
        let (asked, is_first) = (&self.screener.request.engine, self.judge().is_none());
        let engine = EngineSettings {
            path: Some(engine.to_owned()),
            plan: self.judge().map(|judge| judge.plan.clone()).or(asked.plan.clone()),
            in_background: true,
            ..asked.clone()
        };
        let (awaited, screener) = (self.awaited(), &mut self.screener);
        let (is_awaited, anyone) = (|index| awaited.contains(&index), Batch::NextPlayers(&|_| true));
        match urgency {
            Urgency::Awaited if screener.deeper.searches_left(is_awaited) > 0 => {
                screener.search_deeper(&engine, Batch::NextPlayers(&is_awaited), job)?
            }
            Urgency::Awaited => screener.search(&engine, anyone, job)?,
            Urgency::Idle if screener.field.rechecks > 0 => screener.search(&engine, Batch::Rechecks, job)?,
            Urgency::Idle => screener.search_deeper(&engine, anyone, job)?,
        }
        self.has_engine = true;
        if is_first { self.choose_deeper() } else { Ok(()) }
    }

    /// Stops the engines. This must follow the cancelling of a job, since they are tied to it.
    pub fn rest(&mut self) {
        self.valuations_mut().into_iter().for_each(|valuation| valuation.analyzer = None);
    }

    /// Gives the engine another try at the sides on which it has failed.
    pub fn retry(&mut self) {
        for valuation in self.valuations_mut() {
            valuation.given_up.clear();
            valuation.count_lacking();
        }
    }

    /// Screens the field on the values so far. `None` if there are none.
    pub fn score(&mut self, job: &Job) -> anyhow::Result<Option<Standings>> {
        if !self.screener.field.has_values() {
            return Ok(None);
        }
        let mut standings = self.screener.score(job)?;
        let players = self.screener.players.clone();
        if self.screener.field.lacking.is_empty() && self.chosen.pick(&standings.screening, &players) {
            self.choose_deeper()?;
        }
        self.screener.follow_up(&mut standings)?;
        self.chosen.note_done(&standings.screening, &players);
        Ok(Some(standings))
    }
}
