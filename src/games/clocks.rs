//! Each move's time left and time spent, from those of a game's clock readings that agree.
//! See "Clocks" in `docs/games.md`.

use serde::{Deserialize, Serialize};

use super::Pace;
use super::control::Control;

/// The increments in use, in seconds.
const INCREMENTS: [f32; 11] = [0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0];
/// Readings are rounded, and a relay takes them a moment late.
const SLACK: f32 = 2.0;
/// Time is mostly added after move 40, and some clocks count a move early.
const USUAL_BONUS_PLY: usize = 76;
/// A few events add it from move 30 on.
const EARLIEST_BONUS_PLY: usize = 56;
const MOST_BONUS: f32 = 3600.0;
/// A smaller gain is no bonus, but a fault.
const LEAST_BONUS: f32 = 120.0;
/// In a game this long, in seconds, a clock that shows 0 or stands still has lost contact with the relay.
const LONG_GAME: f32 = 1800.0;
const FROZEN_MOVES: usize = 5;
/// If fewer of the readings agree than this, nothing says which of them are the true ones.
const LEAST_CONSISTENT_SHARE: f32 = 0.75;
/// Only the readings of these first plies show the time that the players began with.
const OPENING_PLIES: usize = 8;
/// Until here, a classical game still has most of its time.
const EARLY_PLIES: usize = 24;
const LEAST_FOR_PACE: usize = 4;

/// What a move's comments say, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    /// From `%clk`.
    pub left: Option<f32>,
    /// From `%emt`.
    pub spent: Option<f32>,
    pub is_unreadable: bool,
}

impl Reading {
    /// Takes in the `%clk` and `%emt` of one comment.
    pub fn read(&mut self, comment: &str) {
        for (at, _) in comment.bytes().enumerate().filter(|(_, byte)| *byte == b'%') {
            let (field, rest) = match &comment.as_bytes()[at + 1..] {
                [b'c', b'l', b'k', b' ' | b'\t', rest @ ..] => (&mut self.left, rest),
                [b'e', b'm', b't', b' ' | b'\t', rest @ ..] => (&mut self.spent, rest),
                _ => continue,
            };
            *field = seconds(rest);
            self.is_unreadable |= field.is_none();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.left.is_none() && self.spent.is_none() && !self.is_unreadable
    }
}

/// Reads the `1:30:05.2`, `30:05` or `5` that opens a text, up to its bracket.
fn seconds(text: &[u8]) -> Option<f32> {
    // `place` is that of the next decimal, once the point has come.
    let (mut whole, mut part, mut place) = (0.0, None, None);
    for &byte in text.iter().take_while(|byte| !matches!(byte, b']' | b',')) {
        let digit = f64::from(byte.wrapping_sub(b'0'));
        match (byte, place) {
            (b'0'..=b'9', None) => part = Some(10.0 * part.unwrap_or(0.0) + digit),
            (b'0'..=b'9', Some(own)) => (part, place) = (Some(part? + own * digit), Some(own / 10.0)),
            (b':', None) => whole = 60.0 * (whole + part.take()?),
            (b'.', None) => place = Some(0.1),
            (b' ' | b'\t', _) => {}
            _ => return None,
        }
    }
    Some((whole + part?) as f32).filter(|&seconds| is_time(seconds))
}

fn is_time(seconds: f32) -> bool {
    (0.0..1e8).contains(&seconds)
}

/// Times in seconds, by ply. A game without clocks has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clocks {
    /// In the first period.
    increment: f32,
    /// After the move, with its increment.
    left: Vec<Option<f32>>,
    spent: Vec<Option<f32>>,
    /// What was wrong with the readings.
    #[serde(skip)]
    pub fault: Option<String>,
}

