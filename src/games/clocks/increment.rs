//! Finds a game's increment from the time that its quick moves gain.

use super::{Control, LONG_GAME, Reading, SLACK, start};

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
    let gains = Gains::of(readings, left);
    // Only a large share of the moves can overrule the increment that is expected: a few gains are faulty readings.
    let shown = |period: usize| {
        gains.shown(
            period,
            if gains.often_exceed(period, USUAL_MOST + 1.0) { MOST_GAIN } else { USUAL_MOST + 1.0 },
        )
    };
    let beyond_expected = |period: usize, expected: f32| {
        shown(period).filter(|&shown| shown > expected + 1.0 && gains.often_exceed(period, expected))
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

/// For each period, every change from one of a side's readings to the next, with its ply, from the lowest up.
struct Gains([Vec<(usize, f32)>; 3]);

impl Gains {
    fn of(readings: &[Reading], left: &[Option<f32>]) -> Gains {
        let mut gains: [Vec<_>; 3] = Default::default();
        for ply in 2..left.len() {
            let gain = left[ply]
                .zip(left[ply - 2])
                .map(|(now, before)| now - before + readings[ply].spent.unwrap_or(0.0));
            gains[period(ply)].extend(gain.map(|gain| (ply, gain)));
        }
        gains.iter_mut().for_each(|gains| gains.sort_unstable_by(|a, b| a.1.total_cmp(&b.1)));
        Gains(gains)
    }

    /// The gains of more than `least` seconds, up to `most`.
    fn within(&self, period: usize, least: f32, most: f32) -> &[(usize, f32)] {
        let gains = &self.0[period];
        let end = gains.partition_point(|(_, gain)| *gain <= most);
        &gains[gains[..end].partition_point(|(_, gain)| *gain <= least)..end]
    }

    /// The smallest increment that explains the gains up to `most`.
    fn shown(&self, period: usize, most: f32) -> Option<f32> {
        // Skip the largest 5% of the gains, and at least one, since they may be faulty readings.
        let gains = self.within(period, 0.45, most);
        let (_, gain) = *gains.get(gains.len().checked_sub(1 + gains.len().div_ceil(20))?)?;
        INCREMENTS.into_iter().find(|&increment| gain <= increment + if increment < 5.0 { 0.5 } else { 1.0 })
    }

    /// Whether more moves gain more than `increment` than faulty readings would explain: a third of those in the
    /// opening, which is played quickly, or else five and an eighth of all.
    fn often_exceed(&self, period: usize, increment: f32) -> bool {
        const QUICK_PLIES: usize = 20;
        let (all, above) = (&self.0[period], self.within(period, increment + 0.5, MOST_GAIN));
        let early = |gains: &[(usize, f32)]| gains.iter().filter(|(ply, _)| *ply < QUICK_PLIES).count();
        3 * early(above) >= early(all).max(1) || above.len() >= (all.len() / 8).max(5)
    }
}
