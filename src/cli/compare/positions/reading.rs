//! Sets of positions: lines of EPD or FEN, or the ends of PGN games.

use std::io::{BufRead, Read};
use std::path::Path;

use indexmap::IndexMap;
use shakmaty::{Chess, EnPassantMode, Position, fen::Fen, zobrist::Zobrist64};

use crate::engine::query::Query;
use crate::games::source::{self, Source};
use crate::games::{Entry, PgnReader, lines::Lines, start};

const DEFAULT: &str = include_str!("../../../../positions/default.epd");
const MOST_POSITIONS: usize = 1_000_000;

#[derive(Clone)]
pub(crate) struct TestPosition {
    pub query: Query,
    /// The position's line or game number in its file, for messages.
    pub place: String,
    /// EPD's operations, without their quotes.
    pub operations: IndexMap<String, String>,
}

impl TestPosition {
    pub fn of(position: &Chess) -> TestPosition {
        let query = Query::after(std::slice::from_ref(position), &[]);
        TestPosition { place: query.text.clone(), query, operations: IndexMap::new() }
    }

    /// The position's Zobrist hash, which ignores its move counters and history.
    pub fn key(&self) -> u64 {
        self.query.position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
    }

    pub fn fen(&self) -> String {
        Fen::from_position(&self.query.position, EnPassantMode::Legal).to_string()
    }
}

#[derive(Default)]
pub(crate) struct Positions {
    pub tests: Vec<TestPosition>,
    /// What could not be used, and why.
    pub skipped: Vec<String>,
}

impl Positions {
    pub fn shipped() -> Positions {
        let mut positions = Positions::default();
        positions.lines("the default set", &mut DEFAULT.as_bytes()).expect("the default set is tested");
        positions
    }

    pub fn read(path: &Path) -> Result<Positions, String> {
        let (mut positions, mut outcome) = (Positions::default(), Ok(()));
        source::visit(path, &mut |name, source| {
            let read = match source {
                Source::Stream(reader) => positions.stream(name, reader),
                Source::Unreadable(error) => Err(error),
                Source::Foreign => {
                    return positions.skipped.push(format!(
                        "{name}: its name has an unknown ending; give its own path to read it"
                    ));
                }
            };
            outcome = outcome.clone().and(read.map_err(|error| format!("cannot read {name}: {error}")));
        });
        outcome.map(|()| positions)
    }

    fn stream(&mut self, name: &str, reader: &mut dyn BufRead) -> std::io::Result<()> {
        let mut head = Vec::new();
        Read::take(&mut *reader, 4096).read_to_end(&mut head)?;
        let text = String::from_utf8_lossy(&head);
        let is_board =
            |line: &str| line.split_whitespace().next().is_some_and(|word| word.matches('/').count() == 7);
        let whole = &mut Read::chain(&head[..], reader);
        if text.split(['\n', '\r']).any(is_board) { self.lines(name, whole) } else { self.games(name, whole) }
    }

    fn lines(&mut self, name: &str, reader: &mut dyn BufRead) -> std::io::Result<()> {
        let (mut lines, mut line) = (Lines::new(reader, "EPD", None), String::new());
        while lines.read(&mut line)? {
            let line = line.trim().trim_start_matches('\u{feff}');
            if !line.is_empty() && !line.starts_with('#') {
                self.add(format!("line {} of {name}", lines.number), parse_line(line))?;
            }
        }
        Ok(())
    }

    fn games(&mut self, name: &str, reader: &mut dyn BufRead) -> std::io::Result<()> {
        for (entry, number) in PgnReader::new(reader).zip(1..) {
            let test = match entry? {
                Entry::Game { game, .. } => {
                    Ok((Query::after(&game.positions(), &game.moves), IndexMap::new()))
                }
                Entry::Broken { reason, .. } => Err(reason),
            };
            self.add(format!("game {number} of {name}"), test)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        place: String,
        test: Result<(Query, IndexMap<String, String>), String>,
    ) -> std::io::Result<()> {
        match test {
            Ok((query, _)) if query.position.legal_moves().is_empty() => {
                self.skipped.push(format!("{place}: there is no legal move"))
            }
            Ok((query, operations)) => self.tests.push(TestPosition { query, place, operations }),
            Err(reason) => self.skipped.push(format!("{place}: {reason}")),
        }
        if self.tests.len() + self.skipped.len() > MOST_POSITIONS {
            return Err(std::io::Error::other(format!(
                "it has more than the limit of {MOST_POSITIONS} positions"
            )));
        }
        Ok(())
    }

    /// Keeps the first listing of each position, since a repeat would pass for independent evidence.
    pub fn drop_repeats(&mut self) {
        let mut seen = std::collections::HashSet::new();
        let repeats = self.tests.extract_if(.., |test| !seen.insert(test.key()));
        self.skipped.extend(
            repeats.map(|test| format!("{}: the position is listed before, and counts once", test.place)),
        );
    }
}

/// Parses a line of EPD: four FEN fields, optionally the two counters, then operations ending in semicolons.
fn parse_line(line: &str) -> Result<(Query, IndexMap<String, String>), String> {
    let (mut fields, mut rest) = (Vec::new(), line);
    while fields.len() < 6 && !rest.is_empty() {
        let (word, after) = rest.split_once([' ', '\t', ';']).unwrap_or((rest, ""));
        if fields.len() >= 4 && word.parse::<u32>().is_err() {
            break;
        }
        fields.push(word);
        rest = after.trim_start();
    }
    if fields.len() < 2 {
        return Err("a position needs its board and the side to move".to_owned());
    }
    let position = start::from_fen(&fields.join(" "), false).map_err(|error| error.to_string())?;
    let (rest, mut quoted) = (rest.replace(['“', '”'], "\""), false);
    let operations = rest.split(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    });
    let operations = operations.filter_map(|operation| operation.trim().split_once(char::is_whitespace));
    let operations =
        operations.map(|(code, operands)| (code.to_owned(), operands.trim().trim_matches('"').to_owned()));
    Ok((TestPosition::of(&position).query, operations.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fen_and_epd_give_the_same_position() {
        let board = "4k3/8/8/8/8/8/4P3/4K3 w - -";
        let (query, operations) = parse_line(&format!("{board} bm e4 e3; id \"a; b\";")).unwrap();
        assert_eq!((operations["bm"].as_str(), operations["id"].as_str()), ("e4 e3", "a; b"));
        for line in
            [board.to_owned(), format!("{board} 0 1"), format!("{board}\t0  1; id x;"), format!("{board};")]
        {
            assert_eq!(parse_line(&line).unwrap().0.text, query.text, "{line}");
        }
    }

    #[test]
    fn the_default_set_is_whole() {
        let mut positions = Positions::shipped();
        positions.drop_repeats();
        assert!(positions.tests.len() >= 2000 && positions.skipped.is_empty());
    }
}
