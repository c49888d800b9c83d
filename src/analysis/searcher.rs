//! An engine behind the cache, which answers each question about a position at most once.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;

use super::{AnalysisError, cache::Cache};
use crate::engine::{
    Build, Engine, EngineError, Identity, Question, pool::EnginePool, query::Query, uci::Uci,
};
use crate::parallel::Parallel;

/// A callback that receives the number of items done, such as positions searched, and the total.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A long run first searches about this many evenly spaced positions, to estimate how long it will take.
pub(crate) const TIMING_SAMPLE: usize = 48;

pub(crate) struct Searcher {
    pool: EnginePool,
    cache: Cache,
    identity: Identity,
    /// The hash of the engine's executable, so that two builds are never confused even if they agree on the
    /// few positions of the fingerprint.
    digest: String,
    /// How many moves the engine must be able to value at once.
    lines: usize,
    /// Whether `identity` came from the running engine, and not just from the cache.
    confirmed: bool,
}

/// The answer for each position, or why the engine kept failing on it.
pub(crate) struct Answers<T> {
    pub outcomes: Vec<Result<T, EngineError>>,
    /// How many positions were not in the cache.
    pub searched: usize,
}

impl Searcher {
    /// Opens the cache. An engine that the cache knows is not started until a position needs it.
    pub fn new(
        engine: Engine,
        lines: usize,
        jobs: usize,
        cache_folder: Option<&Path>,
    ) -> Result<Searcher, AnalysisError> {
        let (cache, pool) = (Cache::open(cache_folder)?, EnginePool::new(engine, jobs));
        let known = cache.program(&stamp(pool.engine())?)?;
        let confirmed = known.is_none();
        let (identity, digest) = known.map_or_else(|| identify(&pool, &cache, lines), Ok)?;
        Ok(Searcher { pool, cache, identity, digest, lines, confirmed })
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn engine(&self) -> &Engine {
        self.pool.engine()
    }

    /// Asks the running engine for its identity, which may have changed behind an unchanged wrapper script.
    pub fn confirm(&mut self) -> Result<(), AnalysisError> {
        if !self.confirmed {
            (self.identity, self.digest) = identify(&self.pool, &self.cache, self.lines)?;
            self.confirmed = true;
        }
        Ok(())
    }

    /// Stops the engine's processes. They restart when they are next needed.
    pub fn rest(&self) {
        self.pool.rest();
    }

    fn shelf(&self, question: &impl Question) -> Result<i64, AnalysisError> {
        let judge = json!({ "engine": self.identity, "plan": question });
        self.cache.shelf(&json!([judge, self.digest, self.pool.engine().arguments]).to_string())
    }

    /// Looks up the cached answers. If any is missing, it also confirms the engine's identity.
    pub fn look_up<Q: Question>(
        &mut self,
        question: &Q,
        queries: &[&Query],
    ) -> Result<Vec<Option<Q::Answer>>, AnalysisError> {
        let shelf = self.shelf(question)?;
        let look_up = |query: &&Query| {
            self.pool.engine().cancel.check()?;
            self.cache.get(shelf, &query.key())
        };
        let found: Vec<Option<_>> = queries.iter().try_par_map(look_up)?;
        if found.iter().any(Option::is_none) {
            self.confirm()?;
        }
        if self.shelf(question)? == shelf { Ok(found) } else { self.look_up(question, queries) }
    }

    /// Searches the positions that [`Searcher::look_up`] has not `found`.
    pub fn fill<Q: Question>(
        &self,
        question: &Q,
        queries: &[&Query],
        found: Vec<Option<Q::Answer>>,
        progress: Progress<'_>,
    ) -> Result<Answers<Q::Answer>, AnalysisError> {
        let (shelf, done) = (self.shelf(question)?, AtomicUsize::new(0));
        let absent = (0..found.len()).filter(|&index| found[index].is_none());
        let step = (absent.clone().count() / TIMING_SAMPLE).max(1);
        let (first, rest): (Vec<_>, Vec<_>) = absent.enumerate().partition(|(place, _)| place % step == 0);
        let absent: Vec<usize> = first.into_iter().chain(rest).map(|(_, index)| index).collect();
        let outcomes: Vec<OnceLock<_>> =
            found.into_iter().map(|found| found.map(Ok).map_or_else(OnceLock::new, OnceLock::from)).collect();
        let work = |uci: &mut Uci, &index: &usize| match self.cache.get(shelf, &queries[index].key()) {
            // Another run has searched it meanwhile. A cache error is ignored here, and reported on writing.
            Ok(Some(answer)) => Ok(answer),
            _ => question.ask(uci, queries[index]),
        };
        progress(0, absent.len());
        self.pool.run_all(&absent, work, |job, outcome| -> Result<(), AnalysisError> {
            if let Ok(answer) = &outcome {
                self.cache.put(shelf, &queries[absent[job]].key(), answer)?;
            }
            outcomes[absent[job]].get_or_init(|| outcome);
            progress(done.fetch_add(1, Relaxed) + 1, absent.len());
            Ok(())
        })?;
        let outcomes = outcomes.into_iter().filter_map(OnceLock::into_inner).collect();
        Ok(Answers { outcomes, searched: absent.len() })
    }

    pub fn answers<Q: Question>(
        &mut self,
        question: &Q,
        queries: &[&Query],
        progress: Progress<'_>,
    ) -> Result<Answers<Q::Answer>, AnalysisError> {
        let found = self.look_up(question, queries)?;
        self.fill(question, queries, found, progress)
    }

    /// Answers one query. Several threads may call this at once, after [`Searcher::confirm`].
    pub fn answer<Q: Question>(&self, question: &Q, query: &Query) -> Result<Q::Answer, AnalysisError> {
        let shelf = self.shelf(question)?;
        if let Some(answer) = self.cache.get(shelf, &query.key())? {
            return Ok(answer);
        }
        let answer = self.pool.run(|uci| question.ask(uci, query))??;
        self.cache.put(shelf, &query.key(), &answer)?;
        Ok(answer)
    }
}

/// A key that changes whenever the program's file, arguments or options do.
pub(crate) fn stamp(engine: &Engine) -> Result<String, EngineError> {
    let describe = || -> std::io::Result<String> {
        let (path, file) = (engine.path().canonicalize()?, engine.path().metadata()?);
        let modified =
            file.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos().to_string();
        Ok(json!([path.to_string_lossy(), file.len(), modified, engine.arguments, engine.options])
            .to_string())
    };
    describe().map_err(|error| EngineError::Start(engine.path().to_owned(), error))
}

/// How an engine was built. It is started only if the cache in `folder` does not know it.
pub(crate) fn build_of(engine: &Engine, folder: Option<&Path>) -> Result<Build, AnalysisError> {
    let (cache, stamp) = (Cache::open(folder)?, stamp(engine)?);
    let shelf = cache.shelf("builds")?;
    if let Some(known) = cache.get(shelf, &stamp)? {
        return Ok(known);
    }
    let build = Build::of(engine)?;
    cache.put(shelf, &stamp, &build).map(|()| build)
}

fn identify(pool: &EnginePool, cache: &Cache, lines: usize) -> Result<(Identity, String), AnalysisError> {
    let path = pool.engine().path();
    let (identity, digest) = rayon::join(
        || pool.run(|uci| uci.require_lines(lines).and_then(|()| Identity::of(uci))),
        || {
            std::fs::File::open(path)
                .and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()))
        },
    );
    let (identity, digest) =
        (identity??, digest.map_err(|error| EngineError::Start(path.to_owned(), error))?.to_string());
    cache.note_program(&stamp(pool.engine())?, &identity, &digest)?;
    Ok((identity, digest))
}
