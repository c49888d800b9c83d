//! Analysing games that keep changing: a few sides at a time, and without losing values when they are read again.

use std::collections::{HashMap, HashSet};

use super::{AnalysisError, Analyzer, Corpus, Selected, SideIndex, Work, record::Record, searcher::Progress};
use crate::games::duplicates::OPENING_PLIES;

impl Selected {
    /// Takes over the values of an `earlier` reading, wherever the moves up to a turn are the same.
    pub fn take_values(&mut self, earlier: &Corpus) -> Result<(), AnalysisError> {
        let Some(judge) = earlier.judge()?.filter(|_| earlier.analysed_turns() > 0) else { return Ok(()) };
        self.0.convert(&judge.plan);
        self.0.add_judge(judge.clone(), "the analysis so far");
        self.0.judge()?;
        let opening = |record: &Record| record.game.moves[..record.game.plies().min(OPENING_PLIES)].to_vec();
        let mut by_opening: HashMap<_, Vec<&Record>> = HashMap::new();
        for record in earlier.records.iter().filter(|record| !record.values.is_empty()) {
            by_opening.entry(opening(record)).or_default().push(record);
        }
        for record in &mut self.0.records {
            for &other in by_opening.get(&opening(record)).into_iter().flatten() {
                record
                    .game
                    .shared_plies(&other.game)
                    .into_iter()
                    .for_each(|shared| record.take_values(other, shared));
            }
            // Values that were shared with another game would make a side that is not selected look analysed.
            let Record { game, values, wanted, .. } = record;
            values.retain(|&ply, _| wanted.contains(&game.mover(ply)));
        }
        Ok(())
    }

    /// Each selected side that lacks values or long lines, with the number of searches that it is known to need.
    pub fn lacking(&self) -> Vec<(SideIndex, usize)> {
        let of_record = |(index, record): (usize, &Record)| {
            let positions = record.game.positions();
            let owed = self.0.judges.iter().flat_map(|(judge, _)| record.owed(&judge.plan));
            let plies = Vec::from_iter(record.missing(&positions).filter(|_| !record.stored).chain(owed));
            let count = |color| plies.iter().filter(|&&ply| record.game.mover(ply) == color).count();
            Vec::from_iter(record.wanted.iter().map(|&color| ((index, color), count(color))))
        };
        self.0.records.iter().enumerate().flat_map(of_record).filter(|(_, searches)| *searches > 0).collect()
    }

    /// Has the engine compute what these sides lack.
    pub fn analyse_sides(
        &mut self,
        sides: &HashSet<SideIndex>,
        analyzer: &mut Analyzer,
        progress: Progress<'_>,
    ) -> Result<Work, AnalysisError> {
        let selected = Vec::from_iter(self.0.records.iter().map(|record| record.wanted.clone()));
        for (index, record) in self.0.records.iter_mut().enumerate() {
            record.wanted.retain(|&color| sides.contains(&(index, color)));
        }
        let work = analyzer.complete(&mut self.0, progress);
        self.0.records.iter_mut().zip(selected).for_each(|(record, wanted)| record.wanted = wanted);
        work
    }

    /// The games that have any values, to be stored.
    pub fn analysed_part(&self) -> Corpus {
        let records = self.0.records.iter().filter(|record| !record.values.is_empty()).cloned().collect();
        Corpus { records, judges: self.0.judges.clone(), ..Corpus::default() }
    }
}
