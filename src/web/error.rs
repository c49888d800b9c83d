//! Why something could not be fetched.

use std::io;

use crate::cancel::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum WebError {
    #[error("the server has nothing at that address (404); check the address")]
    NotFound,
    #[error("the server refuses access ({0}); the address must be a public one")]
    Refused(u16),
    #[error(
        "Lichess asks for a token ({0}); make one with the scope study:read at \
         https://lichess.org/account/oauth/token, and put it in TOUCHSTONE_LICHESS_TOKEN"
    )]
    TokenWanted(u16),
    #[error(
        "Lichess refuses the token ({0}); it may have expired, lack the scope study:read, or have no access \
         to these games"
    )]
    TokenRefused(u16),
    #[error(
        "chess.com refuses access (403); it asks programs to say who runs them, so put your e-mail address or your \
         name on chess.com in TOUCHSTONE_CONTACT"
    )]
    ContactWanted,
    #[error("chess.com has no account {0}; check the name")]
    NoAccount(String),
    #[error("the account has no recent rated rapid or blitz games of standard chess")]
    NoRecentGames,
    #[error("the server is busy or failing ({0}); try again later")]
    Busy(u16),
    #[error("the connection failed ({0}); check the address and the internet connection")]
    Connection(String),
    #[error("the download has stalled; check the internet connection")]
    Stalled,
    #[error("it is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error(
        "it is a web page, and not a file; log in to the Wi-Fi if it asks for that, or else give the address \
         that the page's download link leads to"
    )]
    Page,
    #[error("the answer holds no game that can be read")]
    NoGames,
    #[error("the answer is not as the site's API describes it ({0})")]
    Answer(String),
    #[error("it cannot be stored: {0}")]
    Store(io::Error),
    /// An environment variable, and what it should hold. What it does hold may be a secret.
    #[error("{0} cannot be used; {1}")]
    Variable(&'static str, &'static str),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<ureq::Error> for WebError {
    fn from(error: ureq::Error) -> WebError {
        match error {
            ureq::Error::Timeout(ureq::Timeout::Resolve | ureq::Timeout::Connect) => {
                WebError::Connection("no answer".to_owned())
            }
            ureq::Error::Timeout(_) => WebError::Stalled,
            ureq::Error::Io(error) => WebError::Connection(error.to_string()),
            error => WebError::Connection(error.to_string()),
        }
    }
}
