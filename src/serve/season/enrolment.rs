//! What each event gives the season. An open event's worker publishes its scores. For the others they are kept in a
//! hidden file, which is made anew whenever anything that it rests on has changed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, anyhow};

use crate::analysis::Analysed;
use crate::file;
use crate::season::EventScores;
use crate::serve::event::{Enrolment, Event};
use crate::serve::failure::OWN_FAULT;
use crate::store::Extent;
use crate::workflow::{Cancel, Games, Job, Papers, Screen, Season};

const KEPT_SCORES: &str = ".scores.json.zst";

fn request(event: &Event, screen: &Screen) -> (Season, Job) {
    let season =
        Season { fit: screen.fit.clone(), rules: screen.rules, ..Season::new(Games::new([&event.folder.0])) };
    (season, Job::new(Cancel::default(), drop))
}

fn stored_scores(event: &Event, screen: &Screen) -> anyhow::Result<Option<EventScores>> {
    let (_ledger, stored) = (event.ledger(), event.state().stored.clone());
    if stored.summary.analysed == Extent::Nothing {
        return Ok(None);
    }
    // Another build of the program may have other fits, or another test.
    let program = std::env::current_exe()?.metadata()?;
    let fit = screen.fit.as_ref().map(|fit| &fit.id);
    let basis =
        format!("{:?}", (event.folder.fingerprint(&stored)?, fit, program.len(), program.modified()?));
    let path = event.folder.0.join(KEPT_SCORES);
    let kept = || {
        serde_json::from_slice::<(String, EventScores)>(&zstd::decode_all(&*std::fs::read(&path).ok()?).ok()?)
            .ok()
    };
    if let Some((_, scores)) = kept().filter(|(own, _)| *own == basis) {
        return Ok(Some(scores));
    }
    let (season, job) = request(event, screen);
    let scores = season.stored_scores(&job)?;
    if let Some(scores) = &scores {
        // Without the file, they are only made again.
        let _ = file::write(&path, |out| Ok(serde_json::to_writer(out, &(basis, scores))?));
    }
    Ok(scores)
}

/// Publishes the scores of an event that has not been opened.
pub(super) fn fetch(event: &Event, screen: &Screen) {
    let found = catch_unwind(AssertUnwindSafe(|| stored_scores(event, screen)))
        .unwrap_or_else(|_| Err(anyhow!(OWN_FAULT)));
    event.publish(|state| {
        if matches!(state.enrolment, Enrolment::Awaited) {
            state.enrolment =
                found.map_or_else(|error| Enrolment::Failed(format!("{error:#}")), Enrolment::of);
        }
    });
}

/// The games and papers that an event's scores come from.
pub(super) fn games(event: &Event, screen: &Screen) -> anyhow::Result<(Analysed, Papers)> {
    let state = event.state().clone();
    if let Some(results) = &state.found.results {
        return Ok((
            results.standings.games.clone(),
            Papers { cases: state.stored.cases, ..results.reading.papers.clone() },
        ));
    }
    let ((season, job), _ledger) = (request(event, screen), event.ledger());
    let (games, papers) = season.stored_games(&job)?.context("an event has lost its values")?;
    Ok((games.with_stored_values()?, papers))
}
