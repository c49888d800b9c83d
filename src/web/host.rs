//! Shares a server among all who fetch from it: one request at a time, a pause after a 429, and few streams.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::cancel::{Cancel, Cancelled};

const GLANCE: Duration = Duration::from_millis(10);

static HOSTS: Mutex<BTreeMap<String, Host>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Default)]
pub(super) struct Host(Arc<Mutex<Use>>);

#[derive(Default)]
struct Use {
    /// Each request takes the next ticket, and the lowest has the turn. It has with it when that turn lapses.
    queue: BTreeMap<u64, Option<Instant>>,
    tickets: u64,
    paused_until: Option<Instant>,
    streams: usize,
}

/// The right to ask. It lapses unless it is renewed, so a request that hangs holds up no other.
pub(super) struct Turn {
    host: Host,
    ticket: u64,
    term: Duration,
}

/// Counts as an open stream until it is dropped.
pub(super) struct StreamSlot(Host);

impl Host {
    pub fn named(name: &str) -> Host {
        HOSTS.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_lowercase()).or_default().clone()
    }

    fn in_use(&self) -> MutexGuard<'_, Use> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for earlier requests, and for the end of any pause, whose length `pausing` is told.
    pub fn turn(
        &self,
        term: Duration,
        cancel: &Cancel,
        pausing: impl Fn(Duration),
    ) -> Result<Turn, Cancelled> {
        let turn = {
            let mut host = self.in_use();
            let ticket = host.tickets;
            host.tickets += 1;
            host.queue.insert(ticket, None);
            Turn { host: self.clone(), ticket, term }
        };
        loop {
            let (mut host, now) = (self.in_use(), Instant::now());
            host.queue.retain(|_, lapses| lapses.is_none_or(|lapses| now < lapses));
            let pause = host.paused_until.and_then(|end| end.checked_duration_since(now));
            if pause.is_none() && host.queue.keys().next() == Some(&turn.ticket) {
                host.queue.insert(turn.ticket, Some(now + term));
                return Ok(turn);
            }
            drop(host);
            pause.into_iter().for_each(&pausing);
            cancel.sleep(pause.unwrap_or(GLANCE))?;
        }
    }

    pub fn pause(&self, length: Duration) {
        self.in_use().paused_until = Some(Instant::now() + length);
    }

    /// `None` if the `most` streams are open already.
    pub fn stream_slot(&self, most: usize) -> Option<StreamSlot> {
        let mut host = self.in_use();
        (host.streams < most).then(|| {
            host.streams += 1;
            StreamSlot(self.clone())
        })
    }
}

impl Turn {
    pub fn renew(&self) {
        self.host.in_use().queue.entry(self.ticket).and_modify(|end| *end = Some(Instant::now() + self.term));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.host.in_use().queue.remove(&self.ticket);
    }
}

impl Drop for StreamSlot {
    fn drop(&mut self) {
        self.0.in_use().streams -= 1;
    }
}
