//! Each move's time left and time spent, from those of a game's clock readings that agree.
//! See "Clocks" in `docs/games.md`.

mod faults;
mod increment;
mod reading;
mod setting;
mod times;

use serde::{Deserialize, Serialize};

use super::Speed;
use super::control::Control;
use crate::turn::Clock;
use faults::{drop_dead_readings, drop_dips, first_bonus_ply, keep_consistent, show_delay};
use increment::{coarse_increments, increments};
pub(super) use reading::Reading;
use setting::Allowance;
pub(super) use setting::Setting;
use times::{SLACK, is_time, start};

/// If a smaller share of the readings is consistent, there is no telling which are true, and none is used.
const LEAST_CONSISTENT_SHARE: f32 = 0.75;
/// Up to this ply, a classical game still has most of its time on the clock.
const EARLY_PLIES: usize = 24;
const LEAST_FOR_PACE: usize = 4;

/// A game's checked clock times, in seconds, by ply. Empty for a game without usable clocks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clocks {
    /// The increment in the first period.
    increment: f32,
    /// The time left after each move, including that move's increment.
    left: Vec<Option<f32>>,
    spent: Vec<Option<f32>>,
    /// What was wrong with the readings, and where.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

impl Clocks {
    /// Checks the readings, one for each ply, against each other.
    pub(super) fn of(readings: &[Reading], setting: Setting) -> Clocks {
        if readings.iter().all(Reading::is_empty) {
            return Clocks::default();
        }
        let mut left: Vec<Option<f32>> = readings.iter().map(|reading| reading.left).collect();
        if setting.has_hours_and_minutes(readings, &left) {
            left.iter_mut()
                .for_each(|time| *time = time.map(|time| 60.0 * time).filter(|&time| is_time(time)));
        }
        let is_in_minutes = are_whole_minutes(&left);
        let written = left.iter().flatten().count();
        let has_delay = match setting.control {
            Some(control) if control.increment + control.delay > 0.0 => control.delay > 0.0,
            _ => show_delay(&left),
        };
        drop_dead_readings(&mut left, has_delay || is_in_minutes);
        let live = left.iter().flatten().count();
        // Ignore a `TimeControl` tag that the first readings contradict: it is often stale in a tiebreak.
        let control = setting.control.filter(|control| {
            setting.berserk == [true; 2] || start(&left).is_none_or(|start| control.begins_with(start))
        });
        let increments = if is_in_minutes {
            coarse_increments(&left, control)
        } else {
            increments(readings, &left, control)
        };
        let allowance = Allowance::new(increments, setting.berserk, is_in_minutes);
        drop_dips(&mut left, allowance);
        let first_bonus = first_bonus_ply(&left, allowance);
        (0..2).for_each(|side| keep_consistent(&mut left, side, allowance, first_bonus));
        let consistent = left.iter().flatten().count();
        // Some relays put the time spent in place of the time left.
        let is_time_spent = increments[0] >= 15.0
            && start(&left).is_some_and(|start| start < 2.0 * increments[0])
            && control.is_none();
        let is_hopeless =
            (consistent as f32) < LEAST_CONSISTENT_SHARE * live as f32 || live < written / 4 || is_time_spent;
        let fault = fault(readings, &left, is_hopeless, setting);
        if is_hopeless {
            left.fill(None);
        }
        let spent = spent(readings, &left, allowance, control);
        if left.iter().chain(&spent).all(Option::is_none) {
            return Clocks { fault, ..Clocks::default() };
        }
        Clocks { increment: increments[0], left, spent, fault }
    }

    /// The fewest readings that give these clocks again: the time spent is there only where the time left
    /// does not imply it.
    pub(super) fn readings(&self, setting: Setting) -> Vec<Reading> {
        let mut readings =
            Vec::from_iter(self.left.iter().map(|&left| Reading { left, ..Reading::default() }));
        let implied = Clocks::of(&readings, setting);
        for (ply, reading) in readings.iter_mut().enumerate() {
            reading.spent = self.spent(ply).filter(|&spent| Some(spent) != implied.spent(ply));
        }
        readings
    }

