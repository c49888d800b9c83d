//! The file that describes an event.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::names::safe_name;
use crate::games::case_file::CaseFile;
use crate::games::correction::Who;
use crate::time::now;

const FORMAT: &str = "touchstone-event";
const VERSION: u32 = 2;
pub(super) const DESCRIPTION: &str = "event.json";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stored {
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
    /// The players for whom the user has asked for the deeper check.
    pub deeper: Vec<Who>,
    /// Those who have had it unasked, as highest scorers.
    #[serde(default)]
    pub picked: Vec<Who>,
    /// Those whose deeper check has not ended, which their dossier says.
    #[serde(default)]
    pub due: Vec<Who>,
    /// Whether the user has stopped the work that is done unasked, in the engine's idle time.
    #[serde(default)]
    pub is_idle_work_stopped: bool,
    /// Whether any result has been shown, after which a correction is no longer made blind.
    #[serde(default)]
    pub has_shown_results: bool,
    #[serde(default)]
    pub cases: Vec<CaseFile>,
    pub summary: Summary,
}

/// What the user has said of the analysis.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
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
pub(crate) struct Summary {
    /// What the games call the event.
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
pub(crate) enum Extent {
    #[default]
    Nothing,
    Part,
    All,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// What it has given is in `sources/NUMBER`.
    pub number: u32,
    #[serde(flatten)]
    pub kind: Kind,
    /// Whether a folder or address is still looked at for changes.
    pub is_followed: bool,
    /// When a folder or address last gave anything new, in seconds since 1970, to within a minute.
    pub arrived: Option<u64>,
    /// The hash of a file as it was added.
    pub digest: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Kind {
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
            Kind::Roster { file } => format!("{}/{file}", self.folder()),
            _ => self.folder(),
        }
    }

    /// The name of the file that was added.
    pub fn file(&self) -> Option<&str> {
        match &self.kind {
            Kind::Games { file } | Kind::Roster { file } => Some(file),
            _ => None,
        }
    }

    pub fn is_roster(&self) -> bool {
        matches!(self.kind, Kind::Roster { .. })
    }
}

impl Stored {
    pub fn new() -> Stored {
        let (name, sources, sources_made, afresh, deeper, picked, summary) = Default::default();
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
            picked,
            due: Vec::new(),
            is_idle_work_stopped: false,
            has_shown_results: false,
            cases: Vec::new(),
            summary,
        }
    }

    /// `has_values` says whether the event has a file of the engine's values.
    pub(super) fn parse(text: &str, has_values: bool) -> anyhow::Result<Stored> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let damaged = || format!("its {DESCRIPTION} is damaged");
        let Header { format, version } = serde_json::from_str(text).with_context(damaged)?;
        ensure!(format == FORMAT, damaged());
        ensure!(
            (1..=VERSION).contains(&version),
            "it has format version {version}, and this program reads version {VERSION}; upgrade Touchstone"
        );
        let mut stored: Stored = serde_json::from_str(text).with_context(damaged)?;
        if version == 1 {
            // Its copies of the sources are a ledger that has yet to keep anything.
            let is_done = stored.mode == Mode::Running && !stored.summary.is_busy;
            (stored.version, stored.summary.analysed) =
                (VERSION, if is_done || has_values { Extent::All } else { Extent::Nothing });
            stored.has_shown_results = stored.summary.analysed == Extent::All;
        }
        let is_sound = |source: &Source| source.file().is_none_or(|file| file == safe_name(file));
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

    pub fn allows_idle_work(&self) -> bool {
        self.mode == Mode::Running && !self.is_idle_work_stopped
    }

    /// The folders and addresses that are to be looked at for new games.
    pub fn followed(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.is_followed && self.mode != Mode::Cancelled)
    }

    /// What pages and messages call a source. A second file of one name is `games.pgn (2)`.
    pub fn label(&self, source: &Source) -> String {
        let is_namesake = |other: &&Source| other.kind == source.kind && other.number < source.number;
        match (&source.kind, self.sources.iter().filter(is_namesake).count()) {
            (Kind::Games { file } | Kind::Roster { file }, 0) => file.clone(),
            (Kind::Games { file } | Kind::Roster { file }, earlier) => format!("{file} ({})", earlier + 1),
            (Kind::Folder { path }, _) => path.display().to_string(),
            (Kind::Address { address, .. }, _) => address.clone(),
        }
    }

    /// What messages call one of a source's files.
    pub fn name_of_file(&self, source: &Source, name: &str) -> String {
        match &source.kind {
            _ if source.file() == Some(name) => self.label(source),
            Kind::Folder { path } => format!("{}/{name}", path.file_name().unwrap_or_default().display()),
            Kind::Address { address, .. } => format!("{address}: {name}"),
            _ => format!("{}/{name}", self.label(source)),
        }
    }

    pub fn source_mut(&mut self, number: u32) -> Option<&mut Source> {
        self.sources.iter_mut().find(|source| source.number == number)
    }
}
