//! The values that an exported event brings.

use super::{AnalysisError, Corpus, DeeperChecks, Loaded, Selected};

impl Loaded {
    /// Gives an event's games its `values`, in the place of their own if `afresh`. They are then taken as they are, gaps
    /// included, so that they give the event's figures with no engine.
    pub fn with_export(
        mut self,
        values: &Corpus,
        deeper: DeeperChecks,
        afresh: bool,
    ) -> Result<Loaded, AnalysisError> {
        let Loaded(corpus) = &mut self;
        if afresh {
            corpus.judges.clear();
            corpus.records.iter_mut().for_each(|record| record.values.clear());
        }
        corpus.take_values([values].into_iter())?;
        if corpus.analysed_turns() > 0 {
            corpus
                .records
                .iter_mut()
                .for_each(|record| (record.stored, record.is_in_analysis) = (true, true));
            corpus.exports.push(deeper);
        }
        Ok(self)
    }
}

impl Corpus {
    /// Adds the values of the deeper checks that are of its own judge.
    pub(super) fn take_deeper_values(&mut self) {
        let Ok(Some(judge)) = self.judge().map(|judge| judge.cloned()) else { return };
        let mut deeper = Vec::from_iter(self.exports.iter().map(|export| export.values.clone()));
        deeper.retain(|values| values.judge().is_ok_and(|own| own.is_some_and(|own| own.matches(&judge))));
        self.take_values(deeper.iter().map(|values| &**values)).expect("they are all of one judge");
    }
}

impl Selected {
    /// The same sides, with only the values of the deeper checks that their exports bring. `None` if there are none.
    pub fn deeper_values(&self) -> Result<Option<Selected>, AnalysisError> {
        let mut games = self.clone();
        games.reopen(true);
        games.take_values(self.0.exports.iter().map(|export| &*export.values))?;
        Ok((games.0.analysed_turns() > 0).then_some(games))
    }
}
