//! The files that an event, the season and their players can be saved as.

use axum::extract::{Path, State};
use serde::Serialize;

use super::season::{Dossier, shown};
use super::{origin, visit::Visit};
use crate::assess::Screening;
use crate::problem;
use crate::report::{assessment, html, screening, season, spreadsheet};
use crate::serve::exports;
use crate::serve::extract::{OfPlayer, Shared};
use crate::serve::failure::{Missing, Outcome};
use crate::serve::reply::Download;
use crate::workflow::{Complaints, Papers};

fn named(owner: &str, file: &str, content: impl Into<Vec<u8>>) -> Outcome<Download> {
    Ok(Download { name: format!("{} - {file}", owner.replace(['/', '\\'], "-")), content: content.into() })
}

impl Visit {
    fn screening(&self) -> Result<&Screening, Missing> {
        self.results().map(|results| &results.standings.screening)
    }

    pub(super) fn json(&self, file: &str, result: &impl Serialize) -> Outcome<Download> {
        self.download(file, problem::to_json(result, self.app.wording).map_err(anyhow::Error::from)?)
    }

    pub(super) fn download(&self, file: &str, content: impl Into<Vec<u8>>) -> Outcome<Download> {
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
    visit.download("export.zip", exports::of_event(&visit.event, None)?)
}

pub(in crate::serve) async fn export_for_dossier(
    visit: Visit,
    Path(of): Path<OfPlayer>,
) -> Outcome<Download> {
    let (results, player) = visit.player(&of.player)?;
    let cases = visit.complaints(results, player).cases;
    visit.download("export.zip", exports::of_event(&visit.event, Some(&cases))?)
}

pub(in crate::serve) async fn dossier(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Download> {
    let case = visit.case(&of.player)?;
    let page =
        html::dossier(&case.found, &case.crowd, Some(visit.screening()?), &visit.origin(Some(&case))?)?;
    named(&case.player.player, "dossier.html", page)
}

pub(in crate::serve) async fn games(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Download> {
    let (results, player) = visit.player(&of.player)?;
    named(
        &player.player,
        "games.pgn",
        assessment::pgn(&results.standings.in_detail(player, Complaints::default())),
    )
}

fn of_season(name: &str, content: impl Into<Vec<u8>>) -> Outcome<Download> {
    Ok(Download { name: name.to_owned(), content: content.into() })
}

pub(in crate::serve) async fn season_report(State(app): Shared) -> Outcome<Download> {
    let roll = shown(&app)?.whole()?;
    let origin = origin::of_season(&app.screen, &Papers::default(), None, !roll.unfinished.is_empty())?;
    of_season("season.html", html::season(&roll.register, &origin)?)
}

pub(in crate::serve) async fn season_csv(State(app): Shared) -> Outcome<Download> {
    of_season("season.csv", spreadsheet::csv(&season::rows(&shown(&app)?.whole()?.register))?)
}

pub(in crate::serve) async fn season_json(State(app): Shared) -> Outcome<Download> {
    of_season(
        "season.json",
        problem::to_json(&*shown(&app)?.whole()?.register, app.wording).map_err(anyhow::Error::from)?,
    )
}

pub(in crate::serve) async fn season_export(State(app): Shared) -> Outcome<Download> {
    of_season("season.zip", exports::of_season(&app, &app.notes()?, None)?)
}

pub(in crate::serve) async fn season_export_for_dossier(
    State(app): Shared,
    Path(of): Path<OfPlayer>,
) -> Outcome<Download> {
    let (cases, roll) = (Dossier::of(&app, &of.player)?.found.details.complaints.cases, app.roll()?);
    let notes = roll.notes.clone().for_dossier(&roll.player(&of.player)?.season);
    of_season("season.zip", exports::of_season(&app, &notes, Some(&cases))?)
}

pub(in crate::serve) async fn season_dossier(
    State(app): Shared,
    Path(of): Path<OfPlayer>,
) -> Outcome<Download> {
    let Dossier { found, crowd, origin } = Dossier::of(&app, &of.player)?;
    named(&found.assessment.player, "season dossier.html", html::dossier(&found, &crowd, None, &origin)?)
}
