//! Matches with second engines, in words.

use super::text::{Shown, count};
use crate::analysis::move_list;
use crate::assess::{Lead, Resemblance, SecondEngineResult};
use crate::scoring::LEAST_TURNS;

/// `level` is the share of players that the range covers, in words.
pub(super) fn matches(found: &SecondEngineResult, level: &str) -> String {
    let SecondEngineResult { engine, turns, lacking, matches } = found;
    let gaps = String::from_iter(
        (*lacking > 0).then(|| format!(" It has no move at {}.", count(*lacking, "further turn"))),
    );
    let counted = format!("Matches with {engine}: {:.0} of {turns} moves.{gaps}", matches.actual);
    let Some((expected, [low, high])) = matches.expected.zip(matches.interval) else {
        return match found.is_whole() {
            true => format!(
                "{counted} To say how many to expect takes {LEAST_TURNS} moves, a rating, and a shipped fit or one that was \
                 calibrated with this second engine."
            ),
            false => format!(
                "{counted} A part may have been picked for matching, so nothing can be expected of it. Complete it, or select \
                 only the games that it covers."
            ),
        };
    };
    let z = matches.z.map(|z| format!(" (z = {:.2})", Shown(z))).unwrap_or_default();
    let caution = match engine.starts_with(move_list::NAME) {
        true => {
            " That holds only if the list has one engine's first choices, found without sight of the moves played. An engine \
             that steps through a game, or is stopped when it agrees, gives too many matches. Touchstone cannot check this."
        }
        false => "",
    };
    format!(
        "{counted} Players of this rating would average {expected:.0}, and {level} of them would have between {low:.0} and \
         {high:.0}{z}.{caution}"
    )
}

pub(crate) fn resemblance(found: &Resemblance) -> String {
    let Resemblance { engine, adjusted_z, leads, is_clear } = found;
    let lead = |Lead { over, matches, interval: [low, high] }: &Lead| {
        format!("{:+.0} ({:+.0} to {:+.0}) against {over}", Shown(*matches), Shown(*low), Shown(*high))
    };
    let answer = match (is_clear, found.is_beyond_chance()) {
        (true, _) => format!(
            "Of these engines, the play resembles {engine} most. One that was not tried may be nearer still."
        ),
        (false, true) => format!(
            "The data cannot tell which of these engines the play resembles most. {engine} is ahead, but not of all."
        ),
        (false, false) => format!(
            "The data cannot tell which of these engines the play resembles most, since none is matched clearly more often \
             than chance allows. {engine} is ahead."
        ),
    };
    format!(
        "{answer} As the highest of {}, its z counts as {:.2}. Its lead in matches beyond those expected is {}.",
        leads.len() + 1,
        Shown(*adjusted_z),
        Vec::from_iter(leads.iter().map(lead)).join("; ")
    )
}
