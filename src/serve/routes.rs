//! What each address shows, and what each form does. The addresses are those after the token.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::routing::{MethodRouter, get, post};

use super::app::App;
use super::failure::{Failure, Missing};
use super::pages::{self, check, downloads, home, ratings, results, settings, status, visit};
use super::{actions, season};
use crate::report::html;

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<App>> {
    get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
}

async fn no_page() -> Failure {
    Missing("There is no such page.").into()
}

pub(super) fn all(app: Arc<App>) -> Router {
    let (script, style) = ("text/javascript; charset=utf-8", "text/css; charset=utf-8");
    Router::new()
        .route("/", get(home::events))
        .route("/help", get(home::help))
        .route("/folders", get(home::folders))
        .route("/status", get(status::of_app))
        .route("/page.css", asset(style, html::STYLE))
        .route("/app.css", asset(style, include_str!("pages/app.css")))
        .route("/table.js", asset(script, html::TABLE_SCRIPT))
        .route("/app.js", asset(script, include_str!("pages/app.js")))
        .route("/game.js", asset(script, include_str!("pages/game.js")))
        .route("/ticket", post(actions::ticket))
        .route("/engine", post(actions::install_engine))
        .route("/quit", post(actions::quit))
        .route("/example", post(actions::open_example))
        .route("/sources", post(actions::add_source))
        .route("/lichess-token", post(settings::store_token))
        .route("/lichess-token/forget", post(settings::forget_token))
        .nest("/season", of_season())
        .nest("/events/{event}", of_event())
        .fallback(no_page)
        .method_not_allowed_fallback(no_page)
        .with_state(app)
}

fn of_season() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(pages::season::page))
        .route("/players/{player}", get(pages::season::player))
        .route("/players/{player}/dossier", get(pages::season::dossier))
        .route("/players/{player}/dossier.html", get(downloads::season_dossier))
        .route("/players/{player}/season.zip", get(downloads::season_export_for_dossier))
        .route("/report.html", get(downloads::season_report))
        .route("/season.csv", get(downloads::season_csv))
        .route("/season.json", get(downloads::season_json))
        .route("/season.zip", get(downloads::season_export))
        .route("/import", post(season::actions::import))
        .route("/read", post(season::actions::mark_as_read))
        .route("/find", post(season::actions::find))
        .route("/namesakes", post(season::actions::join_namesakes))
        .route("/players/{player}/watch", post(season::actions::watch))
        .route("/players/{player}/unwatch", post(season::actions::unwatch))
        .route("/players/{player}/join", post(season::actions::join))
        .route("/players/{player}/separate", post(season::actions::separate))
        .route("/players/{player}/case", post(season::actions::opine))
}

fn of_event() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(visit::first_page))
        .route("/status", get(status::of_event))
        .route("/check", get(check::page))
        .route("/check/{player}", get(check::player))
        .route("/settings", get(settings::page))
        .route("/field", get(results::field))
        .route("/ratings", get(ratings::page))
        .route("/ratings/{file}", get(ratings::file))
        .route("/players/{player}", get(results::player))
        .route("/players/{player}/games/{game}", get(results::game))
        .route("/players/{player}/dossier", get(results::dossier))
        .route("/players/{player}/dossier.html", get(downloads::dossier))
        .route("/players/{player}/games.pgn", get(downloads::games))
        .route("/players/{player}/export.zip", get(downloads::export_for_dossier))
        .route("/report.html", get(downloads::report))
        .route("/check.json", get(downloads::check_json))
        .route("/field.csv", get(downloads::field_csv))
        .route("/field.xlsx", get(downloads::field_xlsx))
        .route("/field.json", get(downloads::field_json))
        .route("/export.zip", get(downloads::export))
        .route("/start", post(actions::start))
        .route("/resume", post(actions::resume))
        .route("/pause", post(actions::pause))
        .route("/cancel", post(actions::cancel))
        .route("/idle-work/start", post(actions::start_idle_work))
        .route("/idle-work/stop", post(actions::stop_idle_work))
        .route("/afresh", post(actions::analyse_afresh))
        .route("/rename", post(actions::rename))
        .route("/delete", post(actions::delete))
        .route("/sources/{source}/follow", post(actions::follow))
        .route("/sources/{source}/unfollow", post(actions::unfollow))
        .route("/sources/{source}/remove", post(actions::remove_source))
        .route("/corrections", post(actions::correct))
        .route("/corrections/{correction}/undo", post(actions::undo))
        .route("/players/{player}/deeper", post(actions::deepen))
        .route("/players/{player}/case", post(actions::file_case))
}
