//! An event's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::description::{DESCRIPTION, Kind, Source, Stored};
use crate::file;
use crate::games::correction::{self, Correction};
use crate::workflow::Games;

pub(in crate::serve) const CORRECTIONS: &str = "corrections.json";

pub(in crate::serve) struct Folder(pub PathBuf);

impl Folder {
    pub fn read(&self) -> anyhow::Result<(Stored, Vec<Correction>)> {
        let text = |name| {
            std::fs::read_to_string(self.0.join(name))
                .with_context(|| format!("its {name} is damaged or missing"))
        };
        Ok((
            Stored::parse(&text(DESCRIPTION)?)?,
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

    /// The engine's values for the screening, and for the deeper checks.
    pub fn analysis_files(&self) -> [PathBuf; 2] {
        ["analysis.jsonl.zst", "deeper.jsonl.zst"].map(|name| self.0.join(name))
    }

    /// Adds a source to `stored`, and moves its `file` into place if it has one.
    pub fn add(&self, stored: &mut Stored, kind: Kind, file: Option<&Path>) -> anyhow::Result<()> {
        let source = Source {
            number: stored.sources_made.saturating_add(1),
            kind,
            is_followed: file.is_none(),
            arrived: None,
        };
        let folder = self.0.join(source.folder());
        // A kill may have left one that the description never named.
        if folder.exists() {
            std::fs::remove_dir_all(&folder)?;
        }
        std::fs::create_dir_all(&folder)?;
        file.map(|file| std::fs::rename(file, self.0.join(source.input()))).transpose()?;
        stored.sources_made = source.number;
        stored.sources.push(source);
        Ok(())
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
        let alias = |source: &Source, separator| {
            (format!("{}{separator}", self.0.join(source.folder()).display()), String::new())
        };
        Games {
            rosters: inputs(true).collect(),
            corrections: Some(self.0.join(CORRECTIONS)),
            aliases: stored
                .sources
                .iter()
                .flat_map(|source| ['/', '\\'].map(|separator| alias(source, separator)))
                .collect(),
            ..Games::new(inputs(false))
        }
    }
}
