//! Results as people and programs read them: text, tables, plots and web pages.

pub(crate) mod answers;
pub(crate) mod assessment;

mod evidence;
pub(crate) mod export;
pub(crate) mod fit;

pub(crate) mod html;
mod moves;

pub(crate) mod player_text;
pub(crate) mod plot;
mod portrait;
pub(crate) mod prediction;
pub(crate) mod ratings;
mod real_engines;
pub(crate) mod screening;
pub(crate) mod season;
pub(crate) mod second_engines;
pub(crate) mod spreadsheet;
pub(crate) mod text;
pub(crate) mod validation;
