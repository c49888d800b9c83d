//! Words in an event's name that say what kind of games it has.

use super::{Game, name};

pub(super) const BLITZ: &[&str] =
    &["blitz", "bullet", "ultrabullet", "lightning", "armageddon", "relampago", "blitzschach"];
pub(super) const RAPID: &[&str] =
    &["rapid", "rapide", "rapido", "rapidplay", "active", "activo", "schnellschach", "semilampo"];
/// A word that only starts like a pace may be a place, as Cedar Rapids is.
pub(super) const OTHER_PACE: &[&str] = &["blitz*", "rapid*", "schnell*", "speed", "corr", "correspondence"];
pub(super) const TIEBREAK: &[&str] = &["tb", "tiebreak", "tiebreaks", "playoff", "playoffs", "armageddon"];
pub(super) const EXHIBITION: &[&str] = &[
    "sim",
    "simul",
    "simultaneous",
    "blind",
    "blindfold",
    "exhibition",
    "exh",
    "consultation",
    "casual",
    "offhand",
];
pub(super) const ODDS: &[&str] = &["odds", "handicap"];

/// Whether the game's `Event` or `EventType` has any of some words. A last `*` stands for any ending.
pub(super) fn of(game: &Game) -> impl Fn(&[&str]) -> bool + use<> {
    let words: Vec<String> =
        ["Event", "EventType"].iter().filter_map(|tag| game.tag(tag)).flat_map(name::words).collect();
    let fits =
        |sign: &str, word: &str| sign.strip_suffix('*').map_or(sign == word, |start| word.starts_with(start));
    move |signs| words.iter().any(|word| signs.iter().any(|sign| fits(sign, word)))
}
