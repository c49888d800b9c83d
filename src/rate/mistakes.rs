//! What moves cost in points, and the costliest that others avoid.

use std::collections::HashSet;

use serde::Serialize;
use shakmaty::{Chess, EnPassantMode, Move, fen::Fen};

use crate::analysis::Side;
use crate::games::{Color, notation};
use crate::model::scale::expected_points;
use crate::scoring::side::ScoredTurn;

const MOST_MISTAKES: usize = 6;
/// A mistake costs at least this part of a point, which is 0.7 pawns in a level position.
const LEAST_COST: f64 = 0.1;
/// And at least this share of people play a move that costs under half as much.
const LEAST_AVOIDED: f64 = 0.7;

/// A costly move that others of the player's strength seldom make.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The game's players, event and round.
    pub game: String,
    /// The position before the move.
    pub fen: String,
    /// The move's number, as in `23...`.
    pub number: String,
    /// The move.
    pub played: String,
    /// The engine's move.
    pub best: String,
    /// The values of those two, in centipawns for the player.
    pub values: [i16; 2],
    /// The part of a point that it cost.
    pub cost: f64,
    /// The share of people who play a move that costs under half as much.
    pub avoided: f64,
    #[serde(skip)]
    pub(crate) on_board: (Chess, Color, Move),
}

/// What each legal move costs, as a part of a point.
pub(super) fn costs(scored: &ScoredTurn<'_>) -> Vec<f64> {
    let points = |&value: &i16| expected_points(f64::from(value) / 100.0);
    let values = scored.turn.spread().values();
    values.iter().map(|value| points(&values[0]) - points(value)).collect()
}

impl Mistake {
    pub(super) fn of(side: &Side, scored: &ScoredTurn<'_>) -> Option<Mistake> {
        let (ScoredTurn { turn, p, .. }, costs) = (scored, costs(scored));
        let (situation, cost) = (&turn.situation, costs[turn.played]);
        let avoided = p.iter().zip(&costs).filter(|(_, own)| **own < cost / 2.0).map(|(p, _)| p).sum();
        (cost >= LEAST_COST && avoided >= LEAST_AVOIDED).then(|| Mistake {
            game: side.game.title(),
            fen: Fen::from_position(&situation.position, EnPassantMode::Legal).to_string(),
            number: notation::move_number(&situation.position),
            played: situation.san().swap_remove(turn.played),
            best: situation.san().swap_remove(0),
            values: [turn.played, 0].map(|place| turn.spread().values()[place]),
            cost,
            avoided,
            on_board: (situation.position.clone(), side.color, situation.moves[turn.played]),
        })
    }

    /// The few with the highest cost times share.
    pub(super) fn costliest(mut all: Vec<Mistake>) -> Vec<Mistake> {
        all.sort_by(|a, b| (b.cost * b.avoided).total_cmp(&(a.cost * a.avoided)));
        // A move that is missed again and again is one mistake.
        let mut seen = HashSet::new();
        all.retain(|own| seen.insert((own.game.clone(), own.best.clone())));
        all.truncate(MOST_MISTAKES);
        all
    }
}
