//! An event's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::description::{DESCRIPTION, Kind, Source, Stored};
use super::ledger::note_of;
use super::names::unpacked;
use crate::file;
use crate::games::correction::{self, Correction};
use crate::games::source;
use crate::workflow::Games;

pub(in crate::serve) const CORRECTIONS: &str = "corrections.json";
/// The engine's values for the screening, and for the deeper checks.
pub(super) const VALUES: [&str; 2] = ["analysis.jsonl.zst", "deeper.jsonl.zst"];

pub(in crate::serve) struct Folder(pub PathBuf);

impl Folder {
    pub fn read(&self) -> anyhow::Result<(Stored, Vec<Correction>)> {
        let text = |name| {
            std::fs::read_to_string(self.0.join(name))
                .with_context(|| format!("its {name} is damaged or missing"))
        };
        Ok((
            Stored::parse(&text(DESCRIPTION)?, self.analysis_files()[0].exists())?,
            correction::from_json(&text(CORRECTIONS)?)
                .map_err(|cause| anyhow!("its {CORRECTIONS} cannot be used: {cause}"))?,
        ))
    }

    pub fn write(&self, stored: &Stored) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(DESCRIPTION), &(serde_json::to_string_pretty(stored)? + "\n"))?)
    }

    pub fn write_corrections(&self, corrections: &[Correction]) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(CORRECTIONS), &correction::to_json(corrections))?)
    }

    pub fn analysis_files(&self) -> [PathBuf; 2] {
        VALUES.map(|name| self.0.join(name))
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
    fn aliases(&self, stored: &Stored, source: &Source) -> Vec<(String, String)> {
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

    /// The event's games, as a job takes them.
    pub fn games(&self, stored: &Stored) -> Games {
        let inputs = |is_roster| {
            stored
                .sources
                .iter()
                .filter(move |source| source.is_roster() == is_roster)
                .map(|source| self.0.join(source.input()))
        };
        Games {
            rosters: inputs(true).collect(),
            corrections: Some(self.0.join(CORRECTIONS)),
            aliases: stored.sources.iter().flat_map(|source| self.aliases(stored, source)).collect(),
            ..Games::new(inputs(false))
        }
    }
}
