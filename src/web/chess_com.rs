//! A chess.com account, by that site's published-data API: a list of months, and the finished games of each.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::client::{Client, MOST_BYTES};
use super::error::WebError;

pub(super) const API: &str = "https://api.chess.com";
/// As many as are taken of a Lichess account.
const MOST_GAMES: usize = 100;
/// Each month is a request, so an account that plays only bullet is not read back to its first day.
const MOST_MONTHS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Account {
    pub origin: String,
    pub name: String,
}

/// A year, and a month of it.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) struct Month(u16, u8);

/// An account's latest games that can be scored.
pub(crate) struct Latest {
    /// The PGN of each month that has any, from the latest.
    pub months: Vec<(Month, String)>,
    /// The last month in which it has played at all.
    pub last_month: Option<Month>,
    /// How many games among those were passed over.
    pub passed_over: usize,
}

#[derive(Deserialize)]
struct Archives {
    archives: Vec<String>,
}

/// Its games are in the order in which they ended.
#[derive(Deserialize)]
struct Archive {
    games: Vec<ArchivedGame>,
}

#[derive(Deserialize)]
struct ArchivedGame {
    /// Some variants have none.
    pgn: Option<String>,
    rules: String,
    time_class: String,
    rated: Option<bool>,
}

impl Month {
    /// From the end of an archive's address. The rest of it is not trusted to lead to the same server.
    fn of_archive(address: &str) -> Option<Month> {
        let mut parts = address.trim_end_matches('/').rsplit('/');
        let month = parts.next()?.parse().ok().filter(|month| (1..=12).contains(month))?;
        Some(Month(parts.next()?.parse().ok()?, month))
    }

    pub fn file_name(self) -> String {
        format!("{}-{:02}.pgn", self.0, self.1)
    }
}

impl ArchivedGame {
    /// Daily chess allows books, bullet leaves no time to choose, and each variant has ratings of its own.
    fn can_be_scored(&self) -> bool {
        self.rules == "chess" && ["rapid", "blitz"].contains(&&*self.time_class) && self.rated != Some(false)
    }
}

impl Account {
    pub fn games_address(&self) -> String {
        // The server redirects any other spelling to this one.
        format!("{}/pub/player/{}/games", self.origin, self.name.to_lowercase())
    }

    /// `room` is how many more bytes may be fetched.
    fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        client: &Client<'_>,
        room: &mut u64,
    ) -> Result<T, WebError> {
        let json = client.fetch_with_contact(&format!("{}/{path}", self.games_address()), *room);
        let json = json.map_err(|error| match error {
            WebError::NotFound if path == "archives" => WebError::NoAccount(self.name.clone()),
            WebError::Refused(403) => WebError::ContactWanted,
            WebError::TooLarge(_) => WebError::TooLarge(MOST_BYTES),
            error => error,
        })?;
        *room -= json.len() as u64;
        // The parser's own message would quote the answer.
        serde_json::from_slice(&json).map_err(|_| WebError::Answer("it is no archive of games".to_owned()))
    }

    /// Its latest rated rapid and blitz games, of no month before `since`. The requests are made one at a time.
    pub fn latest(&self, client: &Client<'_>, since: Option<Month>) -> Result<Latest, WebError> {
        let mut room = MOST_BYTES;
        let Archives { archives } = self.get("archives", client, &mut room)?;
        let months = Option::<Vec<_>>::from_iter(archives.iter().map(|address| Month::of_archive(address)));
        let mut months = months.ok_or(WebError::Answer("it names a month that is none".to_owned()))?;
        months.sort();
        let mut latest = Latest { months: Vec::new(), last_month: months.last().copied(), passed_over: 0 };
        let mut wanted = MOST_GAMES;
        for month in months.into_iter().rev().take(MOST_MONTHS).filter(|&month| Some(month) >= since) {
            let Archive { mut games } =
                self.get(&format!("{}/{:02}", month.0, month.1), client, &mut room)?;
            let mut texts = Vec::new();
            while let Some(game) = games.pop().filter(|_| texts.len() < wanted) {
                match game.can_be_scored().then_some(game.pgn).flatten() {
                    Some(pgn) => texts.push(pgn + "\n\n"),
                    None => latest.passed_over += 1,
                }
            }
            wanted -= texts.len();
            latest.months.extend((!texts.is_empty()).then(|| (month, texts.into_iter().rev().collect())));
            if wanted == 0 {
                break;
            }
        }
        Ok(latest)
    }
}
