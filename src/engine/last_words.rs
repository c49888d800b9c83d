//! What an engine has said that may explain its failure.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// Stockfish takes five lines to say that its network is missing.
const MOST_LINES: usize = 5;
const MOST_CHARACTERS: usize = 300;

/// The last few lines of an engine's standard error, and of the errors on its standard output.
#[derive(Clone, Default)]
pub(super) struct LastWords(Arc<Mutex<VecDeque<String>>>);

impl LastWords {
    pub fn hear(&self, line: &str) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.extend((!line.is_empty()).then(|| line.chars().take(MOST_CHARACTERS).collect()));
        if lines.len() > MOST_LINES {
            lines.pop_front();
        }
    }

    /// Hears a line of standard output, if it is a message and speaks of an error.
    pub fn overhear(&self, line: &str) {
        let is_protocol = ["info ", "option ", "id "].iter().any(|start| line.starts_with(start));
        let message = line.strip_prefix("info string ").or((!is_protocol).then_some(line));
        message
            .filter(|text| text.to_lowercase().contains("error"))
            .into_iter()
            .for_each(|text| self.hear(text));
    }

    pub fn text(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().reduce(|a, b| a + " " + &b)
    }
}
