//! Downloads and streams over HTTP.

use std::io::{BufReader, Read, Write};
use std::time::{Duration, Instant};

use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::environment;
use super::error::WebError;
use super::host::{Host, StreamSlot, Turn};
use super::token::{Token, is_same_server};
use crate::cancel::Cancel;

/// The most that is fetched from one address.
pub(crate) const MOST_BYTES: u64 = 256 << 20;
/// How long to leave a server alone after a 429 that does not say, and at most.
const PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const ATTEMPTS: usize = 3;
/// A download that brings fewer bytes within the time-out has stalled.
const LEAST_PROGRESS: u64 = 1024;
/// Without progress, a turn lapses after this part of the time-out.
const TURNS_IN_TIMEOUT: u32 = 6;
/// What Lichess allows one IP address without a token.
const MOST_ANONYMOUS_STREAMS: usize = 2;

/// What a client has to say while it works.
pub(crate) enum News {
    /// The server has asked for a pause of this length.
    Pausing(Duration),
    /// So many bytes have come, of so many if the server has said.
    Received(u64, Option<u64>),
}

pub(crate) struct Client<'a> {
    pub cancel: &'a Cancel,
    pub listener: &'a dyn Fn(News),
    /// Without one, any in the environment is used.
    pub token: Option<Token>,
}

/// An answer that goes on. Other requests can be made while it is open.
pub(super) struct Stream {
    pub body: BufReader<ureq::BodyReader<'static>>,
    _slot: StreamSlot,
}

struct Request {
    address: Uri,
    host: Host,
    is_to_lichess: bool,
    token: Option<Token>,
    user_agent: String,
    timeout: Duration,
}

fn header<'a>(response: &'a Response<ureq::Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The pause that the server asks for, if it says.
fn retry_after(response: &Response<ureq::Body>) -> Option<Duration> {
    Some(Duration::from_secs(header(response, "retry-after")?.parse().ok()?).min(LONGEST_PAUSE))
}

impl Request {
    /// Reading the answer fails after so long a `silence`.
    fn send(&self, silence: Duration) -> Result<Response<ureq::Body>, WebError> {
        // This fails only if a provider is installed already.
        #[expect(
            deprecated,
            reason = "the post-quantum provider takes minutes to build, and the one secret that is sent is a \
                      token to read broadcasts, which expires"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = ureq::Agent::config_builder()
            .user_agent(&self.user_agent)
            // The system's own certificates, since a hall's or an office's network may bring its own.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::Never)
            .timeout_resolve(Some(self.timeout))
            .timeout_connect(Some(self.timeout))
            .timeout_recv_response(Some(self.timeout))
            .timeout_per_read(Some(silence));
        let request = config.build().new_agent().get(&self.address);
        Ok(match &self.token {
            Some(token) => request.header("Authorization", format!("Bearer {}", token.secret())).call()?,
            None => request.call()?,
        })
    }

    fn accept(
        &self,
        response: Response<ureq::Body>,
    ) -> Result<BufReader<ureq::BodyReader<'static>>, WebError> {
        let is_page = header(&response, "content-type")
            .is_some_and(|kind| kind.to_lowercase().starts_with("text/html"));
        match response.status().as_u16() {
            status @ (401 | 403) if self.token.is_some() => Err(WebError::TokenRefused(status)),
            status @ (401 | 403) if self.is_to_lichess => Err(WebError::TokenWanted(status)),
            404 | 410 => Err(WebError::NotFound),
            // Network Authentication Required
            511 => Err(WebError::Page),
            status @ (429 | 500..) => Err(WebError::Busy(status)),
            status @ 300.. => Err(WebError::Refused(status)),
            _ if is_page => Err(WebError::Page),
            _ => Ok(BufReader::with_capacity(1 << 16, response.into_body().into_reader())),
        }
    }
}

