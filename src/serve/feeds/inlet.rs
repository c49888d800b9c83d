//! A feed's only link to its event.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use crate::web::WebError;
use crate::workflow::Cancel;

/// After a failure, the wait doubles from the first of these to the second.
const RETRY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

pub(in crate::serve) enum Origin {
    Folder { path: PathBuf },
    Address { address: String, all_rounds: bool },
}

/// What a feed is doing, or what went wrong.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(in crate::serve) struct Report {
    pub news: String,
    pub is_failing: bool,
}

impl Report {
    /// Whether the event has all that the source had a moment ago.
    pub fn is_current(&self) -> bool {
        !self.is_failing
    }
}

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

pub(super) struct Feeder<'a> {
    pub inlet: &'a dyn Inlet,
    pub switch: &'a Cancel,
}

impl Feeder<'_> {
    pub fn tell(&self, news: impl Into<String>, is_failing: bool) {
        self.inlet.tell(Report { news: news.into(), is_failing });
    }

    /// Repeats `attempt` until it succeeds, or fails in a way that will not pass.
    pub fn persist<T>(&self, mut attempt: impl FnMut() -> Result<T, WebError>) -> Result<T, WebError> {
        let mut pause = RETRY[0];
        loop {
            let began = std::time::Instant::now();
            match attempt() {
                Err(error) if error.is_passing() => {
                    self.tell(format!("No connection, and trying again: {error}."), true)
                }
                outcome => return outcome,
            }
            // An attempt that lasted was a connection that worked.
            pause = if began.elapsed() > RETRY[1] { RETRY[0] } else { pause };
            self.switch.sleep(pause)?;
            pause = (2 * pause).min(RETRY[1]);
        }
    }
}
