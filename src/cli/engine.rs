//! `touchstone engine`

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use rayon::prelude::*;
use serde_json::json;

use super::config::{Config, ENGINE_VARIABLE};
use super::{Console, console, fit_args};
use crate::engine::{Engine, EngineError, install};
use crate::fit::{Fit, shipped};
use crate::report::engines::{Found, Inventory};

/// Enough for an engine to load its networks, and short for a program that is none.
const PATIENCE: Duration = Duration::from_secs(10);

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
        #[arg(value_name = "NAME|FILE", default_value = "sf17.1-screen")]
        fit: String,
        /// A copy of the official archive, under its own file name
        #[arg(long, value_name = "URL")]
        from: Option<String>,
    },
}

fn default_engine() -> anyhow::Result<Engine> {
    Config::engine(std::env::var_os(ENGINE_VARIABLE).map(PathBuf::from).as_deref())
}

fn list(named: &[PathBuf], console: Console) -> anyhow::Result<()> {
    let named: Vec<Engine> = named.iter().map(Engine::at).collect::<Result<_, _>>()?;
    let default = default_engine();
    if let Err(error) = &default
        && !matches!(error.downcast_ref(), Some(EngineError::NotInstalled))
    {
        console::warn(&format!("{error:#}"));
    }
    let (default, mut seen) = (default.ok(), HashSet::new());
    let mut engines: Vec<Engine> = default.iter().cloned().chain(named).chain(Engine::all()).collect();
    engines.retain(|engine| seen.insert(engine.path().canonicalize().ok()));
    let fits: Vec<Fit> = shipped::fit_names().filter_map(Fit::shipped).collect();
    let found = |(index, engine): (usize, Engine)| {
        let path = engine.path().to_owned();
        Found::new(&path, index == 0 && default.is_some(), engine.timeout(PATIENCE).identify(), &fits)
    };
    let inventory =
        Inventory::new(engines.into_par_iter().enumerate().map(found).collect(), &fits, Config::path());
    console.print(&inventory, || inventory.text())
}

fn install(fit: &str, from: Option<String>, console: Console) -> anyhow::Result<()> {
    let fit = fit_args::named_fit(fit)?;
    let wanted = &fit.judge().engine;
    let address = from.map_or_else(|| install::address(wanted), Ok)?;
    let folder =
        install::folder().context("this user has no data folder; name one with TOUCHSTONE_ENGINES")?;
    console::say("note", &format!("downloading {address}"));
    let path = install::install(wanted, &address, &folder)?;
    let is_default =
        default_engine().is_ok_and(|engine| engine.path().canonicalize().ok() == path.canonicalize().ok());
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
            None => list(&[], console),
            Some(Command::List { engines }) => list(&engines, console),
            Some(Command::Install { fit, from }) => install(&fit, from, console),
        }
    }
}
