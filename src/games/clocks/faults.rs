//! Drops the readings that a working clock could not have shown.

use super::Allowance;
use super::times::{LONG_GAME, OPENING_PLIES, SLACK, start};

/// The ply from which a bonus (extra time for a new period) is always plausible. It usually comes after move
/// 40, but some clocks count a move early.
const USUAL_BONUS_PLY: usize = 76;
/// The earliest ply for a bonus: a few events add time from move 30 on.
const EARLIEST_BONUS_PLY: usize = 56;
const MOST_BONUS: f32 = 3600.0;
/// A smaller gain of time, in seconds, is a fault and not a bonus.
const LEAST_BONUS: f32 = 120.0;
const FROZEN_MOVES: usize = 5;
/// Where quick moves leave a clock as it is, it is frozen only if it shows one time for all of this many moves or more.
const FROZEN_GAME: usize = 20;

/// Whether the readings look like those of a clock with a delay: it starts on the minute and never gains, and it
/// often rests, but never for most of a game.
pub(super) fn show_delay(left: &[Option<f32>]) -> bool {
    const LEAST_RESTS: usize = 3;
    let change = |ply: usize| Some((*left.get(ply)?)? - left[ply - 2]?);
    let rests = |&ply: &usize| change(ply) == Some(0.0) && change(ply + 2).is_some_and(|next| next < 0.0);
    let is_stuck = |ply: usize| (0..FROZEN_GAME).all(|later| change(ply + 2 * later) == Some(0.0));
    start(left).is_some_and(|start| start % 60.0 == 0.0)
        && (2..left.len().min(EARLIEST_BONUS_PLY)).filter_map(change).all(|change| change <= SLACK)
        && (2..left.len()).filter(rests).count() >= LEAST_RESTS
        && !(2..left.len()).any(is_stuck)
}

/// A clock `may_rest` if it has a delay, or shows only minutes.
pub(super) fn drop_dead_readings(left: &mut [Option<f32>], may_rest: bool) {
    let is_long = left.iter().flatten().any(|&time| time >= LONG_GAME);
    for side in 0..2 {
        let own: Vec<usize> = (side..left.len()).step_by(2).filter(|&ply| left[ply].is_some()).collect();
        let runs: Vec<&[usize]> = own.chunk_by(|&a, &b| left[a] == left[b]).collect();
        for run in runs {
            let is_zero = left[run[0]] == Some(0.0);
            let is_whole = run.len() == own.len();
            let is_frozen = match may_rest {
                true => is_whole && run.len() >= FROZEN_GAME,
                false => run.len() >= FROZEN_MOVES * if is_long || is_whole { 1 } else { 2 },
            };
            if is_frozen || is_zero && (is_long || run[0] < OPENING_PLIES) {
                run.iter().for_each(|&ply| left[ply] = None);
            }
        }
        // A relay's first readings can be stale presets, so drop those far above the readings that follow.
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

fn is_bonus(excess: f32) -> bool {
    (LEAST_BONUS..=MOST_BONUS).contains(&excess)
}

/// Drops a reading far below both its neighbours, which would make the next one pass for a bonus.
pub(super) fn drop_dips(left: &mut [Option<f32>], allowance: Allowance) {
    for ply in 2..left.len().saturating_sub(2) {
        let [rise, across] = [ply, ply - 2].map(|from| allowance.excess(left, from, ply + 2));
        if rise.is_some_and(is_bonus) && across.is_some_and(|excess| excess <= allowance.slack) {
            left[ply] = None;
        }
    }
}

/// The first ply at which a gain of time may be a bonus. Before `USUAL_BONUS_PLY`, a gain counts only if the
/// other side also gains within two moves.
pub(super) fn first_bonus_ply(left: &[Option<f32>], allowance: Allowance) -> usize {
    let gains = |ply: usize| ply < left.len() && allowance.excess(left, ply - 2, ply).is_some_and(is_bonus);
    (EARLIEST_BONUS_PLY..USUAL_BONUS_PLY)
        .find(|&ply| gains(ply) && (gains(ply + 1) || gains(ply + 3)))
        .unwrap_or(USUAL_BONUS_PLY)
}

/// Keeps the longest series of one side's readings that a working clock could show.
pub(super) fn keep_consistent(
    left: &mut [Option<f32>],
    side: usize,
    allowance: Allowance,
    first_bonus: usize,
) {
    /// A longer run of faults leaves too little to trust, and looking further would take quadratic time.
    const MOST_SKIPPED: usize = 40;
    let own: Vec<usize> = (side..left.len()).step_by(2).filter(|&ply| left[ply].is_some()).collect();
    let follows = |earlier: usize, later: usize| {
        allowance
            .excess(left, earlier, later)
            .is_some_and(|excess| excess <= allowance.slack || later >= first_bonus && is_bonus(excess))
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
