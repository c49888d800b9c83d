//! Which engines a job runs, and having them value what the games lack.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use anyhow::ensure;

use super::job::Job;
use super::settings::Settings;
use super::{Expectation, Stage, engine_choice};
use crate::analysis::searcher::{Searcher, build_of};
use crate::analysis::{Analysed, Analyzer, Judge, Selected, Work};
use crate::engine::{Engine, Identity, Plan};
use crate::fit::{Fit, FitError};
use crate::problem::{Kind, Problem, Remedy};

/// From so many searches on, a slow build is worth a note.
const MANY_SEARCHES: usize = 1000;
/// From so many positions on, the user is told that the plan's later searches take most of the time.
const MANY_POSITIONS: usize = 100;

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
    pub(crate) purpose: Option<Purpose>,
}

/// What the values will be set against. It guides the choice of engine, and is checked before any search.
#[derive(Clone, Debug)]
pub(crate) struct Purpose {
    expectation: Expectation,
    /// Whether the job can give nothing without it.
    is_needed: bool,
}

impl Purpose {
    fn fit(&self) -> Option<&Fit> {
        if let Expectation::Fit(fit) = &self.expectation { Some(fit) } else { None }
    }

    fn engine(&self) -> Option<&Identity> {
        self.fit().map(|fit| &fit.judge().engine)
    }
}

impl Default for EngineSettings {
    fn default() -> EngineSettings {
        let (path, arguments, options, plan, jobs, cache, in_background, purpose) = Default::default();
        EngineSettings {
            path,
            arguments,
            options,
            plan,
            jobs,
            cache,
            timeout: Engine::TIMEOUT,
            in_background,
            purpose,
        }
    }
}

impl EngineSettings {
    /// For a job that gives more with this expectation, and something without it.
    pub(crate) fn wanting(&self, expectation: Expectation) -> EngineSettings {
        self.with_purpose(Purpose { expectation, is_needed: false })
    }

    /// For a job that fails unless this expectation holds for the engine and plan.
    pub(crate) fn needing(&self, expectation: Expectation) -> EngineSettings {
        self.with_purpose(Purpose { expectation, is_needed: true })
    }

    fn with_purpose(&self, purpose: Purpose) -> EngineSettings {
        EngineSettings { plan: self.plan_for(purpose.fit()), purpose: Some(purpose), ..self.clone() }
    }

