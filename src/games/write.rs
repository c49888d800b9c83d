//! Writes a game as PGN.

use shakmaty::{Position, san::SanPlus};

use super::{Game, notation};

fn tags(game: &Game) -> String {
    let round = game.round_label().unwrap_or_else(|| "?".to_owned());
    // The tags that the PGN standard wants first, each with its value for a game that lacks it.
    let usual = [
        ("Event", "?"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", "?"),
        ("Black", "?"),
    ];
    let first = usual.map(|(name, fallback)| (name, game.tag(name).unwrap_or(fallback)));
    let first = Vec::from_iter(first.into_iter().chain([("Result", game.result())]));
    let others =
        game.tags.iter().filter(|(name, _)| first.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)));
    let line = |(name, value): (&str, &str)| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        format!("[{name} \"{value}\"]\n")
    };
    first.iter().copied().chain(others).map(line).collect()
}

pub(crate) fn to_pgn(game: &Game) -> String {
    let mut words = Vec::new();
    let mut position = game.start.clone();
    for &played in &game.moves {
        if words.is_empty() || position.turn().is_white() {
            words.push(notation::move_number(&position));
        }
        words.push(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string());
    }
    words.push(game.result().to_owned());
    let layout = textwrap::Options::new(79).word_splitter(textwrap::WordSplitter::NoHyphenation);
    format!("{}\n{}\n\n", tags(game), textwrap::fill(&words.join(" "), layout))
}

/// With a comment before the first move, and whatever `notes` gives for a ply after its move. Each move has a line,
/// since some programs misread a comment that is broken inside a `[%…]`.
pub(crate) fn to_annotated_pgn(game: &Game, comment: &str, notes: impl Fn(usize) -> String) -> String {
    let line = |(ply, (position, &played)): (usize, (shakmaty::Chess, _))| {
        let number = notation::move_number(&position);
        format!("{number} {} {}", SanPlus::from_move(position, played), notes(ply)).trim_end().to_owned()
            + "\n"
    };
    let moves: String = game.positions().into_iter().zip(&game.moves).enumerate().map(line).collect();
    format!("{}\n{{ {} }}\n{moves}{}\n\n", tags(game), comment.replace(['{', '}'], ""), game.result())
}
