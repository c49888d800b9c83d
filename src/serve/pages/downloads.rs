//! The files that an event and its players can be saved as.

use super::Visit;
use crate::report::{assessment, html, screening, spreadsheet};
use crate::serve::archive;
use crate::serve::event::Results;
use crate::serve::http::{Missing, Reply};

const NO_FILE: Missing = Missing("There is no such page.");

pub(in crate::serve) fn of_event(visit: &Visit<'_>, file: &str) -> anyhow::Result<Reply> {
    let found = || visit.results().map(|results| &results.standings.screening);
    let content = match file {
        "report.html" => html::event(found()?, &visit.origin(None)?)?.into_bytes(),
        "field.csv" => spreadsheet::csv(&screening::rows(found()?))?,
        "field.xlsx" => spreadsheet::xlsx(&screening::rows(found()?))?,
        "field.json" => serde_json::to_vec_pretty(found()?)?,
        "export.zip" => archive::export(&visit.event.folder)?,
        _ => return Err(NO_FILE.into()),
    };
    Ok(Reply::Download(format!("{} - {file}", visit.state.stored.title().replace(['/', '\\'], "-")), content))
}

pub(in crate::serve) fn of_player(visit: &Visit<'_>, id: &str, file: &str) -> anyhow::Result<Reply> {
    let (Results { standings, .. }, player) = visit.player(id)?;
    let content = match file {
        "dossier.html" => html::dossier(
            &standings.in_detail(player),
            Some(&standings.screening),
            &visit.origin(Some(player))?,
        )?,
        "games.pgn" => assessment::pgn(&standings.in_detail(player)),
        _ => return Err(NO_FILE.into()),
    };
    Ok(Reply::Download(format!("{} - {file}", player.player.replace(['/', '\\'], "-")), content.into_bytes()))
}
