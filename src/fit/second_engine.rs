//! Fits how often people play a second engine's move.

use super::logit::{self, DiscreteChoice};
use super::variance;
use crate::scoring::second_engine::{Chance, SecondEngineModel, chances, terms};
use crate::scoring::side::ScoredSide;
use crate::stats::NotConverged;

/// With fewer players, the expectation would be less certain than its error bars say.
pub(crate) const LEAST_PLAYERS: usize = 30;

/// `players` has each player's sides. `None` if too few of them have the engine's moves.
pub(super) fn fit(
    players: &[Vec<ScoredSide<'_>>],
    engine: &str,
) -> Result<Option<SecondEngineModel>, NotConverged> {
    let choice = |chance: Chance| DiscreteChoice {
        options: vec![(chance.p.ln(), chance.features), ((1.0 - chance.p).ln(), [0.0; 4])],
        taken: usize::from(!chance.matched),
    };
    let all = players.iter().flatten().flat_map(|side| chances(side, engine));
    let weights = logit::fit(&all.map(choice).collect::<Vec<_>>())
        .ok_or(NotConverged("the matches with a second engine"))?;
    let terms: Vec<_> =
        players.iter().map(|sides| terms(weights, sides, engine)).filter(|terms| !terms.is_empty()).collect();
    let variance =
        (terms.len() >= LEAST_PLAYERS).then(|| variance::fit(&variance::PRIOR, &terms)).transpose()?;
    Ok(variance.map(|variance| SecondEngineModel { players: terms.len(), weights, variance }))
}
