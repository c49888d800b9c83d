//! Writes a game as PGN.

use shakmaty::{Position, san::SanPlus};

use super::{Game, notation};

pub(crate) fn to_pgn(game: &Game) -> String {
    let mut pgn = String::new();
    for (name, value) in game.tags.iter() {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        pgn += &format!("[{name} \"{value}\"]\n");
    }
    let mut words = Vec::new();
    let mut position = game.start.clone();
    for &played in &game.moves {
        if words.is_empty() || position.turn().is_white() {
            words.push(notation::move_number(&position));
        }
        words.push(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string());
    }
    let result = game.tag("Result").filter(|result| ["1-0", "0-1", "1/2-1/2"].contains(result));
    words.push(result.unwrap_or("*").to_owned());
    let layout = textwrap::Options::new(79).word_splitter(textwrap::WordSplitter::NoHyphenation);
    format!("{pgn}\n{}\n\n", textwrap::fill(&words.join(" "), layout))
}
