//! Further engines beside the judge, and having them choose their moves.

use std::collections::HashSet;
use std::path::PathBuf;

use super::error::require;
use super::job::Job;
use super::{EngineSettings, Stage};
use crate::analysis::{Analysed, Rules, Work, searcher::Searcher, second};
use crate::engine::{Engine, Limit, leela};
use crate::problem::Remedy;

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
    /// The nodes of its search, in place of the depth. Leela Chess Zero needs this.
    pub nodes: Option<u64>,
}

impl SecondEngine {
    pub(crate) const DEPTH: u8 = 14;

    /// This engine, at depth 14.
    pub fn new(path: impl Into<PathBuf>) -> SecondEngine {
        SecondEngine { path: path.into(), arguments: Vec::new(), depth: SecondEngine::DEPTH, nodes: None }
    }

    /// Finds the program. Jobs call this first, so that a wrong path costs no engine time.
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        require(self.depth > 0, "the second engine's depth must be at least 1")?;
        require(self.nodes != Some(0), "the second engine must search at least 1 node")?;
        Ok(self.arguments.iter().fold(Engine::at(&self.path)?, Engine::argument))
    }

    pub(super) fn limit(&self) -> Limit {
        self.nodes.map_or(Limit::Depth(self.depth), Limit::Nodes)
    }
}

/// Second engines that are known to work, each with the limit of its search.
pub(super) struct Consultants(Vec<(Searcher, Limit)>);

impl Consultants {
    /// Jobs call this before the judge runs, so that a second engine that is of no use costs no engine time. It refuses
    /// an engine that cannot search to a depth, unless it is given nodes.
    pub fn prepare(
        engines: &[SecondEngine],
        settings: &EngineSettings,
        job: &Job,
    ) -> anyhow::Result<Consultants> {
        let (mut all, mut stored) = (Vec::new(), HashSet::new());
        for second in engines {
            let searcher = settings.searcher(second.engine()?, 1, job)?;
            let name = &searcher.identity().name;
            let message = format!("the depth of {name} is an average, and it may never reach a given one");
            require(second.nodes.is_some() || !leela::is_named(name), message)
                .map_err(|own| own.with(Remedy::LimitNodes))?;
            let name = second::name(name, &second.limit().to_string());
            require(
                stored.insert(name.clone()),
                format!("two second engines are {name}; give one another depth"),
            )?;
            searcher.rest();
            all.push((searcher, second.limit()));
        }
        Ok(Consultants(all))
    }

    /// Adds their moves at the turns that can count under `rules`, and returns the names that those are stored under.
    pub fn consult(
        &mut self,
        games: &mut Analysed,
        rules: &Rules,
        work: &mut Work,
        job: &Job,
    ) -> anyhow::Result<Vec<String>> {
        let consult = |(searcher, limit): &mut (Searcher, Limit)| {
            let (progress, earlier) = (job.stage(Stage::SearchingSecondEngine)?, work.failures.len());
            let name = games.consult(searcher, *limit, rules, work, &progress)?;
            job.warn_of_failures(&work.failures[earlier..]);
            searcher.rest();
            Ok(name)
        };
        self.0.iter_mut().map(consult).collect()
    }
}
