//! How an event is kept on disk. See "Events" in `docs/formats.md`.
//!
//! Every file is replaced whole, and a source's files are in place before the description names them. So a kill at
//! any moment leaves an event that opens.

pub(super) mod archive;
mod description;
mod folder;
mod ledger;
mod names;

pub(super) use description::{Extent, Kind, Mode, Source, Stored, Summary, now};
pub(super) use folder::{CORRECTIONS, Folder};
pub(super) use ledger::{Change, Held, Ledger};
pub(super) use names::safe_name;
