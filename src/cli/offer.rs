//! The offer to install an engine, where none that has a fit is found.

use std::io::{self, IsTerminal};

use super::console::say;
use crate::fit::catalogue;

/// A job was stopped, so that the command can start again with the engine that was offered.
#[derive(Debug, thiserror::Error)]
#[error("the offer of an engine was taken")]
pub(super) struct OfferTaken;

/// Asks a person at a terminal whether to install the usual engine, and start again with it. A program is not asked.
pub(super) fn offer() -> bool {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()) {
        return false;
    }
    let engine = catalogue::installed_by_default().engine();
    say("question", &format!("download {engine} now, and start again with it? Type y or n, and Enter"));
    io::stdin()
        .lines()
        .next()
        .and_then(Result::ok)
        .is_some_and(|answer| answer.trim().starts_with(['y', 'Y']))
}
