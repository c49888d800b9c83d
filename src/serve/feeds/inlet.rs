//! A feed's only link to its event.

use std::io;

use super::report::Report;

/// What a file has turned out to hold.
pub(in crate::serve) enum Delivery {
    Games,
    Empty,
    /// It is not blank, and has no game.
    Unreadable,
}

pub(in crate::serve) trait Inlet: Send + Sync {
    /// Takes a file's present content, under its path within the source.
    fn deliver(&self, name: &str, content: &[u8]) -> io::Result<Delivery>;
    /// The same for a round of a broadcast, which may also take a few moves back.
    fn relay(&self, name: &str, pgn: &str) -> io::Result<()>;
    /// Takes the names that a folder has now.
    fn list(&self, names: &[String]);
    fn tell(&self, report: Report);
}
