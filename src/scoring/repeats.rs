//! One player's z in several events. They are not independent, since a wrong rating and a style last from one event to
//! the next. See "The method" in `docs/season.md`.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::calibrated::CalibratedStatistic;
use super::sums::GameSums;

/// An event's z counts as high from here.
pub(crate) const HIGH_Z: f64 = 2.0;
/// The lasting effect is summed over so many steps of this size, either way from 0.
const STEPS: (i32, f64) = (20, 0.25);

/// One event's z, as λ·u + √(1 − λ²)·e: u lasts, e is the event's own, and both are standard normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventZ {
    pub z: f64,
    /// λ.
    pub loading: f64,
}

impl EventZ {
    /// `None` with too few turns.
    pub fn of(overall: CalibratedStatistic<'_>, games: &[GameSums]) -> Option<EventZ> {
        let (z, terms) = (overall.z_if_enough(games)?, overall.terms(games));
        let lasting: f64 = terms.iter().map(|game| overall.variance.parts(game).lasting).sum();
        Some(EventZ { z, loading: (lasting / overall.variance.null_distribution(&terms).sd).min(0.999) })
    }
}

/// The chance that an ordinary player is high in at least so many of these events.
pub(crate) fn chance_of_high(events: &[EventZ], least: usize) -> f64 {
    let normal = Normal::standard();
    let given = |lasting: f64| {
        let mut counts = vec![0.0; events.len() + 1];
        counts[0] = 1.0;
        for EventZ { loading, .. } in events {
            let high = normal.sf((HIGH_Z - loading * lasting) / (1.0 - loading * loading).sqrt());
            for count in (0..counts.len()).rev() {
                counts[count] = counts[count] * (1.0 - high)
                    + count.checked_sub(1).map_or(0.0, |less| counts[less] * high);
            }
        }
        counts.iter().skip(least).sum::<f64>()
    };
    let grid = (-STEPS.0..=STEPS.0).map(|step| f64::from(step) * STEPS.1);
    grid.map(|lasting| normal.pdf(lasting) * STEPS.1 * given(lasting)).sum()
}

/// By how many standard deviations the `latest` z is above the mean of the `earlier` ones, of which there must be some.
pub(crate) fn rise(earlier: &[EventZ], latest: EventZ) -> f64 {
    let weighted = || earlier.iter().map(|own| (-1.0 / earlier.len() as f64, *own)).chain([(1.0, latest)]);
    let sum = |part: fn(f64, EventZ) -> f64| weighted().map(|(weight, own)| part(weight, own)).sum::<f64>();
    let own = sum(|weight, own| weight * weight * (1.0 - own.loading * own.loading));
    sum(|weight, own| weight * own.z) / (own + sum(|weight, own| weight * own.loading).powi(2)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_and_rises_have_their_reference_values() {
        let events = |loading, count| vec![EventZ { z: 0.5, loading }; count];
        // Independent events follow the binomial distribution, with a chance of 0.02275 each.
        assert!((chance_of_high(&events(0.0, 5), 2) - 0.004_944).abs() < 1e-6);
        // Two normal values with a correlation of 0.5 are both above 2 with this chance.
        assert!((chance_of_high(&events(0.5f64.sqrt(), 2), 2) - 0.004_053).abs() < 1e-6);
        // The difference has the variance (1 − 0.36) · (1 + 1/4) = 0.8.
        assert!((rise(&events(0.6, 4), EventZ { z: 2.5, loading: 0.6 }) - 2.0 / 0.8f64.sqrt()).abs() < 1e-9);
    }
}
