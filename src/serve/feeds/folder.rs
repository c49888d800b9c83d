//! Watches a folder, and mirrors its games into the event. So the event stays whole when the folder goes away.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use walkdir::WalkDir;

use super::inlet::Feeder;
use crate::cancel::Cancelled;
use crate::games::source::{is_hidden, is_input};
use crate::web::address::MOST_BYTES;

const POLL: Duration = Duration::from_secs(1);
const MOST_ENTRIES: usize = 10_000;

/// For each file of games, by its path within the folder: its size, and when it last changed.
type Listing = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// The files of games in a folder and those below it, but for any in `own_data`.
pub(in crate::serve) fn inputs(folder: &Path, own_data: &Path) -> anyhow::Result<Listing> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()) && entry.path() != own_data
    };
    let mut found = Listing::new();
    for (entry, count) in WalkDir::new(folder).into_iter().filter_entry(is_shown).zip(1..) {
        ensure!(
            count <= MOST_ENTRIES,
            "the folder has more than the limit of {MOST_ENTRIES} files; choose the one with the event's games"
        );
        let entry = entry.context("the folder cannot be read")?;
        if is_input(&entry.file_name().to_string_lossy()) && entry.path().is_file() {
            let file = entry.path().metadata()?;
            found.insert(entry.path().strip_prefix(folder)?.to_owned(), (file.len(), file.modified().ok()));
        }
    }
    let bytes: u64 = found.values().map(|(bytes, _)| bytes).sum();
    ensure!(
        bytes <= MOST_BYTES,
        "the folder's games are more than the limit of {} MiB; choose the one with the event's games",
        MOST_BYTES >> 20
    );
    Ok(found)
}

/// Brings the copies up to date, given the listing that they were made from.
fn mirror(feeder: &Feeder, folder: &Path, now: &Listing, earlier: &Listing) -> anyhow::Result<()> {
    feeder.inlet.list(&Vec::from_iter(now.keys().map(|name| name.to_string_lossy().into_owned())));
    for (name, _) in now.iter().filter(|(name, stamp)| earlier.get(*name) != Some(stamp)) {
        let content =
            std::fs::read(folder.join(name)).with_context(|| format!("{} cannot be read", name.display()))?;
        feeder.inlet.deliver(&name.to_string_lossy(), &content)?;
    }
    Ok(())
}

pub(super) fn watch(feeder: &Feeder, folder: &Path, own_data: &Path) -> Result<(), Cancelled> {
    let mut mirrored = Listing::new();
    loop {
        let outcome = inputs(folder, own_data).and_then(|now| {
            if now != mirrored {
                mirror(feeder, folder, &now, &mirrored)?;
            }
            Ok(now)
        });
        match outcome {
            Ok(now) => {
                feeder.tell(
                    if now.is_empty() {
                        "The folder is watched, and has no PGN files."
                    } else {
                        "The folder is watched."
                    },
                    false,
                );
                mirrored = now;
            }
            Err(error) => {
                feeder.tell(format!("The games are kept as they last were, since {error:#}."), true)
            }
        }
        feeder.switch.sleep(POLL)?;
    }
}
