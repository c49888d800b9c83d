//! Watches a folder, and hands each file to the event whenever it changes. No file's trouble holds up another.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::bail;
use walkdir::{DirEntry, WalkDir};

use super::feeder::Feeder;
use super::report::Condition;
use crate::cancel::Cancelled;
use crate::games::source::{is_hidden, is_input};
use crate::web::address::MOST_BYTES;

const GLANCE: Duration = Duration::from_secs(1);
const MOST_ENTRIES: usize = 10_000;
/// A memory stick has these, and its user may not open them.
const SYSTEM_FOLDERS: [&str; 3] = ["System Volume Information", "$RECYCLE.BIN", "lost+found"];

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error("the folder cannot be opened ({0}); check that it, and its drive, are still there")]
    NoFolder(ErrorKind),
    #[error(
        "the folder has more than the limit of {MOST_ENTRIES} files; choose the one with the event's games"
    )]
    TooMany,
    #[error("with {0}, the folder's games are more than the limit of {limit} MiB; choose the one with the event's games", limit = MOST_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} cannot be read ({1})")]
    Unreadable(String, ErrorKind),
    #[error("{0} cannot be stored: {1}")]
    Store(String, io::Error),
}

/// The files of games in a folder and those below it, by their paths within it, and what was left out.
#[derive(Default)]
struct Listing {
    files: BTreeMap<PathBuf, Stamp>,
    troubles: Vec<Trouble>,
}

fn name(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

impl Listing {
    fn of(folder: &Path, own_data: &Path) -> Listing {
        let mut listing = Listing::default();
        if let Err(error) = folder.read_dir() {
            listing.troubles.push(Trouble::NoFolder(error.kind()));
            return listing;
        }
        let is_shown = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !is_hidden(&name) && !SYSTEM_FOLDERS.contains(&&*name) && entry.path() != own_data
        };
        let within = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let mut entries = WalkDir::new(folder).into_iter().filter_entry(is_shown);
        for entry in entries.by_ref().take(MOST_ENTRIES) {
            let (path, file) = match entry {
                Ok(entry) if !is_input(&entry.file_name().to_string_lossy()) => continue,
                Ok(entry) => (within(entry.path()), entry.path().metadata()),
                Err(error) => (within(error.path().unwrap_or(folder)), Err(error.into())),
            };
            match file {
                Ok(file) if file.is_file() => {
                    listing.files.insert(path, Stamp { bytes: file.len(), modified: file.modified().ok() });
                }
                Ok(_) => {}
                Err(error) => listing.troubles.extend(unreadable(&path, &error)),
            }
        }
        listing.troubles.extend(entries.next().map(|_| Trouble::TooMany));
        listing.leave_out_the_largest();
        listing
    }

    fn leave_out_the_largest(&mut self) {
        let mut sizes = Vec::from_iter(self.files.iter().map(|(path, stamp)| (stamp.bytes, path.clone())));
        sizes.sort();
        let mut total = 0_u64;
        for (bytes, path) in sizes {
            total = total.saturating_add(bytes);
            if total > MOST_BYTES {
                self.files.remove(&path);
                self.troubles.push(Trouble::TooLarge(name(&path)));
            }
        }
    }
}

/// A file that has just been moved away is no trouble.
fn unreadable(path: &Path, error: &io::Error) -> Option<Trouble> {
    (error.kind() != ErrorKind::NotFound).then(|| Trouble::Unreadable(name(path), error.kind()))
}

/// Refuses a folder that cannot be opened, or that holds far more than an event.
pub(in crate::serve) fn check(folder: &Path, own_data: &Path) -> anyhow::Result<()> {
    let troubles = Listing::of(folder, own_data).troubles;
    match troubles.into_iter().find(|trouble| !matches!(trouble, Trouble::Unreadable(..))) {
        Some(trouble) => bail!(trouble),
        None => Ok(()),
    }
}

/// Hands over the files that are not as they were when `delivered`.
fn deliver(
    feeder: &Feeder<'_>,
    folder: &Path,
    delivered: &mut BTreeMap<PathBuf, Stamp>,
) -> Result<Condition, Cancelled> {
    let Listing { files, mut troubles } = Listing::of(folder, feeder.own_data);
    delivered.retain(|path, stamp| files.get(path) == Some(stamp));
    for (path, stamp) in &files {
        feeder.switch.check()?;
        if delivered.contains_key(path) {
            continue;
        }
        match std::fs::read(folder.join(path)).map(|content| feeder.inlet.deliver(&name(path), &content)) {
            Ok(Ok(_)) => drop(delivered.insert(path.clone(), *stamp)),
            Ok(Err(error)) => troubles.push(Trouble::Store(name(path), error)),
            Err(error) => troubles.extend(unreadable(path, &error)),
        }
    }
    feeder.inlet.list(&Vec::from_iter(files.keys().map(|path| name(path))));
    let cause = match &troubles[..] {
        [] => return Ok(Condition::Watching { has_files: !files.is_empty() }),
        [only] => only.to_string(),
        [first, others @ ..] => format!("{first}; and there is trouble with {} more", others.len()),
    };
    Ok(Condition::Failing { cause, needs_token: false })
}

pub(super) fn watch(feeder: &Feeder<'_>, folder: &Path) -> Result<(), Cancelled> {
    loop {
        // Every file is read again now and then, since on a memory stick or a shared drive one can change and keep
        // its size and time.
        let (mut delivered, began) = (BTreeMap::new(), Instant::now());
        while began.elapsed() < feeder.poll {
            feeder.rest(deliver(feeder, folder, &mut delivered)?, GLANCE.min(feeder.poll))?;
        }
    }
}
