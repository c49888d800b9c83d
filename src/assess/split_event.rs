//! Warns of one event that may have been taken for two.
//!
//! A player's form is taken to vary between events, so a split narrows the error bars.

use std::collections::{BTreeMap, BTreeSet};

use super::Warning;
use crate::analysis::Seat;

/// Events that are further apart than so many days are two, whatever their rounds.
const MOST_DAYS_APART: i32 = 14;
/// Each event is compared with so many that follow it, since comparing all would take quadratic time.
const NEIGHBOURS: usize = 8;

/// A count of days that is right to within three across the end of a month.
fn day([year, month, day]: [u16; 3]) -> i32 {
    365 * i32::from(year) + 365 * i32::from(month) / 12 + i32::from(day)
}

/// The seats must be one player's.
pub(super) fn warning(seats: &[Seat<'_>]) -> Option<Warning> {
    let (one, other) = on_adjacent_days(seats).or_else(|| with_different_rounds(seats))?;
    Some(Warning::SplitEvent(one.to_owned(), other.to_owned()))
}

fn on_adjacent_days<'a>(seats: &[Seat<'a>]) -> Option<(&'a str, &'a str)> {
    let sessions = seats.iter().filter_map(|seat| seat.game.session());
    let days = Vec::from_iter(sessions.map(|(event, date)| (day(date), event)).collect::<BTreeSet<_>>());
    days.windows(2)
        .find(|pair| pair[0].1 != pair[1].1 && pair[1].0 - pair[0].0 <= 1)
        .map(|pair| (pair[0].1, pair[1].1))
}

/// Two events that are close in time, or undated, and in which the player has no round twice.
fn with_different_rounds<'a>(seats: &[Seat<'a>]) -> Option<(&'a str, &'a str)> {
    let mut events: BTreeMap<&str, (BTreeSet<u32>, Option<[i32; 2]>)> = BTreeMap::new();
    for &Seat { game, .. } in seats {
        let (rounds, days) = events.entry(game.event()).or_default();
        rounds.extend(game.occasion.round);
        let own = game.era().map(|date| [day(date.first_day()), day(date.last_day())]);
        *days = own.into_iter().chain(*days).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }
    let mut events = Vec::from_iter(events);
    events.sort_by_key(|(_, (_, days))| *days);
    events.iter().enumerate().find_map(|(index, (name, (rounds, days)))| {
        let (other, _) =
            events[index + 1..].iter().take(NEIGHBOURS).find(|(_, (other_rounds, other_days))| {
                let is_near =
                    days.zip(*other_days).is_none_or(|(own, other)| other[0] - own[1] <= MOST_DAYS_APART);
                is_near && rounds.is_disjoint(other_rounds)
            })?;
        Some((*name, *other))
    })
}
