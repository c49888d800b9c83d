//! The file that describes an event.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::names::safe_name;
use crate::games::correction::Who;

const FORMAT: &str = "touchstone-event";
const VERSION: u32 = 1;
pub(super) const DESCRIPTION: &str = "event.json";

/// In seconds since 1970.
pub(in crate::serve) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::serve) struct Stored {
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
pub(in crate::serve) enum Mode {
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
pub(in crate::serve) struct Summary {
    /// The event that the games name first.
    pub event: Option<String>,
    pub games: usize,
    pub players: usize,
    pub last_round: Option<u32>,
    /// Whether there is analysis to go on with at the next start.
    pub is_busy: bool,
    #[serde(default)]
    pub analysed: Extent,
}

/// How much of an event has the engine's values.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::serve) enum Extent {
    #[default]
    Nothing,
    Part,
    All,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::serve) struct Source {
    /// Its files, or copies of them, are in `sources/NUMBER`.
    pub number: u32,
    #[serde(flatten)]
    pub kind: Kind,
    /// Whether a folder or address is still looked at for changes.
    pub is_followed: bool,
    /// When a folder or address last gave anything new, in seconds since 1970, to within a minute.
    #[serde(default)]
    pub arrived: Option<u64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(in crate::serve) enum Kind {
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
        let (format, created) = (FORMAT.to_owned(), now());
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

    pub(super) fn parse(text: &str) -> anyhow::Result<Stored> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let damaged = || format!("its {DESCRIPTION} is damaged");
        let Header { format, version } = serde_json::from_str(text).with_context(damaged)?;
        ensure!(format == FORMAT, damaged());
        ensure!(
            version == VERSION,
            "it has format version {version}, and this program reads version {VERSION}; upgrade Touchstone"
        );
        let stored: Stored = serde_json::from_str(text).with_context(damaged)?;
        let is_sound = |source: &Source| match &source.kind {
            Kind::Games { file } | Kind::Roster { file } => *file == safe_name(file),
            _ => true,
        };
        ensure!(
            stored.sources.iter().all(|source| is_sound(source) && source.number <= stored.sources_made),
            damaged()
        );
        Ok(stored)
    }

    /// The name that the user gave it, or else that which its games do.
    pub fn known_name(&self) -> Option<&str> {
        self.name.as_deref().or(self.summary.event.as_deref())
    }

    pub fn title(&self) -> &str {
        self.known_name().unwrap_or("New event")
    }

    /// The folders and addresses that are to be looked at for new games.
    pub fn followed(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.is_followed && self.mode != Mode::Cancelled)
    }

    pub fn source_mut(&mut self, number: u32) -> Option<&mut Source> {
        self.sources.iter_mut().find(|source| source.number == number)
    }
}
