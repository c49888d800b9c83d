//! The turns of a corpus that await an engine, with each position listed once.

use std::cell::LazyCell;

use indexmap::IndexMap;
use shakmaty::{Chess, uci::UciMove};
use smallvec::SmallVec;

use super::searcher::Answers;
use super::{Corpus, record::Record};
use crate::engine::{Values, query::Query};
use crate::games::notation;
use crate::problem::{Kind, Problem};

/// What the engines did in one analysis.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Work {
    /// Positions that the engine searched. Each later search, such as a long line, counts as one more.
    pub searched: usize,
    /// Positions found in the cache.
    pub cached: usize,
    /// Each turn on which the engine kept failing: the game, the move and the cause.
    pub failures: Vec<Problem>,
}

/// For each position, the records and plies at which it occurs.
pub(super) struct Wanted(IndexMap<Query, SmallVec<[(usize, usize); 1]>>);

type Positions<'a> = LazyCell<Vec<Chess>, &'a dyn Fn() -> Vec<Chess>>;

impl Wanted {
    /// Collects the turns that `pick` gives for each record, each with the only moves to search, or none for all. It can
    /// ask for the position before each of the game's moves.
    fn collect(
        corpus: &Corpus,
        pick: impl Fn(&Record, &Positions<'_>) -> Vec<(usize, Vec<UciMove>)>,
    ) -> Wanted {
        let mut wanted = IndexMap::<_, SmallVec<_>>::new();
        for (index, record) in corpus.records.iter().enumerate() {
            let replay = || record.game.positions();
            let positions: Positions<'_> = LazyCell::new(&replay);
            for (ply, moves) in pick(record, &positions) {
                let query = Query::after(&positions, &record.game.moves[..ply]);
                wanted.entry(Query { candidates: moves.into(), ..query }).or_default().push((index, ply));
            }
        }
        wanted.shrink_to_fit();
        Wanted(wanted)
    }

    /// Collects the turns that `plies` picks from each record, given the position before each of its moves.
    pub fn of(corpus: &Corpus, plies: impl Fn(&Record, &[Chess]) -> Vec<usize>) -> Wanted {
        Wanted::collect(corpus, |record, positions| {
            plies(record, positions).into_iter().map(|ply| (ply, Vec::new())).collect()
        })
    }

    /// Collects the selected turns whose values lack a search. `owed` gives the moves to keep it to, if any.
    pub fn owing(corpus: &Corpus, owed: impl Fn(&Values) -> Option<Vec<UciMove>>) -> Wanted {
        Wanted::collect(corpus, |record, _| {
            record.selected_values().filter_map(|(ply, values)| Some((ply, owed(values)?))).collect()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn queries(&self) -> Vec<&Query> {
        self.0.keys().collect()
    }

    /// Hands each turn's answer to `store`, or `None` where the engine failed.
    pub fn deliver<T>(
        &self,
        answers: Answers<T>,
        corpus: &mut Corpus,
        work: &mut Work,
        store: impl Fn(&mut Record, usize, Option<&T>),
    ) {
        work.searched += answers.searched;
        work.cached += self.0.len() - answers.searched;
        for ((query, turns), outcome) in self.0.iter().zip(answers.outcomes) {
            for &(index, ply) in turns {
                let record = &mut corpus.records[index];
                store(record, ply, outcome.as_ref().ok());
                if let Err(error) = &outcome {
                    let (title, number) = (record.game.title(), notation::move_number(&query.position));
                    let message = format!("{title}, move {number} (position {}): {error}", query.text);
                    work.failures
                        .push(Problem::new(Kind::EngineFailed, message).with(error.problem().remedy));
                }
            }
        }
    }
}
