//! Turns laid out in flat arrays, for the inner loop of fitting.

use std::borrow::Borrow;
use std::ops::Range;

use crate::analysis::{Side, Spread};
use crate::model::ReganModel;
use crate::parallel::Parallel;
use crate::rating::ModelRating;

/// With fewer games than this, standard errors cannot reliably be clustered by game.
const LEAST_GAMES_TO_CLUSTER: usize = 20;

/// The turns to which one of Regan's models is fitted.
pub struct Observations {
    pub(super) model: ReganModel,
    /// Every turn's losses, end to end.
    pub(super) inputs: Vec<f64>,
    pub(super) turns: Vec<Observation>,
    /// The turns of each game.
    pub(super) games: Vec<Range<usize>>,
    /// The smallest depth of any turn's spread.
    pub(super) depth: usize,
}

pub(super) struct Observation {
    pub inputs: Range<usize>,
    pub played: usize,
    /// The moves that tie with the one played.
    pub tied: Range<usize>,
    /// Where the last depth's losses start in `Observations::inputs`. They give each move's error.
    pub errors: usize,
    pub standardised: f64,
}

impl Observations {
    /// Collects the counted turns of these sides.
    pub fn of(model: &ReganModel, sides: &[impl Borrow<Side>]) -> Observations {
        let turns = sides.iter().map(Borrow::borrow).flat_map(|side| {
            let standardised = side.model_rating().map_or(0.0, ModelRating::standardised);
            side.turns.iter().map(move |turn| (side.game_index, turn.spread(), turn.played, standardised))
        });
        Observations::gather(model, &turns.collect::<Vec<_>>())
    }

    /// Collects arbitrary choices, each as a game's number, a spread, and the index in it of the move played.
    /// A game's turns must be adjacent. `None` if a move played is not in its spread.
    pub fn new<'a>(
        model: &ReganModel,
        turns: impl IntoIterator<Item = (usize, &'a Spread, usize)>,
    ) -> Option<Observations> {
        let checked = turns.into_iter().map(|(game, spread, played)| {
            (played < spread.values().len()).then_some((game, spread, played, 0.0))
        });
        Some(Observations::gather(model, &checked.collect::<Option<Vec<_>>>()?))
    }

    fn gather(model: &ReganModel, turns: &[(usize, &Spread, usize, f64)]) -> Observations {
        let depth = turns.iter().map(|(_, spread, ..)| spread.depth()).min().unwrap_or(usize::MAX);
        // Errors need the last depth's losses, so a model with its own depths gets them as an extra row.
        let own_rows = model.components() + usize::from(model.swing);
        let extra_row = usize::from(!model.depths.is_empty());
        let total = turns.iter().map(|(_, spread, ..)| spread.values().len() * (own_rows + extra_row)).sum();
        let mut observations = Observations {
            model: model.clone(),
            inputs: Vec::with_capacity(total),
            turns: Vec::with_capacity(turns.len()),
            games: Vec::new(),
            depth,
        };
        for batch in turns.chunks(4096) {
            let rows: Vec<Vec<f64>> = batch.iter().par_map(|(_, spread, ..)| model.inputs(spread)).collect();
            for (&(_, spread, played, standardised), row) in batch.iter().zip(rows) {
                let inputs = observations.inputs.len()..observations.inputs.len() + row.len();
                observations.inputs.extend(row);
                observations.inputs.extend(model.scale.losses(spread.values()).filter(|_| extra_row == 1));
                let errors = if extra_row == 1 { inputs.end } else { inputs.start };
                let losses = &observations.inputs[errors..][..spread.values().len()];
                let tied = losses.partition_point(|&loss| loss < losses[played])
                    ..losses.partition_point(|&loss| loss <= losses[played]);
                observations.turns.push(Observation { inputs, played, tied, errors, standardised });
            }
        }
        let mut start = 0;
        for game in turns.chunk_by(|a, b| a.0 == b.0) {
            observations.games.push(start..start + game.len());
            start += game.len();
        }
        observations
    }

    pub(crate) fn count(&self) -> usize {
        self.turns.len()
    }

    /// Whether standard errors can allow for dependence within games.
    pub(super) fn clusters_by_game(&self) -> bool {
        self.games.len() >= LEAST_GAMES_TO_CLUSTER
    }

    /// The groups of turns that are taken to be independent, each with the index of its game.
    pub(super) fn clusters(&self) -> Vec<(usize, Range<usize>)> {
        let games = self.games.iter().cloned().enumerate();
        if self.clusters_by_game() {
            return games.collect();
        }
        games.flat_map(|(game, turns)| turns.map(move |turn| (game, turn..turn + 1))).collect()
    }
}
