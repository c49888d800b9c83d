//! The positions on which a comparison is made.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::builder::RangedU64ValueParser;

use super::reading::{Positions, TestPosition};
use crate::problem::Kind;
use crate::workflow::Job;

#[derive(clap::Args)]
#[command(next_help_heading = "Positions")]
pub(crate) struct PositionArgs {
    /// An EPD or FEN file, or PGN whose games end in the positions [default: the shipped set, or those that the books share]
    #[arg(id = "positions", long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Use only the first N positions
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    pub count: Option<usize>,
}

/// Warns of each position that could not be read.
pub(crate) fn warn_of_skipped(skipped: &[String], job: &Job) {
    skipped.iter().for_each(|skip| job.warn(Kind::Unusable, format!("skipped {skip}")));
}

impl PositionArgs {
    pub(crate) fn load(&self, job: &Job) -> anyhow::Result<Vec<TestPosition>> {
        let read = |path: &Path| {
            let mut positions = Positions::read(path).map_err(|cause| anyhow!(cause))?;
            positions.drop_repeats();
            warn_of_skipped(&positions.skipped, job);
            ensure!(!positions.tests.is_empty(), "{} holds no position that could be read", path.display());
            Ok(positions)
        };
        let mut tests = self.file.as_deref().map_or_else(|| Ok(Positions::shipped()), read)?.tests;
        tests.truncate(self.count.unwrap_or(usize::MAX));
        Ok(tests)
    }
}
