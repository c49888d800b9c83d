//! Fills in the values that games lack, from the cache or from an engine.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use shakmaty::Position;

use super::searcher::{Answers, Progress, Searcher};
use super::wanted::{Wanted, Work};
use super::{AnalysisError, Corpus, History, Judge, Situation, spread};
use crate::engine::{Engine, Plan, Question, Values, leela, query::Query};
use crate::games::{Game, notation};
use crate::parallel::Parallel;

/// An engine, a plan and a cache. Its engine processes end when it is dropped.
pub(crate) struct Analyzer {
    searcher: Searcher,
    judge: Judge,
}

impl Analyzer {
    /// Prepares up to `jobs` engine processes. An engine that the cache knows is not started
    /// until a position needs it.
    ///
    /// # Errors
    /// If the cache cannot be opened, or the engine does not start or cannot follow the plan.
    pub fn new(
        engine: Engine,
        plan: Plan,
        jobs: usize,
        cache_folder: Option<&Path>,
    ) -> Result<Analyzer, AnalysisError> {
        let searcher = Searcher::new(engine, plan.deep_lines.into(), jobs, cache_folder)?;
        leela::refuse_as_judge(&searcher.identity().name)?;
        Ok(Analyzer { judge: Judge { engine: searcher.identity().clone(), plan }, searcher })
    }

    /// The engine and plan.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    pub(crate) fn engine(&self) -> &Engine {
        self.searcher.engine()
    }

    /// Asks the running engine for its identity, rather than trusting the cache.
    pub(crate) fn confirm(&mut self) -> Result<(), AnalysisError> {
        self.searcher.confirm()?;
        self.judge.engine.clone_from(self.searcher.identity());
        Ok(())
    }

    /// Analyses the selected turns that lack values. Stored values from another plan are kept if they include
    /// this plan's passes. Each callback hears of the number of positions searched and the total for
    /// one kind of search, the wide and deep passes first.
    ///
    /// # Errors
    /// If the engine or cache fails altogether, or the corpus has values from another judge.
    /// Single positions that fail are listed in the result instead.
    pub(super) fn complete(
        &mut self,
        corpus: &mut Corpus,
        [progress, later_progress @ ..]: [Progress<'_>; 4],
    ) -> Result<Work, AnalysisError> {
        let (plan, mut work) = (self.judge.plan.clone(), Work::default());
        corpus.convert(&plan);
        let wanted = Wanted::of(corpus, |record, positions| {
            record.missing(positions).filter(|_| !record.stored).collect()
        });
        let answers = self.answers(&plan.base(), &wanted, corpus, progress)?;
        wanted.deliver(answers, corpus, &mut work, |record, ply, values| {
            record.values.extend(values.map(|values| (ply, Arc::new(values.clone()))));
        });

        for (search, progress) in plan.later_searches().zip(later_progress) {
            let wanted = Wanted::owing(corpus, |values| search.due(values));
            if wanted.is_empty() {
                continue;
            }
            let answers = self.answers(&search, &wanted, corpus, progress)?;
            wanted.deliver(answers, corpus, &mut work, |record, ply, pass| {
                if let Some((values, pass)) = record.values.get_mut(&ply).zip(pass) {
                    plan.add(&search, Arc::make_mut(values), pass.clone());
                } else if search.is_owed() {
                    record.values.remove(&ply);
                }
            });
        }
        Ok(work)
    }

    /// Answers `question` for the wanted positions. The judge is added to the corpus first, so that a
    /// conflict with another judge is found before any engine time is spent.
    fn answers<Q: Question>(
        &mut self,
        question: &Q,
        wanted: &Wanted,
        corpus: &mut Corpus,
        progress: Progress<'_>,
    ) -> Result<Answers<Q::Answer>, AnalysisError> {
        let queries = wanted.queries();
        let found = self.searcher.look_up(question, &queries)?;
        self.judge.engine.clone_from(self.searcher.identity());
        corpus.add_judge(self.judge.clone(), &self.engine().path().to_string_lossy());
        corpus.judge()?;
        self.searcher.fill(question, &queries, found, progress)
    }

    /// The choice that faces the player after the last move of `game`.
    ///
    /// # Errors
    /// If there is no legal move, or the engine or cache fails.
    pub fn situation(&mut self, game: &Game) -> Result<Situation, AnalysisError> {
        self.confirm()?;
        self.confirmed_situation(game)
    }

    /// [`Analyzer::situation`] for several threads at once, after [`Analyzer::confirm`].
    pub(crate) fn confirmed_situation(&self, game: &Game) -> Result<Situation, AnalysisError> {
        let (positions, ply) = (game.positions(), game.plies());
        if positions[ply].legal_moves().is_empty() {
            return Err(AnalysisError::Position("there is no legal move in this position".to_owned()));
        }
        let spread = |ply: usize| -> Result<_, AnalysisError> {
            let values = self.values(Query::after(&positions, &game.moves[..ply]), true)?;
            Ok(spread::of(&values, &positions[ply], &self.judge.plan))
        };
        let earlier = ply
            .checked_sub(2)
            .filter(|&earlier| Plan::covers(&positions[earlier]))
            .map(spread)
            .transpose()?;
        let history = History::new(&game.moves[..ply], &positions, earlier.as_ref());
        Ok(Situation::new(positions[ply].clone(), spread(ply)?, history, game.timing(ply)))
    }

    /// A jump is checked only if `rechecks`.
    fn values(&self, query: Query, rechecks: bool) -> Result<Values, AnalysisError> {
        let plan = &self.judge.plan;
        let mut values = self.searcher.answer(&plan.base(), &query)?;
        for search in plan.later_searches().filter(|search| rechecks || search.is_owed()) {
            if let Some(moves) = search.due(&values) {
                let pass =
                    self.searcher.answer(&search, &Query { candidates: moves.into(), ..query.clone() })?;
                plan.add(&search, &mut values, pass);
            }
        }
        Ok(values)
    }

    /// Searches about `count` of the selected turns again, evenly spaced after a `start`. Returns how many, and those
    /// whose stored values this engine does not reproduce.
    pub(crate) fn differences(
        &mut self,
        corpus: &Corpus,
        [count, start]: [usize; 2],
        progress: Progress<'_>,
    ) -> Result<(usize, Vec<String>), AnalysisError> {
        self.confirm()?;
        let all =
            corpus.records.iter().flat_map(|own| own.selected_values().map(move |turn| (&own.game, turn)));
        let all = Vec::from_iter(all.filter(|(_, (_, values))| self.judge.plan.searches_owed(values) == 0));
        let (count, done) = (count.min(all.len()), AtomicUsize::new(0));
        let differing = (0..count).try_par_map(|number| {
            let (game, (ply, stored)) = all[(start % all.len() + number * all.len() / count) % all.len()];
            let query = Query::after(&game.positions(), &game.moves[..ply]);
            let place = format!("{}, move {}", game.title(), notation::move_number(&query.position));
            let again = self.values(query, stored.recheck.is_some())?;
            progress(done.fetch_add(1, Relaxed) + 1, count);
            Ok::<_, AnalysisError>((again != Values { mirrored: None, ..stored.clone() }).then_some(place))
        })?;
        Ok((count, differing.into_iter().flatten().collect()))
    }
}
