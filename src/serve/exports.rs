//! Exporting and importing an event, or the whole season.

use std::collections::HashSet;

use super::app::{App, EXAMPLE};
use super::event::{Event, State};
use super::failure::{Failure, Outcome};
use crate::games::case_file::CaseFile;
use crate::problem::Who;
use crate::store::archive::{Export, Packing};
use crate::store::{Folder, SeasonNotes, Stored};

/// The export that goes with one player's dossier has only that player's `cases`. Any other has everybody's.
fn pack(event: &Event, top: &str, cases: Option<&[CaseFile]>, packing: &mut Packing) -> anyhow::Result<()> {
    let mut ledger = event.ledger();
    let State { mut stored, found, .. } = event.state().clone();
    // On a full disk the export is still whole, and whoever imports it settles it.
    let _ = ledger.settle(&stored.sources);
    if let Some(cases) = cases {
        stored.cases.retain(|case| cases.contains(case));
        // Nor does it say whose deeper check the user asked for.
        stored.picked.append(&mut stored.deeper);
        stored.picked.sort_by_cached_key(Who::id);
    }
    packing.add(top, &event.folder, &stored, &found.unsaved.map(|unsaved| Some(unsaved?.values())))
}

pub(super) fn of_event(event: &Event, cases: Option<&[CaseFile]>) -> anyhow::Result<Vec<u8>> {
    let mut packing = Packing::new(None)?;
    pack(event, "", cases, &mut packing)?;
    packing.finish()
}

pub(super) fn of_season(app: &App, notes: &SeasonNotes, cases: Option<&[CaseFile]>) -> Outcome<Vec<u8>> {
    if let Some((id, cause)) = app.unopenable().first() {
        return Err(Failure::Refused(format!(
            "the season cannot be exported whole, since the event {id} cannot be opened: {cause}. See the Events page"
        )));
    }
    let mut packing = Packing::new(Some(notes))?;
    for event in app.events_of_season() {
        pack(&event, &format!("{}/", event.id), cases, &mut packing)?;
    }
    Ok(packing.finish()?)
}

/// What is the same only for an unchanged copy of an event.
fn identity(folder: &Folder, stored: &Stored) -> anyhow::Result<String> {
    Ok(serde_json::to_string(&(folder.fingerprint(stored)?, stored.created, &stored.name, &stored.cases))?)
}

/// Adds an export's events, and gives the address to go to and the id of a single event. Of a season's events, those
/// that are here already are not added again, so an import that has failed can be repeated.
pub(super) fn import(app: &App, mut export: Export) -> Outcome<(String, Option<String>)> {
    let (tops, notes) =
        (export.events().map_err(Failure::of_input)?, export.season().map_err(Failure::of_input)?);
    let mut unpack = |top: &str, folder: &Folder| export.unpack(top, folder).map_err(Failure::of_input);
    let Some(notes) = notes else {
        let event = app.create(None, |folder| unpack(&tops[0], folder))?;
        return Ok((format!("{}/check", app.base(&event.id)), Some(event.id.clone())));
    };
    let known = app.events().into_iter().filter_map(|event| {
        let stored = event.state().stored.clone();
        identity(&event.folder, &stored).ok()
    });
    let known = HashSet::<String>::from_iter(known);
    for top in &tops {
        let draft = app.draft()?;
        let stored = unpack(top, &draft.folder)?;
        // The example stays the example, so that its simulated players join no real register.
        let id = (top.rsplit('/').nth(1) == Some(EXAMPLE)).then_some(EXAMPLE);
        if !known.contains(&identity(&draft.folder, &stored)?)
            && id.is_none_or(|id| !app.folder.join(id).exists())
        {
            app.adopt(id, draft, &stored)?;
        }
    }
    app.note(|own| own.absorb(notes))?;
    Ok((format!("{}/season", app.root), None))
}
