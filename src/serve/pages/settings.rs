//! An event's Settings page, which also takes the token for Lichess.

use axum::extract::State;
use minijinja::context;
use serde::Deserialize;

use super::visit::Visit;
use crate::serve::app::App;
use crate::serve::extract::{Fields, Shared};
use crate::serve::failure::{Failure, Outcome};
use crate::serve::feeds::token;
use crate::serve::following;
use crate::serve::reply::{Json, Page};
use crate::web::Token;

pub(in crate::serve) async fn page(visit: Visit) -> Outcome<Page> {
    visit.page("settings.html", context! { has_token => token::load(&visit.app.folder).is_some() })
}

#[derive(Deserialize)]
pub(in crate::serve) struct TokenForm {
    #[serde(default)]
    token: String,
}

/// So that no feed waits out a refusal, or keeps a stream that the old token opened.
fn restart_feeds(app: &App) -> Outcome<Json> {
    app.events().iter().try_for_each(|event| following::restart(event, &app.folder, |_| true))?;
    Ok(Json::stay())
}

pub(in crate::serve) async fn store_token(
    State(app): Shared,
    Fields(form): Fields<TokenForm>,
) -> Outcome<Json> {
    token::store(&app.folder, &Token::parse(&form.token).map_err(Failure::refused)?)?;
    restart_feeds(&app)
}

pub(in crate::serve) async fn forget_token(State(app): Shared) -> Outcome<Json> {
    token::forget(&app.folder)?;
    restart_feeds(&app)
}