impl Client<'_> {
    fn request(&self, address: &str) -> Result<Request, WebError> {
        let address = address.parse::<Uri>().map_err(|error| WebError::Connection(error.to_string()))?;
        let is_to_lichess = is_same_server(&address, &environment::lichess()?);
        let token = match &self.token {
            _ if !is_to_lichess => None,
            Some(own) => Some(own.clone()),
            None => environment::token()?,
        };
        let host = Host::named(address.authority().map_or("", |authority| authority.as_str()));
        let user_agent = concat!("Touchstone/", env!("CARGO_PKG_VERSION")).to_owned();
        Ok(Request { address, host, is_to_lichess, token, user_agent, timeout: environment::timeout()? })
    }

    fn turn(&self, request: &Request) -> Result<Turn, WebError> {
        let pausing = |pause| (self.listener)(News::Pausing(pause));
        Ok(request.host.turn(request.timeout / TURNS_IN_TIMEOUT, self.cancel, pausing)?)
    }

    /// Copies what is at `address`, if it has no more than `most` bytes.
    pub fn download(&self, address: &str, into: &mut dyn Write, most: u64) -> Result<(), WebError> {
        self.copy(&self.request(address)?, into, most)
    }

    fn copy(&self, request: &Request, into: &mut dyn Write, most: u64) -> Result<(), WebError> {
        for _ in 0..ATTEMPTS {
            let turn = self.turn(request)?;
            let response = request.send(request.timeout)?;
            if response.status() == 429 {
                request.host.pause(retry_after(&response).unwrap_or(PAUSE));
                continue;
            }
            let length = response.body().content_length();
            let mut body = request.accept(response)?;
            let (mut buffer, mut done, mut progress) = (vec![0; 1 << 16], 0, (0, Instant::now()));
            loop {
                self.cancel.check()?;
                if length.unwrap_or_default().max(done) > most {
                    return Err(WebError::TooLarge(most));
                }
                (self.listener)(News::Received(done, length));
                let count = body.read(&mut buffer).map_err(ureq::Error::from)?;
                if count == 0 {
                    return Ok(());
                }
                into.write_all(&buffer[..count]).map_err(WebError::Store)?;
                done += count as u64;
                if done >= progress.0 + LEAST_PROGRESS {
                    progress = (done, Instant::now());
                    turn.renew();
                } else if progress.1.elapsed() > request.timeout {
                    return Err(WebError::Stalled);
                }
            }
        }
        Err(WebError::Busy(429))
    }

    /// Games, or what is said of them. A Wi-Fi's login page answers for any address, and not always with the type
    /// of a page.
    pub fn fetch(&self, address: &str, most: u64) -> Result<Vec<u8>, WebError> {
        self.content(&self.request(address)?, most)
    }

    /// The same, for a server that asks to be told how to reach the user. No other is told.
    pub(super) fn fetch_with_contact(&self, address: &str, most: u64) -> Result<Vec<u8>, WebError> {
        let mut request = self.request(address)?;
        request.user_agent.extend(environment::contact()?.map(|contact| format!(" (contact: {contact})")));
        self.content(&request, most)
    }

    fn content(&self, request: &Request, most: u64) -> Result<Vec<u8>, WebError> {
        let mut content = Vec::new();
        self.copy(request, &mut content, most)?;
        let start = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content).trim_ascii_start();
        if start.starts_with(b"<") { Err(WebError::Page) } else { Ok(content) }
    }

    /// Opens a stream, which fails after so long a `silence`. `None` if the host has all that it allows.
    pub(super) fn stream(&self, address: &str, silence: Duration) -> Result<Option<Stream>, WebError> {
        let request = self.request(address)?;
        let most = if request.token.is_some() { usize::MAX } else { MOST_ANONYMOUS_STREAMS };
        let Some(slot) = request.host.stream_slot(most) else { return Ok(None) };
        let _turn = self.turn(&request)?;
        let response = request.send(silence)?;
        // A bare 429 here means too many streams, which is no reason to hold up downloads.
        retry_after(&response).into_iter().for_each(|pause| request.host.pause(pause));
        Ok(Some(Stream { body: request.accept(response)?, _slot: slot }))
    }
}
