//! What reading PGN gives.

use super::Game;

/// One item of a PGN file.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a game")]
pub(crate) enum Entry {
    /// A game that was read.
    Game {
        /// The game.
        game: Game,
        /// The line on which it starts, from 1.
        line: usize,
        /// Oddities that the user should hear of.
        notes: Vec<String>,
    },
    /// A game, or stray text, that could not be read.
    Broken {
        /// Its players and event, as far as they are known.
        title: String,
        /// The line of the fault, from 1.
        line: usize,
        /// The fault.
        reason: String,
    },
}
