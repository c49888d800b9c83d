//! The turns that networks learn from, kept in a temporary file.
//!
//! A turn's features take several kilobytes, and longer to compute than a step of training takes. So they are
//! neither held in memory nor computed for each epoch.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use super::FitError;
use crate::model::features::Features;
use crate::model::network::backpropagation::Example;

/// The file has no name, so it goes however the program ends.
pub(super) struct Examples(Mutex<File>);

/// An example, with the place of its features in the file.
pub(super) struct Stored {
    start: u64,
    length: usize,
    played: usize,
    standardised: f32,
}

fn failure(cause: io::Error) -> FitError {
    FitError::Disk(format!(
        "cannot keep the turns in a temporary file: {cause}; set TMPDIR, or TMP on Windows, to a folder with more room"
    ))
}

impl Examples {
    pub fn new() -> Result<Examples, FitError> {
        tempfile::tempfile().map(|file| Examples(file.into())).map_err(failure)
    }

    pub fn store(&self, example: &Example) -> Result<Stored, FitError> {
        let bytes = example.features.to_bytes();
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0)).map_err(failure)?;
        file.write_all(&bytes).map_err(failure)?;
        Ok(Stored { start, length: bytes.len(), played: example.played, standardised: example.standardised })
    }

    pub fn load(&self, stored: &Stored) -> Result<Example, FitError> {
        let mut bytes = vec![0; stored.length];
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(stored.start))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(failure)?;
        drop(file);
        let features = Features::from_bytes(&bytes);
        Ok(Example { features, played: stored.played, standardised: stored.standardised })
    }
}
