//! The files that an event and its players can be saved as.

use axum::extract::Path;
use serde::Serialize;

use super::visit::Visit;
use crate::assess::Screening;
use crate::problem;
use crate::report::{assessment, html, screening, spreadsheet};
use crate::serve::event::{Results, State};
use crate::serve::extract::OfPlayer;
use crate::serve::failure::{Missing, Outcome};
use crate::serve::reply::Download;
use crate::serve::store::archive;

fn named(owner: &str, file: &str, content: impl Into<Vec<u8>>) -> Outcome<Download> {
    Ok(Download { name: format!("{} - {file}", owner.replace(['/', '\\'], "-")), content: content.into() })
}

impl Visit {
    fn screening(&self) -> Result<&Screening, Missing> {
        self.results().map(|results| &results.standings.screening)
    }

    fn json(&self, file: &str, result: &impl Serialize) -> Outcome<Download> {
        self.download(file, problem::to_json(result, self.app.wording).map_err(anyhow::Error::from)?)
    }

    fn download(&self, file: &str, content: impl Into<Vec<u8>>) -> Outcome<Download> {
        named(self.state.stored.title(), file, content)
    }
}

pub(in crate::serve) async fn report(visit: Visit) -> Outcome<Download> {
    visit.download("report.html", html::event(visit.screening()?, &visit.origin(None)?)?)
}

pub(in crate::serve) async fn field_csv(visit: Visit) -> Outcome<Download> {
    visit.download("field.csv", spreadsheet::csv(&screening::rows(visit.screening()?))?)
}

pub(in crate::serve) async fn field_xlsx(visit: Visit) -> Outcome<Download> {
    visit.download(
        "field.xlsx",
        spreadsheet::xlsx(&screening::rows(visit.screening()?)).map_err(anyhow::Error::from)?,
    )
}

pub(in crate::serve) async fn field_json(visit: Visit) -> Outcome<Download> {
    visit.json("field.json", visit.screening()?)
}

pub(in crate::serve) async fn check_json(visit: Visit) -> Outcome<Download> {
    visit.json("check.json", &visit.state.reading()?.checked)
}

pub(in crate::serve) async fn export(visit: Visit) -> Outcome<Download> {
    let mut ledger = visit.event.ledger();
    let State { stored, found, .. } = visit.event.state().clone();
    // On a full disk the export is still whole, and whoever imports it settles it.
    let _ = ledger.settle(&stored.sources);
    let unsaved = found.unsaved.map(|unsaved| Some(unsaved?.values()));
    visit.download("export.zip", archive::export(&visit.event.folder, &unsaved)?)
}

pub(in crate::serve) async fn dossier(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Download> {
    let (Results { standings, .. }, player) = visit.player(&of.player)?;
    let origin = visit.origin(Some(player))?;
    named(
        &player.player,
        "dossier.html",
        html::dossier(&standings.in_detail(player), Some(&standings.screening), &origin)?,
    )
}

pub(in crate::serve) async fn games(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Download> {
    let (Results { standings, .. }, player) = visit.player(&of.player)?;
    named(&player.player, "games.pgn", assessment::pgn(&standings.in_detail(player)))
}
