//! The engines on this machine, and the fits that hold for them.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::text::{bullet, paragraph, table};
use crate::engine::{EngineError, Identity};
use crate::fit::Fit;

#[derive(Serialize)]
pub(crate) struct Found {
    path: String,
    is_default: bool,
    engine: Option<Identity>,
    fits: Vec<String>,
    /// Why it gave no identity.
    error: Option<String>,
}

impl Found {
    pub fn new(
        path: &Path,
        is_default: bool,
        identity: Result<Identity, EngineError>,
        fits: &[Fit],
    ) -> Found {
        let holds = |fit: &&Fit| identity.as_ref().is_ok_and(|own| own.matches(&fit.judge.engine));
        Found {
            path: path.to_string_lossy().into_owned(),
            is_default,
            fits: fits.iter().filter(holds).map(|fit| fit.name.clone()).collect(),
            error: identity.as_ref().err().map(ToString::to_string),
            engine: identity.ok(),
        }
    }
}

#[derive(Serialize)]
struct Shipped {
    name: String,
    engine: Identity,
    plan: String,
    players: usize,
}

#[derive(Serialize)]
pub(crate) struct Inventory {
    engines: Vec<Found>,
    fits: Vec<Shipped>,
    config: Option<String>,
}

impl Inventory {
    pub fn new(engines: Vec<Found>, fits: &[Fit], config: Option<PathBuf>) -> Inventory {
        let shipped = |fit: &Fit| Shipped {
            name: fit.name.clone(),
            engine: fit.judge.engine.clone(),
            plan: fit.judge.plan.name().to_owned(),
            players: fit.provenance.players,
        };
        Inventory {
            engines,
            fits: fits.iter().map(shipped).collect(),
            config: config.map(|path| path.to_string_lossy().into_owned()),
        }
    }

    pub fn text(&self) -> String {
        let engine = |found: &Found| {
            let engine = found.engine.as_ref()?;
            let name = format!("{engine}{}", if found.is_default { " (default)" } else { "" });
            let fits = if found.fits.is_empty() { "none".to_owned() } else { found.fits.join("\n") };
            Some(vec![name, found.path.clone(), fits])
        };
        let engines: Vec<_> = self.engines.iter().filter_map(engine).collect();
        let fit = |fit: &Shipped| {
            vec![fit.name.clone(), fit.engine.to_string(), fit.plan.clone(), fit.players.to_string()]
        };
        let is_ready = self.engines.iter().any(|found| found.is_default && !found.fits.is_empty());
        let parts = [
            Some(if engines.is_empty() { paragraph("No engine was found.") } else { table(&["engine", "path", "fits"], "lll", engines) }),
            self.engines.iter().filter_map(|found| found.error.as_deref()).map(bullet).reduce(|a, b| a + &b),
            Some(table(&["shipped fit", "needs", "plan", "players"], "lllr", self.fits.iter().map(fit))),
            (!is_ready).then(|| paragraph("There is no default engine with a fit, so there will be no z. `touchstone engine install` fetches one.")),
            self.config.as_ref().map(|path| format!("A default engine and cache can be set in {path}\n")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
