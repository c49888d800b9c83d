//! The moves of a second engine. Only its choices are recorded, never its values.
//!
//! They are used to test how often a player matches that engine, and as a cheat's moves when measuring how
//! much assistance can be detected.

use std::collections::BTreeSet;

use super::searcher::{Progress, Searcher};
use super::wanted::{Wanted, Work};
use super::{AnalysisError, Corpus, Judge, Rules, Side};
use crate::engine::{BestMove, Limit};

const BEFORE_LIMIT: &str = " at ";

/// The name under which a second engine's moves are stored.
pub(crate) fn name(engine: &str, limit: &str) -> String {
    format!("{engine}{BEFORE_LIMIT}{limit}")
}

/// Adds the engine's move at each selected, analysed turn that is close enough to count under
/// `rules`. Returns the name under which the moves are stored.
pub(super) fn consult(
    corpus: &mut Corpus,
    searcher: &mut Searcher,
    limit: Limit,
    rules: &Rules,
    work: &mut Work,
    progress: Progress<'_>,
) -> Result<String, AnalysisError> {
    searcher.confirm()?;
    let name = name(&searcher.identity().name, &limit.to_string());
    let wanted = Wanted::of(corpus, |record, _| {
        let known = |ply: &usize| record.second_moves.get(&name).is_some_and(|moves| moves.contains_key(ply));
        let close = record.selected_values().filter(|(_, values)| values.is_within(rules.max_advantage));
        close.map(|(ply, _)| ply).filter(|ply| !known(ply)).collect()
    });
    let answers = searcher.answers(&BestMove::within(limit), &wanted.queries(), progress)?;
    wanted.deliver(answers, corpus, work, |record, ply, choice| {
        record.second_moves.entry(name.clone()).or_default().extend(choice.map(|&choice| (ply, choice)));
    });
    Ok(name)
}

/// The second engines that have a move at any of these sides' turns.
pub(crate) fn names<'a>(sides: impl IntoIterator<Item = &'a Side>) -> BTreeSet<&'a str> {
    let turns = sides.into_iter().flat_map(|side| &side.turns);
    turns.flat_map(|turn| &turn.second_moves).map(|(name, _)| name.as_str()).collect()
}

impl Judge {
    /// Whether the second engine of this name is the judging engine, at a depth to which the plan searches too.
    pub(crate) fn repeats_itself_as(&self, name: &str) -> bool {
        let deepest = self.plan.long.map_or(self.plan.deep_depth, |long| long.depth);
        let own = |depth: u8| format!("{}{BEFORE_LIMIT}{}", self.engine.name, Limit::Depth(depth));
        (1..=deepest).any(|depth| own(depth) == name)
    }
}
