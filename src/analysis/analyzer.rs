//! Fills in the values that games lack, from the cache or from an engine.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indexmap::IndexMap;
use rayon::prelude::*;
use shakmaty::Position;

use super::turn::History;
use super::{AnalysisError, Corpus, Judge, Situation, Spread, cache::Cache};
use crate::engine::{Engine, EngineError, Identity, Plan, Values, pool::Pool, query::Query, uci::Uci};
use crate::games::{Game, notation};

/// What a run of the [`Analyzer`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Work {
    /// Positions that the engine searched.
    pub searched: usize,
    /// Positions found in the cache.
    pub cached: usize,
    /// Each turn on which the engine kept failing: the game, the move and the cause.
    pub failures: Vec<String>,
}

/// An engine, a plan and a cache. Its engine processes end when it is dropped.
pub struct Analyzer {
    pool: Pool,
    cache: Cache,
    judge: Judge,
    shelf: i64,
    /// Whether the engine has run, and so `judge` is more than the cache's memory of it.
    confirmed: bool,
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
        let cache = Cache::open(cache_folder)?;
        let pool = Pool::new(engine, jobs);
        let known = cache.program(&stamp(pool.engine())?)?;
        let confirmed = known.is_none();
        let program = known.map_or_else(|| identify(&pool, &cache, &plan), Ok)?;
        let (judge, shelf) = file_under(&pool, &cache, program, plan)?;
        Ok(Analyzer { pool, cache, judge, shelf, confirmed })
    }

    /// The engine and plan.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// Asks the engine itself who it is: behind an unchanged wrapper script it may have changed.
    pub(crate) fn confirm(&mut self) -> Result<(), AnalysisError> {
        if !self.confirmed {
            let program = identify(&self.pool, &self.cache, &self.judge.plan)?;
            (self.judge, self.shelf) = file_under(&self.pool, &self.cache, program, self.judge.plan.clone())?;
            self.confirmed = true;
        }
        Ok(())
    }

    /// Analyses the selected turns that have no values. `progress` hears how many of how many
    /// positions are searched.
    ///
    /// # Errors
    /// If the engine or cache fails altogether, or the corpus has values from another judge.
    /// Single positions that fail are listed in the result instead.
    pub fn complete(
        &mut self,
        corpus: &mut Corpus,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Work, AnalysisError> {
        let mut wanted: IndexMap<String, (Query, Vec<(usize, usize)>)> = IndexMap::new();
        for (index, record) in corpus.records.iter().enumerate().filter(|(_, record)| !record.stored) {
            let positions = record.game.positions();
            for ply in record.missing(&positions) {
                let query = Query::after(&positions, &record.game.moves[..ply]);
                wanted.entry(query.key()).or_insert((query, Vec::new())).1.push((index, ply));
            }
        }
        let queries: Vec<&Query> = wanted.values().map(|(query, _)| query).collect();
        let mut found = self.look_up(&queries)?;
        if !self.confirmed && found.iter().any(Option::is_none) {
            let shelf = self.shelf;
            self.confirm()?;
            if shelf != self.shelf {
                found = self.look_up(&queries)?;
            }
        }
        corpus.add_judge(self.judge.clone(), &self.pool.engine().path().to_string_lossy());
        corpus.judge()?;

        let absent: Vec<&Query> = queries
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.is_none())
            .map(|(query, _)| *query)
            .collect();
        let mut work =
            Work { searched: absent.len(), cached: found.len() - absent.len(), failures: Vec::new() };
        let mut searched = self.search(&absent, progress)?.into_iter();
        for ((query, turns), found) in wanted.values().zip(found) {
            let Some(outcome) = found.map(Ok).or_else(|| searched.next()) else { break };
            for &(index, ply) in turns {
                let record = &mut corpus.records[index];
                match &outcome {
                    Ok(values) => drop(record.values.insert(ply, values.clone())),
                    Err(error) => work.failures.push(format!(
                        "{}, move {} (position {}): {error}",
                        record.game.title(),
                        notation::move_number(&query.position),
                        query.text
                    )),
                }
            }
        }
        Ok(work)
    }

    fn look_up(&self, queries: &[&Query]) -> Result<Vec<Option<Values>>, AnalysisError> {
        queries.par_iter().map(|query| self.cache.get(self.shelf, &query.key())).collect()
    }

    fn search(
        &self,
        queries: &[&Query],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Vec<Result<Values, EngineError>>, AnalysisError> {
        let outcomes: Vec<OnceLock<_>> = queries.iter().map(|_| OnceLock::new()).collect();
        let done = AtomicUsize::new(0);
        let work = |uci: &mut Uci, query: &&Query| match self.cache.get(self.shelf, &query.key()) {
            // Another run has searched it meanwhile. A cache that fails is reported on writing.
            Ok(Some(values)) => Ok(values),
            _ => self.judge.plan.run(uci, query),
        };
        progress(0, queries.len());
        self.pool.run_all(queries, work, |index, outcome| -> Result<(), AnalysisError> {
            if let Ok(values) = &outcome {
                self.cache.put(self.shelf, &queries[index].key(), values)?;
            }
            outcomes[index].get_or_init(|| outcome);
            progress(done.fetch_add(1, Relaxed) + 1, queries.len());
            Ok(())
        })?;
        Ok(outcomes.into_iter().filter_map(OnceLock::into_inner).collect())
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
            let values = self.values(&Query::after(&positions, &game.moves[..ply]))?;
            Ok(Spread::of(&values, &positions[ply], &self.judge.plan))
        };
        let earlier = ply
            .checked_sub(2)
            .filter(|&earlier| Plan::covers(&positions[earlier]))
            .map(spread)
            .transpose()?;
        let history = History::new(&game.moves[..ply], &positions, earlier.as_ref());
        Ok(Situation::new(positions[ply].clone(), spread(ply)?, history))
    }

    fn values(&self, query: &Query) -> Result<Values, AnalysisError> {
        if let Some(values) = self.cache.get(self.shelf, &query.key())? {
            return Ok(values);
        }
        let values = self.pool.run(|uci| self.judge.plan.run(uci, query))??;
        self.cache.put(self.shelf, &query.key(), &values)?;
        Ok(values)
    }

    /// Checks that this engine gives the values stored in `corpus`, in `count` turns spread over it.
    pub(crate) fn reproduces(&mut self, corpus: &Corpus, count: usize) -> Result<bool, AnalysisError> {
        self.confirm()?;
        let turns = corpus
            .records
            .iter()
            .flat_map(|record| record.values.iter().map(move |turn| (&record.game, turn)));
        for (game, (&ply, stored)) in turns.step_by((corpus.analysed_turns() / count).max(1)) {
            if self.values(&Query::after(&game.positions(), &game.moves[..ply]))? != *stored {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Changes whenever the program's file, arguments or options do.
fn stamp(engine: &Engine) -> Result<String, EngineError> {
    let describe = || -> std::io::Result<String> {
        let (path, file) = (engine.path().canonicalize()?, engine.path().metadata()?);
        let modified =
            file.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos().to_string();
        Ok(serde_json::json!([
            path.to_string_lossy(),
            file.len(),
            modified,
            engine.arguments,
            engine.options
        ])
        .to_string())
    };
    describe().map_err(|error| EngineError::Start(engine.path().to_owned(), error))
}

fn identify(pool: &Pool, cache: &Cache, plan: &Plan) -> Result<(Identity, String), AnalysisError> {
    pool.run(|uci| plan.suits(uci))??;
    let (identity, path) = (pool.identify()?, pool.engine().path());
    let digest =
        std::fs::File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    let digest = digest.map_err(|error| EngineError::Start(path.to_owned(), error))?.to_string();
    cache.note_program(&stamp(pool.engine())?, &identity, &digest)?;
    Ok((identity, digest))
}

/// The file's digest is part of the key, so that two builds are never confused even where they
/// agree on the fingerprint's few positions.
fn file_under(
    pool: &Pool,
    cache: &Cache,
    (engine, digest): (Identity, String),
    plan: Plan,
) -> Result<(Judge, i64), AnalysisError> {
    let judge = Judge { engine, plan };
    let shelf = cache.shelf(&serde_json::json!([judge, digest, pool.engine().arguments]).to_string())?;
    Ok((judge, shelf))
}
