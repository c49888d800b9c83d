//! What an address of games means: a Lichess broadcast, an account on Lichess or chess.com, or any PGN file.

use std::io::Write;

use ureq::http::Uri;

use super::chess_com;
pub(crate) use super::client::MOST_BYTES;
use super::environment::LICHESS;
use super::lichess::Broadcast;
use super::relayed::is_id;
use super::{Client, WebError};
use crate::plural::count;

/// An account's latest rated games, at the speeds for which Lichess's ratings are measured.
const ACCOUNT_GAMES: &str = "max=100&rated=true&perfType=classical,rapid&clocks=true";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Address {
    Broadcast(Broadcast),
    Account { origin: String, name: String },
    ChessCom(chess_com::Account),
    File(String),
}

impl Address {
    /// Whether an input is meant as an address, and not as a path.
    pub fn is_meant(text: &str) -> bool {
        let text = text.trim().to_lowercase();
        [
            "http://",
            "https://",
            "lichess.org/",
            "www.lichess.org/",
            "chess.com/",
            "www.chess.com/",
            "api.chess.com/",
        ]
        .iter()
        .any(|start| text.starts_with(start))
    }

    /// Lichess's pages are known by their path, on any host, since its software runs on others too. So is
    /// an account on chess.com.
    pub fn parse(text: &str) -> Result<Address, &'static str> {
        let advice = "copy the whole address from your browser; it starts with https://";
        let text = Some(text.trim()).filter(|text| Address::is_meant(text)).ok_or(advice)?;
        let text = text.split('#').next().unwrap_or_default().replace(' ', "%20");
        let whole = if text.contains("://") { text } else { format!("https://{text}") };
        let uri: Uri = whole.parse().map_err(|_| advice)?;
        let origin = format!("{}://{}", uri.scheme_str().ok_or(advice)?, uri.authority().ok_or(advice)?);
        // Lichess redirects its other addresses to this one, and no token follows a redirect.
        let is_on = |hosts: &[&str]| hosts.iter().any(|host| uri.authority().is_some_and(|own| own == host));
        let origin = if is_on(&["lichess.org", "www.lichess.org"]) { LICHESS.to_owned() } else { origin };
        let is_chess_com = is_on(&["chess.com", "www.chess.com", "api.chess.com"]);
        let on_chess_com = |name: &str| {
            let origin = if is_chess_com { chess_com::API.to_owned() } else { origin.clone() };
            Address::ChessCom(chess_com::Account { origin, name: name.to_owned() })
        };
        let is_name =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let broadcast = |id: &str, is_round| {
            Address::Broadcast(Broadcast { origin: origin.clone(), id: id.to_owned(), is_round })
        };
        Ok(match Vec::from_iter(uri.path().split('/').filter(|part| !part.is_empty()))[..] {
            ["broadcast", _, id] if is_id(id) => broadcast(id, false),
            ["broadcast", _, _, id] | ["broadcast", _, _, id, _] if is_id(id) => broadcast(id, true),
            ["@", name, ..] if is_name(name) => Address::Account { origin, name: name.to_owned() },
            ["member", name] | ["pub", "player", name] | ["pub", "player", name, "games", "archives"]
                if is_name(name) =>
            {
                on_chess_com(name)
            }
            // A page may be in another language, as in `/de/member/NAME`.
            ["member", name, ..] | [_, "member", name, ..] | [.., "games", "archive", name]
                if is_chess_com && is_name(name) =>
            {
                on_chess_com(name)
            }
            _ => Address::File(whole),
        })
    }

    /// Where its games are. For chess.com they are below that, and otherwise one file.
    pub fn download(&self) -> String {
        match self {
            Address::Broadcast(broadcast) => broadcast.download(),
            Address::Account { origin, name } => format!("{origin}/api/games/user/{name}?{ACCOUNT_GAMES}"),
            Address::ChessCom(account) => account.games_address(),
            Address::File(address) => address.clone(),
        }
    }

    /// Copies its games as one file. Returns a note on any that it has and that are not taken.
    pub fn copy(&self, client: &Client<'_>, into: &mut dyn Write) -> Result<Option<String>, WebError> {
        let Address::ChessCom(account) = self else {
            return client.download(&self.download(), into, MOST_BYTES).map(|()| None);
        };
        let chess_com::Latest { months, passed_over, .. } = account.latest(client, None)?;
        if months.is_empty() {
            return Err(WebError::NoRecentGames);
        }
        months
            .iter()
            .rev()
            .try_for_each(|(_, pgn)| into.write_all(pgn.as_bytes()))
            .map_err(WebError::Store)?;
        let games = count(passed_over, "game");
        Ok((passed_over > 0).then(|| {
            format!("passed over {games} of {}: daily, bullet, unrated or of a variant", account.name)
        }))
    }

    /// A name for that file, whose ending says how it is packed.
    pub fn file_name(&self) -> &'static str {
        let path = self.download().split('?').next().unwrap_or_default().to_lowercase();
        match path.rsplit('.').next() {
            Some("zip") => "games.zip",
            Some("zst") => "games.pgn.zst",
            _ => "games.pgn",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_lead_where_the_api_says() {
        let cases = [
            (
                "https://lichess.org/broadcast/an-open/AbCd1234",
                "https://lichess.org/api/broadcast/AbCd1234.pgn",
            ),
            (
                " lichess.org/broadcast/an-open/round-2/AbCd1234#boards\n",
                "https://lichess.org/api/broadcast/round/AbCd1234.pgn",
            ),
            (
                "https://lichess.org/broadcast/-/-/AbCd1234/GaMe5678?x=1",
                "https://lichess.org/api/broadcast/round/AbCd1234.pgn",
            ),
            ("http://www.Lichess.org/broadcast/a/AbCd1234", "https://lichess.org/api/broadcast/AbCd1234.pgn"),
            ("chess.com/member/Some_One/stats/blitz", "https://api.chess.com/pub/player/some_one/games"),
            ("https://www.chess.com/de/member/a-b?ref=1", "https://api.chess.com/pub/player/a-b/games"),
            ("https://www.chess.com/games/archive/abc", "https://api.chess.com/pub/player/abc/games"),
            (
                "https://api.chess.com/pub/player/abc/games/2025/04/pgn",
                "https://api.chess.com/pub/player/abc/games/2025/04/pgn",
            ),
            ("https://example.org/member/abc/games.pgn", "https://example.org/member/abc/games.pgn"),
            ("https://lichess.org/@/some_one/all", "https://lichess.org/api/games/user/some_one"),
            (
                "http://example.org/broadcast/2025/round 1.pgn",
                "http://example.org/broadcast/2025/round%201.pgn",
            ),
        ];
        for (typed, file) in cases {
            assert_eq!(Address::parse(typed).unwrap().download().split('?').next(), Some(file));
        }
        assert!(
            ["", "games.pgn", "ftp://example.org/a.pgn", "https://"]
                .iter()
                .all(|text| Address::parse(text).is_err())
        );
    }
}
