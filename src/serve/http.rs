//! Who may ask, how much they may send, and what every answer forbids the browser. See "Safety" in `docs/application.md`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::body::Body;
use axum::extract::{self, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::app::App;
use super::store::safe_name;
use super::{pages, routes};
use crate::report::plain;

pub(super) const MOST_UPLOAD_BYTES: u64 = 256 << 20;
const MOST_FORM_BYTES: usize = 64 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// What was asked for does not exist, or no longer does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Missing(pub &'static str);

#[derive(Debug, thiserror::Error)]
#[error("the file is larger than the limit of {} MiB; split it, or pack it as a zip", MOST_UPLOAD_BYTES >> 20)]
struct TooLarge;

/// A request that has been admitted.
pub(super) struct Request {
    pub is_post: bool,
    /// What follows the token.
    pub path: String,
    /// Those of the address, and then those of a form.
    fields: Vec<(String, String)>,
    /// The file that was sent, under its own name, in a folder that goes with the request.
    pub upload: Option<(PathBuf, TempDir)>,
}

impl Request {
    /// A field that is filled in.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }
}

pub(super) enum Reply {
    Page(String),
    Json(Value),
    /// A script or style sheet of our own, with its media type.
    Asset(&'static str, &'static str),
    /// A file to save, with its name.
    Download(String, Vec<u8>),
    Redirect(String),
}

pub(super) fn serve(listener: std::net::TcpListener, app: Arc<App>) -> anyhow::Result<()> {
    listener.set_nonblocking(true)?;
    let router = axum::Router::new().fallback(answer).with_state(app);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })?)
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

async fn answer(State(app): State<Arc<App>>, request: extract::Request) -> Response {
    let path = request.uri().path().to_owned();
    let (root, rest) = path.split_at_checked(app.root.len()).unwrap_or_default();
    // Hashes are compared in constant time.
    let has_token = blake3::hash(root.as_bytes()) == blake3::hash(app.root.as_bytes());
    let mut response = match is_local(request.headers(), app.port) {
        true if has_token => admit(app, rest, request).await,
        true if app.redeems(&path) => Redirect::to(&format!("{}/", app.root)).into_response(),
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

async fn admit(app: Arc<App>, path: &str, request: extract::Request) -> Response {
    let is_post = request.method() == Method::POST;
    if !is_post && request.method() != Method::GET {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    let outcome = async {
        let (request, app) = (receive(&app, path, request).await?, app.clone());
        tokio::task::spawn_blocking(move || routes::answer(&app, &request))
            .await
            .context("Touchstone has a fault of its own here; please report it")?
    };
    match outcome.await {
        Ok(reply) => respond(reply),
        Err(error) => {
            let status = match () {
                () if error.is::<Missing>() => StatusCode::NOT_FOUND,
                () if error.is::<TooLarge>() => StatusCode::PAYLOAD_TOO_LARGE,
                () => StatusCode::BAD_REQUEST,
            };
            let message = plain::sentence(&format!("{error:#}"));
            let page = Some(()).filter(|()| !is_post).and_then(|()| pages::failure(&app, &message).ok());
            (status, respond(page.unwrap_or(Reply::Json(json!({ "error": message }))))).into_response()
        }
    }
}

async fn receive(app: &App, path: &str, request: extract::Request) -> anyhow::Result<Request> {
    let (head, body) = request.into_parts();
    let fields =
        form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
    let mut request =
        Request { is_post: head.method == Method::POST, path: path.to_owned(), fields, upload: None };
    match request.field("file").filter(|_| request.is_post) {
        Some(name) => {
            let length = head
                .headers
                .get(header::CONTENT_LENGTH)
                .and_then(|length| length.to_str().ok()?.parse().ok());
            ensure!(length <= Some(MOST_UPLOAD_BYTES), TooLarge);
            let folder = app.scratch()?;
            let file = folder.path().join(safe_name(name));
            save(body, &mut std::fs::File::create(&file)?).await?;
            request.upload = Some((file, folder));
        }
        None => {
            let form = axum::body::to_bytes(body, MOST_FORM_BYTES).await.context("the form is too long")?;
            request.fields.extend(form_urlencoded::parse(&form).into_owned());
        }
    }
    Ok(request)
}

async fn save(mut body: Body, file: &mut std::fs::File) -> anyhow::Result<()> {
    let mut length = 0;
    while let Some(frame) = body.frame().await {
        let bytes = frame.context("the file did not arrive whole")?.into_data().unwrap_or_default();
        length += bytes.len() as u64;
        ensure!(length <= MOST_UPLOAD_BYTES, TooLarge);
        file.write_all(&bytes)?;
    }
    Ok(file.sync_all()?)
}

fn respond(reply: Reply) -> Response {
    let typed = |kind: &'static str| [(header::CONTENT_TYPE, kind)];
    match reply {
        Reply::Page(html) => (typed("text/html; charset=utf-8"), html).into_response(),
        Reply::Json(value) => (typed("application/json"), value.to_string()).into_response(),
        Reply::Asset(kind, text) => (typed(kind), text).into_response(),
        Reply::Download(name, bytes) => {
            let name = String::from_iter(form_urlencoded::byte_serialize(safe_name(&name).as_bytes()))
                .replace('+', "%20");
            let disposition = [(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))];
            (typed("application/octet-stream"), disposition, bytes).into_response()
        }
        Reply::Redirect(to) => Redirect::to(&to).into_response(),
    }
}
