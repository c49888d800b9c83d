//! What handlers take from a request, and how much a request may send.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Path, Request, State};
use axum::http::{Uri, header, request::Parts};
use http_body_util::BodyExt;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::app::App;
use super::event::Event;
use super::failure::{Failure, Outcome};
use crate::store::safe_name;

pub(super) const MOST_UPLOAD_BYTES: u64 = 256 << 20;
const MOST_FORM_BYTES: usize = 64 << 10;

pub(super) type Shared = State<Arc<App>>;

#[derive(Deserialize)]
pub(super) struct OfEvent {
    pub event: String,
}

#[derive(Deserialize)]
pub(super) struct OfPlayer {
    pub player: String,
}

#[derive(Deserialize)]
pub(super) struct OfGame {
    pub player: String,
    pub game: String,
}

/// The event that the address names, with its worker started.
pub(super) struct Opened {
    pub app: Arc<App>,
    pub event: Arc<Event>,
}

impl FromRequestParts<Arc<App>> for Opened {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Outcome<Opened> {
        let Path(of) = Path::<OfEvent>::from_request_parts(parts, app).await.map_err(Failure::refused)?;
        Ok(Opened { app: app.clone(), event: app.event(&of.event)? })
    }
}

/// The fields of the address and of a form, together. All are text, and one that is left empty is absent.
pub(super) struct Fields<T>(pub T);

fn fields<T: DeserializeOwned>(address: &Uri, form: &[u8]) -> Outcome<T> {
    let given =
        [form, address.query().unwrap_or_default().as_bytes()].into_iter().flat_map(form_urlencoded::parse);
    let filled = given.filter(|(_, value)| !value.trim().is_empty());
    let all = Map::from_iter(filled.map(|(name, value)| (name.into_owned(), value.trim().into())));
    serde_json::from_value(Value::Object(all)).map_err(|error| {
        Failure::Refused(format!("the form is not filled in right: {:.200}", error.to_string()))
    })
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Fields<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Outcome<Fields<T>> {
        let (head, body) = request.into_parts();
        let form = axum::body::to_bytes(body, MOST_FORM_BYTES).await;
        fields(&head.uri, &form.map_err(|_| Failure::refused("the form is too long"))?).map(Fields)
    }
}

/// A form or, if the address gives the name of a `file`, that file, of at most `MOST` bytes.
pub(super) struct Upload<T, const MOST: u64 = MOST_UPLOAD_BYTES> {
    pub fields: T,
    /// The file under its own name, in a folder that goes with the request.
    pub file: Option<(PathBuf, TempDir)>,
}

impl<T: DeserializeOwned + Send, const MOST: u64> FromRequest<Arc<App>> for Upload<T, MOST> {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &Arc<App>) -> Outcome<Self> {
        #[derive(Deserialize)]
        struct Named {
            file: Option<String>,
        }
        let Named { file: Some(name) } = fields(request.uri(), &[])? else {
            return Fields::from_request(request, app)
                .await
                .map(|Fields(fields)| Upload { fields, file: None });
        };
        let (head, mut body) = request.into_parts();
        let within_limit = |length| (length <= MOST).then_some(length).ok_or(Failure::TooLarge(MOST));
        let announced =
            head.headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        within_limit(announced.unwrap_or(0))?;
        let folder = app.scratch()?;
        let path = folder.path().join(safe_name(&name));
        let (mut file, mut length) = (std::fs::File::create(&path)?, 0);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Failure::refused("the file did not arrive whole"))?;
            let bytes = frame.into_data().unwrap_or_default();
            length = within_limit(length + bytes.len() as u64)?;
            file.write_all(&bytes)?;
        }
        file.sync_all()?;
        Ok(Upload { fields: fields(&head.uri, &[])?, file: Some((path, folder)) })
    }
}
