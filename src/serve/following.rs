//! Runs a feed for each folder and address that an event follows, and takes in what they bring.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::event::{Event, Feed, State};
use super::feeds::{self, Delivery, Inlet, Origin, Report};
use super::ledger::{Change, Held};
use crate::store::{Kind, Source};
use crate::time::now;
use crate::workflow::Cancel;

/// The time of the last arrival is stored again when it is this many seconds out.
const ARRIVAL_STEP: u64 = 30;

/// One running feed's link to its event.
struct Link {
    event: Arc<Event>,
    source: Source,
    switch: Cancel,
}

/// Starts the feeds that should run, and stops the others. No feed looks into `own_data`.
pub(super) fn adjust(event: &Arc<Event>, own_data: &Path) -> io::Result<()> {
    event.publish(|State { stored, feeds, is_deleted, .. }| {
        if *is_deleted {
            return Ok(());
        }
        feeds.retain(|number, feed| match &feed.switch {
            Some(switch) if stored.followed().all(|source| source.number != *number) => {
                switch.cancel();
                false
            }
            _ => stored.sources.iter().any(|source| source.number == *number),
        });
        for source in stored.followed() {
            let origin = match source.kind.clone() {
                _ if feeds.get(&source.number).is_some_and(|feed| feed.switch.is_some()) => continue,
                Kind::Folder { path } => Origin::Folder { path },
                Kind::Address { address, all_rounds } => Origin::Address { address, all_rounds },
                Kind::Games { .. } | Kind::Roster { .. } => continue,
            };
            let switch = Cancel::default();
            let link = Link { event: event.clone(), source: source.clone(), switch: switch.clone() };
            let own_data = own_data.to_owned();
            std::thread::Builder::new().spawn(move || link.run(&origin, &own_data))?;
            feeds.insert(source.number, Feed { switch: Some(switch), report: None });
        }
        Ok(())
    })
}

/// Starts afresh those of the running feeds whose source's number `is_meant`.
pub(super) fn restart(event: &Arc<Event>, own_data: &Path, is_meant: impl Fn(u32) -> bool) -> io::Result<()> {
    let mut state = event.state();
    if !state.is_open {
        return Ok(());
    }
    state.feeds.retain(|&number, feed| {
        feed.switch.take_if(|_| is_meant(number)).map(|switch| switch.cancel()).is_none()
    });
    drop(state);
    adjust(event, own_data)
}

impl Link {
    fn run(&self, origin: &Origin, own_data: &Path) {
        feeds::follow(origin, own_data, self, &self.switch);
        self.change(|state| {
            state.feeds.entry(self.source.number).or_default().switch = None;
            self.note(state, |source| source.is_followed = false);
        });
    }

    /// A feed that has been stopped changes nothing, since another may have taken its place.
    fn change(&self, change: impl FnOnce(&mut State)) {
        self.event.publish(|state| self.switch.check().is_ok().then(|| change(state)));
    }

    /// For what does no harm if it cannot be stored.
    fn note(&self, state: &mut State, change: impl FnOnce(&mut Source)) {
        let _ = self.event.store(state, |stored| Ok(stored.source_mut(self.source.number).map(change)));
    }

    fn take(&self, name: &str, content: &[u8], is_relayed: bool) -> io::Result<Delivery> {
        let mut ledger = self.event.ledger();
        // Its source or its event may have been removed.
        if self.switch.check().is_err() {
            return Ok(Delivery::Empty);
        }
        let outcome = ledger.deliver(&self.source, name, content, is_relayed);
        drop(ledger);
        // Some files may have changed before a failure.
        if !matches!(outcome, Ok((_, Change::None))) {
            self.event.read_again();
        }
        let (held, change) = outcome?;
        if change == Change::Games {
            let is_recent = |last: &u64| last.abs_diff(now()) < ARRIVAL_STEP;
            self.change(|state| {
                self.note(state, |source| source.arrived = source.arrived.filter(is_recent).or(Some(now())))
            });
        }
        Ok(match held {
            Held::Games => Delivery::Games,
            Held::Nothing => Delivery::Empty,
            Held::NoGames => Delivery::Unreadable,
        })
    }
}

impl Inlet for Link {
    fn deliver(&self, name: &str, content: &[u8]) -> io::Result<Delivery> {
        self.take(name, content, false)
    }

    fn relay(&self, name: &str, pgn: &str) -> io::Result<()> {
        self.take(name, pgn.as_bytes(), true).map(drop)
    }

    fn list(&self, names: &[String]) {
        let mut ledger = self.event.ledger();
        // If this cannot be stored, a problem stays on the Check page until the next time.
        if self.switch.check().is_ok() && ledger.list(&self.source, names).unwrap_or(false) {
            self.event.read_again();
        }
    }

    fn tell(&self, report: Report) {
        let (number, report) = (self.source.number, Some(report));
        if self.event.state().feeds.get(&number).is_some_and(|feed| feed.report != report) {
            self.change(|state| state.feeds.entry(number).or_default().report = report);
        }
    }
}
