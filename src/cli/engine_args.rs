//! The arguments that say which engine to run, and how.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::config::{Config, ENGINE_VARIABLE};
use super::console::{self, Progress};
use super::run_args::RunArgs;
use crate::analysis::{Analyzer, Corpus, Judge, Work, searcher::stamp};
use crate::engine::{Engine, Plan};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// A UCI engine [default: as `touchstone engine` shows]
    #[arg(long, value_name = "PATH", env = ENGINE_VARIABLE)]
    engine: Option<PathBuf>,
    /// How positions are searched: fast, screen, full, or full-N for depth N [default: the input's plan, or screen]
    #[arg(long, value_name = "NAME")]
    plan: Option<Plan>,
    /// A UCI option for the engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    engine_option: Vec<(String, String)>,
    /// A command-line argument for the engine; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    engine_arg: Vec<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in Hash=16")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl EngineArgs {
    pub fn new(engine: Option<PathBuf>, plan: Option<Plan>, run: RunArgs) -> EngineArgs {
        EngineArgs { engine, plan, engine_option: Vec::new(), engine_arg: Vec::new(), run }
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut engine = Config::engine(self.engine.as_deref())?.timeout(self.run.engine_timeout);
        engine = self.engine_arg.iter().fold(engine, Engine::argument);
        Ok(self.engine_option.iter().fold(engine, |engine, (name, value)| engine.option(name, value)))
    }

    /// Changes with whatever changes the values, without running the engine.
    pub fn signature(&self) -> anyhow::Result<String> {
        Ok(format!("{} {:?}", stamp(&self.engine()?)?, self.plan))
    }

    /// `earlier` is the judge of any analysis that new values must join.
    pub fn analyzer(&self, earlier: Option<&Judge>) -> anyhow::Result<Analyzer> {
        let plan = self.plan.clone().or(earlier.map(|judge| judge.plan.clone())).unwrap_or_else(Plan::screen);
        Ok(Analyzer::new(self.engine()?, plan, self.run.jobs(), Some(&self.run.cache()?))?)
    }

    /// Completes the corpus under `plan`, afresh and by the same engine if its values are of no use to that.
    pub fn complete_under(&self, plan: &Plan, corpus: &mut Corpus) -> anyhow::Result<Judge> {
        let own = EngineArgs { plan: Some(plan.clone()), ..self.clone() };
        corpus.convert(plan);
        if let Some(stored) = corpus.judge()?.filter(|judge| judge.plan != *plan) {
            let engine = own.analyzer(None)?.judge().engine.clone();
            ensure!(
                engine.matches(&stored.engine),
                "the input was analysed by {:#}, and the engine is {engine:#}; name the first with --engine",
                stored.engine
            );
            corpus.reopen(true);
        }
        own.fill(corpus)?;
        own.judge_of(corpus)
    }

    /// Analyses what the corpus lacks, if anything, and says who valued its moves.
    pub fn complete(&self, corpus: &mut Corpus) -> anyhow::Result<(Judge, Work)> {
        self.plan.iter().for_each(|plan| corpus.convert(plan));
        let work = self.fill(corpus)?;
        if work.is_none() && self.engine.is_some() {
            console::say(
                "note",
                "the input is analysed already, and its values are used; `touchstone analyze --again` analyses afresh",
            );
        }
        Ok((self.judge_of(corpus)?, work.unwrap_or_default()))
    }

    /// `None` if nothing was lacking.
    fn fill(&self, corpus: &mut Corpus) -> anyhow::Result<Option<Work>> {
        if corpus.judge()?.is_some() && !corpus.needs_engine() {
            return Ok(None);
        }
        let mut analyzer = self.analyzer(corpus.judge()?)?;
        let progress = Progress::of_searches(match analyzer.judge().plan.long {
            Some(_) => "positions in this stage of two",
            None => "positions",
        });
        let work = analyzer.complete(corpus, &|done, total| progress.set(done, total))?;
        drop(progress);
        console::warn_of_failures(&work.failures);
        Ok(Some(work))
    }

    fn judge_of(&self, corpus: &Corpus) -> anyhow::Result<Judge> {
        let judge = corpus.judge()?.context("the games are not analysed")?;
        if let Some(plan) = self.plan.as_ref().filter(|plan| **plan != judge.plan) {
            bail!(
                "the input was analysed by {judge}; for the plan `{0}`, first run `touchstone analyze --again --plan {0}` on it",
                plan.name()
            );
        }
        Ok(judge.clone())
    }
}
