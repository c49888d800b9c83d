//! A season: every event is screened by itself, and their players make one register.

mod dossier;
mod request;

pub(crate) use dossier::dossier;
pub use request::Season;
