//! What the environment says of fetching. See "Settings" in `docs/installing.md`.

use std::time::Duration;

use ureq::http::Uri;

use super::error::WebError;
use super::token::Token;

pub(super) const LICHESS: &str = "https://lichess.org";

fn read<T>(
    variable: &'static str,
    parse: impl FnOnce(&str) -> Result<T, &'static str>,
) -> Result<Option<T>, WebError> {
    let text = std::env::var_os(variable).filter(|text| !text.is_empty());
    text.map(|text| parse(&text.to_string_lossy()).map_err(|advice| WebError::Variable(variable, advice)))
        .transpose()
}

fn seconds(variable: &'static str, default: f64) -> Result<Duration, WebError> {
    let parse = |text: &str| {
        let seconds = text.trim().parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
        seconds.ok_or("give a number of seconds from 0.1 to 3600")
    };
    Ok(Duration::from_secs_f64(read(variable, parse)?.unwrap_or(default)))
}

/// How long a server may send next to nothing.
pub(super) fn timeout() -> Result<Duration, WebError> {
    seconds("TOUCHSTONE_TIMEOUT", 30.0)
}

/// How often a followed address is fetched again.
pub(crate) fn poll() -> Result<Duration, WebError> {
    seconds("TOUCHSTONE_POLL", 60.0)
}

pub(crate) fn token() -> Result<Option<Token>, WebError> {
    read("TOUCHSTONE_LICHESS_TOKEN", Token::parse)
}

/// The one server that gets the token.
pub(super) fn lichess() -> Result<Uri, WebError> {
    let parse = |text: &str| {
        let server = text.trim().parse::<Uri>().ok().filter(|server| server.scheme().is_some());
        server.ok_or("give an address such as https://lichess.dev")
    };
    Ok(read("TOUCHSTONE_LICHESS", parse)?.unwrap_or(Uri::from_static(LICHESS)))
}

/// How chess.com can reach the user.
pub(super) fn contact() -> Result<Option<String>, WebError> {
    read("TOUCHSTONE_CONTACT", |text| {
        let is_plain = text.trim().bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        is_plain.then(|| text.trim().to_owned()).ok_or("give an e-mail address or a name, in plain ASCII")
    })
}
