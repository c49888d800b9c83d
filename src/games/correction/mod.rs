//! What an arbiter corrects by hand, one player or game at a time. See "Corrections" in `docs/formats.md`.

mod apply;
mod file;
mod kinds;
mod which;

pub(crate) use crate::problem::Who;
pub(crate) use apply::{Applying, Effect};
pub(crate) use file::{Corrected, Logged, Stamp};
pub(crate) use kinds::Correction;
pub(crate) use which::{Members, Part, WhichGame, WhichPlayer, short_id};
