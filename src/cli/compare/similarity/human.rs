//! Compares a person's moves with each engine's, at the turns that count in that person's own games.

use serde::Serialize;
use shakmaty::uci::UciMove;

use super::chooser::Chooser;
use crate::analysis::{Analysed, Side, Turn, second};
use crate::assess::{Assessment, Resemblance, TestResult};
use crate::cli::compare::positions::reading::TestPosition;
use crate::engine::query::Query;

#[derive(Serialize)]
pub(crate) struct Matches {
    pub engine: String,
    pub positions: usize,
    #[serde(flatten)]
    pub matches: TestResult,
}

#[derive(Serialize)]
pub(crate) struct Human {
    pub player: String,
    pub rating: Option<u16>,
    pub matches: Vec<Matches>,
    pub resemblance: Option<Resemblance>,
}

impl Human {
    /// `engines` has each one's name in the comparison, and that among the second engines.
    pub fn of(found: Assessment, engines: &[(String, String)]) -> Human {
        let matches = |(name, stored): &(String, String)| {
            let own = found.second_engines.iter().find(|own| own.engine == *stored)?;
            Some(Matches { engine: name.clone(), positions: own.turns, matches: own.matches.clone() })
        };
        let matches = engines.iter().filter_map(matches).collect();
        Human { matches, player: found.player, rating: found.rating, resemblance: found.resemblance }
    }
}

/// One player's sides.
pub(crate) struct OwnTurns(pub Vec<Side>);

impl OwnTurns {
    fn turns(&self) -> impl Iterator<Item = (&Side, &Turn)> {
        self.0.iter().flat_map(|side| side.turns.iter().map(move |turn| (side, turn)))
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
        self.0.iter().flat_map(of_side).collect()
    }

    pub fn chooser(&self) -> Chooser {
        let played =
            |(side, turn): (&Side, &Turn)| Some(side.game.moves[turn.ply].to_uci(side.game.castling()));
        Chooser {
            is_human: true,
            moves: self.turns().map(played).collect(),
            ..Chooser::named(&self.0[0].player)
        }
    }

    /// Makes second engines of these, each of which is paired with the name that it reports. Returns what
    /// [`Human::of`] takes.
    pub fn record(&self, engines: &[(&Chooser, String)], games: &mut Analysed) -> Vec<(String, String)> {
        let mut names: Vec<(String, String)> = Vec::new();
        for (engine, own_name) in engines {
            let [own, listed] = [own_name, &engine.name]
                .map(|name| second::name(name, engine.limit.as_deref().unwrap_or_default()));
            let stored =
                if engines.iter().filter(|(_, other)| other == own_name).count() > 1 { listed } else { own };
            let placed = |((side, turn), chosen): ((&Side, &Turn), &Option<UciMove>)| {
                Some((side.game_index, turn.ply, (*chosen)?))
            };
            games.add_second_moves(&stored, self.turns().zip(&engine.moves).filter_map(placed));
            names.push((engine.name.clone(), stored));
        }
        names
    }
}
