//! Fetching from the web, as Lichess asks of its clients: one request at a time, and a pause after a 429.

pub(crate) mod address;
pub(crate) mod lichess;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::cancel::{Cancel, Cancelled};

/// How long to leave a server alone after a 429 that does not say, and at most.
const PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const ATTEMPTS: usize = 3;
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(3600);

/// For each host, when it may next be asked. Whoever holds the inner lock has the turn.
static TURNS: Mutex<BTreeMap<String, Arc<Mutex<Instant>>>> = Mutex::new(BTreeMap::new());

#[derive(Debug, thiserror::Error)]
pub(crate) enum WebError {
    #[error("the server has nothing at that address (404); check the address")]
    NotFound,
    #[error("the server refuses access ({0}); the address must be a public one")]
    Refused(u16),
    #[error("the server is busy or failing ({0}); try again later")]
    Busy(u16),
    #[error("the connection failed ({0}); check the address and the internet connection")]
    Connection(String),
    #[error("it is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("it is a web page, and not a file; give the address that the page's download link leads to")]
    Page,
    #[error("the answer is not as Lichess's API describes it ({0})")]
    Answer(String),
    #[error("it cannot be stored: {0}")]
    Store(io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl WebError {
    /// Whether the same request may well succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(self, WebError::Busy(_) | WebError::Connection(_) | WebError::Answer(_) | WebError::Store(_))
    }

    fn connection(cause: impl ToString) -> WebError {
        WebError::Connection(cause.to_string())
    }
}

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
}

fn get(address: &str, patience: Duration) -> Result<Response<ureq::Body>, ureq::Error> {
    // This fails only if a provider is installed already.
    #[expect(
        deprecated,
        reason = "the post-quantum provider takes minutes to build, and all that is fetched is public"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("Touchstone/", env!("CARGO_PKG_VERSION")))
        // The system's own certificates, since a hall's or an office's network may bring its own.
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(60)))
        .timeout_recv_body(Some(patience));
    config.build().new_agent().get(address).call()
}

fn header<'a>(response: &'a Response<ureq::Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

impl Client<'_> {
    /// Waits for the host's turn, asks, and keeps the turn until `read` is done with the answer's body.
    fn request<T>(
        &self,
        address: &str,
        patience: Duration,
        read: impl FnOnce(ureq::Body) -> Result<T, WebError>,
    ) -> Result<T, WebError> {
        let host = address.parse::<Uri>().map_err(WebError::connection)?.authority().map(ToString::to_string);
        let mut turns = TURNS.lock().unwrap_or_else(PoisonError::into_inner);
        let turn =
            turns.entry(host.unwrap_or_default()).or_insert_with(|| Arc::new(Instant::now().into())).clone();
        drop(turns);
        let mut not_before = turn.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in 0..ATTEMPTS {
            let pause = not_before.checked_duration_since(Instant::now());
            pause.into_iter().for_each(|pause| (self.listener)(News::Pausing(pause)));
            self.cancel.sleep(pause.unwrap_or_default())?;
            let response = get(address, patience).map_err(WebError::connection)?;
            let is_page = header(&response, "content-type").is_some_and(|kind| kind.starts_with("text/html"));
            match response.status().as_u16() {
                429 => {
                    let asked = header(&response, "retry-after").and_then(|seconds| seconds.parse().ok());
                    *not_before =
                        Instant::now() + asked.map_or(PAUSE, Duration::from_secs).min(LONGEST_PAUSE);
                }
                404 | 410 => return Err(WebError::NotFound),
                status @ 500.. => return Err(WebError::Busy(status)),
                status @ 300.. => return Err(WebError::Refused(status)),
                _ if is_page => return Err(WebError::Page),
                _ => return read(response.into_body()),
            }
        }
        Err(WebError::Busy(429))
    }

    /// Copies what is at `address`, if it has no more than `most` bytes.
    pub fn download(&self, address: &str, into: &mut dyn Write, most: u64) -> Result<(), WebError> {
        self.request(address, LONGEST_DOWNLOAD, |body| {
            let (length, mut reader, mut buffer, mut done) =
                (body.content_length(), body.into_reader(), vec![0; 1 << 16], 0);
            loop {
                self.cancel.check()?;
                if length.unwrap_or_default().max(done) > most {
                    return Err(WebError::TooLarge(most));
                }
                (self.listener)(News::Received(done, length));
                match reader.read(&mut buffer).map_err(WebError::connection)? {
                    0 => return Ok(()),
                    count => {
                        into.write_all(&buffer[..count]).map_err(WebError::Store)?;
                        done += count as u64;
                    }
                }
            }
        })
    }

    /// Opens a stream, which fails with a time-out after `life`. Other requests can be made while it is open.
    fn stream(&self, address: &str, life: Duration) -> Result<impl BufRead + use<>, WebError> {
        self.request(address, life, |body| Ok(BufReader::with_capacity(1 << 16, body.into_reader())))
    }
}
