//! A personal token for Lichess's API.

use ureq::http::Uri;

const LONGEST: usize = 2000;

/// It can be neither printed nor serialised, so that it cannot slip into a message, a page or an export.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    /// The error does not quote the text, which may be a token with a slip in it.
    pub fn parse(text: &str) -> Result<Token, &'static str> {
        let text = text.trim();
        let is_token = (1..=LONGEST).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_token
            .then(|| Token(text.to_owned()))
            .ok_or("a token has only letters, digits and underscores; copy it again from Lichess")
    }

    pub fn secret(&self) -> &str {
        &self.0
    }
}

/// Whether two addresses have the same scheme, host and port. A name before an `@` makes them differ.
pub(super) fn is_same_server(one: &Uri, other: &Uri) -> bool {
    let server = |address: &Uri| {
        let (scheme, authority) = (address.scheme_str()?, address.authority()?.as_str().to_lowercase());
        let usual_port = if scheme == "https" { ":443" } else { ":80" };
        Some((scheme.to_owned(), authority.strip_suffix(usual_port).unwrap_or(&authority).to_owned()))
    };
    server(one).is_some_and(|one| Some(one) == server(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lichess_itself_is_lichess() {
        let is_lichess =
            |text: &str| is_same_server(&text.parse().unwrap(), &Uri::from_static("https://lichess.org"));
        for own in ["https://lichess.org/api/x", "HTTPS://LiChess.org:443/"] {
            assert!(is_lichess(own), "{own}");
        }
        for other in [
            "http://lichess.org/",
            "http://lichess.org:443/",
            "https://lichess.org:8443/",
            "https://lichess.org.example/",
            "https://notlichess.org/",
            "https://database.lichess.org/",
            "https://lichess.org@example.org/",
            "https://lichess.org:443@example.org/",
            "https://example.org/lichess.org",
            "/api/x",
        ] {
            assert!(!is_lichess(other), "{other}");
        }
    }
}
