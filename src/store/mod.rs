//! How events and their season are kept on disk, and exported. See "Events" in `docs/formats.md`.
//!
//! Every file is replaced whole, and a source's files are in place before the description names them. So a kill at
//! any moment leaves an event that opens.

pub(crate) mod archive;
mod description;
mod folder;
mod names;
mod season;

pub(crate) use description::{Extent, Kind, Mode, Source, Stored, Summary};
pub(crate) use folder::{CORRECTIONS, Folder, note_of};
pub(crate) use names::{is_event_id, kept_path, safe_name, unpacked};
pub(crate) use season::{Opinion, SeasonNotes, Snapshot};
