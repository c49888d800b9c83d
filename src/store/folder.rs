//! An event's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use walkdir::WalkDir;

use super::description::{DESCRIPTION, Kind, Source, Stored};
use super::names::unpacked;
use crate::file;
use crate::games::correction::Corrected;
use crate::games::source;

pub(crate) const CORRECTIONS: &str = "corrections.json";
/// The engine's values for the screening, and for the deeper checks.
pub(super) const VALUES: [&str; 2] = ["analysis.jsonl.zst", "deeper.jsonl.zst"];

#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

/// Where the source in `folder` notes its unreadable files. It is not in the folder, which commands read whole.
pub(crate) fn note_of(folder: &Path) -> PathBuf {
    folder.with_extension("json")
}

impl Folder {
    /// Whether it has an event, as an unpacked export does.
    pub fn is_event(&self) -> bool {
        [DESCRIPTION, CORRECTIONS].iter().all(|name| self.0.join(name).is_file())
    }

    pub fn read(&self) -> anyhow::Result<(Stored, Corrected)> {
        let text = |name| {
            std::fs::read_to_string(self.0.join(name))
                .with_context(|| format!("its {name} is damaged or missing"))
        };
        Ok((
            Stored::parse(&text(DESCRIPTION)?, self.analysis_files()[0].exists())?,
            Corrected::from_json(&text(CORRECTIONS)?)
                .map_err(|cause| anyhow!("its {CORRECTIONS} cannot be used: {cause}"))?,
        ))
    }

    pub fn write(&self, stored: &Stored) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(DESCRIPTION), &(serde_json::to_string_pretty(stored)? + "\n"))?)
    }

    pub fn write_corrections(&self, corrected: &Corrected) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(CORRECTIONS), &corrected.to_json())?)
    }

    pub fn analysis_files(&self) -> [PathBuf; 2] {
        VALUES.map(|name| self.0.join(name))
    }

    /// Its files and folders, each with its path from here. Hidden ones are no part of the event.
    pub(super) fn entries(&self) -> impl Iterator<Item = anyhow::Result<(String, walkdir::DirEntry)>> {
        let entries = WalkDir::new(&self.0).min_depth(1).sort_by_file_name().into_iter();
        entries.filter_entry(|entry| !source::is_hidden(&entry.file_name().to_string_lossy())).map(|entry| {
            let entry = entry?;
            Ok((entry.path().strip_prefix(&self.0)?.to_string_lossy().replace('\\', "/"), entry))
        })
    }

    /// A hash of all that its scores depend on: its games, lists, corrections and values.
    pub fn fingerprint(&self, stored: &Stored) -> anyhow::Result<String> {
        let mut hasher = blake3::Hasher::new();
        let inputs = Vec::from_iter(stored.sources.iter().map(Source::input));
        serde_json::to_writer(&mut hasher, &(inputs, stored.afresh))?;
        for entry in self.entries() {
            let (name, entry) = entry?;
            if entry.file_type().is_file() && name != DESCRIPTION {
                hasher.update(name.as_bytes()).update_reader(std::fs::File::open(entry.path())?)?;
            }
        }
        Ok(hasher.finalize().to_string())
    }

    /// Adds a source to `stored`. A file comes `prepared`: as the folder to move into place, and with its hash.
    pub fn add(
        &self,
        stored: &mut Stored,
        kind: Kind,
        prepared: Option<(&Path, String)>,
    ) -> anyhow::Result<()> {
        let (from, digest) = prepared.unzip();
        let source = Source {
            number: stored.sources_made.saturating_add(1),
            kind,
            is_followed: from.is_none(),
            arrived: None,
            digest,
        };
        // A kill may have left one that the description never named.
        self.remove(&source)?;
        let folder = self.0.join(source.folder());
        std::fs::create_dir_all(self.0.join("sources"))?;
        from.map_or_else(|| std::fs::create_dir(&folder), |from| std::fs::rename(from, &folder))?;
        if let Some(note) = from.map(note_of).filter(|note| note.exists()) {
            std::fs::rename(note, note_of(&folder))?;
        }
        stored.sources_made = source.number;
        stored.sources.push(source);
        Ok(())
    }

    /// Removes the files of a source that the description does not name.
    pub fn remove(&self, source: &Source) -> std::io::Result<()> {
        let folder = self.0.join(source.folder());
        let removed = [std::fs::remove_file(note_of(&folder)), std::fs::remove_dir_all(folder)];
        removed
            .into_iter()
            .filter_map(Result::err)
            .find(|error| error.kind() != std::io::ErrorKind::NotFound)
            .map_or(Ok(()), Err)
    }

    /// For one source: the starts of its files' paths, and what messages say in their place.
    pub fn aliases(&self, stored: &Stored, source: &Source) -> Vec<(String, String)> {
        let folder = self.0.join(source.folder());
        let within = match (&source.kind, &source::files(&folder)[..]) {
            (Kind::Roster { .. }, _) => {
                return vec![(self.0.join(source.input()).display().to_string(), stored.label(source))];
            }
            (Kind::Games { .. }, [only]) if only.parent() == Some(&folder) => {
                return vec![(only.display().to_string(), stored.label(source))];
            }
            _ => stored.name_of_file(source, ""),
        };
        let starts = source.file().map(|archive| folder.join(unpacked(archive))).into_iter().chain([folder]);
        starts
            .map(|start| (format!("{}{}", start.display(), std::path::MAIN_SEPARATOR), within.clone()))
            .collect()
    }
}
