//! Words in an event's name that say what kind of games it has.

use super::name;

pub(super) const CLASSICAL: &[&str] = &["classical"];
pub(super) const BULLET: &[&str] = &["bullet", "ultrabullet", "hyperbullet"];
pub(super) const BLITZ: &[&str] = &[
    "blitz",
    "blits",
    "lynsjakk",
    "blitsu",
    "blyskawiczn*",
    "bleskov*",
    "blixt*",
    "snelschaak*",
    "lampo",
    "yildirim",
    "lightning",
    "armageddon",
    "relampago",
    "blitzschach",
];
pub(super) const RAPID: &[&str] = &[
    "rapid",
    "rapide",
    "rapido",
    "rapidplay",
    "active",
    "activo",
    "schnellschach",
    "semilampo",
    "hurtig*",
    "bystry*",
    "szybki*",
    "snabbschack*",
    "hizli",
];
/// Words that make the speed unclear. One that merely starts like a speed may be a place, as in Cedar Rapids.
pub(super) const OTHER_PACE: &[&str] = &["blitz*", "rapid*", "schnell*", "speed", "corr", "correspondence"];
pub(super) const TIEBREAK: &[&str] = &[
    "tb",
    "tiebreak",
    "tiebreaks",
    "tiebreaker",
    "tie break",
    "tie breaks",
    "play off",
    "play offs",
    "tiebreakers",
    "stichkampf",
    "stechen",
    "desempate",
    "desempates",
    "departage",
    "departages",
    "spareggio",
    "spareggi",
    "dogrywka",
    "omspill",
    "sudden death",
    "playoff",
    "playoffs",
    "armageddon",
];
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
pub(super) const SIMUL: &[&str] = &["simul", "simuls", "simultan*", "symultan*", "odnovremennoi"];
pub(super) const CONSULTATION: &[&str] = &[
    "consultation",
    "beratungspartie*",
    "hand and brain",
    "hand brain",
    "hand n brain",
    "handbrain",
    "vote chess",
    "votechess",
    "alternating moves",
];
pub(super) const ODDS: &[&str] = &["odds", "handicap"];

/// Events that are played on a server, whoever relays them.
const ONLINE: &[&str] = &["online", "internet", "hybrid", "playzone", "cyber"];
const ONLINE_SERIES: &[&str] = &[
    "live chess",
    "titled tuesday",
    "speed chess championship",
    "pro chess league",
    "champions chess tour",
    "challengers chess tour",
    "carlsen chess tour",
    "magnus invitational",
    "carlsen invitational",
    "abbey rapid challenge",
    "legends of chess",
    "chessable masters",
    "airthings masters",
    "aimchess",
    "julius baer generation",
    "mrdodgy",
];

/// The normalised words of a game's event and round names, or of another tag, to be searched for signs: the
/// keywords listed in this module.
pub(super) struct Signs(Vec<String>);

impl Signs {
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Signs {
        Signs(texts.into_iter().flat_map(name::words).collect())
    }

    /// Whether the words include any of `signs`. A sign may be a phrase, and a final `*` matches any ending.
    pub fn have(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| match sign.strip_suffix('*') {
            Some(start) => self.0.iter().any(|word| word.starts_with(start)),
            None => (0..self.0.len()).any(|first| {
                sign.as_bytes().first() == self.0[first].as_bytes().first()
                    && sign.split(' ').eq(self.0[first..].iter().take(sign.split(' ').count()))
            }),
        })
    }

    /// The words, but for those that speak of a tiebreak or a speed.
    pub fn without_speeds(mut self) -> Vec<String> {
        let signs =
            || [TIEBREAK, BLITZ, RAPID, CLASSICAL].into_iter().flatten().flat_map(|sign| sign.split(' '));
        self.0.retain(|word| signs().all(|sign| sign != word));
        self.0
    }

    pub fn open_with(&self, words: &[&str]) -> bool {
        self.0.first().is_some_and(|first| words.contains(&first.as_str()))
    }

    pub fn say_online(&self) -> bool {
        // As in `Rated Blitz game`, which is how servers name a game outside any event.
        let is_lone_game =
            self.0.last().is_some_and(|word| word == "game") && self.have(&["rated", "unrated"]);
        self.have(ONLINE) || self.have(ONLINE_SERIES) || is_lone_game
    }
}
