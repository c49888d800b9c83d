//! One register of players across many events. See `docs/season.md`.
//!
//! Each event is screened by itself, which leaves its `scores`. The `people` of all events are joined, each `player` is
//! summed up over their events, and the `register` sets them among each other.

mod people;
mod player;
mod register;
mod scores;
#[cfg(test)]
mod tests;

pub(crate) use people::{Person, Ties};
pub use player::{EventScore, Latest, PlayerSeason};
pub(crate) use register::of_disputed_event;
pub use register::{Register, RegisteredEvent, RegisteredPlayer};
pub(crate) use scores::{Enrolled, EventScores, Place};
