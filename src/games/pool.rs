//! Which kind of rating a game lists. The same number means another strength in each.

use serde::{Deserialize, Serialize};

use super::Game;

/// In March 2024 FIDE added 0.4 · (2000 − R) to ratings under this.
pub(crate) const RAISED_BELOW: f64 = 2000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Pool {
    /// Over the board, before March 2024 or undated.
    #[default]
    Board,
    BoardSince2024,
    Online,
}

impl Pool {
    pub fn of(game: &Game) -> Pool {
        let site = game.tag("Site").unwrap_or_default().to_lowercase();
        let relayed = site.contains("/broadcast")
            || site.contains("/study")
            || game.fide_id(super::Color::White).is_some();
        if !relayed && ["lichess.org", "chess.com"].iter().any(|server| site.contains(server)) {
            Pool::Online
        } else if game.date().is_some_and(|date| date.last_day() >= [2024, 3, 1]) {
            Pool::BoardSince2024
        } else {
            Pool::Board
        }
    }
}
