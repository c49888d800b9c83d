//! Games whose values under one plan are filled in a few players at a time, and outlast each reading.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::analysis::{Analyzer, Corpus, Judge, Selected, SideIndex};
use crate::games::{Color, Players};
use crate::workflow::{EngineSettings, Job, Stage};

/// Players are added to a batch until it has so many searches. Between batches, the cores are idle for a moment.
const BATCH: usize = 240;

#[derive(Default)]
pub(super) struct Valuation {
    pub games: Option<Selected>,
    /// The values that no selected game has now, such as those of games that are left out. They await an undo.
    pub spare: Corpus,
    /// Whether it has values that are not stored.
    pub is_unsaved: bool,
    /// For each player who awaits the engine, by their index: their sides, and how many searches those need.
    pub lacking: IndexMap<usize, (Vec<SideIndex>, usize)>,
    /// The sides on which the engine kept failing, each with the length that its game had then.
    pub given_up: HashSet<(Vec<String>, Color, usize)>,
    pub analyzer: Option<Analyzer>,
    seated: HashMap<SideIndex, usize>,
}

fn attempt(corpus: &Corpus, (index, color): SideIndex) -> (Vec<String>, Color, usize) {
    (corpus.game(index).listings.clone(), color, corpus.game(index).plies())
}

impl Valuation {
    /// The engine and plan of the values so far.
    pub fn judge(&self) -> Option<&Judge> {
        self.games.iter().map(Selected::corpus).chain([&self.spare]).find_map(|corpus| corpus.judge().ok()?)
    }

    /// All its values, if any have changed since they were stored.
    pub fn unsaved(&self) -> Option<Corpus> {
        let all = self.games.as_ref().filter(|_| self.is_unsaved)?.values_with(&self.spare);
        all.judge().is_ok_and(|judge| judge.is_some()).then_some(all)
    }

    pub fn replace(&mut self, mut games: Selected, players: &Players) -> anyhow::Result<()> {
        self.spare =
            games.take_values([&self.spare].into_iter().chain(self.games.as_ref().map(Selected::corpus)))?;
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
    }

    pub fn searches_left(&self) -> usize {
        self.lacking.values().map(|(_, searches)| searches).sum()
    }

    /// Analyses all that the next few players lack. The engine is kept running for the next call.
    pub fn search(&mut self, engine: &EngineSettings, job: &Job) -> anyhow::Result<()> {
        let Some(games) = &mut self.games else { return Ok(()) };
        let (mut batch, mut searches) = (HashSet::new(), 0);
        for (sides, count) in self.lacking.values() {
            if searches < BATCH {
                batch.extend(sides);
                searches += count;
            }
        }
        let mut analyzer =
            self.analyzer.take().map_or_else(|| engine.analyzer(games.corpus().judge()?, job), Ok)?;
        let work = games.analyse_sides(&batch, &mut analyzer, &job.stage(Stage::Searching)?)?;
        let failed = games.lacking().into_iter().filter(|(side, _)| batch.contains(side));
        self.given_up.extend(failed.map(|(side, _)| attempt(games.corpus(), side)));
        job.warn_of_failures(&work.failures);
        (self.analyzer, self.is_unsaved) = (Some(analyzer), true);
        self.count_lacking();
        Ok(())
    }
}
