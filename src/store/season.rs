//! The file of what the user has said of the season. See "Seasons" in `docs/formats.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::file;
use crate::season::{Person, PlayerSeason, Ties};

pub(super) const NOTES: &str = "season.json";
const FORMAT: &str = "touchstone-season";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeasonNotes {
    format: String,
    version: u32,
    #[serde(flatten)]
    pub ties: Ties,
    pub opinions: Vec<Opinion>,
    /// The season as the user last saw it before the present visit, and as they saw it last of all.
    pub before: Option<Snapshot>,
    pub latest: Option<Snapshot>,
}

/// The officer's own words for a dossier that spans events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opinion {
    pub player: Person,
    pub text: String,
}

/// What the season's page showed at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// In seconds since 1970.
    pub at: u64,
    /// How many turns counted in each event, by its id.
    pub events: BTreeMap<String, usize>,
    /// The ids of the players who were named.
    pub named: BTreeSet<String>,
}

impl Default for SeasonNotes {
    fn default() -> SeasonNotes {
        let (ties, opinions, before, latest) = Default::default();
        SeasonNotes { format: FORMAT.to_owned(), version: VERSION, ties, opinions, before, latest }
    }
}

impl SeasonNotes {
    /// Those in a folder of events. Without any, nothing has been noted yet.
    pub fn read(events: &Path) -> anyhow::Result<SeasonNotes> {
        match std::fs::File::open(events.join(NOTES)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(SeasonNotes::default()),
            file => SeasonNotes::read_from(file?),
        }
    }

    pub(super) fn read_from(file: impl Read) -> anyhow::Result<SeasonNotes> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let damaged = || format!("the season's {NOTES} is damaged");
        let text = io::read_to_string(file.take(MOST_BYTES)).with_context(damaged)?;
        let Header { format, version } = serde_json::from_str(&text).with_context(damaged)?;
        ensure!(format == FORMAT, damaged());
        ensure!(
            version == VERSION,
            "the season's {NOTES} has format version {version}, and this program reads version {VERSION}; upgrade Touchstone"
        );
        serde_json::from_str(&text).with_context(damaged)
    }

    pub fn write(&self, events: &Path) -> anyhow::Result<()> {
        Ok(file::write_text(&events.join(NOTES), &(serde_json::to_string_pretty(self)? + "\n"))?)
    }

    /// Only what one player's dossier rests on, so that its reader learns of no suspicion against anybody else.
    pub fn for_dossier(mut self, player: &PlayerSeason) -> SeasonNotes {
        self.opinions.retain(|own| player.is(&own.player));
        SeasonNotes {
            ties: Ties { watched: Vec::new(), ..self.ties },
            opinions: self.opinions,
            ..SeasonNotes::default()
        }
    }

    /// Adds what another season's notes say of its players.
    pub fn absorb(&mut self, other: SeasonNotes) {
        fn add<T: PartialEq>(own: &mut Vec<T>, mut more: Vec<T>) {
            more.retain(|item| !own.contains(item));
            own.extend(more);
        }
        add(&mut self.ties.joins, other.ties.joins);
        add(&mut self.ties.watched, other.ties.watched);
        // A player's last opinion counts, so the user's own stay last.
        let own = std::mem::replace(&mut self.opinions, other.opinions);
        self.opinions.retain(|opinion| !own.contains(opinion));
        self.opinions.extend(own);
    }
}
