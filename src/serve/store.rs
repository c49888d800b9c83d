//! An event's folder, and the file that describes it. See "Events" in `docs/formats.md`.
//!
//! Every file is replaced whole, and a source's files are in place before the description names them. So a kill at
//! any moment leaves an event that opens.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::file;
use crate::games::correction::{self, Correction, Who};
use crate::workflow::Games;

const FORMAT: &str = "touchstone-event";
const VERSION: u32 = 1;
pub(super) const DESCRIPTION: &str = "event.json";
pub(super) const CORRECTIONS: &str = "corrections.json";
/// The start of the names of folders that hold nothing to keep.
pub(super) const SCRATCH: &str = ".scratch-";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stored {
    format: String,
    version: u32,
    /// Without one, the event is called as its games say.
    pub name: Option<String>,
    /// In seconds since 1970.
    pub created: u64,
    pub sources: Vec<Source>,
    /// How many sources it has ever had.
    pub sources_made: u32,
    pub mode: Mode,
    /// Whether to ignore the values in analysis files among the sources.
    pub afresh: bool,
    /// The players who get the deeper check.
    pub deeper: Vec<Who>,
    pub summary: Summary,
}

/// What the user has said of the analysis.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// Nothing yet. Games are fetched, and no engine runs.
    New,
    Running,
    /// Games are still fetched.
    Paused,
    /// Nothing is fetched either.
    Cancelled,
}

/// What the list of events shows without reading any games.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The event that the games name first.
    pub event: Option<String>,
    pub games: usize,
    pub players: usize,
    pub last_round: Option<u32>,
    /// Whether there is analysis or a broadcast to go on with at the next start.
    pub is_busy: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Source {
    /// Its files, or copies of them, are in `sources/NUMBER`.
    pub number: u32,
    #[serde(flatten)]
    pub kind: Kind,
    /// Whether a folder or address is still looked at for changes.
    pub is_followed: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Kind {
    Games {
        file: String,
    },
    Roster {
        file: String,
    },
    Folder {
        path: PathBuf,
    },
    /// `all_rounds` says whether the address of a broadcast's round stands for its whole tournament.
    Address {
        address: String,
        all_rounds: bool,
    },
}

/// A name for a user's file that is one harmless part of a path on every system, and keeps its ending.
pub(super) fn safe_name(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.replace(|c: char| !c.is_alphanumeric() && !" .,-_+()".contains(c), "_");
    let last = name.char_indices().map(|(index, _)| index).find(|index| name.len() - index <= 120);
    let name = name[last.unwrap_or_default()..].trim_matches([' ', '.']);
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
        .to_lowercase();
    let is_reserved = name.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.as_str());
    format!("{}{name}", if is_reserved { "_" } else { "" })
}

impl Source {
    /// The folder of its files, from the event's.
    pub fn folder(&self) -> String {
        format!("sources/{}", self.number)
    }

    /// What a job is given to read, from the event's folder.
    pub fn input(&self) -> String {
        match &self.kind {
            Kind::Games { file } | Kind::Roster { file } => format!("{}/{file}", self.folder()),
            _ => self.folder(),
        }
    }

    pub fn is_roster(&self) -> bool {
        matches!(self.kind, Kind::Roster { .. })
    }
}

impl Stored {
    pub fn new() -> Stored {
        let (name, sources, sources_made, afresh, deeper, summary) = Default::default();
        let (format, created) =
            (FORMAT.to_owned(), SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs());
        Stored {
            format,
            version: VERSION,
            name,
            created,
            sources,
            sources_made,
            mode: Mode::New,
            afresh,
            deeper,
            summary,
        }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().or(self.summary.event.as_deref()).unwrap_or("New event")
    }
}

pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn read(&self) -> anyhow::Result<(Stored, Vec<Correction>)> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let text = |name| {
            std::fs::read_to_string(self.0.join(name)).with_context(|| format!("its {name} cannot be read"))
        };
        let (description, damaged) = (text(DESCRIPTION)?, || format!("its {DESCRIPTION} is damaged"));
        let Header { format, version } = serde_json::from_str(&description).with_context(damaged)?;
        ensure!(format == FORMAT, damaged());
        ensure!(
            version == VERSION,
            "it has format version {version}, and this program reads version {VERSION}; upgrade Touchstone"
        );
        let stored: Stored = serde_json::from_str(&description).with_context(damaged)?;
        let is_sound = |source: &Source| match &source.kind {
            Kind::Games { file } | Kind::Roster { file } => *file == safe_name(file),
            _ => true,
        };
        ensure!(
            stored.sources.iter().all(|source| is_sound(source) && source.number <= stored.sources_made),
            damaged()
        );
        Ok((
            stored,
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
        let source =
            Source { number: stored.sources_made.saturating_add(1), kind, is_followed: file.is_none() };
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

#[cfg(test)]
mod tests {
    use super::safe_name;

    #[test]
    fn a_file_name_is_one_harmless_part_of_a_path() {
        let long = "é".repeat(200) + ".pgn.zst";
        let cases = [
            ("Runde 1 (Köln).pgn", "Runde 1 (Köln).pgn"),
            ("../../x.pgn", "x.pgn"),
            ("C:a<b>.pgn", "C_a_b_.pgn"),
            ("..", "_"),
            ("COM1.pgn", "_COM1.pgn"),
            (".hidden.pgn", "hidden.pgn"),
            (&long, &long[long.len() - 120..]),
        ];
        for (given, kept) in cases {
            assert_eq!([safe_name(given), safe_name(kept)], [kept; 2]);
        }
    }
}
