//! The arguments that say how any engine is run.

use std::path::PathBuf;
use std::time::Duration;

use crate::workflow::EngineSettings;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct RunArgs {
    /// Engine processes to run at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The folder for analysed positions [default: $TOUCHSTONE_CACHE, or touchstone in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Restart an engine that reaches no new depth for this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    engine_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1000000")
}

impl RunArgs {
    pub fn settings(&self) -> EngineSettings {
        EngineSettings {
            jobs: self.jobs.map(usize::from),
            cache: self.cache.clone(),
            timeout: self.engine_timeout,
            ..EngineSettings::default()
        }
    }
}