    /// The plan that is asked for. A former plan cannot be named, so a fit for one brings it along, as the user's `full`.
    pub(super) fn plan_for(&self, fit: Option<&Fit>) -> Option<Plan> {
        let is_open = self.plan.as_ref().is_none_or(|plan| *plan == Plan::full());
        let former = fit.map(|fit| &fit.judge().plan).filter(|plan| is_open && plan.is_former());
        former.or(self.plan.as_ref()).cloned()
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// Gives any engine the time-out, and makes it stop with the job.
    pub(crate) fn tie(&self, mut engine: Engine, job: &Job) -> Engine {
        (engine.cancel, engine.in_background) = (job.cancel.clone(), self.in_background);
        engine.timeout(self.timeout)
    }

    pub(crate) fn engine(&self, job: &Job) -> anyhow::Result<Engine> {
        self.engine_after(None, job)
    }

    /// `earlier` is the judge of any analysis that the engine's values must join.
    pub(super) fn engine_after(&self, earlier: Option<&Judge>, job: &Job) -> anyhow::Result<Engine> {
        let wanted = earlier.map(|judge| &judge.engine).or(self.purpose.as_ref().and_then(Purpose::engine));
        let cache = Settings::cache(self.cache.as_deref()).ok();
        let engine = engine_choice::choose(self.path.as_deref(), wanted, cache.as_deref())?;
        let engine = self.arguments.iter().fold(engine, Engine::argument);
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
            self.engine_after(earlier, job)?,
            plan,
            self.jobs(),
            Some(&Settings::cache(self.cache.as_deref())?),
        )?)
    }

    /// Takes the stored values as those of the plan, as far as that needs no engine.
    pub(super) fn adopt(&self, games: &mut Selected, job: &Job) -> anyhow::Result<()> {
        self.plan.iter().for_each(|plan| games.convert(plan));
        self.note_if_unused(games, job)
    }

    fn note_if_unused(&self, games: &Selected, job: &Job) -> anyhow::Result<()> {
        if self.path.is_some() && games.corpus().exports.is_empty() && !games.lacks_values()? {
            let message = "the input is analysed already, and its values are used";
            job.report([Problem::new(Kind::Remark, message).with(Remedy::AnalyseAgain(None))]);
        }
        Ok(())
    }

    /// The engine that made the stored values, if it is here.
    fn at_hand(&self, games: &Selected, job: &Job) -> Option<Analyzer> {
        let stored = games.corpus().judge().ok()??;
        self.analyzer(Some(stored), job).ok().filter(|own| own.judge().engine.matches(&stored.engine))
    }

    /// Lets that engine analyse the selected turns that analysis files lack. Without it, results report them. An export is
    /// left as it is, since it must give its event's figures again.
    pub(super) fn reopen_if_at_hand(&self, games: &mut Selected, job: &Job) {
        if games.corpus().exports.is_empty()
            && games.has_turns_left_out()
            && self.at_hand(games, job).is_some()
        {
            games.reopen(false);
        }
    }

    /// Analyses what the games lack, if anything.
    pub(crate) fn analyse(&self, mut games: Selected, job: &Job) -> anyhow::Result<(Analysed, Work)> {
        self.settle_plan(&mut games);
        self.note_if_unused(&games, job)?;
        self.fill(games, None, job)
    }

    /// For further games of a job that has called [`EngineSettings::analyse`], and so has noted an unused engine.
    pub(super) fn analyse_further(&self, mut games: Selected, job: &Job) -> anyhow::Result<Analysed> {
        self.settle_plan(&mut games);
        Ok(self.fill(games, None, job)?.0)
    }

    /// Takes the stored values under the plan that is asked for or, without one, under a plan that has a fit.
    fn settle_plan(&self, games: &mut Selected) {
        match (&self.plan, &self.purpose) {
            (Some(plan), _) => games.convert(plan),
            (None, Some(purpose)) => purpose.expectation.fall_back(games),
            (None, None) => (),
        }
    }

    /// Analyses what the games lack, and if the engine is the one that made the stored values, it also checks those that jump.
    pub(crate) fn analyse_and_recheck(
        &self,
        mut games: Selected,
        job: &Job,
    ) -> anyhow::Result<(Analysed, Work)> {
        self.plan.iter().for_each(|plan| games.convert(plan));
        let running = games.unchecked_sides().next().and_then(|_| self.at_hand(&games, job));
        if running.is_none() {
            self.note_if_unused(&games, job)?;
        }
        self.fill(games, running, job)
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
            let engine = own.analyzer(Some(stored), job)?.judge().engine.clone();
            let message =
                format!("the input was analysed by {:#}, and the engine is {engine:#}", stored.engine);
            ensure!(engine.matches(&stored.engine), Problem::failure(message, Remedy::NameEngine));
            games.reopen(true);
        }
        Ok(own.fill(games, None, job)?.0)
    }

    fn check_need(&self, analyzer: &mut Analyzer) -> anyhow::Result<()> {
        let Some(purpose) = self.purpose.as_ref().filter(|purpose| purpose.is_needed) else { return Ok(()) };
        if purpose.expectation.mismatch(analyzer.judge()).is_some() {
            // The cache may be wrong about what is behind a wrapper script.
            analyzer.confirm()?;
            purpose
                .expectation
                .mismatch(analyzer.judge())
                .map_or(Ok(()), |other| Err(FitError::from(other)))?;
        }
        Ok(())
    }

    /// Says, before so many searches begin, if they will give less than they could or take longer than they need.
    fn forewarn(&self, engine: &Engine, judge: &Judge, searches: usize, job: &Job) {
        let purpose = self.purpose.as_ref().filter(|_| searches > 0);
        let purpose =
            purpose.filter(|purpose| self.plan.is_some() || purpose.expectation.fallback(judge).is_none());
        if let Some((purpose, other)) =
            purpose.and_then(|purpose| Some((purpose, purpose.expectation.mismatch(judge)?)))
        {
            let is_found =
                purpose.engine().is_none() && matches!(Settings::engine(self.path.as_deref()), Ok(None));
            let is_lacking =
                is_found && self.options.is_empty() && !engine_choice::has_shipped_fit(&judge.engine);
            let message = format!(
                "no fit holds for {}, so this analysis will give no z, unless a large field is its own standard.",
                other.used
            );
            let kind = if is_lacking { Kind::NoEngineWithFit } else { Kind::NoFit };
            job.report([Problem::new(kind, message).with(other.remedy)]);
        }
        if searches >= MANY_POSITIONS && judge.plan.candidates.is_some() {
            let (plan, cost) = (&judge.plan, judge.plan.cost());
            job.note(format!("the plan {plan} takes about {cost:.0} times as long in all as its first pass, which begins now"));
        }
        let is_slow = || {
            let cache = Settings::cache(self.cache.as_deref()).ok();
            build_of(engine, cache.as_deref()).is_ok_and(|build| build.is_slow())
        };
        if searches >= MANY_SEARCHES && judge.engine.name.starts_with("Stockfish") && is_slow() {
            let message = format!(
                "this build of {} does not use the processor's AVX2; one that does gives the same values in about half the time",
                judge.engine
            );
            job.report([Problem::new(Kind::Remark, message).with(Remedy::InstallEngine)]);
        }
    }

    fn fill(
        &self,
        mut games: Selected,
        mut running: Option<Analyzer>,
        job: &Job,
    ) -> anyhow::Result<(Analysed, Work)> {
        let work = self.complete(&mut games, &mut running, job)?;
        Ok((games.with_stored_values()?, work))
    }

    /// Has the `running` engine compute what the games lack. Without one, it starts one if there is any need.
    pub(super) fn complete(
        &self,
        games: &mut Selected,
        running: &mut Option<Analyzer>,
        job: &Job,
    ) -> anyhow::Result<Work> {
        let work = if running.is_some() || games.lacks_values()? {
            let (progress, first) = (job.stage(Stage::Searching)?, Once::new());
            let analyzer = match running {
                Some(analyzer) => analyzer,
                None => {
                    let mut analyzer = self.analyzer(games.corpus().judge()?, job)?;
                    self.check_need(&mut analyzer)?;
                    running.insert(analyzer)
                }
            };
            let (engine, judge) = (analyzer.engine().clone(), analyzer.judge().clone());
            let progress = |done, total| {
                first.call_once(|| self.forewarn(&engine, &judge, total, job));
                progress(done, total);
            };
            let later = [Stage::Rechecking, Stage::SearchingLongLines, Stage::SearchingCandidates];
            let [recheck, long, candidates] = later.map(|stage| job.possible_stage(stage));
            games.analyse(analyzer, [&progress, &recheck, &long, &candidates])?
        } else {
            Work::default()
        };
        job.warn_of_failures(&work.failures);
        let Some(judge) = games.corpus().judge()? else { return Ok(work) };
        let plan = self.plan.as_ref().unwrap_or(&judge.plan);
        let message = format!("the input was analysed by {judge}, not under the plan {plan}");
        ensure!(
            *plan == judge.plan,
            Problem::failure(message, Remedy::AnalyseAgain(Some(plan.name_to_ask().to_owned())))
        );
        Ok(work)
    }
}
