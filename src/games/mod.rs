//! Games and players: PGN in, and which of them are selected.
//!
//! ```
//! use touchstone::games::{Color, Entry, PgnReader};
//!
//! let pgn = "[White \"A\"]\n[WhiteElo \"2200\"]\n\n1. e4 e5 2. Nf3 *";
//! let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
//!     panic!("the text holds one game");
//! };
//! assert_eq!(game.plies(), 3);
//! assert_eq!(game.rating(Color::White), Some(2200));
//! ```

pub(crate) mod census;
pub(crate) mod clocks;
mod color;
mod control;
pub(crate) mod copies;
pub(crate) mod correction;
mod date;
pub(crate) mod discrepancy;
pub(crate) mod doubts;
mod draft;
pub(crate) mod duplicates;
pub(crate) mod ending;
mod entry;
pub(crate) mod format;
mod game;
mod identity;
pub(crate) mod kind;
mod lexer;
pub(crate) mod lines;
pub(crate) mod name;
pub(crate) mod notation;
pub(crate) mod occasion;
mod pgn;
mod players;
mod pool;
mod problem;
pub(crate) mod rating_scale;
pub(crate) mod rating_source;
pub(crate) mod roster;
mod selection;
mod selection_error;
mod side_tags;
pub(crate) mod signal;
mod signs;
pub(crate) mod source;
pub(crate) mod span;
pub(crate) mod start;
mod tags;
pub(crate) mod tiebreaks;
mod unpack_limit;
mod variation;
pub(crate) mod write;

pub use color::Color;
pub use date::Period;
pub use entry::Entry;
pub use game::Game;
pub(crate) use game::MAX_PLIES;
pub use kind::GameKind;
pub use pgn::PgnReader;
pub use players::{Player, PlayerError, Players};
pub use pool::RatingPool;
pub(crate) use pool::SpeedAndPool;
pub use rating_source::RatingSource;
pub use roster::RatingsFrom;
pub use selection::{Rounds, Selection};
pub use selection_error::SelectionError;
pub(crate) use tags::Tags;

pub use crate::turn::Speed;
