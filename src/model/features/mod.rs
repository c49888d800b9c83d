//! The inputs of the trait model's networks: sparse features of each move and of its position.

mod board;
mod habit;
mod history;
mod motion;
mod sparse;
mod timing;
mod values;

use super::board::BoardNetwork;
use crate::turn::Situation;

pub(crate) use sparse::{
    COUNT, FIRST_OF_CLOCK, FIRST_OF_HISTORY, FeatureValue, Features, is_optional, names,
};
pub(crate) use values::compressed;

/// What a model reads besides the engine's values and the moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sources {
    pub board: Option<&'static BoardNetwork>,
    /// The speed and the clocks.
    pub timing: bool,
}

impl Features {
    pub fn of(situation: &Situation, sources: Sources) -> Features {
        let values = values::ValuesByDepth::new(situation);
        let board = motion::BoardView::new(&situation.position);
        let past = history::Past::new(situation);
        let habits = sources.board.map(|network| habit::Habits::new(network, situation, &values));
        let haste = sources.timing.then(|| timing::Haste::new(situation.timing));
        let mut features = Features::default();
        values.describe_position(&mut features);
        board.describe_position(&mut features);
        past.describe_position(&mut features);
        habits.iter().for_each(|habits| habits.describe_position(&mut features));
        haste.iter().for_each(|haste| haste.describe_position(&mut features));
        features.end_row();
        for (index, &legal) in situation.moves.iter().enumerate() {
            values.describe(index, &mut features);
            board.describe(legal, &mut features);
            past.describe(index, legal, &mut features);
            habits.iter().for_each(|habits| habits.describe(index, &mut features));
            if let Some(haste) = &haste {
                let habit = habits.as_ref().map_or(0.0, |habits| habits.strength(index));
                haste.describe(legal, values.mean_losses[index], habit, &mut features);
            }
            features.end_row();
        }
        features
    }
}

#[cfg(test)]
mod tests;
