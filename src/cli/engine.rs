//! `touchstone engine`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, console::say, listener};
use crate::fit::catalogue;

use crate::workflow::{load_fit, tools::engines};

/// List the engines on this machine and their fits, or install the one that a fit needs
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the engines found, and the shipped fits that hold for each (the default)
    List {
        /// Further engines to look at
        #[arg(value_name = "PATH")]
        engines: Vec<PathBuf>,
    },
    /// Download the official Stockfish that a fit needs, check its fingerprint, and make it the default
    Install {
        /// A shipped fit or a file from `calibrate`
        #[arg(value_name = "NAME|FILE", default_value = catalogue::INSTALLED_BY_DEFAULT)]
        fit: String,
        /// A copy of the official archive: a .zip, or a tar that may be compressed
        #[arg(long, value_name = "URL")]
        from: Option<String>,
    },
}

fn list(named: Vec<PathBuf>, console: Console) -> anyhow::Result<()> {
    let list = listener::run_tool(move |job| engines::list(&named, job))?.result;
    console.print(&list, || super::engine_list::text(&list))
}

pub(super) fn install_as_offered() -> anyhow::Result<()> {
    let engine = catalogue::installed_by_default().engine();
    let (path, _) = listener::run_tool(move |job| engines::install(&engine, None, job))?.result;
    say("note", &format!("installed {}", path.display()));
    Ok(())
}

fn install(fit: &str, from: Option<String>, console: Console) -> anyhow::Result<()> {
    let fit = load_fit(fit)?;
    let wanted = &fit.judge().engine;
    let engine = wanted.clone();
    let (path, is_default) = listener::run_tool(move |job| engines::install(&engine, from, job))?.result;
    console.print(
        &json!({ "engine": wanted, "path": path.to_string_lossy(), "is_default": is_default }),
        || {
            let usage = if is_default {
                "It is now the default engine"
            } else {
                "Another engine is the default; name this one with --engine"
            };
            format!(
                "Installed {wanted} as {}.\nIts fingerprint is that of the fit {}. {usage}.\n",
                path.display(),
                fit.name()
            )
        },
    )
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        match self.command {
            None => list(Vec::new(), console),
            Some(Command::List { engines }) => list(engines, console),
            Some(Command::Install { fit, from }) => install(&fit, from, console),
        }
    }
}
