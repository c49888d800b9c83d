//! The answers that an arbiter needs first, in words: who to look at, how often chance does as much, what else would
//! explain it, and what to do next. All that is said of one player comes from one analysis, so it cannot disagree.

mod chance;
pub(super) mod defence;
pub(super) mod field;
pub(super) mod player;
pub(super) mod ratings;
pub(super) mod season;
#[cfg(test)]
mod tests;

pub(crate) use chance::Crowd;
