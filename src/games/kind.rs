//! Kinds of game in which a player is not at their best, as far as the tags and moves show.

use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{Game, occasion, signs};

const LAST_MOVE_OF_SHORT_DRAW: usize = 30;

/// A kind of game that can be left out of an intrinsic rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GameKind {
    /// One side starts with less material, or the event says so.
    Odds,
    /// Simultaneous, blindfold, consultation and casual games.
    Exhibition,
    /// Tiebreaks and playoffs, and four or more games in a day.
    Tiebreak,
    /// Draws in 30 moves or fewer.
    ShortDraw,
}

impl Game {
    /// Whether it was drawn so early that both players may have known every move.
    pub(crate) fn is_short_draw(&self) -> bool {
        self.white_half_points() == Some(1) && self.plies() <= 2 * LAST_MOVE_OF_SHORT_DRAW
    }
}

impl GameKind {
    pub(crate) fn of(game: &Game) -> impl Iterator<Item = GameKind> + use<> {
        let words = occasion::signs(&game.tags);
        let has = |signs| words.have(signs);
        let material = game.start.board().material();
        // A position from the middle of a game has a later move number, or few pieces.
        let is_opening = game.start.fullmoves().get() == 1 && game.start.board().occupied().count() >= 28;
        let exhibition = has(signs::EXHIBITION);
        let found = [
            has(signs::ODDS) || is_opening && material.white != material.black,
            exhibition,
            has(signs::TIEBREAK) || game.occasion.is_by_schedule() && !exhibition,
            game.is_short_draw(),
        ];
        [GameKind::Odds, GameKind::Exhibition, GameKind::Tiebreak, GameKind::ShortDraw]
            .into_iter()
            .zip(found)
            .filter_map(|(kind, found)| found.then_some(kind))
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            GameKind::Odds => "odds",
            GameKind::Exhibition => "exhibition",
            GameKind::Tiebreak => "tiebreak",
            GameKind::ShortDraw => "short-draw",
        }
    }
}
