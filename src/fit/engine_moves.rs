//! Fits q, the model of an engine's moves. See "The model of an engine's moves" in `docs/models.md`.

use super::logit::{self, DiscreteChoice};
use super::out_of_fold::OutOfFold;
use crate::analysis::{Judge, Side, second};
use crate::parallel::Parallel;
use crate::scoring::engine_move::{EngineMoveModel, FEATURES};
use crate::scoring::predictor::{Forecast, Predictor};
use crate::stats::NotConverged;

/// Fewer moves tell less than a shipped fit's model knows.
const LEAST_MOVES: usize = 1000;

/// It learns from the games of `real_engines`, and from the moves that second engines would have
/// made in the people's `games`. `None` if those are too few.
pub(super) fn fit(
    predictor: Predictor<'_>,
    real_engines: &[Side],
    games: &[&OutOfFold<'_>],
    judge: &Judge,
) -> Result<Option<EngineMoveModel>, NotConverged> {
    let choice = |forecast: &Forecast<'_>, taken: usize| -> DiscreteChoice<FEATURES> {
        let options =
            forecast.engine_features(predictor.constants).into_iter().map(|features| (0.0, features));
        DiscreteChoice { options: options.collect(), taken }
    };
    let played = real_engines.iter().flat_map(|side| &side.turns);
    let mut choices =
        Vec::from_iter(played.par_map(|turn| choice(&predictor.forecast(&turn.situation), turn.played)));
    let mut teachers = Vec::from_iter((!choices.is_empty()).then_some("real engines"));
    for engine in second::names(games.iter().map(|game| game.side))
        .into_iter()
        .filter(|own| !judge.repeats_itself_as(own))
    {
        let turns = games.iter().flat_map(|game| &game.forecast.turns);
        choices.extend(turns.filter_map(|(turn, forecast)| Some(choice(forecast, turn.move_of(engine)?))));
        teachers.push(engine);
    }
    if choices.len() < LEAST_MOVES {
        return Ok(None);
    }
    let weights = logit::fit(&choices).ok_or(NotConverged("the model of an engine's moves"))?;
    Ok(Some(EngineMoveModel { engine: teachers.join(" and "), weights }))
}
