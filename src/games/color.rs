//! White and Black.

use serde::{Deserialize, Serialize};

/// A side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// The white pieces.
    White,
    /// The black pieces.
    Black,
}

impl Color {
    pub(crate) const BOTH: [Color; 2] = [Color::White, Color::Black];

    /// The opposing side.
    #[must_use]
    pub fn other(self) -> Color {
        self.pick(Color::Black, Color::White)
    }

    pub(crate) fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Color::White => white,
            Color::Black => black,
        }
    }
}
