//! Stopping long work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A switch that stops a job. Its clones are the same switch, so one can go to another thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// What long work returns once it has seen the switch thrown.
#[derive(Debug, thiserror::Error)]
#[error("the job was cancelled")]
pub(crate) struct Cancelled;

impl Cancel {
    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.check().is_err()
    }

    /// Stops every job that has this switch, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Waits this long, unless the switch is thrown first.
    pub(crate) fn sleep(&self, time: Duration) -> Result<(), Cancelled> {
        let began = Instant::now();
        while let Some(left) = time.checked_sub(began.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(Duration::from_millis(50)));
        }
        self.check()
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.0.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
