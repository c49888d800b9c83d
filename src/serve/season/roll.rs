//! The season at one moment, gathered from all events and the user's notes.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::enrolment;
use crate::season::{Enrolled, PlayerSeason, Register, RegisteredPlayer};
use crate::serve::app::{App, EXAMPLE};
use crate::serve::event::{Enrolment, Event};
use crate::serve::failure::{DELETED, Failure, Missing, Outcome};
use crate::serve::lock::lock;
use crate::store::{Extent, SeasonNotes};
use crate::workflow::{self, Assessed, Papers};

/// How long a page waits for the scores of events that have not been opened.
const PATIENCE: Duration = Duration::from_secs(2);

/// The season at one moment.
pub(in crate::serve) struct Roll {
    pub register: Arc<Register>,
    pub notes: SeasonNotes,
    /// How many events' scores have yet to be fetched.
    pub awaited: usize,
    /// The events that have no scores, and why.
    pub left_out: Vec<(Arc<Event>, String)>,
    /// The ids of the events whose scores may yet change.
    pub unfinished: Vec<String>,
}

impl Roll {
    /// A file that is saved must not lack events.
    pub fn whole(self) -> Result<Roll, Missing> {
        Some(self)
            .filter(|roll| roll.awaited == 0)
            .ok_or(Missing("The season is still being gathered. Try again in a moment."))
    }

    pub fn player(&self, id: &str) -> Result<&RegisteredPlayer, Missing> {
        let found = self.register.players.iter().find(|own| own.season.id == id);
        found
            .ok_or(Missing("This player is no longer in the season. They may have been joined with another."))
    }
}

impl App {
    /// The simulated players of the example are a season only until there are real ones.
    pub fn events_of_season(&self) -> Vec<Arc<Event>> {
        let mut events = self.events();
        if events.len() > 1 {
            events.retain(|event| event.id != EXAMPLE);
        }
        events
    }

    pub fn notes(&self) -> anyhow::Result<SeasonNotes> {
        SeasonNotes::read(&self.folder)
            .with_context(|| format!("cannot use what is in {}", self.folder.display()))
    }

    /// Changes the notes, and says whether that made any difference.
    pub(super) fn change_notes(&self, change: impl FnOnce(&mut SeasonNotes)) -> anyhow::Result<bool> {
        let _noting = lock(&self.season.noting);
        let before = self.notes()?;
        let mut notes = before.clone();
        change(&mut notes);
        (notes != before).then(|| notes.write(&self.folder)).transpose().map(|written| written.is_some())
    }

    /// The user's change to the notes.
    pub fn note(&self, change: impl FnOnce(&mut SeasonNotes)) -> anyhow::Result<()> {
        self.season.revision.fetch_add(self.change_notes(change)?.into(), Ordering::Relaxed);
        Ok(())
    }

    fn enrol_unopened(self: &Arc<App>) -> anyhow::Result<()> {
        let (app, began) = (self.clone(), Instant::now());
        let is_due = |event: &Arc<Event>| {
            let state = event.state();
            !state.is_open && matches!(state.enrolment, Enrolment::Awaited)
        };
        if !self.events_of_season().iter().any(is_due) {
            return Ok(());
        }
        let thread = std::thread::Builder::new().spawn(move || {
            let Ok(_enrolling) = app.season.enrolling.try_lock() else { return };
            while let Some(event) = app.events_of_season().into_iter().find(is_due) {
                enrolment::fetch(&event, &app.screen);
            }
        })?;
        while !thread.is_finished() && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    pub fn roll(self: &Arc<App>) -> anyhow::Result<Roll> {
        self.enrol_unopened()?;
        let (mut sources, mut awaited, mut left_out, mut unfinished) =
            (Vec::new(), 0, Vec::new(), Vec::new());
        for event in self.events_of_season() {
            let state = event.state();
            let fault = state.found.unreadable.as_ref().or(state.found.failure.as_ref());
            match (&state.enrolment, fault) {
                (Enrolment::Scored(scores), _) if state.found.unreadable.is_none() => {
                    sources.push(Enrolled {
                        id: event.id.clone(),
                        title: state.stored.name.clone(),
                        scores: scores.clone(),
                    });
                    let is_unfinished = if state.is_open {
                        state.is_provisional()
                    } else {
                        state.stored.summary.analysed != Extent::All
                    };
                    unfinished.extend(is_unfinished.then(|| event.id.clone()));
                }
                (Enrolment::Failed(cause), _) | (_, Some(cause)) => {
                    left_out.push((event.clone(), cause.clone()))
                }
                (Enrolment::Unanalysed, _) => {
                    left_out.push((event.clone(), "it has no analysed games".to_owned()))
                }
                _ => awaited += 1,
            }
        }
        let notes = self.notes()?;
        Ok(Roll {
            register: self.season.register(sources, &notes.ties),
            notes,
            awaited,
            left_out,
            unfinished,
        })
    }

    /// Notes that the user sees the scores of the events with these ids.
    pub fn show_results_of<'a>(&self, ids: impl IntoIterator<Item = &'a String>) {
        let ids = HashSet::<&String>::from_iter(ids);
        self.events().iter().filter(|event| ids.contains(&event.id)).for_each(|event| event.show_results());
    }

    /// A player's games of all events, and the papers of those events.
    pub fn dossier(&self, player: &PlayerSeason, notes: &SeasonNotes) -> Outcome<(Assessed, Papers)> {
        let events = self.events();
        let source = |id: &str| {
            enrolment::games(events.iter().find(|event| event.id == id).ok_or(DELETED)?, &self.screen)
        };
        let made = workflow::season::dossier(
            player,
            (self.screen.fit.as_ref(), self.screen.rules),
            &notes.opinions,
            source,
        );
        made.map_err(Failure::of_input)
    }
}
