//! Reviewed moves in words, and as PGN comments.

use super::text::{count, sentence};
use crate::analysis::Exclusion;
use crate::assess::GameResult;
use crate::assess::review::{Review, ReviewedMove};
use crate::games::{Game, notation, write::to_annotated_pgn};
use crate::turn::CLIP;

/// Why a move does not count, to follow "Not counted:".
pub(super) fn reason(exclusion: Exclusion) -> &'static str {
    match exclusion {
        Exclusion::Opening => "it is in the opening",
        Exclusion::Late => "it is after the last move that counts",
        Exclusion::Forced => "it is the only legal move",
        Exclusion::Repeated => "the position had occurred before",
        Exclusion::Unanalysed => "it is not analysed",
        Exclusion::Decided => "one side seems to be far ahead",
        Exclusion::Copied => "another game has the same moves",
        Exclusion::Prepared => "it was played within the first five minutes of thought",
        Exclusion::Familiar => "the player had this position in an earlier game",
        Exclusion::Known => "the position is known theory",
        Exclusion::ShortDraw => "the game is a short draw",
        Exclusion::Idle => "most moves are as good as the best",
    }
}

/// A value in centipawns, as pawns with a sign, unless it is a mate in so many moves.
pub(super) fn value(centipawns: i16, mate: Option<i16>) -> String {
    match (centipawns, mate) {
        (_, Some(1)) => "mate".to_owned(),
        (_, Some(moves @ 2..)) => format!("mate in {moves}"),
        (_, Some(moves)) => format!("mated in {}", moves.unsigned_abs()),
        (0, None) => "0.00".to_owned(),
        (CLIP.., None) => format!("over +{}", CLIP / 100),
        (lost, None) if lost <= -CLIP => format!("under -{}", CLIP / 100),
        _ => format!("{:+.2}", f64::from(centipawns) / 100.0),
    }
}

/// A probability, never rounded to nothing or to certainty.
pub(super) fn share(probability: f64) -> String {
    match 100.0 * probability {
        ..1.0 => "under 1%".to_owned(),
        99.0.. => "over 99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// Seconds as a clock shows them: `1:05:09`.
fn clock(seconds: f32) -> String {
    let whole = seconds.round() as u32;
    format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// Seconds in words: `45 s`, `3 min 20 s`.
pub(super) fn duration(seconds: f32) -> String {
    match seconds.round() as u32 {
        whole @ ..60 => format!("{whole} s"),
        whole @ ..600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} min", (whole + 30) / 60),
    }
}

/// What there is to say of a move, in whole sentences.
pub(super) fn describe(reviewed: &ReviewedMove) -> String {
    let of_engine = reviewed.engines_choice().zip(reviewed.played()).map(|(best, played)| {
        match (best.value - played.value, best.mate, played.mate) {
            _ if best.is_played => "The engine's choice.".to_owned(),
            (_, Some(moves @ 1..), _) => format!("The engine prefers {}, which mates in {moves}.", best.san),
            (_, None, Some(moves @ ..=0)) => {
                format!("The engine prefers {}. This move allows mate in {}.", best.san, moves.unsigned_abs())
            }
            (0, ..) => format!("The engine chooses {}, and values this move as highly.", best.san),
            (loss, ..) if played.is_rough => format!(
                "The engine prefers {}. A quick search, which can be wrong, puts this move {:.2} pawns lower.",
                best.san,
                f64::from(loss) / 100.0
            ),
            (loss, ..) => format!("The engine prefers {}, by {:.2} pawns.", best.san, f64::from(loss) / 100.0),
        }
    });
    let of_people = reviewed.played().and_then(|played| {
        let best = reviewed
            .choices
            .first()
            .filter(|best| !best.is_played)
            .and_then(|best| Some(format!(", and {} play {}", share(best.probability?), best.san)));
        Some(format!(
            "Of people of this rating, {} play {}{}.",
            share(played.probability?),
            played.san,
            best.unwrap_or_default()
        ))
    });
    let of_count = reviewed.counted.and_then(Result::err).map(|why| format!("Not counted: {}.", reason(why)));
    Vec::from_iter([of_engine, of_people, of_count].into_iter().flatten()).join(" ")
}

/// The player's engine matches in this game, beside what is expected. `None` if no move counts.
pub(super) fn summary(Review { game, color, result, .. }: &Review) -> Option<String> {
    let GameResult { actual, turns, expected, .. } = result.as_ref().filter(|result| result.turns > 0)?;
    Some(format!(
        "{} played the engine's choice in {actual} of {} that count.{}",
        game.name(*color),
        count(*turns, "move"),
        String::from_iter(expected.map(|mean| format!(" People of this rating would average {mean:.1}.")))
    ))
}

/// The first ply from which the game has no times although it had readings, and the note for that.
fn lost_clocks(game: &Game) -> Option<(usize, String)> {
    let is_timed = |&ply: &usize| game.clocks.left(ply).or(game.clocks.spent(ply)).is_some();
    let first = (0..game.plies()).rfind(is_timed).map(|last| last + 1).or(game.clock_fault().map(|_| 0))?;
    let cause = String::from_iter(game.clock_fault().map(|fault| format!(" {}", sentence(fault))));
    Some((first, format!("There are no clock times from here on.{cause}")))
}

/// What is known to be wrong with the game's record, such as that it was cut short.
fn ending(game: &Game) -> Option<String> {
    let unfinished = (game.result() == "*").then(|| "It has no result, so it may have gone on.".to_owned());
    let problems = game.problems().into_iter().map(|problem| sentence(&problem.to_string()));
    let all = Vec::from_iter(problems.chain(unfinished));
    (!all.is_empty()).then(|| {
        format!("The record of this game ends here. {}", all.join(" ")).replace(char::is_control, " ")
    })
}

/// A game with a comment on each of the player's moves. Values and clocks are in the commands that ChessBase and
/// Lichess read, and the engine's choice is a variation.
pub(crate) fn annotated(review: &Review, method: &str) -> String {
    let Review { game, moves, color, .. } = review;
    let (first_untimed, lost_clocks) = lost_clocks(game).unzip();
    let ending = ending(game);
    let notes = |ply: usize| {
        let (reviewed, is_own) = (&moves[ply], game.mover(ply) == *color);
        let is_told = is_own && reviewed.counted != Some(Err(Exclusion::Opening));
        let parts = [
            match review.mate_after(ply) {
                Some(0) => None,
                Some(moves) => Some(format!("[%eval #{moves}]")),
                None => {
                    review.value_after(ply).map(|value| format!("[%eval {:.2}]", f64::from(value) / 100.0))
                }
            },
            game.clocks.left(ply).map(|left| format!("[%clk {}]", clock(left))),
            game.clocks.spent(ply).map(|spent| format!("[%emt {}]", clock(spent))),
            Some(describe(reviewed)).filter(|text| is_told && !text.is_empty()),
            lost_clocks.clone().filter(|_| Some(ply) == first_untimed),
            ending.clone().filter(|_| ply + 1 == game.plies()),
        ];
        let comment = Vec::from_iter(parts.into_iter().flatten()).join(" ").replace(['{', '}'], "");
        let other = reviewed.engines_choice().filter(|best| is_own && !best.is_played);
        let variation =
            other.map(|best| format!(" ( {} {} )", notation::move_number(&reviewed.position), best.san));
        if comment.is_empty() { comment } else { format!("{{ {comment} }}{}", variation.unwrap_or_default()) }
    };
    let about = format!(
        "Notes by Touchstone on {}'s moves. No single move is evidence. {method}",
        color.pick("White", "Black")
    );
    to_annotated_pgn(game, &about, notes)
}
