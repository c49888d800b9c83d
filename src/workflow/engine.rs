//! Which engines a job runs, and having them value what the games lack.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;

use super::error::require;
use super::job::Job;
use super::settings::Settings;
use super::{JobWarning, Stage};
use crate::analysis::searcher::Searcher;
use crate::analysis::{Analysed, Analyzer, Judge, Rules, Selected, Work};
use crate::engine::{Engine, Plan};

/// The judging engine, and how it is run. No engine starts unless the games lack values.
///
/// The defaults are those of the command line, and so follow the user's environment and settings file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineSettings {
    /// A UCI engine. The default is the one that `touchstone engine` shows.
    pub path: Option<PathBuf>,
    /// Its command-line arguments.
    pub arguments: Vec<String>,
    /// Its UCI options, each a name and a value.
    pub options: Vec<(String, String)>,
    /// How positions are searched. The default is the input's plan, or else [`Plan::screen`].
    pub plan: Option<Plan>,
    /// How many engine processes run at once. The default is one for each core.
    pub jobs: Option<usize>,
    /// The folder for analysed positions. The default is `touchstone` in the user's cache folder.
    pub cache: Option<PathBuf>,
    /// An engine that reaches no new depth for this long is restarted.
    pub timeout: Duration,
    /// Whether the engine runs at a low priority.
    pub(crate) in_background: bool,
}

impl Default for EngineSettings {
    fn default() -> EngineSettings {
        let (path, arguments, options, plan, jobs, cache, in_background) = Default::default();
        EngineSettings {
            path,
            arguments,
            options,
            plan,
            jobs,
            cache,
            timeout: Engine::TIMEOUT,
            in_background,
        }
    }
}

impl EngineSettings {
    pub(crate) fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// Gives any engine the time-out, and makes it stop with the job.
    pub(crate) fn tie(&self, mut engine: Engine, job: &Job) -> Engine {
        (engine.cancel, engine.in_background) = (job.cancel.clone(), self.in_background);
        engine.timeout(self.timeout)
    }

    pub(crate) fn engine(&self, job: &Job) -> anyhow::Result<Engine> {
        let engine = self.arguments.iter().fold(Settings::engine(self.path.as_deref())?, Engine::argument);
        Ok(self
            .tie(self.options.iter().fold(engine, |engine, (name, value)| engine.option(name, value)), job))
    }

    /// Any engine behind the cache. It must be able to value `lines` moves at once.
    pub(crate) fn searcher(&self, engine: Engine, lines: usize, job: &Job) -> anyhow::Result<Searcher> {
        let cache = Settings::cache(self.cache.as_deref())?;
        Ok(Searcher::new(self.tie(engine, job), lines, self.jobs(), Some(&cache))?)
    }

    /// `earlier` is the judge of any analysis that the new values must join.
    pub(crate) fn analyzer(&self, earlier: Option<&Judge>, job: &Job) -> anyhow::Result<Analyzer> {
        let plan = self.plan.clone().or(earlier.map(|judge| judge.plan.clone())).unwrap_or_else(Plan::screen);
        Ok(Analyzer::new(
            self.engine(job)?,
            plan,
            self.jobs(),
            Some(&Settings::cache(self.cache.as_deref())?),
        )?)
    }

    /// Analyses what the games lack, if anything.
    pub(crate) fn analyse(&self, mut games: Selected, job: &Job) -> anyhow::Result<(Analysed, Work)> {
        self.plan.iter().for_each(|plan| games.convert(plan));
        if self.path.is_some() && !games.lacks_values()? {
            job.note("the input is analysed already, and its values are used; `touchstone analyze --again` analyses afresh");
        }
        self.fill(games, job)
    }

    /// Analyses the games under `plan`. If their stored values are of no use to that, the same engine starts afresh.
    pub(crate) fn analyse_under(
        &self,
        plan: &Plan,
        mut games: Selected,
        job: &Job,
    ) -> anyhow::Result<Analysed> {
        let own = EngineSettings { plan: Some(plan.clone()), ..self.clone() };
        games.convert(plan);
        if let Some(stored) = games.corpus().judge()?.filter(|judge| judge.plan != *plan) {
            let engine = own.analyzer(None, job)?.judge().engine.clone();
            ensure!(
                engine.matches(&stored.engine),
                "the input was analysed by {:#}, and the engine is {engine:#}; name the first with --engine",
                stored.engine
            );
            games.reopen(true);
        }
        Ok(own.fill(games, job)?.0)
    }

    fn fill(&self, games: Selected, job: &Job) -> anyhow::Result<(Analysed, Work)> {
        let (games, work) = if games.lacks_values()? {
            let progress = job.stage(Stage::Searching)?;
            let mut analyzer = self.analyzer(games.corpus().judge()?, job)?;
            games.analyse(&mut analyzer, &progress, &job.possible_stage(Stage::SearchingLongLines))?
        } else {
            (games.with_stored_values()?, Work::default())
        };
        job.warn(work.failures.iter().cloned().map(JobWarning::Engine));
        let judge = games.judge();
        let plan = self.plan.as_ref().unwrap_or(&judge.plan);
        ensure!(
            *plan == judge.plan,
            "the input was analysed by {judge}; for the plan `{0}`, first run `touchstone analyze --again --plan {0}` on it",
            plan.name()
        );
        Ok((games, work))
    }
}

/// A further engine, whose move at each turn is recorded. It changes neither the values nor the overall z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SecondEngine {
    /// A UCI engine.
    pub path: PathBuf,
    /// Its command-line arguments.
    pub arguments: Vec<String>,
    /// The depth of its search.
    pub depth: u8,
}

impl SecondEngine {
    pub(crate) const DEPTH: u8 = 14;

    /// This engine, at depth 14.
    pub fn new(path: impl Into<PathBuf>) -> SecondEngine {
        SecondEngine { path: path.into(), arguments: Vec::new(), depth: SecondEngine::DEPTH }
    }

    /// Finds the program. Jobs call this first, so that a wrong path costs no engine time.
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        require(self.depth > 0, "the second engine's depth must be at least 1")?;
        Ok(self.arguments.iter().fold(Engine::at(&self.path)?, Engine::argument))
    }

    /// Adds its moves at the turns that can count under `rules`, and returns the name that they are stored under.
    pub(super) fn consult(
        &self,
        games: &mut Analysed,
        settings: &EngineSettings,
        rules: &Rules,
        work: &mut Work,
        job: &Job,
    ) -> anyhow::Result<String> {
        let (progress, earlier) = (job.stage(Stage::SearchingSecondEngine)?, work.failures.len());
        let name = games.consult(
            &mut settings.searcher(self.engine()?, 1, job)?,
            self.depth,
            rules,
            work,
            &progress,
        )?;
        job.warn(work.failures[earlier..].iter().cloned().map(JobWarning::Engine));
        Ok(name)
    }
}
