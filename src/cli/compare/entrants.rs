//! Starting the engines that are to be compared, and asking them about positions.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::entrant::{Entrant, Failure, scaled};
use crate::analysis::{AnalysisError, searcher::Searcher};
use crate::cli::run_args::RunArgs;
use crate::engine::{EngineError, Limit, Question, query::Query};
use crate::games::source;
use crate::problem::Problem;
use crate::workflow::{Job, Stage};

const DEFAULT_DEPTH: u8 = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EntrantArgs {
    /// An engine, with any of ,name=… ,family=… ,elo=… ,arg=… and ,option.NAME=… after its path; may be repeated
    #[arg(long, value_name = "PATH[,KEY=VALUE…]")]
    engine: Vec<Entrant>,
    /// A TOML file with an `[[engine]]` table for each
    #[arg(long, value_name = "FILE.toml")]
    engines: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct LimitArgs {
    /// Search to this depth [default: 8]
    #[arg(long, value_name = "N", value_delimiter = ',', group = "limit", value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: Vec<u8>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_delimiter = ',', group = "limit", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    nodes: Vec<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_delimiter = ',', group = "limit", value_parser = clap::value_parser!(u64).range(1..=86_400_000))]
    time: Vec<u64>,
    /// Give weaker engines more time or nodes: twice as much for every 120 points that their elo= is below the strongest
    #[arg(long, requires = "limit", conflicts_with = "depth")]
    scale_by_strength: bool,
}

/// An engine that has answered to its name.
pub(super) struct Entered {
    pub name: String,
    pub entrant: Entrant,
    pub searcher: Searcher,
}

impl EntrantArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.engine.is_empty() && self.engines.is_none()
    }

    /// Engines that can each value `lines` moves at once. One that crashes or hangs as it starts is a failure, and left out.
    pub(super) fn enter(
        &self,
        lines: usize,
        failures: &mut Vec<Failure>,
        job: &Job,
    ) -> anyhow::Result<Vec<Entered>> {
        let read = |path: &PathBuf| {
            let text = std::io::read_to_string(source::text(File::open(path)?))?;
            Entrant::from_toml(&text, path.parent().unwrap_or(Path::new(""))).map_err(|cause| anyhow!(cause))
        };
        let listed = self
            .engines
            .iter()
            .map(|path| read(path).with_context(|| format!("cannot use the engines in {}", path.display())));
        let mut entered: Vec<Entered> = Vec::new();
        for entrant in [listed.collect::<Result<Vec<_>, _>>()?.concat(), self.engine.clone()].concat() {
            let engine = entrant.engine()?;
            let path = engine.path().display().to_string();
            let started = self
                .run
                .settings()
                .searcher(engine, lines, job)
                .and_then(|mut searcher| Ok(searcher.confirm().map(|()| searcher)?));
            if let Some(AnalysisError::Engine(error @ (EngineError::Crashed | EngineError::Hung(_)))) =
                started.as_ref().err().and_then(anyhow::Error::downcast_ref)
            {
                failures.push(Failure::everywhere(entrant.name.as_ref().unwrap_or(&path), error));
                continue;
            }
            let searcher = started.with_context(|| format!("cannot use {path}"))?;
            let name = entrant.name.clone().unwrap_or_else(|| searcher.identity().name.clone());
            let is_new = entered.iter().all(|other| other.name != name);
            ensure!(
                is_new,
                Problem::bad_request(format!("two engines are called {name}; give one of them name=…"))
            );
            entered.push(Entered { name, entrant, searcher });
        }
        Ok(entered)
    }
}

/// Refuses to go on if failures have left nothing to show.
pub(super) fn require_result(has_result: bool, failures: &[Failure]) -> anyhow::Result<()> {
    match failures.first().filter(|_| !has_result) {
        Some(Failure { engine, cause, .. }) => {
            Err(anyhow!("nothing is left to compare. {engine} failed: {cause}"))
        }
        None => Ok(()),
    }
}

impl Entered {
    /// `None` where it failed. An engine that fails from the start is given up, and the others go on.
    pub(super) fn ask<Q: Question>(
        &mut self,
        question: &Q,
        queries: &[&Query],
        failures: &mut Vec<Failure>,
        job: &Job,
    ) -> anyhow::Result<Vec<Option<Q::Answer>>> {
        let progress = job.stage(Stage::Other(format!("positions by {}", self.name)))?;
        let answers = match self.searcher.answers(question, queries, &progress) {
            Ok(answers) => Failure::sift(&self.name, queries, answers, failures),
            Err(AnalysisError::Engine(error)) => {
                failures.push(Failure::everywhere(&self.name, &error));
                queries.iter().map(|_| None).collect()
            }
            Err(error) => return Err(error.into()),
        };
        self.searcher.rest();
        Ok(answers)
    }
}

impl LimitArgs {
    /// For each engine, its limits.
    pub(super) fn of(&self, engines: &[Entered]) -> anyhow::Result<Vec<Vec<Limit>>> {
        const MOST_BEHIND: f64 = 1500.0;
        let depths = self.depth.iter().copied().map(Limit::Depth);
        let nodes = self.nodes.iter().copied().map(Limit::Nodes);
        let mut limits =
            Vec::from_iter(depths.chain(nodes).chain(self.time.iter().copied().map(Limit::Milliseconds)));
        limits.extend(limits.is_empty().then_some(Limit::Depth(DEFAULT_DEPTH)));
        let strongest = engines.iter().filter_map(|engine| engine.entrant.elo).fold(f64::MIN, f64::max);
        let own = |engine: &Entered| {
            let behind = if self.scale_by_strength {
                engine.entrant.elo.map(|elo| strongest - elo)
            } else {
                Some(0.0)
            };
            let behind = behind.filter(|behind| *behind <= MOST_BEHIND).ok_or_else(|| {
                Problem::bad_request(format!(
                    "--scale-by-strength needs an elo= for {}, at most {MOST_BEHIND} below the strongest",
                    engine.name
                ))
            })?;
            Ok(limits.iter().map(|&limit| scaled(limit, behind)).collect())
        };
        engines.iter().map(own).collect()
    }

    /// For each engine, its one limit.
    pub(super) fn one_of(&self, engines: &[Entered]) -> anyhow::Result<Vec<Limit>> {
        let limits = self.of(engines)?;
        ensure!(
            limits.iter().all(|own| own.len() == 1),
            Problem::bad_request("give one limit; only `compare rankings` takes several")
        );
        Ok(limits.concat())
    }
}
