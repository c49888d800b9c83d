//! What the application keeps of the season between requests.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::season::{Enrolled, Register, Ties};
use crate::serve::lock::lock;

#[derive(Default)]
pub(in crate::serve) struct Season {
    /// The latest register, and what it was made from.
    made: Mutex<(Vec<Enrolled>, Ties, Arc<Register>)>,
    /// Held while the notes are changed.
    pub(super) noting: Mutex<()>,
    /// Held by the thread that fetches the scores of events that have not been opened.
    pub(super) enrolling: Mutex<()>,
    pub(super) revision: AtomicU64,
}

impl Season {
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Relaxed)
    }

    pub(super) fn register(&self, sources: Vec<Enrolled>, ties: &Ties) -> Arc<Register> {
        let mut made = lock(&self.made);
        if (&made.0, &made.1) != (&sources, ties) {
            let register = Register::new(&sources, ties, &made.2).into();
            *made = (sources, ties.clone(), register);
        }
        made.2.clone()
    }
}
