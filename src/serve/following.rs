//! Runs a feed for each folder and address that an event follows, and takes in what they bring.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::event::{Event, Feed, State};
use super::feeds::{self, Delivery, Inlet, Origin, Report};
use super::store::{Kind, Source, now};
use crate::file;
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
}

impl Inlet for Link {
    fn deliver(&self, name: &str, content: &[u8]) -> io::Result<Delivery> {
        let delivery = match content {
            _ if content.trim_ascii().is_empty() => Delivery::Empty,
            _ if content.contains(&b'[') => Delivery::Games,
            _ => Delivery::Unreadable,
        };
        let path = self.event.folder.0.join(self.source.folder()).join(name);
        if self.switch.check().is_err() || std::fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(delivery);
        }
        path.parent().map(std::fs::create_dir_all).transpose()?;
        file::write_plain(&path, content).map_err(io::Error::other)?;
        self.event.read_again();
        self.change(|state| {
            self.note(state, |source| {
                source.arrived =
                    source.arrived.filter(|last| last.abs_diff(now()) < ARRIVAL_STEP).or(Some(now()));
            });
        });
        Ok(delivery)
    }

    fn relay(&self, name: &str, pgn: &str) -> io::Result<()> {
        self.deliver(name, pgn.as_bytes()).map(drop)
    }

    fn list(&self, _: &[String]) {}

    fn tell(&self, report: Report) {
        let (number, report) = (self.source.number, Some(report));
        if self.event.state().feeds.get(&number).is_some_and(|feed| feed.report != report) {
            self.change(|state| state.feeds.entry(number).or_default().report = report);
        }
    }
}