    /// Whether the game has no readings, not even rejected ones.
    pub fn is_absent(&self) -> bool {
        self.is_empty() && self.fault.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    /// Whether clocks read from a file are valid for a game of length `plies`.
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

    /// The clocks as the move with this index begins, if the mover's is known.
    pub fn before(&self, ply: usize) -> Option<Clock> {
        let left = self.left(ply.checked_sub(2)?)?;
        // If the readings start late, the first of them is the nearest to the time at the start.
        let base = start(&self.left).or_else(|| self.left.iter().find_map(|time| *time))?;
        Some(Clock { base, increment: self.increment, left, opponents: self.left(ply - 1) })
    }

    /// The time spent on this move or, after a gap in the readings, the least that was spent since the mover's last.
    pub fn least_spent(&self, ply: usize) -> Option<f32> {
        let earlier = || (ply % 2..ply).step_by(2).rev().find_map(|ply| self.left(ply));
        self.spent(ply).or_else(|| Some(earlier()? - self.left(ply)?))
    }

    /// Fills the gaps in the first `plies` from another listing of those moves.
    pub fn fill_from(&mut self, other: &Clocks, plies: usize) {
        let plies = plies.min(other.left.len());
        if self.is_empty() {
            self.increment = other.increment;
            self.fault = other.fault.clone().or(self.fault.take());
        }
        for (own, theirs) in [(&mut self.left, &other.left), (&mut self.spent, &other.spent)] {
            own.resize(own.len().max(plies), None);
            own.iter_mut().zip(&theirs[..plies]).for_each(|(own, theirs)| *own = own.or(*theirs));
        }
    }

    /// The time control that the first readings show.
    pub(super) fn control(&self) -> Option<Control> {
        self.left.iter().flatten().nth(LEAST_FOR_PACE - 1)?;
        let first = self.left.iter().position(Option::is_some)?;
        // Some clocks add the increment before the first move as well as after it.
        let least = start(&self.left[first..])? - 2.0 * self.increment - SLACK;
        let step = if least > 90.0 { 60.0 } else { 30.0 };
        let least = (least / step).ceil() * step;
        // Others add none, which leaves the base open by a minute at 30 seconds a move. The round one is meant.
        let base = if self.increment >= 30.0 && least % 300.0 == 240.0 { least + 60.0 } else { least };
        let control = Control { base: base.into(), increment: self.increment.into(), ..Control::default() };
        // If the readings start late, much time left proves a classical game, but little proves nothing.
        (first < EARLY_PLIES || control.speed() == Speed::Classical).then_some(control)
    }

    /// Whether the relay may have begun late, so that the game seems faster than it was: the first
    /// readings are missing, or the increment is one that hardly any fast game has.
    pub(super) fn may_start_late(&self) -> bool {
        self.increment >= 30.0 || start(&self.left).is_none()
    }
}

/// What is wrong with `readings`, of which those in `left` agree, and where.
fn fault(readings: &[Reading], left: &[Option<f32>], is_hopeless: bool, setting: Setting) -> Option<String> {
    /// The first reading or the last few are missing from most relayed games.
    const MOST_MISSING: usize = 4;
    const MOST_NAMED: usize = 3;
    let is_wrong =
        |&ply: &usize| readings[ply].is_unreadable || readings[ply].left.is_some() && left[ply].is_none();
    let wrong = Vec::from_iter((0..readings.len()).filter(is_wrong));
    let place = match wrong[..] {
        [first, .., last] if wrong.len() > MOST_NAMED => {
            format!("from {} to {}", setting.name_of(first), setting.name_of(last))
        }
        [] => "throughout".to_owned(),
        _ => format!("at {}", Vec::from_iter(wrong.iter().map(|&ply| setting.name_of(ply))).join(" and ")),
    };
    let (used, missing) =
        (left.iter().flatten().count(), readings.iter().filter(|reading| reading.is_empty()).count());
    if is_hopeless {
        Some(format!("its clocks count upwards, stand still or jump {place}, so their readings are not used"))
    } else if !wrong.is_empty() {
        Some(format!(
            "{} of its clock readings cannot be right, {place}; the other {used} are used",
            wrong.len()
        ))
    } else {
        (missing > MOST_MISSING)
            .then(|| format!("{missing} of its {} moves have no clock reading", readings.len()))
    }
}

/// Whether the clocks were read to the minute, as they are from a scoresheet, and did not merely stand still.
fn are_whole_minutes(left: &[Option<f32>]) -> bool {
    let times = || left.iter().flatten();
    times().all(|time| time % 60.0 == 0.0)
        && times().zip(times().skip(2)).any(|(earlier, later)| later < earlier)
}

/// The time spent on each ply: from `%emt`, or else from the side's two consecutive readings. `None` where a
/// bonus of unknown size was added.
fn spent(
    readings: &[Reading],
    left: &[Option<f32>],
    allowance: Allowance,
    control: Option<Control>,
) -> Vec<Option<f32>> {
    let (mut bonuses_given, delay) = ([0; 2], control.map_or(0.0, |control| control.delay as f32));
    // A move that costs nothing took anything up to the delay, and is given the middle of that.
    let with_delay = |cost: f32| if cost > 0.0 { cost + delay } else { delay / 2.0 };
    let mut by_readings = |ply: usize| {
        let excess = allowance.excess(left, ply.checked_sub(2)?, ply)?;
        if excess <= allowance.slack {
            return Some(with_delay(-excess));
        }
        bonuses_given[ply % 2] += 1;
        let bonus = (*control?.bonuses.get(bonuses_given[ply % 2] - 1)?)? as f32;
        (excess <= bonus + allowance.slack).then(|| with_delay(bonus - excess))
    };
    // Adding 0 turns a negative zero into a plain one.
    let tenths = |seconds: f32| (10.0 * seconds).round() / 10.0 + 0.0;
    (0..left.len()).map(|ply| readings[ply].spent.or(by_readings(ply).map(tenths))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tagged(control: &str) -> Setting {
        Setting { control: Control::read(control, false), ..Setting::default() }
    }

    fn speed(clocks: &Clocks) -> Option<Speed> {
        clocks.control().map(|control| control.speed())
    }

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
        let clocks = Clocks::of(&usual(), tagged("40/5400+30:1800+30"));
        assert!((2..90).all(|ply| clocks.spent(ply) == Some((ply / 2 + 1) as f32)) && clocks.fault.is_none());
        let untagged = Clocks::of(&usual(), Setting::default());
        assert_eq!([76, 78, 80].map(|ply| untagged.spent(ply)), [Some(39.0), None, Some(41.0)]);
        assert_eq!((speed(&untagged), untagged.fault), (Some(Speed::Classical), None));
    }

    #[test]
    fn a_stray_reading_goes_and_its_neighbours_stay() {
        for stray in [0.0, 12.0, 9000.0] {
            let mut readings = usual();
            readings[20].left = Some(stray);
            let clocks = Clocks::of(&readings, Setting::default());
            assert_eq!([18, 20, 22].map(|ply| clocks.left(ply).is_some()), [true, false, true]);
            assert_eq!([20, 22, 24].map(|ply| clocks.spent(ply)), [None, None, Some(13.0)]);
            assert!(clocks.fault.unwrap().starts_with("1 of its clock readings"));
        }
    }

    #[test]
    fn a_stale_first_reading_does_not_make_a_game_classical() {
        let left = [5430.0, 5430.0, 5430.0, 1217.0, 5430.0, 1209.0, 1216.0, 1109.0, 1100.0].map(Some);
        assert_eq!(
            speed(&Clocks::of(&left.map(|left| Reading { left, ..Reading::default() }), Setting::default())),
            Some(Speed::Rapid)
        );
    }

    #[test]
    fn two_parts_are_hours_and_minutes_where_the_game_cannot_be_bullet() {
        let speed = |clock: &str, control: &str| {
            let mut readings = [Reading::default(); 4];
            readings
                .iter_mut()
                .zip([30, 30, 29, 28])
                .for_each(|(reading, last)| reading.read(&format!("[%clk {clock}{last}]")));
            Clocks::of(&readings, tagged(control)).control().unwrap().speed()
        };
        assert_eq!(
            [
                speed("1:", "5400+30"),
                speed("1:", "?"),
                speed("1:", "90 sec"),
                speed("0:01:", "5400+30"),
                speed("15:", "?")
            ],
            [Speed::Classical, Speed::Classical, Speed::Bullet, Speed::Bullet, Speed::Rapid]
        );
    }

    #[test]
    fn a_dip_after_move_40_is_no_bonus() {
        let mut readings = usual();
        readings[84].left = Some(4000.0);
        let clocks = Clocks::of(&readings, Setting::default());
        assert_eq!([84, 86].map(|ply| clocks.left(ply).is_some()), [false, true]);
    }

    #[test]
    fn clocks_that_count_upwards_or_stand_still_say_nothing() {
        for step in [100.0, 0.0] {
            let reading = |ply| Reading { left: Some(60.0 + step * ply as f32), ..Reading::default() };
            let clocks = Clocks::of(&(0..60).map(reading).collect::<Vec<_>>(), Setting::default());
            assert!(clocks.is_empty() && clocks.fault.unwrap().contains("not used"));
        }
    }
}
