//! The arguments that say which engine to run, and how.

use std::path::PathBuf;

use super::run_args::RunArgs;
use crate::engine::Plan;
use crate::workflow::{EngineSettings, settings::ENGINE_VARIABLE};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// A UCI engine [default: as `touchstone engine` shows]
    #[arg(long, value_name = "PATH", env = ENGINE_VARIABLE)]
    engine: Option<PathBuf>,
    /// How positions are searched: fast, screen, or full, the deeper check [default: the input's plan, or screen]
    #[arg(long, value_name = "NAME")]
    plan: Option<Plan>,
    /// A UCI option for the engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    engine_option: Vec<(String, String)>,
    /// A command-line argument for the engine; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    engine_arg: Vec<String>,
    #[command(flatten)]
    run: RunArgs,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in Hash=16")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl EngineArgs {
    pub fn settings(self) -> EngineSettings {
        EngineSettings {
            path: self.engine,
            arguments: self.engine_arg,
            options: self.engine_option,
            plan: self.plan,
            ..self.run.settings()
        }
    }
}
