//! Allowances for looking more than once: round after round, or at many stretches of games.
//! See "Alerts" and "The timeline" in `docs/method.md`.

use std::ops::Range;

use indexmap::IndexMap;
use statrs::distribution::{ContinuousCDF, Normal};

use super::calibrated::CalibratedStatistic;
use super::sums::GameSums;

/// The boundary within one event: Pocock's constant one, for ten looks and a chance of 0.5%.
const BOUNDARY: f64 = 3.1;
/// Beyond so many turns, its square grows by `GROWTH` for each factor of e. All later looks then add under 0.4%.
const TURNS_OF_AN_EVENT: f64 = 400.0;
const GROWTH: f64 = 3.0;
/// The shortest run of games that is searched. Each further length is twice the last.
const SHORTEST_RUN: usize = 4;

/// The z that raises an alert after so many turns. An ordinary player who is looked at after every game, for ever,
/// passes it with a chance under 1%.
pub(crate) fn alert_boundary(turns: usize) -> f64 {
    (BOUNDARY * BOUNDARY + GROWTH * (turns as f64 / TURNS_OF_AN_EVENT).max(1.0).ln()).sqrt()
}

/// The runs of consecutive games that are searched, each with its share of the chance of a false alarm. Every length
/// has an equal share, and so has the whole.
fn runs(games: usize) -> Vec<(Range<usize>, f64)> {
    let shorter = (0..).map(|doublings| SHORTEST_RUN << doublings).take_while(|&length| length < games);
    let lengths = Vec::from_iter(shorter.chain([games]));
    let of_length = |&length: &usize| {
        let (last, mut starts) = (games - length, Vec::new());
        starts.extend((0..last).step_by((length / SHORTEST_RUN).max(1)).chain([last]));
        let share = 1.0 / (lengths.len() * starts.len()) as f64;
        starts.into_iter().map(move |start| (start..start + length, share))
    };
    lengths.iter().flat_map(of_length).collect()
}

/// The z that is as rare for one look as `z` is for a look that has this `share` of the chance of a false alarm.
/// That is Bonferroni's bound, which holds however the looks overlap. It is at least 0.
fn allowing_for_search(z: f64, share: f64) -> f64 {
    let tail = Normal::standard().sf(z) / share;
    if tail > 0.0 { (-Normal::standard().inverse_cdf(tail.min(0.5))).max(0.0) } else { z }
}

/// The stretch of one player's games that is hardest to put down to chance.
pub(crate) struct MostUnusual {
    /// The indices of its games.
    pub games: Vec<usize>,
    pub adjusted_z: f64,
    /// How many stretches were searched.
    pub searched: usize,
}

/// Searches the runs of these games, which are in the order of play. If they are of several events, it also searches
/// each event, and all the games up to the end of each, since someone may have looked then. Each of these kinds of stretch
/// has an equal share of the chance of a false alarm.
pub(crate) fn most_unusual(overall: CalibratedStatistic<'_>, games: &[GameSums]) -> Option<MostUnusual> {
    games.first()?;
    let mut events: IndexMap<&str, Vec<usize>> = IndexMap::new();
    games.iter().enumerate().for_each(|(index, game)| events.entry(&game.event).or_default().push(index));
    events.retain(|_, own| own.len() < games.len());
    let ends = events.values().skip(1).filter_map(|own| own.last()).filter(|&&last| last + 1 < games.len());
    let looks = Vec::from_iter(ends.map(|&last| Vec::from_iter(0..=last)));
    let evenly = |all: Vec<Vec<usize>>| {
        let share = 1.0 / all.len() as f64;
        Vec::from_iter(all.into_iter().map(|own| (own, share)))
    };
    let runs = runs(games.len()).into_iter().map(|(run, share)| (Vec::from_iter(run), share)).collect();
    let kinds = [evenly(events.into_values().collect()), evenly(looks), runs];
    let of_kind = 1.0 / kinds.iter().filter(|kind| !kind.is_empty()).count() as f64;
    let scored = kinds.into_iter().flatten().filter_map(|(own, share)| {
        let z = overall.z_if_enough(&Vec::from_iter(own.iter().map(|&index| games[index].clone())))?;
        Some((allowing_for_search(z, share * of_kind), z, own))
    });
    let scored = Vec::from_iter(scored);
    let searched = scored.len();
    let (adjusted_z, _, games) =
        scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    Some(MostUnusual { games, adjusted_z, searched })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn looking_after_each_of_300_games_alerts_under_one_in_a_hundred() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut first_alert = || {
            let mut sum = 0.0;
            (1..=300).find(|&games| {
                let [radius, angle]: [f64; 2] = [random.random_range(1e-12..1.0), random.random()];
                sum += (-2.0 * radius.ln()).sqrt() * (std::f64::consts::TAU * angle).cos();
                games > 1 && sum / (games as f64).sqrt() > alert_boundary(33 * games)
            })
        };
        let alerts = Vec::from_iter((0..20_000).filter_map(|_| first_alert()));
        let early = alerts.iter().filter(|&&games| games <= 9).count();
        assert!((50..=120).contains(&early) && alerts.len() < 200, "{early} of {}", alerts.len());
    }

    #[test]
    fn the_runs_cover_every_game_and_share_one_chance() {
        for games in [1, 4, 5, 9, 63, 500] {
            let runs = runs(games);
            assert!((runs.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
            assert!(runs.iter().all(|(run, _)| run.end <= games) && runs.last().unwrap().0 == (0..games));
            assert!(runs.len() <= 2 * games);
        }
    }

    #[test]
    fn the_boundary_has_its_reference_values() {
        assert!((alert_boundary(400) - 3.1).abs() < 1e-9 && (alert_boundary(4000) - 4.0642041).abs() < 1e-6);
    }

    #[test]
    fn a_smaller_share_takes_more_off() {
        assert!((allowing_for_search(2.5, 1.0) - 2.5).abs() < 1e-6);
        assert!((allowing_for_search(3.0902, 0.1) - 2.3263).abs() < 1e-3);
        assert_eq!([allowing_for_search(1.0, 0.1), allowing_for_search(50.0, 0.1)], [0.0, 50.0]);
    }
}
