//! Finds a game's increment from the time that its quick moves gain.

use super::times::{LONG_GAME, SLACK, start};
use super::{Control, Reading};

/// The increments in use, in seconds.
const INCREMENTS: [f32; 11] = [0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0];
/// Hardly any event has a larger increment.
const USUAL_MOST: f32 = 30.0;
/// A larger gain is no increment.
const MOST_GAIN: f32 = 60.0 + SLACK;

/// A ply's period: 0 for moves 1 to 40, 1 for 41 to 60, and 2 after that. Some events begin the
/// increment at move 41 or 61.
pub(super) fn period(ply: usize) -> usize {
    usize::from(ply >= 80) + usize::from(ply >= 120)
}

/// Each period's increment, inferred from the gains: an instant move gains all of it, and no move gains more.
pub(super) fn increments(readings: &[Reading], left: &[Option<f32>], control: Option<Control>) -> [f32; 3] {
    let gains = Gains::by_period(readings, left);
    // Only a large share of the moves can overrule the increment that is expected: a few gains are faulty readings.
    let shown = |period: usize| {
        let usual = USUAL_MOST + 1.0;
        gains[period].shown(if gains[period].often_exceed(usual) { MOST_GAIN } else { usual })
    };
    let beyond_expected = |period: usize, expected: f32| {
        shown(period).filter(|&shown| shown > expected + 1.0 && gains[period].often_exceed(expected))
    };
    // The first readings' seconds past a whole minute are one increment or, on some clocks, two.
    let beyond = start(left).unwrap_or(0.0) % 60.0;
    // A short game may show no gain. Then equal first readings are the only evidence, unless those seconds
    // are a large part of the time: `1:30` is a bullet game's base, not a minute plus an increment.
    let is_telling = left.first() == left.get(1) && start(left) > Some(6.0 * beyond) && beyond <= 30.0;
    let is_short = left.len() < 20 && is_telling && INCREMENTS.contains(&beyond);
    let first = match (control.map(|control| control.increment as f32), shown(0)) {
        (Some(stated), _) => beyond_expected(0, stated).unwrap_or(stated),
        // Over the board even the quickest move takes a second, which hides a second of a small increment.
        (None, Some(shown)) if shown < 3.0 && (beyond / 2.0).ceil() == shown + 1.0 => shown + 1.0,
        // Slow players may never gain as much as the usual 30 seconds.
        (None, Some(shown @ 15.0..30.0)) if beyond > 2.0 * shown && start(left) > Some(LONG_GAME) => 30.0,
        (None, shown) => shown.unwrap_or(0.0).max(if is_short { beyond } else { 0.0 }),
    };
    let after = |earlier: f32, period: usize| {
        if earlier == 0.0 { shown(period) } else { beyond_expected(period, earlier) }.unwrap_or(earlier)
    };
    let second = after(first, 1);
    [first, second, after(second, 2)]
}

/// The increment of clocks that were read in whole minutes. They show only whether there is one, and then it is
/// taken to be the usual one.
pub(super) fn coarse_increments(left: &[Option<f32>], control: Option<Control>) -> [f32; 3] {
    let gains = (2..left.len())
        .any(|ply| left[ply].zip(left[ply - 2]).is_some_and(|(now, before)| now == before + 60.0));
    [control.map_or(if gains { USUAL_MOST } else { 0.0 }, |control| control.increment as f32); 3]
}

/// The plies of the opening, which is played quickly.
const QUICK_PLIES: usize = 20;
/// A smaller gain, in seconds, is a matter of rounding.
const LEAST_GAIN: f32 = 0.45;

/// The time that the moves of one period gained.
#[derive(Default)]
struct Gains {
    /// Each gain with its ply, from the lowest up.
    sorted: Vec<(usize, f32)>,
    /// Of how many moves it is known whether they gained: in all, and in the opening.
    known: usize,
    known_early: usize,
}

impl Gains {
    fn by_period(readings: &[Reading], left: &[Option<f32>]) -> [Gains; 3] {
        let mut periods: [Gains; 3] = Default::default();
        for ply in 2..left.len() {
            let Some((now, before)) = left[ply].zip(left[ply - 2]) else { continue };
            let (gains, gain) =
                (&mut periods[period(ply)], now - before + readings[ply].spent.unwrap_or(0.0));
            gains.sorted.extend((gain > LEAST_GAIN).then_some((ply, gain)));
            gains.known += 1;
            gains.known_early += usize::from(ply < QUICK_PLIES);
        }
        periods.iter_mut().for_each(|gains| gains.sorted.sort_unstable_by(|a, b| a.1.total_cmp(&b.1)));
        periods
    }

    /// The gains of more than `least` seconds, up to `most`.
    fn within(&self, least: f32, most: f32) -> &[(usize, f32)] {
        let gains = &self.sorted;
        let end = gains.partition_point(|(_, gain)| *gain <= most);
        &gains[gains[..end].partition_point(|(_, gain)| *gain <= least)..end]
    }

    /// The smallest increment that explains the gains up to `most`.
    fn shown(&self, most: f32) -> Option<f32> {
        // Skip the largest 5% of the gains, and at least one, since they may be faulty readings.
        let gains = self.within(LEAST_GAIN, most);
        let (_, gain) = *gains.get(gains.len().checked_sub(1 + gains.len().div_ceil(20))?)?;
        INCREMENTS.into_iter().find(|&increment| gain <= increment + if increment < 5.0 { 0.5 } else { 1.0 })
    }

    /// Whether more moves gain more than `increment` than faulty readings would explain: a third of those in the
    /// opening, or else five and an eighth of all.
    fn often_exceed(&self, increment: f32) -> bool {
        let above = self.within(increment + 0.5, MOST_GAIN);
        let early = above.iter().filter(|(ply, _)| *ply < QUICK_PLIES).count();
        3 * early >= self.known_early.max(1) || above.len() >= (self.known / 8).max(5)
    }
}
