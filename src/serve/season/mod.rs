//! The season: the register of all events' players, and the user's notes on it.

pub(super) mod actions;
mod enrolment;
mod news;
mod roll;
mod state;

pub(super) use news::News;
pub(super) use roll::Roll;
pub(super) use state::Season;
