//! The PGN of a broadcast, in which a game comes again whenever it changes.

use super::error::WebError;

const MOST_GAME_BYTES: u64 = 1 << 20;

/// Whether this has the form of the id of a tournament, a round or a game.
pub(super) fn is_id(text: &str) -> bool {
    text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Cuts PGN that comes in pieces into whole games. A game ends at the first blank line after its moves.
#[derive(Default)]
pub(super) struct GameSplitter {
    line: Vec<u8>,
    game: String,
    has_moves: bool,
    has_begun: bool,
}

impl GameSplitter {
    /// The games that these bytes complete. Text that does not start with a tag is no broadcast. Anything odd after
    /// that is passed on, for the reader of games to report.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<String>, WebError> {
        let mut games = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if (self.line.len() + self.game.len()) as u64 > MOST_GAME_BYTES {
                return Err(WebError::TooLarge(MOST_GAME_BYTES));
            } else if !piece.ends_with(b"\n") {
                break;
            }
            let line = String::from_utf8_lossy(&self.line).trim_start_matches('\u{feff}').trim().to_owned();
            self.line.clear();
            self.has_begun |= line.starts_with('[');
            if !self.has_begun && !line.is_empty() {
                return Err(WebError::NoGames);
            } else if line.is_empty() && std::mem::take(&mut self.has_moves) {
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
        [game, round] if is_id(game) && is_id(round) => Some((round.to_owned(), game.to_owned())),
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
    fn a_message_is_no_broadcast_but_one_odd_game_costs_no_other() {
        let split = |text: &str| GameSplitter::default().feed(text.as_bytes());
        assert!(matches!(split("\nPlease log in.\n\n"), Err(WebError::NoGames)));
        let games = split("[White \"A\"]\n\n1. e4 { a\n\nb } *\n\n[White \"B\"]\n\n1. d4 *\n\n").unwrap();
        assert_eq!(games.last().unwrap(), "[White \"B\"]\n\n1. d4 *\n");
    }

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
