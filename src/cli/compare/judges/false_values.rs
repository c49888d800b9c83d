//! How often one judge sees a large advantage where the other finds the position level.

use std::collections::HashMap;

use serde::Serialize;
use shakmaty::Move;

use crate::analysis::Analysed;
use crate::games::Game;

/// In centipawns: a level position is within the first of 0, and a false value is more than the second above the other's.
const LEVEL: i16 = 50;
const FALSE_ABOVE: i16 = 250;

#[derive(Serialize)]
pub(crate) struct FalseValues {
    /// The turns that both have valued, and that the other judge finds level.
    pub level_turns: usize,
    /// Those at which this judge is over 2.5 pawns higher.
    pub far_higher: usize,
}

/// The best value at each turn, by the moves that lead to it.
pub(super) type BestValues = HashMap<Vec<Move>, i16>;

pub(super) fn best_values(games: &Analysed) -> BestValues {
    let of_game = |(index, game): (usize, &Game)| {
        let valued = games.spreads(index).into_iter().enumerate();
        Vec::from_iter(valued.filter_map(|(ply, offer)| Some((game.moves[..ply].to_vec(), offer?.1.best()))))
    };
    games.corpus().games().enumerate().flat_map(of_game).collect()
}

impl FalseValues {
    pub(super) fn of(own: &BestValues, other: &BestValues) -> FalseValues {
        let level = other.iter().filter(|(_, value)| value.abs() <= LEVEL);
        let gaps = Vec::from_iter(level.filter_map(|(turn, value)| Some(own.get(turn)? - value)));
        FalseValues {
            level_turns: gaps.len(),
            far_higher: gaps.iter().filter(|&&gap| gap > FALSE_ABOVE).count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn only_a_value_far_above_a_level_one_is_false() {
        let values = |all: &[i16]| {
            BestValues::from_iter(
                Chess::default().legal_moves().into_iter().map(|own| vec![own]).zip(all.iter().copied()),
            )
        };
        let found = FalseValues::of(&values(&[301, 300, 900, -400]), &values(&[50, 50, 51, 0, 0]));
        assert_eq!((found.level_turns, found.far_higher), (3, 1));
    }
}
