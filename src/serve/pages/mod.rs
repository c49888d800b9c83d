//! The application's pages. Each is made whole on the server; `app.js` only sends forms and keeps a page up to date.

mod bar;
pub(super) mod check;
pub(super) mod downloads;
pub(super) mod feeds;
pub(super) mod home;
mod origin;
pub(super) mod ratings;
mod render;
pub(super) mod results;
pub(super) mod season;
pub(super) mod settings;
pub(super) mod status;
pub(super) mod visit;
