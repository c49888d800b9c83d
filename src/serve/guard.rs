//! Who may ask, and what every answer forbids the browser. See "Safety" in `docs/application.md`.

use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};

use super::app::App;
use super::failure::{Failure, OWN_FAULT};
use super::pages;
use super::reply::Explanation;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// The guard stands before the routing, so that nothing about an address shows until its token is known to be right.
pub(super) fn around(routes: Router, app: Arc<App>) -> Router {
    Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(app, admit))
}

/// Whether the request was meant for this server, and comes from none but its own pages. A page elsewhere that has
/// its own name resolve to this machine fails the first test.
fn is_local(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |host: &[u8]| {
        ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}").as_bytes())
    };
    let is_own_origin = |origin: &HeaderValue| origin.as_bytes().strip_prefix(b"http://").is_some_and(is_own);
    headers.get(header::HOST).is_some_and(|host| is_own(host.as_bytes()))
        && headers.get_all(header::ORIGIN).iter().all(is_own_origin)
}

/// What follows the token in an address, if it has the right one.
fn after_token(address: &Uri, root: &str) -> Option<Uri> {
    let (given, rest) = address.path().split_at_checked(root.len())?;
    // Hashes are compared in constant time.
    let has_token = blake3::hash(given.as_bytes()) == blake3::hash(root.as_bytes());
    let within = format!("/{}?{}", rest.trim_matches('/'), address.query().unwrap_or_default());
    within.parse().ok().filter(|_| has_token)
}

async fn admit(State(app): State<Arc<App>>, mut request: Request, routes: Next) -> Response {
    let mut response = match (is_local(request.headers(), app.port), after_token(request.uri(), &app.root)) {
        (true, Some(address)) => {
            *request.uri_mut() = address;
            answer(&app, request, routes).await
        }
        (true, None) if app.redeems(request.uri().path()) => Redirect::to(&format!("{}/", app.root)).into_response(),
        _ => (StatusCode::FORBIDDEN, "This address does not work, or no longer does. Start Touchstone again, and it opens the right one.\n").into_response(),
    };
    let always = [
        ("content-security-policy", POLICY),
        ("cache-control", "no-store"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("cross-origin-opener-policy", "same-origin"),
    ];
    response
        .headers_mut()
        .extend(always.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))));
    response
}

/// Handlers wait for locks, files and workers, so each request gets a thread.
async fn answer(app: &App, request: Request, routes: Next) -> Response {
    let (wants_page, runtime) = (request.method() == Method::GET, tokio::runtime::Handle::current());
    let response = tokio::task::spawn_blocking(move || runtime.block_on(routes.run(request)))
        .await
        .unwrap_or_else(|_| Failure::Fault(anyhow!(OWN_FAULT)).into_response());
    let explanation = response.extensions().get::<Explanation>().filter(|_| wants_page);
    match explanation.and_then(|Explanation(message)| pages::home::failure(app, message).ok()) {
        Some(page) => (response.status(), page).into_response(),
        None => response,
    }
}
