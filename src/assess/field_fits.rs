//! Fits made on a field itself, in folds by player, so that no one is scored by a fit that has seen them.

use std::sync::Arc;

use crate::analysis::{Side, searcher::Progress};
use crate::fit::{Calibration, Fit, FitError, rated_players};
use crate::scoring::LEAST_TURNS;
use crate::stats::summary::span;

const LEAST_PLAYERS: usize = 30;
const FOLDS: usize = 5;

/// Fit number k is made without the players whose index is k modulo the number of folds.
pub(super) struct FieldFits(Vec<Arc<Fit>>);

impl FieldFits {
    /// How many players can calibrate a fit or, if they are too few, a message that says so.
    pub fn count_players(players: &[Vec<Side>]) -> Result<usize, String> {
        let turns = |sides: &Vec<&Side>| sides.iter().map(|side| side.turns.len()).sum::<usize>();
        match rated_players(players.iter().flatten())
            .iter()
            .filter(|sides| turns(sides) >= LEAST_TURNS)
            .count()
        {
            count @ LEAST_PLAYERS.. => Ok(count),
            count => Err(format!(
                "Calibrating on the field takes {LEAST_PLAYERS} rated players with {LEAST_TURNS} moves that count, and there are {count}."
            )),
        }
    }

    pub fn new(
        calibration: &Calibration<'_>,
        players: &[Vec<Side>],
        progress: Progress<'_>,
    ) -> Result<FieldFits, FitError> {
        let fold = |fold: usize| {
            progress(fold, FOLDS);
            let others = players.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
            calibration.fit(others.flat_map(|(_, sides)| sides))
        };
        let mut fits: Vec<Fit> = (0..FOLDS).map(fold).collect::<Result<_, FitError>>()?;
        // The field's lowest and highest player are outside the one fit that has not seen them.
        let ratings = fits
            .iter()
            .fold(fits[0].ratings, |[low, high], fit| [low.min(fit.ratings[0]), high.max(fit.ratings[1])]);
        fits.iter_mut().for_each(|fit| (fit.name, fit.ratings) = ("the field".to_owned(), ratings));
        let listed = span(players.iter().flatten().filter_map(Side::rating)).unwrap_or(ratings);
        fits.iter_mut().for_each(|fit| fit.rating_map.pools[0].cover_ratings(listed));
        Ok(FieldFits(fits.into_iter().map(Arc::new).collect()))
    }

    /// The fit that has not seen the player with this index.
    pub fn for_player(&self, index: usize) -> &Arc<Fit> {
        &self.0[index % FOLDS]
    }
}
