//! The engines on this machine, and the fits that hold for them.

use super::remedy::worded;
use crate::engine::leela;
use crate::report::text::{bullet, paragraph, table};
use crate::workflow::tools::engines::{EngineList, FitSummary, FoundEngine};

pub(super) fn text(list: &EngineList) -> String {
    let engine = |found: &FoundEngine| {
        let engine = found.engine.as_ref()?;
        let name = format!("{engine}{}", if found.is_default { " (default)" } else { "" });
        let name = name + if found.is_slow { "\na slow build, without AVX2" } else { "" };
        let none = if leela::is_named(&engine.name) { "none: a second engine only" } else { "none" };
        let fits = if found.fits.is_empty() { none.to_owned() } else { found.fits.join("\n") };
        Some(vec![name, found.path.clone(), fits])
    };
    let engines: Vec<_> = list.engines.iter().filter_map(engine).collect();
    let fit = |fit: &FitSummary| {
        vec![fit.name.clone(), fit.engine.to_string(), fit.plan.clone(), fit.players.to_string()]
    };
    let is_ready = list.engines.iter().any(|found| found.is_default && !found.fits.is_empty());
    let parts = [
        Some(if engines.is_empty() { paragraph("No engine was found.") } else { table(&["engine", "path", "fits"], "lll", engines) }),
        list.engines.iter().filter_map(|found| found.error.as_ref()).map(|error| bullet(&worded(error))).reduce(|a, b| a + &b),
        Some(table(&["shipped fit", "needs", "plan", "players"], "lllr", list.fits.iter().map(fit))),
        (!is_ready).then(|| paragraph("There is no default engine with a fit, so there will be no z. `touchstone engine install` fetches one.")),
        list.config.as_ref().map(|path| format!("A default engine and cache can be set in {path}\n")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
