//! Analysing games that keep changing: a few sides at a time, and without losing values when they are read again.

use std::collections::{HashMap, HashSet};

use super::{AnalysisError, Corpus, Selected, SideIndex, record::Record};
use crate::games::{Game, duplicates::OPENING_PLIES};

impl Corpus {
    /// Keeps the games for which `keep` is true, and says whether there were others.
    pub(crate) fn keep_games(&mut self, keep: impl Fn(&Game) -> bool) -> bool {
        let before = self.records.len();
        self.records.retain(|record| keep(&record.game));
        self.records.len() < before
    }

    /// Takes over the values of `earlier` readings, wherever the moves up to a turn are the same. Gives back the
    /// games that have a value which none of these has taken.
    pub(super) fn take_values<'a>(
        &mut self,
        earlier: impl Iterator<Item = &'a Corpus>,
    ) -> Result<Corpus, AnalysisError> {
        let (mut valued, mut spare) = (Vec::new(), Corpus::default());
        for corpus in earlier.filter(|corpus| corpus.analysed_turns() > 0) {
            let Some(judge) = corpus.judge()? else { continue };
            self.convert(&judge.plan);
            self.add_judge(judge.clone(), "the analysis so far");
            spare.add_judge(judge.clone(), "the analysis so far");
            valued.extend(corpus.records.iter().filter(|record| !record.values.is_empty()));
        }
        self.judge()?;
        let opening = |record: &Record| record.game.moves[..record.game.plies().min(OPENING_PLIES)].to_vec();
        let mut by_opening: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, record) in valued.iter().enumerate() {
            by_opening.entry(opening(record)).or_default().push(index);
        }
        let mut is_taken = vec![false; valued.len()];
        for record in &mut self.records {
            for &index in by_opening.get(&opening(record)).into_iter().flatten() {
                let other = valued[index];
                let Some(shared) = record.game.shared_plies(&other.game) else { continue };
                record.take_values(other, shared);
                let is_used = |&ply: &usize| {
                    ply <= shared
                        && ply < record.game.plies()
                        && record.wanted.contains(&record.game.mover(ply))
                };
                is_taken[index] |= other.values.keys().all(is_used);
            }
            // Values that were shared with another game would make a side that is not selected look analysed.
            let Record { game, values, wanted, .. } = record;
            values.retain(|&ply, _| wanted.contains(&game.mover(ply)));
        }
        spare.records = valued
            .into_iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
            .map(|(record, _)| record.clone())
            .collect();
        Ok(spare)
    }
}

impl Selected {
    /// [`Corpus::take_values`].
    pub fn take_values<'a>(
        &mut self,
        earlier: impl Iterator<Item = &'a Corpus>,
    ) -> Result<Corpus, AnalysisError> {
        self.edit().take_values(earlier)
    }

    /// Each selected side that lacks values or long lines, with the number of searches that it is known to need.
    pub fn lacking(&self) -> Vec<(SideIndex, usize)> {
        let of_record = |(index, record): (usize, &Record)| {
            let positions = (!record.stored).then(|| record.game.positions());
            let owed = self.0.judges.iter().flat_map(|(judge, _)| record.owed(&judge.plan));
            let plies =
                Vec::from_iter(positions.iter().flat_map(|positions| record.missing(positions)).chain(owed));
            let count = |color| plies.iter().filter(|&&ply| record.game.mover(ply) == color).count();
            Vec::from_iter(record.wanted.iter().map(|&color| ((index, color), count(color))))
        };
        self.0.records.iter().enumerate().flat_map(of_record).filter(|(_, searches)| *searches > 0).collect()
    }

    /// [`Selected::unchecked_sides`], but not of games from analysis files. A command takes those values as they are, and
    /// must be able to repeat a result.
    pub fn unchecked_sides_of_pgn(&self) -> impl Iterator<Item = SideIndex> {
        self.unchecked_sides().filter(|(index, _)| !self.0.records[*index].is_in_analysis)
    }

    /// Does `work` while only these sides are selected.
    pub fn with_only<T>(&mut self, sides: &HashSet<SideIndex>, work: impl FnOnce(&mut Selected) -> T) -> T {
        let selected = Vec::from_iter(self.0.records.iter().map(|record| record.wanted.clone()));
        for (index, record) in self.edit().records.iter_mut().enumerate() {
            record.wanted.retain(|&color| sides.contains(&(index, color)));
        }
        let outcome = work(self);
        self.edit().records.iter_mut().zip(selected).for_each(|(record, wanted)| record.wanted = wanted);
        outcome
    }

    /// The games that have any values, to be stored. They come after the `spare` ones, since a later listing wins.
    pub fn values_with(&self, spare: &Corpus) -> Corpus {
        let valued = spare.records.iter().chain(&self.0.records).filter(|record| !record.values.is_empty());
        Corpus { records: valued.cloned().collect(), judges: self.0.judges.clone(), ..Corpus::default() }
    }
}
