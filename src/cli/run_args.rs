//! The arguments that say how any engine is run.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

use super::config::Config;
use crate::analysis::searcher::Searcher;
use crate::engine::Engine;

const TASK_CORES: u16 = 1;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct RunArgs {
    /// Engine processes to run at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The folder for analysed positions [default: touchstone in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "TOUCHSTONE_CACHE")]
    cache: Option<PathBuf>,
    /// Restart an engine that reaches no new depth for this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub engine_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1000000")
}

impl RunArgs {
    pub fn jobs(&self) -> usize {
        self.jobs
            .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    pub fn cache(&self) -> anyhow::Result<PathBuf> {
        let named = if self.cache.is_some() { self.cache.clone() } else { Config::load()?.cache };
        let cache = named.or(dirs::cache_dir().map(|folder| folder.join("touchstone")));
        cache.context("this user has no cache folder; name one with --cache DIR")
    }

    /// The cores for a task on a cluster, whose machine has others that are not ours.
    pub fn cores_asked(&self) -> usize {
        self.jobs.unwrap_or(TASK_CORES).into()
    }

    /// Keeps to the cores asked, and to a cache of its own.
    pub fn confine(&mut self, cache: PathBuf) {
        (self.jobs, self.cache) = (self.jobs.or(Some(TASK_CORES)), Some(cache));
    }

    /// An engine that must value `lines` moves at once.
    pub fn searcher(&self, engine: Engine, lines: usize) -> anyhow::Result<Searcher> {
        Ok(Searcher::new(engine.timeout(self.engine_timeout), lines, self.jobs(), Some(&self.cache()?))?)
    }

    /// Runs work whose threads each drive an engine, with as many threads as jobs.
    pub fn with_jobs<T: Send>(&self, work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.jobs()).build()?.install(work))
    }
}
