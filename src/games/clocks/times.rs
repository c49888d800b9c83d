//! What all checks on a game's clock times go by.

/// The tolerance on a reading, in seconds: readings are rounded, and a relay takes them a moment late.
pub(super) const SLACK: f32 = 2.0;
/// If a game's clocks reach this many seconds, one that shows 0 or stands still has lost
/// contact with the relay.
pub(super) const LONG_GAME: f32 = 1800.0;
/// Only the readings of these first plies show the time that the players began with.
pub(super) const OPENING_PLIES: usize = 8;

pub(super) fn is_time(seconds: f32) -> bool {
    (0.0..1e8).contains(&seconds)
}

/// The higher of the two sides' first readings: one player may have come late, or have Black in an Armageddon.
pub(super) fn start(left: &[Option<f32>]) -> Option<f32> {
    let first = |side: usize| left.iter().take(OPENING_PLIES).skip(side).step_by(2).find_map(|time| *time);
    first(0).into_iter().chain(first(1)).reduce(f32::max)
}
