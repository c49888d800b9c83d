//! Warns of one event that may have been taken for two.
//!
//! A player's form is taken to vary between events, so a split narrows the error bars.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::Seat;
use crate::games::{Period, name};
use crate::problem::{Kind, Problem, Remedy};

/// Events more than this many days apart are distinct, even if they have no round in common.
const MOST_DAYS_APART: i32 = 14;
/// The limit in days for names that differ only in a number. It spans a league's rounds, but not its years.
const MOST_DAYS_IN_SEASON: i32 = 120;
/// Each event is compared with only this many that follow it, since all pairs would take quadratic time.
const NEIGHBOURS: usize = 8;

/// A warning if two of a player's events look like one. The seats must all be that player's.
pub(super) fn warning(seats: &[Seat<'_>]) -> Option<Problem> {
    let (one, other) = on_adjacent_days(seats).or_else(|| like_parts(seats))?;
    let message = format!(
        "\"{one}\" and \"{other}\" are taken to be two events, but their rounds and dates would fit one. A player's form is \
         taken to vary between events, so z is too large if they are one."
    );
    Some(Problem::new(Kind::SplitEvent, message).with(Remedy::JoinEvents))
}

fn on_adjacent_days<'a>(seats: &[Seat<'a>]) -> Option<(&'a str, &'a str)> {
    let days = seats.iter().filter_map(|seat| Some((seat.game.date()?.days()[0], seat.game.session()?.0)));
    let days = Vec::from_iter(days.collect::<BTreeSet<_>>());
    days.windows(2)
        .find(|pair| pair[0].1 != pair[1].1 && pair[1].0 - pair[0].0 <= 1)
        .map(|pair| (pair[0].1, pair[1].1))
}

/// A name without its numbers, Roman ones included.
fn stem(event: &str) -> Vec<String> {
    let is_number = |word: &String| {
        word.contains(|c: char| c.is_ascii_digit()) || word.chars().all(|c| "ivx".contains(c))
    };
    name::words(event).into_iter().filter(|word| !is_number(word)).collect()
}

/// Two events that are close in time or undated, and that have no round in common or differ only in a number.
fn like_parts<'a>(seats: &[Seat<'a>]) -> Option<(&'a str, &'a str)> {
    let mut events: BTreeMap<&str, (BTreeSet<u32>, Option<[i32; 2]>)> = BTreeMap::new();
    for &Seat { game, .. } in seats {
        let (rounds, days) = events.entry(game.event()).or_default();
        rounds.extend(game.occasion.round);
        *days = game
            .era()
            .map(Period::days)
            .into_iter()
            .chain(*days)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }
    let mut events = Vec::from_iter(events);
    events.sort_by_key(|(_, (_, days))| *days);
    events.iter().enumerate().find_map(|(index, (name, (rounds, days)))| {
        let (other, _) =
            events[index + 1..].iter().take(NEIGHBOURS).find(|(other, (other_rounds, other_days))| {
                let apart = days.zip(*other_days).map_or(0, |(own, other)| other[0] - own[1]);
                apart <= MOST_DAYS_APART && rounds.is_disjoint(other_rounds)
                    || apart <= MOST_DAYS_IN_SEASON && stem(name) == stem(other)
            })?;
        Some((*name, *other))
    })
}
