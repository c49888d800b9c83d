//! Reading the tables of outside models.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::job::Job;
use crate::analysis::Side;
use crate::games::source;
use crate::plural::count;
use crate::problem::Kind;
use crate::validate::outside::OutsideModel;

/// Jobs call this first, so that a wrong path costs no engine time.
pub(super) fn check(tables: &[PathBuf]) -> anyhow::Result<()> {
    tables.iter().try_for_each(|path| path.metadata().map(drop).with_context(|| unusable(path)))
}

fn unusable(path: &Path) -> String {
    format!("cannot use the probabilities in {}", path.display())
}

pub(super) fn read(tables: &[PathBuf], sides: &[Side], job: &Job) -> anyhow::Result<Vec<OutsideModel>> {
    let turns: usize = sides.iter().map(|side| side.turns.len()).sum();
    let read = |path: &PathBuf| {
        let (table, _) = niffler::from_path(path).with_context(|| unusable(path))?;
        let model = OutsideModel::read(path.display().to_string(), source::text(table), sides)
            .map_err(|cause| anyhow!("{}: {cause}", unusable(path)))?;
        if let lacking @ 1.. = turns - model.turns() {
            let message = format!(
                "{} lacks {} of the {turns}, and no model is compared on those",
                model.name,
                count(lacking, "turn")
            );
            job.warn(Kind::Unusable, message);
        }
        Ok(model)
    };
    job.record_files(tables.iter().cloned());
    tables.iter().map(read).collect()
}
