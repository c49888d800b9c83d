//! Games whose values under one plan are filled in a few players at a time, and outlast each reading.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::analysis::{Analyzer, Corpus, Judge, Selected, SideIndex};
use crate::assess::Earlier;
use crate::engine::Plan;
use crate::fit::Fit;
use crate::games::{Color, Players};
use crate::workflow::{EngineSettings, Job};

/// Players are added to a batch until it has so many searches. Between batches, the cores are idle for a moment.
const BATCH: usize = 240;

/// How much of what the games lack is analysed at once.
#[derive(Clone, Copy)]
pub(super) enum Batch<'a> {
    Everything,
    /// The next few of the players whose index passes this test. The engine is then kept running for the next batch.
    NextPlayers(&'a dyn Fn(usize) -> bool),
    /// The values that jumped, and were stored without a recheck.
    Rechecks,
}

#[derive(Default)]
pub(super) struct Valuation {
    pub games: Option<Selected>,
    pub fit: Option<Arc<Fit>>,
    pub earlier: Earlier,
    /// The values that no selected game has now, such as those of games that are left out. They await an undo.
    pub spare: Arc<Corpus>,
    /// Whether it has values that are not stored.
    pub is_unsaved: bool,
    /// For each player who awaits the engine, by their index: their sides, and how many searches those need.
    pub lacking: IndexMap<usize, (Vec<SideIndex>, usize)>,
    /// The sides on which the engine kept failing, each with the length that its game had then.
    pub given_up: HashSet<(Vec<String>, Color, usize)>,
    /// How many values await a recheck, once nothing else is lacking. One on which the engine fails is not tried again.
    pub rechecks: usize,
    pub analyzer: Option<Analyzer>,
    pub seated: HashMap<SideIndex, usize>,
}

fn attempt(corpus: &Corpus, (index, color): SideIndex) -> (Vec<String>, Color, usize) {
    (corpus.game(index).listings.clone(), color, corpus.game(index).plies())
}

impl Valuation {
    /// The engine and plan of the values so far.
    pub fn judge(&self) -> Option<&Judge> {
        self.games
            .iter()
            .map(Selected::corpus)
            .chain([&*self.spare])
            .find_map(|corpus| corpus.judge().ok()?)
    }

    pub fn has_values(&self) -> bool {
        self.games.as_ref().is_some_and(|games| games.corpus().analysed_turns() > 0)
    }

    /// Takes the values so far as those of `plan`, which may then owe searches.
    pub fn convert(&mut self, plan: &Plan) {
        if self.judge().is_some_and(|judge| judge.plan != *plan) {
            Arc::make_mut(&mut self.spare).convert(plan);
            self.games.iter_mut().for_each(|games| games.convert(plan));
        }
    }

    /// Gives the values so far to the games that are about to replace these, and keeps the rest as spare.
    pub fn carry_over(&mut self, games: &mut Selected) -> anyhow::Result<()> {
        let earlier = [&*self.spare].into_iter().chain(self.games.as_ref().map(Selected::corpus));
        self.spare = games.take_values(earlier)?.into();
        Ok(())
    }

    pub fn set(&mut self, games: Selected, players: &Players) -> anyhow::Result<()> {
        games.corpus().judge()?;
        let seats = players
            .all()
            .iter()
            .enumerate()
            .flat_map(|(index, player)| player.seats().iter().map(move |&seat| (seat, index)));
        (self.seated, self.games) = (seats.collect(), Some(games));
        self.count_lacking();
        Ok(())
    }

    pub fn count_lacking(&mut self) {
        self.lacking.clear();
        let Some(games) = &self.games else { return };
        for (side, searches) in games.lacking() {
            if let Some(&player) =
                self.seated.get(&side).filter(|_| !self.given_up.contains(&attempt(games.corpus(), side)))
            {
                let (sides, total) = self.lacking.entry(player).or_default();
                sides.push(side);
                *total += searches;
            }
        }
        self.rechecks = if self.lacking.is_empty() { games.unchecked_sides_of_pgn().count() } else { 0 };
    }

    /// The searches that the players whose index passes a test are known to need.
    pub fn searches_left(&self, is_meant: impl Fn(usize) -> bool) -> usize {
        self.lacking.iter().filter(|(player, _)| is_meant(**player)).map(|(_, (_, searches))| searches).sum()
    }

    fn next_players(&self, is_meant: impl Fn(usize) -> bool) -> HashSet<SideIndex> {
        let (mut batch, mut searches) = (HashSet::new(), 0);
        for (&player, (sides, count)) in &self.lacking {
            if searches < BATCH && is_meant(player) {
                batch.extend(sides);
                searches += count;
            }
        }
        batch
    }

    pub fn search(&mut self, engine: &EngineSettings, batch: Batch<'_>, job: &Job) -> anyhow::Result<()> {
        let (mut analyzer, is_recheck) = (self.analyzer.take(), matches!(batch, Batch::Rechecks));
        let sides = match batch {
            Batch::Everything => None,
            Batch::NextPlayers(is_meant) => Some(self.next_players(is_meant)),
            Batch::Rechecks => Some(self.games.iter().flat_map(Selected::unchecked_sides_of_pgn).collect()),
        };
        if is_recheck && analyzer.is_none() {
            // No recheck is owed, so the engine would not be started for one.
            analyzer = Some(engine.analyzer(self.judge(), job)?);
        }
        let Some(games) = &mut self.games else { return Ok(()) };
        let mut complete = |games: &mut Selected| engine.complete(games, &mut analyzer, job);
        match &sides {
            Some(sides) => games.with_only(sides, complete)?,
            None => complete(games)?,
        };
        let failed = games
            .lacking()
            .into_iter()
            .filter(|(side, _)| sides.as_ref().is_none_or(|sides| sides.contains(side)));
        self.given_up.extend(failed.map(|(side, _)| attempt(games.corpus(), side)));
        (self.analyzer, self.is_unsaved) = (analyzer.filter(|_| sides.is_some()), true);
        self.count_lacking();
        if is_recheck {
            self.rechecks = 0;
        }
        Ok(())
    }
}
