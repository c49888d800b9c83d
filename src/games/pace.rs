//! Telling classical games from faster ones, which the same players play much worse.

use std::fmt;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Color, Game, pool::Pool, signs};

/// Weekend events fit three classical games into a day, but not four.
pub(super) const CROWDED_DAY: usize = 4;

/// How fast a game was played, as far as its tags say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pace {
    /// At least 60 minutes for 60 moves, or no sign of anything else.
    Classical,
    /// More than 10 and less than 60 minutes for 60 moves.
    Rapid,
    /// At most 10 minutes for 60 moves.
    Blitz,
    /// Signs of something other than classical play: a tiebreak, an exhibition, correspondence,
    /// or many games on one day.
    Unclear,
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Pace::Classical => "classical",
            Pace::Rapid => "rapid",
            Pace::Blitz => "blitz",
            Pace::Unclear => "unclear",
        })
    }
}

/// A game's event and day, if its day is known.
pub(super) fn session(game: &Game) -> Option<(&str, [u16; 3])> {
    Some((game.event(), game.date().filter(|date| date.is_day())?.first_day()))
}

/// Each game's pace: from `TimeControl`, else the event's name, else the event's schedule.
pub(crate) fn recognise(games: &[&Game]) -> Vec<Pace> {
    let sessions: Vec<_> = games.iter().map(|game| session(game)).collect();
    let (mut played, mut crowded): (HashMap<_, usize>, HashSet<_>) = Default::default();
    for (game, session) in games.iter().zip(&sessions).filter(|(_, session)| session.is_some()) {
        for player in Color::BOTH.map(|color| game.name(color)).into_iter().filter(|&name| name != "?") {
            let count = played.entry((session, player)).or_default();
            *count += 1;
            if *count == CROWDED_DAY {
                crowded.insert(session);
            }
        }
    }
    let pace = |(game, session): (&&Game, _)| {
        game.tag("TimeControl")
            .map(|control| by_clock(control, Pool::of(game) == Pool::Online))
            .or_else(|| by_name(game))
            .unwrap_or(if crowded.contains(session) { Pace::Unclear } else { Pace::Classical })
    };
    games.par_iter().zip(&sessions).map(pace).collect()
}

/// Whether a pace comes from a crowded day, and not from the tags.
pub(super) fn is_by_schedule(game: &Game, pace: Pace) -> bool {
    pace == Pace::Unclear && game.tag("TimeControl").is_none() && by_name(game).is_none()
}

/// A number, or parts in base 60 such as `1:30` and `01:30:00`.
fn amount(text: &str) -> Option<f64> {
    let mut parts = text.trim().split(':');
    let first = parts.next()?.parse().ok()?;
    parts.try_fold(first, |sum, part| {
        Some(60.0 * sum + part.parse::<f64>().ok().filter(|&number| part.len() == 2 && number < 60.0)?)
    })
}

/// Reads PGN's form in seconds, such as `180+2` or `40/7200:1800+30`, and the minutes or clock faces
/// that arbiters write, such as `90+30`, `40/120:60` or `1:30:00+30`. FIDE's limits apply.
fn by_clock(control: &str, online: bool) -> Pace {
    let read = |clock: &str| {
        let (base, increment) = clock.split_once('+').unwrap_or((clock, "0"));
        Some((amount(base)?, amount(increment)?, online || base.matches(':').count() > 1))
    };
    let period = control.split(':').next().unwrap_or(control);
    let clock = period.rsplit('/').next().unwrap_or(period);
    let face = read(control).filter(|_| !period.contains('+') || control.split(':').count() > 2);
    let Some((base, increment, is_in_seconds)) =
        face.or_else(|| read(clock).filter(|_| period.trim().len() > 2))
    else {
        // In words, only a first number that is a long game's minutes says anything sure.
        let from_number = control.trim_start_matches(|c: char| !c.is_ascii_digit());
        let unit = from_number.trim_start_matches(|c: char| c.is_ascii_digit());
        let first = from_number[..from_number.len() - unit.len()].parse::<u32>();
        let in_seconds = unit.trim_start().starts_with(['s', 'S', '"']);
        return if !in_seconds && first.is_ok_and(|minutes| (60..=150).contains(&minutes)) {
            Pace::Classical
        } else {
            Pace::Unclear
        };
    };
    let pace = |seconds: f64| match seconds + 60.0 * increment {
        86_400.0.. => Pace::Unclear,
        3600.0.. => Pace::Classical,
        ..=600.0 => Pace::Blitz,
        _ => Pace::Rapid,
    };
    let (in_seconds, in_minutes) = (pace(base), pace(60.0 * base));
    if is_in_seconds || base > 150.0 {
        in_seconds
    } else if period != clock && base < 10.0 {
        // Hours, as likely as not.
        Pace::Unclear
    } else if increment >= 10.0 || period != clock || in_seconds == in_minutes {
        in_minutes
    } else {
        Pace::Unclear
    }
}

fn by_name(game: &Game) -> Option<Pace> {
    let has = signs::of(game);
    let (blitz, rapid) = (has(signs::BLITZ), has(signs::RAPID));
    let other = [signs::OTHER_PACE, signs::TIEBREAK, signs::EXHIBITION].into_iter().any(has);
    let online = game.tag("Site").is_some_and(|site| site.ends_with(" INT"));
    match (blitz, rapid) {
        (true, false) => Some(Pace::Blitz),
        (false, true) => Some(Pace::Rapid),
        _ => (blitz || other || online).then_some(Pace::Unclear),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Entry, PgnReader};

    #[test]
    fn clocks_follow_the_limits_of_fide() {
        let cases = [
            (Pace::Blitz, &["180+2", "600", "3+2", "5:00+3", "0:03:00+2"][..]),
            (Pace::Rapid, &["900+10", "15+10", "25+10", "15:00+10", "0:02:00+10", "25+10:15+10", "15+10:30"]),
            (
                Pace::Classical,
                &[
                    "1800+30",
                    "40/7200:1800+30",
                    "90+30",
                    "40/120:60",
                    "G/90",
                    "90 min + 30 sec",
                    "1:30+30",
                    "1:30:00",
                    "01:30:00+00:00:30",
                    "90+30:30+30",
                    "5400:1800",
                ],
            ),
            (
                Pace::Unclear,
                &[
                    "1/259200",
                    "15 min + 10 sec",
                    "3'+2\"",
                    "fast",
                    "90+5",
                    "120",
                    "15+5",
                    "60 sec + 1",
                    "1:30",
                    "40/2:00",
                    "1:30 h",
                ],
            ),
        ];
        for (pace, controls) in cases {
            controls.iter().for_each(|control| assert_eq!(by_clock(control, false), pace, "{control}"));
        }
        assert_eq!([by_clock("60+10", true), by_clock("120+1", true)], [Pace::Rapid, Pace::Blitz]);
    }

    #[test]
    fn no_exhibition_tiebreak_or_fast_event_passes_for_classical() {
        let compounds = ["Blitzturnier", "Schnellturnier", "Rapid2013", "Rápidas"];
        for word in signs::EXHIBITION.iter().chain(signs::TIEBREAK).chain(&compounds) {
            let pgn = format!("[Event \"Town {word} 1999\"]\n1. e4 *\n");
            let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
                panic!("{word}")
            };
            assert_ne!(recognise(&[&game]), [Pace::Classical], "{word}");
        }
    }
}
