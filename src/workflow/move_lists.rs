//! Reading lists of an engine's moves, and adding them to the games.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::error::require;
use super::job::Job;
use super::small_file::read_text;
use crate::analysis::move_list::{self, MoveList};
use crate::analysis::{Analysed, Side};
use crate::plural::count;
use crate::problem::Kind;

/// Each list, with its name.
pub(super) struct MoveLists(Vec<(String, MoveList)>);

fn name(path: &Path) -> String {
    format!("{}{}", move_list::NAME, path.file_name().unwrap_or_default().display())
}

impl MoveLists {
    /// Jobs call this first, so that a fault in a list costs no engine time.
    pub fn read(paths: &[PathBuf], job: &Job) -> anyhow::Result<MoveLists> {
        let mut lists = Vec::new();
        for path in paths {
            let (name, text) = (name(path), read_text("list of moves", path)?);
            require(lists.iter().all(|(own, _)| *own != name), format!("{name} is given twice; rename one"))?;
            let list = MoveList::parse(&text).map_err(|cause| anyhow!("cannot use {name}: {cause}"))?;
            lists.push((name, list));
        }
        job.record_files(paths.iter().cloned());
        Ok(MoveLists(lists))
    }

    /// Adds their moves at the turns of one player's `sides`.
    pub fn add_to(&self, games: &mut Analysed, sides: &[Side], job: &Job) -> anyhow::Result<()> {
        for (name, list) in &self.0 {
            let (moves, unused) = list.place(sides).map_err(|cause| anyhow!("cannot use {name}: {cause}"))?;
            if unused > 0 {
                job.warn(
                    Kind::Unusable,
                    format!("{name} has {} for no turn of this player", count(unused, "row")),
                );
            }
            games.add_second_moves(name, moves);
        }
        Ok(())
    }
}