impl Clocks {
    /// Checks the readings, one for each ply, against each other.
    pub(super) fn of(readings: &[Reading], control: Option<Control>) -> Clocks {
        if readings.iter().all(Reading::is_empty) {
            return Clocks::default();
        }
        let mut left: Vec<Option<f32>> = readings.iter().map(|reading| reading.left).collect();
        // Hours and minutes look like minutes and seconds.
        if start(&left)
            .zip(control)
            .is_some_and(|(start, control)| (0.9..1.1).contains(&(60.0 * start / control.base as f32)))
        {
            left.iter_mut().flatten().for_each(|time| *time *= 60.0);
        }
        let written = left.iter().flatten().count();
        drop_dead_readings(&mut left);
        let live = left.iter().flatten().count();
        // A tag is often left as it was when a tiebreak begins.
        let control = control.filter(|control| {
            start(&left).is_none_or(|start| {
                (0.7..1.1).contains(&(start / (control.base + 2.0 * control.increment) as f32))
            })
        });
        let increments = increments(readings, &left, control);
        drop_dips(&mut left, increments);
        let first_bonus = first_bonus_ply(&left, increments);
        (0..2).for_each(|side| keep_consistent(&mut left, side, increments, first_bonus));
        let consistent = left.iter().flatten().count();
        // Some relays put the time spent in place of the time left.
        let is_time_spent = increments[0] >= 15.0
            && start(&left).is_some_and(|start| start < 2.0 * increments[0])
            && control.is_none();
        let is_hopeless =
            (consistent as f32) < LEAST_CONSISTENT_SHARE * live as f32 || live < written / 4 || is_time_spent;
        if is_hopeless {
            left.fill(None);
        }
        let spent = spent(readings, &left, increments, control);
        let last = readings.iter().rposition(|reading| !reading.is_empty()).unwrap_or(0);
        let gaps = readings[..last].iter().filter(|reading| reading.is_empty()).count();
        let wrong = written - consistent + readings.iter().filter(|reading| reading.is_unreadable).count();
        let fault = if is_hopeless {
            Some(
                "its clocks count upwards, stand still or jump throughout, so their readings are not used"
                    .to_owned(),
            )
        } else if wrong > 0 {
            Some(format!("{wrong} of its clock readings cannot be right; the other {consistent} are used"))
        } else {
            // The first reading or the last few are missing from most relayed games.
            let missing = gaps + readings.len() - 1 - last;
            (missing > 4).then(|| format!("{missing} of its {} moves have no clock reading", readings.len()))
        };
        if left.iter().chain(&spent).all(Option::is_none) {
            return Clocks { fault, ..Clocks::default() };
        }
        Clocks { increment: increments[0], left, spent, fault }
    }

    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    /// Whether stored clocks could be those of a game of so many plies.
    pub fn are_possible(&self, plies: usize) -> bool {
        let times = self.left.iter().chain(&self.spent).flatten().chain([&self.increment]);
        self.left.len() == self.spent.len() && self.left.len() <= plies && times.copied().all(is_time)
    }

    pub fn left(&self, ply: usize) -> Option<f32> {
        *self.left.get(ply)?
    }

    pub fn spent(&self, ply: usize) -> Option<f32> {
        *self.spent.get(ply)?
    }

    /// Fills the gaps in the first `plies` from another listing of those moves.
    pub fn fill_from(&mut self, other: &Clocks, plies: usize) {
        let plies = plies.min(other.left.len());
        if self.is_empty() {
            self.increment = other.increment;
        }
        for (own, theirs) in [(&mut self.left, &other.left), (&mut self.spent, &other.spent)] {
            own.resize(own.len().max(plies), None);
            own.iter_mut().zip(&theirs[..plies]).for_each(|(own, theirs)| *own = own.or(*theirs));
        }
    }

    /// The pace that the first readings show.
    pub(super) fn pace(&self) -> Option<Pace> {
        self.left.iter().flatten().nth(LEAST_FOR_PACE - 1)?;
        let first = self.left.iter().position(Option::is_some)?;
        // Some clocks add the increment before the first move as well as after it.
        let base = start(&self.left[first..])? - 2.0 * self.increment - SLACK;
        let step = if base > 90.0 { 60.0 } else { 30.0 };
        let pace = Pace::of(f64::from((base / step).ceil() * step), self.increment.into());
        // Late in a game, a reading can show only that it was slow.
        (first < EARLY_PLIES || pace == Pace::Classical).then_some(pace)
    }

    /// Whether the relay may have begun late, so that the game seems faster than it was: the first
    /// readings are missing, or the increment is one that hardly any fast game has.
    pub(super) fn may_start_late(&self) -> bool {
        self.increment >= 30.0 || start(&self.left).is_none()
    }
}

/// The higher of the two sides' first readings: one player may have come late, or have Black in an Armageddon.
fn start(left: &[Option<f32>]) -> Option<f32> {
    let first = |side: usize| left.iter().take(OPENING_PLIES).skip(side).step_by(2).find_map(|time| *time);
    first(0).into_iter().chain(first(1)).reduce(f32::max)
}

fn drop_dead_readings(left: &mut [Option<f32>]) {
    let is_long = left.iter().flatten().any(|&time| time >= LONG_GAME);
    for side in 0..2 {
        let own: Vec<usize> = (side..left.len()).step_by(2).filter(|&ply| left[ply].is_some()).collect();
        let runs: Vec<&[usize]> = own.chunk_by(|&a, &b| left[a] == left[b]).collect();
        for run in runs {
            let is_zero = left[run[0]] == Some(0.0);
            let is_frozen = run.len() >= FROZEN_MOVES * if is_long || run.len() == own.len() { 1 } else { 2 };
            if is_frozen || is_zero && (is_long || run[0] < OPENING_PLIES) {
                run.iter().for_each(|&ply| left[ply] = None);
            }
        }
        // A relay can begin with the time that it was last set to, whatever the clock shows.
        for (index, &ply) in own.iter().enumerate().filter(|(_, ply)| **ply < OPENING_PLIES) {
            let next = own[index..]
                .iter()
                .filter_map(|&later| left[later].filter(|_| left[later] != left[ply]))
                .take(3)
                .reduce(f32::max);
            left[ply] = left[ply].filter(|&time| next.is_none_or(|next| time <= 2.5 * next));
        }
    }
}

