//! The engines on this machine and the fits that hold for them, and installing one.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::engine::{Build, Engine, EngineError, Identity, install, install_folder};
use crate::fit::catalogue::{self, ShippedFit};
use crate::parallel::Parallel;
use crate::problem::{self, Kind, Problem};
use crate::workflow::engine_choice::{PATIENCE, choose};
use crate::workflow::{Job, problem_of, settings::Settings};

#[derive(Clone, Serialize)]
pub(crate) struct FoundEngine {
    pub path: String,
    pub is_default: bool,
    /// Whether a build for this processor would be much faster.
    pub is_slow: bool,
    pub engine: Option<Identity>,
    /// The shipped fits that were made for it.
    pub fits: Vec<String>,
    /// Why it did not say who it is.
    #[serde(serialize_with = "problem::as_text")]
    pub error: Option<Problem>,
}

#[derive(Serialize)]
pub(crate) struct FitSummary {
    pub name: String,
    pub engine: Identity,
    pub plan: String,
    pub players: usize,
}

#[derive(Serialize)]
pub(crate) struct EngineList {
    pub engines: Vec<FoundEngine>,
    pub fits: Vec<FitSummary>,
    /// Where the settings file is, or would be.
    pub config: Option<String>,
}

pub(crate) fn identify(engine: Engine, is_default: bool) -> FoundEngine {
    let path = engine.path().to_string_lossy().into_owned();
    let build = Build::of(&engine.timeout(PATIENCE));
    let is_slow = build.as_ref().is_ok_and(Build::is_slow);
    let identity = build.map(|build| build.identity);
    let fits =
        catalogue::ALL.iter().filter(|fit| identity.as_ref().is_ok_and(|own| own.matches(&fit.engine())));
    FoundEngine {
        path,
        is_default,
        is_slow,
        fits: fits.map(|fit| fit.name.to_owned()).collect(),
        error: identity.as_ref().err().map(EngineError::problem),
        engine: identity.ok(),
    }
}

/// The default engine, those that are `named`, and any others in the usual places.
pub(crate) fn list(named: &[PathBuf], job: &Job) -> anyhow::Result<EngineList> {
    let named: Vec<Engine> = named.iter().map(Engine::at).collect::<Result<_, _>>()?;
    let default = choose(None, None, None);
    if let Err(error) = &default
        && !matches!(error.downcast_ref(), Some(EngineError::NotInstalled))
    {
        let mut problem = problem_of(error);
        problem.kind = Kind::NoDefaultEngine;
        job.report([problem]);
    }
    let (default, mut seen) = (default.ok(), HashSet::new());
    let mut engines: Vec<Engine> =
        default.iter().cloned().chain(named).chain(Engine::stockfishes()).chain(Engine::others()).collect();
    engines.retain(|engine| seen.insert(engine.path().canonicalize().ok()));
    let engines = engines
        .into_iter()
        .enumerate()
        .par_map(|(index, engine)| identify(engine, index == 0 && default.is_some()));
    let summary = |fit: &ShippedFit| FitSummary {
        name: fit.name.to_owned(),
        engine: fit.engine(),
        plan: fit.plan.to_owned(),
        players: fit.players,
    };
    Ok(EngineList {
        engines: engines.collect(),
        fits: catalogue::ALL.iter().map(summary).collect(),
        config: Settings::path().map(|path| path.to_string_lossy().into_owned()),
    })
}

/// Downloads this engine, from its official address unless another is given. Returns its path, and
/// whether it is now the default.
pub(crate) fn install(wanted: &Identity, from: Option<String>, job: &Job) -> anyhow::Result<(PathBuf, bool)> {
    let address = from.map_or_else(|| install::address(wanted), Ok)?;
    let folder =
        install_folder().context("this user has no data folder; name one with TOUCHSTONE_ENGINES")?;
    job.note(format!("downloading {address}"));
    let path = job.with_client(|client| install::install(wanted, &address, &folder, client))?;
    let is_default = choose(None, None, None)
        .is_ok_and(|engine| engine.path().canonicalize().ok() == path.canonicalize().ok());
    Ok((path, is_default))
}
