//! A Lichess broadcast, by its API: which rounds it has, their games, and a stream of the games as they change.

use std::io::BufRead;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::{Client, WebError};

/// A stream is opened afresh this often, since a connection that has died in silence looks like a quiet round.
const STREAM_LIFE: Duration = Duration::from_secs(180);
const MOST_GAME_BYTES: u64 = 1 << 20;
/// Clocks are kept, and the site's own evaluations are left out.
const WITHOUT_COMMENTS: &str = "clocks=true&comments=false";

/// A broadcast tournament, or one round of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Broadcast {
    pub origin: String,
    pub id: String,
    pub is_round: bool,
}

#[derive(Deserialize)]
struct Details {
    tour: Tour,
    #[serde(default)]
    rounds: Vec<Round>,
    round: Option<Round>,
}

#[derive(Deserialize)]
struct Tour {
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Round {
    finished_at: Option<u64>,
    #[serde(default)]
    finished: bool,
}

impl Broadcast {
    pub fn is_id(text: &str) -> bool {
        text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }

    pub fn download(&self) -> String {
        let Broadcast { origin, id, is_round } = self;
        format!("{origin}/api/broadcast/{}{id}.pgn?{WITHOUT_COMMENTS}", if *is_round { "round/" } else { "" })
    }

    fn details(&self, client: &Client<'_>) -> Result<Details, WebError> {
        let (Broadcast { origin, id, is_round }, mut json) = (self, Vec::new());
        client.download(
            &format!("{origin}/api/broadcast/{}{id}", if *is_round { "-/-/" } else { "" }),
            &mut json,
            16 << 20,
        )?;
        serde_json::from_slice(&json).map_err(|error| WebError::Answer(error.to_string()))
    }

    /// The tournament that this is, or is a round of.
    pub fn tournament(&self, client: &Client<'_>) -> Result<Broadcast, WebError> {
        let id = if self.is_round { self.details(client)?.tour.id } else { self.id.clone() };
        let id = Some(id).filter(|id| Broadcast::is_id(id)).ok_or(WebError::Answer("a bad id".to_owned()))?;
        Ok(Broadcast { origin: self.origin.clone(), id, is_round: false })
    }

    /// For each round, whether it is over.
    pub fn finished_rounds(&self, client: &Client<'_>) -> Result<Vec<bool>, WebError> {
        let Details { rounds, round, .. } = self.details(client)?;
        Ok(rounds.iter().chain(&round).map(|round| round.finished || round.finished_at.is_some()).collect())
    }

    /// Hands the games in play to `take`, and then each again whenever it changes. Games that arrive together come
    /// together, and the first call, with none, says that the stream is open. It returns after a few minutes, or when the server ends the stream.
    pub fn follow(
        &self,
        client: &Client<'_>,
        mut take: impl FnMut(Vec<String>) -> Result<(), WebError>,
    ) -> Result<(), WebError> {
        let (Broadcast { origin, id, is_round }, began) = (self, Instant::now());
        let address = format!(
            "{origin}/api/stream/broadcast/{}/{id}.pgn?{WITHOUT_COMMENTS}",
            if *is_round { "round" } else { "tour" }
        );
        let (mut stream, mut splitter) = (client.stream(&address, STREAM_LIFE)?, GameSplitter::default());
        take(Vec::new())?;
        loop {
            let arrived = match stream.fill_buf() {
                Ok([]) => return Ok(()),
                Ok(bytes) => bytes.to_vec(),
                Err(_) if began.elapsed() >= STREAM_LIFE => return Ok(()),
                Err(error) => return Err(WebError::connection(error)),
            };
            stream.consume(arrived.len());
            client.cancel.check()?;
            Some(splitter.feed(&arrived)?).filter(|games| !games.is_empty()).map(&mut take).transpose()?;
        }
    }
}

/// Cuts PGN that comes in pieces into whole games. A game ends at the first blank line after its moves.
#[derive(Default)]
pub(crate) struct GameSplitter {
    line: Vec<u8>,
    game: String,
    has_moves: bool,
}

impl GameSplitter {
    /// The games that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<String>, WebError> {
        let mut games = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if (self.line.len() + self.game.len()) as u64 > MOST_GAME_BYTES {
                return Err(WebError::TooLarge(MOST_GAME_BYTES));
            } else if !piece.ends_with(b"\n") {
                break;
            }
            let line = String::from_utf8_lossy(&self.line).trim().to_owned();
            self.line.clear();
            if line.is_empty() && std::mem::take(&mut self.has_moves) {
                games.push(std::mem::take(&mut self.game));
            } else if !line.is_empty() || !self.game.is_empty() {
                self.has_moves |= !line.is_empty() && !line.starts_with('[');
                self.game += &(line + "\n");
            }
        }
        Ok(games)
    }
}

/// What tells a broadcast's game from its others while it changes: its round's id, if that is known, and its own.
pub(crate) fn game_key(pgn: &str) -> (String, String) {
    let tag = |name: &str| {
        pgn.lines().find_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]"))
    };
    let in_address = |address: &str| match Vec::from_iter(address.rsplit('/').take(2))[..] {
        [game, round] if Broadcast::is_id(game) && Broadcast::is_id(round) => {
            Some((round.to_owned(), game.to_owned()))
        }
        _ => None,
    };
    let by_tags =
        || ["Event", "Round", "White", "Black"].map(|name| tag(name).unwrap_or_default()).join("\n");
    ["GameURL", "Site"]
        .into_iter()
        .filter_map(tag)
        .find_map(in_address)
        .unwrap_or_else(|| (String::new(), by_tags()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_come_whole_wherever_the_stream_is_cut() {
        let game = |id: &str| {
            format!(
                "[White \"Ü\"]\n[GameURL \"https://host/broadcast/a/b/RoUnD123/{id}\"]\n\n1. e4 {{ [%clk 1:30:00] }} *\n"
            )
        };
        let stream = format!(
            " \n{}\n\n \n{}\n\n[White \"cut",
            game("GaMe0001"),
            game("GaMe0002").replace('\n', "\r\n")
        );
        for size in 1..stream.len() {
            let mut splitter = GameSplitter::default();
            let games = Vec::from_iter(
                stream.as_bytes().chunks(size).flat_map(|bytes| splitter.feed(bytes).unwrap()),
            );
            assert_eq!(games, [game("GaMe0001"), game("GaMe0002")]);
        }
        assert_eq!(game_key(&game("GaMe0002")), ("RoUnD123".to_owned(), "GaMe0002".to_owned()));
    }
}