/// Moves 1 to 40, 41 to 60, and the rest: some events begin the increment at move 41 or 61.
fn period(ply: usize) -> usize {
    usize::from(ply >= 80) + usize::from(ply >= 120)
}

/// Each period's increment. A move that is played at once gains the whole of it, and none gains more.
fn increments(readings: &[Reading], left: &[Option<f32>], control: Option<Control>) -> [f32; 3] {
    let mut gains: [Vec<f32>; 3] = Default::default();
    for ply in 2..left.len() {
        let gain = left[ply]
            .zip(left[ply - 2])
            .map(|(now, before)| now - before + readings[ply].spent.unwrap_or(0.0));
        gains[period(ply)].extend(gain.filter(|gain| (0.5..=60.0 + SLACK).contains(gain)));
    }
    let shown = gains.map(|mut gains| {
        // The largest may be a fault, and so may one in twenty.
        gains.sort_unstable_by(f32::total_cmp);
        let gain = *gains.get(gains.len().checked_sub(1 + gains.len().div_ceil(20))?)?;
        INCREMENTS.into_iter().find(|&increment| gain <= increment + if increment < 5.0 { 0.5 } else { 1.0 })
    });
    // What the first readings have beyond a whole minute is one increment or, on some clocks, two.
    let beyond = start(left).unwrap_or(0.0) % 60.0;
    let is_short =
        left.len() < 20 && left.first() == left.get(1) && beyond <= 30.0 && INCREMENTS.contains(&beyond);
    let first = match (control.map(|control| control.increment as f32), shown[0]) {
        (Some(stated), shown) => stated.max(shown.unwrap_or(0.0)),
        // Over the board even the quickest move takes a second, which hides a second of a small increment.
        (None, Some(shown)) if shown < 3.0 && (beyond / 2.0).ceil() == shown + 1.0 => shown + 1.0,
        // Slow players may never gain as much as the usual 30 seconds.
        (None, Some(shown @ 15.0..30.0)) if beyond > 2.0 * shown && start(left) > Some(LONG_GAME) => 30.0,
        (None, shown) => shown.unwrap_or(0.0).max(if is_short { beyond } else { 0.0 }),
    };
    let second = first.max(shown[1].unwrap_or(0.0));
    [first, second, second.max(shown[2].unwrap_or(0.0))]
}

/// How much more time a side has at the later ply than increments explain.
fn excess(left: &[Option<f32>], earlier: usize, later: usize, increments: [f32; 3]) -> Option<f32> {
    Some(left[later]? - left[earlier]? - ((later - earlier) / 2) as f32 * increments[period(later)])
}

fn is_bonus(excess: f32) -> bool {
    (LEAST_BONUS..=MOST_BONUS).contains(&excess)
}

/// Drops a reading far below both its neighbours, which would make the next one pass for a bonus.
fn drop_dips(left: &mut [Option<f32>], increments: [f32; 3]) {
    for ply in 2..left.len().saturating_sub(2) {
        let [rise, across] = [ply, ply - 2].map(|from| excess(left, from, ply + 2, increments));
        if rise.is_some_and(is_bonus) && across.is_some_and(|excess| excess <= SLACK) {
            left[ply] = None;
        }
    }
}

/// Before move 40, a gain of time is a bonus only if the other side's follows at once.
fn first_bonus_ply(left: &[Option<f32>], increments: [f32; 3]) -> usize {
    let gains = |ply: usize| ply < left.len() && excess(left, ply - 2, ply, increments).is_some_and(is_bonus);
    (EARLIEST_BONUS_PLY..USUAL_BONUS_PLY)
        .find(|&ply| gains(ply) && (gains(ply + 1) || gains(ply + 3)))
        .unwrap_or(USUAL_BONUS_PLY)
}

