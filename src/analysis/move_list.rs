//! A table of an engine's moves that somebody else has made. See "A list of moves" in `docs/engines.md`.

use std::collections::HashMap;

use shakmaty::{Chess, Position, uci::UciMove};

use super::{Side, memory};
use crate::games::{notation, start};

/// What a list's name begins with, among the second engines.
pub(crate) const NAME: &str = "the list ";
const HEADINGS: &str =
    "its first row must have the headings fen and engine_move, or round, move_number and engine_move";

/// What tells a row's turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Position(u64),
    RoundAndMove(u32, u32),
}

struct Row {
    line: u64,
    key: Key,
    text: String,
}

pub(crate) struct MoveList(Vec<Row>);

/// A move, with the index of its game and its ply.
pub(crate) type Placed = (usize, usize, UciMove);

fn position_key(position: &Chess) -> Key {
    Key::Position(memory::hash(position).0)
}

/// The whole number that a cell such as `12`, `12...` or `3.14` begins with.
fn leading_number(cell: &str) -> Result<u32, String> {
    let digits = cell.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    digits.parse().map_err(|_| format!("\"{cell:.30}\" is no number"))
}

impl MoveList {
    /// Reads CSV with commas, semicolons or tabs. A row without a move is passed over.
    pub fn parse(text: &str) -> Result<MoveList, String> {
        let text = text.trim_end();
        let headings = text.trim_start().lines().next().unwrap_or_default();
        let delimiter = [b'\t', b';'].into_iter().find(|&sign| headings.contains(char::from(sign)));
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter.unwrap_or(b',')).flexible(true).trim(csv::Trim::All);
        let mut reader = reader.from_reader(text.as_bytes());
        let headings = reader.headers().map_err(|error| error.to_string())?.clone();
        // A column `move` is not taken for it, since that is more often the move played.
        let column =
            |name: &str| headings.iter().position(|own| own.replace(' ', "_").eq_ignore_ascii_case(name));
        let (chosen, fen) = (column("engine_move").ok_or(HEADINGS)?, column("fen"));
        let numbers = column("round").zip(column("move_number"));
        let mut rows = Vec::new();
        for row in reader.records() {
            let row = row.map_err(|error| error.to_string())?;
            let (line, cell) =
                (row.position().map_or(0, csv::Position::line), |index| row.get(index).unwrap_or(""));
            if cell(chosen).is_empty() {
                continue;
            }
            let key = match (fen, numbers) {
                (Some(fen), _) => start::from_fen(cell(fen), false)
                    .map(|position| position_key(&position))
                    .map_err(|error| error.to_string()),
                (None, Some((round, number))) => leading_number(cell(round))
                    .and_then(|round| Ok(Key::RoundAndMove(round, leading_number(cell(number))?))),
                (None, None) => return Err(HEADINGS.to_owned()),
            };
            let key = key.map_err(|cause| format!("line {line}: {cause}"))?;
            let [word] = Vec::from_iter(notation::typed_moves(cell(chosen)))[..] else {
                return Err(format!(
                    "line {line}: \"{:.30}\" is not one move; give only the engine's first choice",
                    cell(chosen)
                ));
            };
            rows.push(Row { line, key, text: word.to_owned() });
        }
        if rows.is_empty() { Err("it has no row with a move".to_owned()) } else { Ok(MoveList(rows)) }
    }

    /// Its moves at the turns of one player's `sides`, and how many of its rows are for none of those.
    pub fn place(&self, sides: &[Side]) -> Result<(Vec<Placed>, usize), String> {
        let mut turns: HashMap<Key, Vec<(&Side, usize, Chess)>> = HashMap::new();
        for side in sides {
            let positions = side.game.positions().into_iter().take(side.game.plies()).enumerate();
            for (ply, position) in positions.filter(|(ply, _)| side.game.mover(*ply) == side.color) {
                let by_round = side
                    .game
                    .occasion
                    .round
                    .map(|round| Key::RoundAndMove(round, position.fullmoves().get()));
                for key in by_round.into_iter().chain([position_key(&position)]) {
                    turns.entry(key).or_default().push((side, ply, position.clone()));
                }
            }
        }
        let (mut placed, mut unused) = (HashMap::new(), 0);
        for Row { line, key, text } in &self.0 {
            let found = turns.get(key).map_or(&[][..], Vec::as_slice);
            if let (Key::RoundAndMove(round, _), [_, _, ..]) = (key, found) {
                return Err(format!(
                    "line {line}: the player has several games in a round {round}; select one event, or list positions as FEN"
                ));
            }
            unused += usize::from(found.is_empty());
            for (side, ply, position) in found {
                let chosen = notation::parse_move(position, text)
                    .map_err(|error| format!("line {line}: \"{text:.30}\" {error}"))?
                    .to_uci(side.game.castling());
                // A position that comes again may get another move. Its first counts, as for the player.
                let earlier = *placed.entry((side.game_index, *ply)).or_insert(chosen);
                if earlier != chosen && found.len() == 1 {
                    return Err(format!(
                        "line {line}: an earlier line has another move for this turn; keep only the first choice"
                    ));
                }
            }
        }
        if placed.is_empty() {
            return Err("none of its rows is for a turn of this player".to_owned());
        }
        Ok((placed.into_iter().map(|((game, ply), chosen)| (game, ply, chosen)).collect(), unused))
    }
}
