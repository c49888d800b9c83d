//! Compares a person's moves with each engine's, in the positions of that person's own games.

use serde::Serialize;
use shakmaty::{Position, uci::UciMove};
use statrs::statistics::Statistics;

use super::chooser::Chooser;
use crate::analysis::{Side, Turn, second};

use crate::cli::compare::positions::drawing::is_open;
use crate::cli::compare::positions::reading::TestPosition;
use crate::engine::query::Query;
use crate::fit::{Fit, applicability::Case};
use crate::rating::ListedRating;
use crate::scoring::{second_engine, side::ScoredSide, statistic::total_excess};
use crate::stats::finite;

#[derive(Serialize)]
pub(crate) struct Matches {
    pub engine: String,
    pub positions: usize,
    pub actual: usize,
    /// The number of matches expected at the player's rating.
    pub expected: Option<f64>,
    /// Whether the fit knows this engine and depth. If not, `expected` is the plain sum of the
    /// model's probabilities, which is a little too low.
    pub calibrated: bool,
}

#[derive(Serialize)]
pub(crate) struct Human {
    pub player: String,
    pub rating: Option<f64>,
    pub matches: Vec<Matches>,
}

/// A player's turns that pass the filters of Dailey, Hair and Watkins.
pub(crate) struct OwnTurns {
    sides: Vec<Side>,
    is_rating_stated: bool,
}

fn uci(turn: &Turn, place: usize) -> UciMove {
    turn.situation.moves[place].to_uci(turn.situation.position.castles().mode())
}

impl OwnTurns {
    pub fn of(sides: &[Side], rating: Option<u16>) -> OwnTurns {
        let open = |side: &Side| {
            let turns = side
                .turns
                .iter()
                .filter(|turn| is_open(turn.situation.move_number(), turn.spread().values()));
            Side {
                rating: rating.map(ListedRating::from).or(side.rating),
                ..side.with_turns(turns.cloned().collect())
            }
        };
        OwnTurns {
            sides: sides.iter().map(open).filter(|side| !side.turns.is_empty()).collect(),
            is_rating_stated: rating.is_some(),
        }
    }

    pub fn tests(&self) -> Vec<TestPosition> {
        let of_side = |side: &Side| {
            let positions = side.game.positions();
            let query = |turn: &Turn| Query::after(&positions, &side.game.moves[..turn.ply]);
            side.turns
                .iter()
                .map(|turn| TestPosition { query: query(turn), ..TestPosition::of(&turn.situation.position) })
                .collect::<Vec<_>>()
        };
        self.sides.iter().flat_map(of_side).collect()
    }

    pub fn chooser(&self) -> Chooser {
        let moves =
            self.sides.iter().flat_map(|side| &side.turns).map(|turn| Some(uci(turn, turn.played))).collect();
        Chooser { is_human: true, moves, ..Chooser::named(&self.sides[0].player) }
    }

    fn case<'a>(&self, side: &'a Side) -> Case<'a> {
        Case::new(side.seat(), side.rating.filter(|_| self.is_rating_stated))
    }

    /// Counts the player's matches with each engine. Each engine is paired with the name that it reports.
    pub fn against(&self, engines: &[(&Chooser, String)], fit: Option<&Fit>) -> Human {
        let fit =
            fit.filter(|fit| self.sides.iter().all(|side| fit.obstacles(self.case(side)).next().is_none()));
        let matches = |(engine, own_name): &(&Chooser, String)| {
            let key = second::name(own_name, engine.limit.as_deref().unwrap_or_default());
            let mut sides = self.sides.clone();
            for (turn, chosen) in sides.iter_mut().flat_map(|side| &mut side.turns).zip(&engine.moves) {
                let place = (0..turn.situation.moves.len()).find(|&place| Some(uci(turn, place)) == *chosen);
                turn.second_moves = place.map(|place| (key.clone(), place)).into_iter().collect();
            }
            let turns =
                || sides.iter().flat_map(|side| &side.turns).filter(|turn| !turn.second_moves.is_empty());
            let actual = turns().filter(|turn| turn.move_of(&key) == Some(turn.played)).count();
            let model = fit.and_then(|fit| fit.second_engines.get(&key));
            let expected = fit.map(|fit| {
                let score = |side| {
                    let forecast = fit.predictor().forecast_side(Side::turns(side), side.event_key());
                    Some(ScoredSide::new(fit.predictor(), &forecast, fit.standard(self.case(side))?))
                };
                let scored: Vec<_> = sides.iter().filter_map(score).collect();
                let turns = scored.iter().flat_map(|side| &side.turns);
                let plain = turns.filter_map(|scored| Some(scored.p[scored.turn.move_of(&key)?])).sum();
                model.map_or(plain, |model| {
                    actual as f64 - total_excess(&second_engine::terms(model.weights, &scored, &key))
                })
            });
            Matches {
                engine: engine.name.clone(),
                positions: turns().count(),
                actual,
                expected,
                calibrated: model.is_some(),
            }
        };
        Human {
            player: self.sides[0].player.clone(),
            rating: finite(self.sides.iter().filter_map(Side::rating).mean()),
            matches: engines.iter().map(matches).collect(),
        }
    }
}