/// Keeps the longest series of one side's readings that a working clock could show.
fn keep_consistent(left: &mut [Option<f32>], side: usize, increments: [f32; 3], first_bonus: usize) {
    /// A longer run of faults leaves too little to trust, and looking further would take quadratic time.
    const MOST_SKIPPED: usize = 40;
    let own: Vec<usize> = (side..left.len()).step_by(2).filter(|&ply| left[ply].is_some()).collect();
    let follows = |earlier: usize, later: usize| {
        excess(left, earlier, later, increments)
            .is_some_and(|excess| excess <= SLACK || later >= first_bonus && is_bonus(excess))
    };
    if own.windows(2).all(|pair| follows(pair[0], pair[1])) {
        return;
    }
    // For each reading, the length of the best series that ends with it, and the reading before.
    let mut best: Vec<(usize, Option<usize>)> = Vec::new();
    for (index, &ply) in own.iter().enumerate() {
        let before = (index.saturating_sub(MOST_SKIPPED)..index).filter(|&before| follows(own[before], ply));
        let before = before.max_by_key(|&before| best[before].0);
        best.push((1 + before.map_or(0, |before| best[before].0), before));
    }
    let mut next = (0..own.len()).max_by_key(|&index| best[index].0);
    for index in (0..own.len()).rev() {
        if next == Some(index) {
            next = best[index].1;
        } else {
            left[own[index]] = None;
        }
    }
}

/// As `%emt` says, or else as two readings in a row do. Unknown where an unknown bonus was added.
fn spent(
    readings: &[Reading],
    left: &[Option<f32>],
    increments: [f32; 3],
    control: Option<Control>,
) -> Vec<Option<f32>> {
    let mut bonuses_given = [0; 2];
    let mut by_readings = |ply: usize| {
        let excess = excess(left, ply.checked_sub(2)?, ply, increments)?;
        if excess <= SLACK {
            return Some((-excess).max(0.0));
        }
        bonuses_given[ply % 2] += 1;
        let bonus = (*control?.bonuses.get(bonuses_given[ply % 2] - 1)?)? as f32;
        (excess <= bonus + SLACK).then(|| (bonus - excess).max(0.0))
    };
    let tenths = |seconds: f32| (10.0 * seconds).round() / 10.0 + 0.0;
    (0..left.len()).map(|ply| readings[ply].spent.or(by_readings(ply).map(tenths))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both sides think for 1, 2, 3 … seconds, with 30 a move and 30 minutes more after move 40.
    fn usual() -> Vec<Reading> {
        let mut time = 5400.0;
        let moves = (1..=45).flat_map(|number| {
            time += 30.0 - number as f32 + if number == 40 { 1800.0 } else { 0.0 };
            [Reading { left: Some(time), ..Reading::default() }; 2]
        });
        moves.collect()
    }

    #[test]
    fn time_spent_allows_for_the_increment_and_the_bonus() {
        let clocks = Clocks::of(&usual(), Control::read("40/5400+30:1800+30", false));
        assert!((2..90).all(|ply| clocks.spent(ply) == Some((ply / 2 + 1) as f32)) && clocks.fault.is_none());
        let untagged = Clocks::of(&usual(), None);
        assert_eq!([76, 78, 80].map(|ply| untagged.spent(ply)), [Some(39.0), None, Some(41.0)]);
        assert_eq!((untagged.pace(), untagged.fault), (Some(Pace::Classical), None));
    }

    #[test]
    fn a_stray_reading_goes_and_its_neighbours_stay() {
        for stray in [0.0, 12.0, 9000.0] {
            let mut readings = usual();
            readings[20].left = Some(stray);
            let clocks = Clocks::of(&readings, None);
            assert_eq!([18, 20, 22].map(|ply| clocks.left(ply).is_some()), [true, false, true]);
            assert_eq!([20, 22, 24].map(|ply| clocks.spent(ply)), [None, None, Some(13.0)]);
            assert!(clocks.fault.unwrap().starts_with("1 of its clock readings"));
        }
    }

    #[test]
    fn a_stale_first_reading_does_not_make_a_game_classical() {
        let left = [5430.0, 5430.0, 5430.0, 1217.0, 5430.0, 1209.0, 1216.0, 1109.0, 1100.0].map(Some);
        assert_eq!(
            Clocks::of(&left.map(|left| Reading { left, ..Reading::default() }), None).pace(),
            Some(Pace::Rapid)
        );
    }

    #[test]
    fn a_dip_after_move_40_is_no_bonus() {
        let mut readings = usual();
        readings[84].left = Some(4000.0);
        let clocks = Clocks::of(&readings, None);
        assert_eq!([84, 86].map(|ply| clocks.left(ply).is_some()), [false, true]);
    }

    #[test]
    fn clocks_that_count_upwards_or_stand_still_say_nothing() {
        for step in [100.0, 0.0] {
            let reading = |ply| Reading { left: Some(60.0 + step * ply as f32), ..Reading::default() };
            let clocks = Clocks::of(&(0..60).map(reading).collect::<Vec<_>>(), None);
            assert!(clocks.is_empty() && clocks.fault.unwrap().contains("not used"));
        }
    }
}
