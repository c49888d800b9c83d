//! Whether the timeline finds one assisted event among honest ones.
//!
//! Few players have so many analysed events, so each timeline joins those of different players, each at their own rating.

use serde::Serialize;

use super::accuracy::Figure;
use crate::cancel::{Cancel, Cancelled};
use crate::fit::Fit;
use crate::scoring::looks::most_unusual;
use crate::scoring::sums::GameSums;
use crate::stats::normal::critical_z;

pub(crate) const EVENTS: usize = 7;
/// The share of the one event's moves that are assisted.
pub(crate) const SHARE: f64 = 0.6;

/// Of timelines of [`EVENTS`] events, the shares whose most unusual stretch is as rare as 1 in 100.
#[derive(Debug, Serialize)]
pub(crate) struct HiddenEvent {
    /// With no assistance.
    pub false_alarms: Figure,
    /// With the middle event assisted, and the stretch overlapping it.
    pub found: Figure,
}

/// Sets each player-event, as played and as assisted, amid the next ones, and says if either raises the alarm.
/// Empty with too few.
pub(super) fn trials(
    fit: &Fit,
    events: &[[&[GameSums]; 2]],
    cancel: &Cancel,
) -> Result<Vec<[bool; 2]>, Cancelled> {
    let trial = |own: usize, version: usize| {
        let of_place = |place: usize| {
            let offset = (place + EVENTS - EVENTS / 2) % EVENTS;
            let games = events[(own + offset) % events.len()][if offset == 0 { version } else { 0 }];
            games.iter().map(move |game| GameSums { event: offset.to_string(), ..game.clone() })
        };
        let games = Vec::from_iter((0..EVENTS).flat_map(of_place));
        most_unusual(fit.overall(), &games).is_some_and(|found| {
            found.adjusted_z > critical_z(0.98)
                && (version == 0 || found.games.iter().any(|&index| games[index].event == "0"))
        })
    };
    (0..events.len())
        .filter(|_| events.len() >= EVENTS)
        .map(|own| cancel.check().map(|()| [0, 1].map(|version| trial(own, version))))
        .collect()
}
