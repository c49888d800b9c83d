//! The kinds of answer.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde_json::{Value, json};

use super::failure::Failure;
use crate::report::text::sentence;
use crate::store::safe_name;

pub(super) type Page = Html<String>;

pub(super) struct Json(pub Value);

/// A file to save.
pub(super) struct Download {
    pub name: String,
    pub content: Vec<u8>,
}

/// A failure's message, for a browser that is to be shown it as a page.
#[derive(Clone)]
pub(super) struct Explanation(pub String);

impl Json {
    /// The answer to a form that leads to another page.
    pub fn go_to(address: String) -> Json {
        Json(json!({ "to": address }))
    }

    /// The answer to a form that leaves the user where they are.
    pub fn stay() -> Json {
        Json(json!({ "to": null }))
    }
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], self.0.to_string()).into_response()
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let name = String::from_iter(form_urlencoded::byte_serialize(safe_name(&self.name).as_bytes()));
        let disposition = format!("attachment; filename*=UTF-8''{}", name.replace('+', "%20"));
        ([(header::CONTENT_DISPOSITION, disposition)], self.content).into_response()
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self {
            Failure::Refused(_) => StatusCode::BAD_REQUEST,
            Failure::Missing(_) => StatusCode::NOT_FOUND,
            Failure::Unopenable(_) => StatusCode::CONFLICT,
            Failure::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Failure::Fault(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let message = sentence(&self.to_string());
        let mut response = (status, Json(json!({ "error": message }))).into_response();
        response.extensions_mut().insert(Explanation(message));
        response
    }
}
