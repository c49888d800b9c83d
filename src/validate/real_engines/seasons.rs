//! How much more of light assistance a season shows than one event. See "A season" in `docs/validation.md`.

use serde::Serialize;

use super::person::{LIGHT_SHARE, Person};
use crate::fit::Fit;
use crate::scoring::overall_sums::OverallSums;
use crate::stats::normal::critical_z;
use crate::validate::accuracy::Figure;

const EVENTS: [usize; 2] = [1, 5];

/// The same assistance in each of so many events.
#[derive(Debug, Serialize)]
pub(crate) struct OverEvents {
    pub events: usize,
    /// The share of turns that are an engine's.
    pub share: f64,
    pub mean_z: Figure,
    /// The share whose z over all the events is above that which 1% of ordinary players pass, with the assistance and
    /// without.
    pub caught: Figure,
    pub false_alarms: Figure,
}

/// A season is made of player-events that follow each other, so a player's own stay together, and the next player's
/// fill it up.
pub(super) fn of(fit: &Fit, people: &[Person]) -> Vec<OverEvents> {
    let z = |events: &mut dyn Iterator<Item = &Vec<OverallSums>>| {
        let games = events.zip(0..).flat_map(|(games, event): (_, usize)| {
            games.iter().map(move |own| own.in_field(event.to_string()))
        });
        fit.overall().z(&Vec::from_iter(games))
    };
    let is_caught = |z: f64| f64::from(z > critical_z(0.98));
    let over = |events: usize| {
        let (mut honest, mut assisted) = (Vec::new(), Vec::new());
        for (season, number) in people.chunks_exact(events).zip(0..) {
            let played =
                Vec::from_iter(season.iter().map(|own| own.games[0].iter().map(OverallSums::of).collect()));
            honest.push((number, is_caught(z(&mut played.iter()))));
            let draws = 0..season[0].lightly_assisted.len();
            assisted.extend(
                draws.map(|draw| (number, z(&mut season.iter().map(|own| &own.lightly_assisted[draw])))),
            );
        }
        let mean = assisted.iter().map(|(number, z): &(usize, f64)| (number.to_string(), (*z, 1.0)));
        (!honest.is_empty()).then(|| OverEvents {
            events,
            share: LIGHT_SHARE,
            mean_z: Figure::ratio(&Vec::from_iter(mean)),
            caught: Figure::share(&Vec::from_iter(
                assisted.iter().map(|&(number, z)| (number, is_caught(z))),
            )),
            false_alarms: Figure::share(&honest),
        })
    };
    EVENTS.into_iter().filter_map(over).collect()
}
