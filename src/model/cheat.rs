//! Ways of using an engine's help. See "Detection" in `docs/validation.md`.

use serde::Serialize;

use crate::turn::Situation;

/// A move within so many centipawns of the best is good enough for a cheat who wants to look human.
const CLOSE: i16 = 30;
/// A move that loses so many is a blunder.
const BLUNDER: i16 = 100;
/// An only move is better than every other by so many.
const ONLY: i16 = 50;

/// What a player does with the engine's advice. How close two moves are goes by the judge's values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cheat {
    Best,
    /// The best move but for the engine's if it is close, and otherwise the engine's.
    SecondBest,
    /// Of the close moves, the one that people like most.
    MostHuman,
    /// The engine's move, but only in place of a blunder.
    BlunderCheck,
    /// The engine's move, but only where there is an only move that captures nothing.
    OnlyMoves,
}

impl Cheat {
    pub fn label(self) -> &'static str {
        match self {
            Cheat::Best => "the engine's move",
            Cheat::SecondBest => "the second-best move",
            Cheat::MostHuman => "the most human good move",
            Cheat::BlunderCheck => "a check for blunders",
            Cheat::OnlyMoves => "only moves",
        }
    }

    /// The move that is played, given the player's `own` choice, the `engines` and people's probabilities `p`.
    /// Each move is its index in the spread.
    pub fn choice(self, situation: &Situation, p: &[f64], own: usize, engines: usize) -> usize {
        let values = situation.spread().values();
        let loss = |index: usize| values[0] - values[index];
        let close = (0..values.len()).filter(|&index| loss(index) <= CLOSE);
        match self {
            Cheat::Best => engines,
            Cheat::SecondBest => close.into_iter().find(|&index| index != engines).unwrap_or(engines),
            Cheat::MostHuman => close.max_by(|&a, &b| p[a].total_cmp(&p[b])).unwrap_or(engines),
            Cheat::BlunderCheck if loss(own) >= BLUNDER => engines,
            Cheat::OnlyMoves if values.len() > 1 && loss(1) >= ONLY && !situation.moves[0].is_capture() => {
                engines
            }
            Cheat::BlunderCheck | Cheat::OnlyMoves => own,
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::turn::Spread;

    #[test]
    fn each_cheat_follows_its_rule() {
        let choices = |values: [i16; 4], own: usize| {
            let offer = (Chess::default().legal_moves()[..4].to_vec(), Spread::new(&values).unwrap());
            let situation = Situation::new(Chess::default(), offer, Default::default(), Default::default());
            [Cheat::Best, Cheat::SecondBest, Cheat::MostHuman, Cheat::BlunderCheck, Cheat::OnlyMoves]
                .map(|cheat| cheat.choice(&situation, &[0.1, 0.2, 0.3, 0.4], own, 0))
        };
        assert_eq!(choices([20, 0, -10, -79], 3), [0, 1, 2, 3, 3]);
        assert_eq!(choices([20, -30, -40, -80], 3), [0, 0, 0, 0, 0]);
        assert_eq!(choices([20, -29, -40, -80], 2), [0, 0, 0, 2, 2]);
    }
}
