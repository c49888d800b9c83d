//! Writes a game as PGN.

use shakmaty::{Position, san::SanPlus};
use textwrap::{core::Word, wrap_algorithms::wrap_first_fit};

use super::{Game, notation, occasion};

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

/// A time as `%clk` and `%emt` have it, with tenths of a second if there are any.
fn face(seconds: f32) -> String {
    let tenths = (10.0 * f64::from(seconds)).round() as u64;
    let whole = format!("{}:{:02}:{:02}", tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
    if tenths.is_multiple_of(10) { whole } else { format!("{whole}.{}", tenths % 10) }
}

/// The tags and moves, with the clock readings that can be trusted.
pub(crate) fn to_pgn(game: &Game) -> String {
    let setting = occasion::clock_setting(&game.tags, &game.start, [0, 1].map(|ply| game.clocks.left(ply)));
    let (mut words, mut position, readings) = (Vec::new(), game.start.clone(), game.clocks.readings(setting));
    for (ply, &played) in game.moves.iter().enumerate() {
        if words.is_empty() || position.turn().is_white() {
            words.push(notation::move_number(&position));
        }
        words.push(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string());
        let times =
            readings.get(ply).into_iter().flat_map(|reading| [("clk", reading.left), ("emt", reading.spent)]);
        let commands: String =
            times.filter_map(|(name, time)| Some(format!("[%{name} {}]", face(time?)))).collect();
        words.extend((!commands.is_empty()).then(|| format!("{{{commands}}}")));
    }
    words.push(game.result().to_owned());
    // Each comment is one word, since some programs misread one that is broken inside a `[%…]`.
    let words = Vec::from_iter(words.iter().map(|word| Word::from(word.as_str())).map(|mut word| {
        word.whitespace = " ";
        word
    }));
    let line = |words: &[Word<'_>]| Vec::from_iter(words.iter().map(|word| word.word)).join(" ") + "\n";
    format!("{}\n{}\n", tags(game), String::from_iter(wrap_first_fit(&words, &[79.0]).into_iter().map(line)))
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
