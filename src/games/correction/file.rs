//! The file of corrections, with the log of when each was made.

use serde::{Deserialize, Serialize};

use super::Correction;

const FORMAT: &str = "touchstone-corrections";
/// Version 2 only adds kinds and optional keys, so version 1 is read as it is.
const VERSION: u32 = 2;
const MOST_CORRECTIONS: usize = 5000;
const MOST_LOGGED: usize = 20_000;

/// When the user made a choice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// In seconds since 1970.
    pub at: u64,
    /// Whether results had been shown by then.
    pub after_results: bool,
}

/// One change to what the results rest on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Logged {
    #[serde(flatten)]
    pub stamp: Stamp,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Corrected {
    pub corrections: Vec<Correction>,
    /// It also keeps those that were undone, since trying several is a way to pick a result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<Logged>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl Corrected {
    /// Takes these corrections in the place of its own, and logs the difference.
    pub fn change_to(&mut self, corrections: Vec<Correction>, stamp: Stamp) {
        let undone = self.corrections.iter().filter(|own| !corrections.contains(own));
        let made = corrections.iter().filter(|own| !self.corrections.contains(own));
        let texts = undone.map(|own| format!("Undone: {own}")).chain(made.map(Correction::to_string));
        self.log.extend(texts.map(|text| Logged { stamp, text }));
        self.corrections = corrections;
    }

    pub fn check_size(&self) -> Result<(), String> {
        if self.corrections.len() > MOST_CORRECTIONS {
            return Err(format!(
                "there are more than the limit of {MOST_CORRECTIONS} corrections; use a list of players"
            ));
        } else if self.log.len() > MOST_LOGGED {
            return Err(format!(
                "the log has more than the limit of {MOST_LOGGED} changes; add the games as a new event"
            ));
        }
        Ok(())
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            header: Header,
            #[serde(flatten)]
            content: &'a Corrected,
        }
        let whole = Whole { header: Header { format: FORMAT.to_owned(), version: VERSION }, content: self };
        serde_json::to_string_pretty(&whole).expect("corrections are plain data") + "\n"
    }

    pub fn from_json(text: &str) -> Result<Corrected, String> {
        let damaged = |error: serde_json::Error| format!("it is no corrections file, or is damaged: {error}");
        let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
        if format != FORMAT || !(1..=VERSION).contains(&version) {
            return Err(format!(
                "this program reads up to version {VERSION} of {FORMAT}; for a later one, upgrade Touchstone"
            ));
        }
        let found: Corrected = serde_json::from_str(text).map_err(damaged)?;
        found.check_size()?;
        for (correction, number) in found.corrections.iter().zip(1..) {
            correction.check().map_err(|advice| format!("in correction {number}, {advice}"))?;
        }
        Ok(found)
    }
}
