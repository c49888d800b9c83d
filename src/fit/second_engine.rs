//! Fits how often people play a second engine's move, and says which of a fit's models holds for an engine.

use super::intrinsic::score_and_information;
use super::logit::{self, DiscreteChoice};
use super::{Fit, variance};
use crate::scoring::second_engine::{Chances, Choice, Manner, Raise, SecondEngineModel};
use crate::scoring::side::ScoredSide;
use crate::scoring::sums::GameSums;
use crate::scoring::variance::VarianceModel;
use crate::stats::NotConverged;

/// With fewer players, the expectation would be less certain than its error bars say.
pub(crate) const LEAST_PLAYERS: usize = 30;
const FAILURE: NotConverged = NotConverged("the matches with a second engine");

fn choices<'a>(sides: &'a [ScoredSide<'a>], engine: &'a str) -> impl Iterator<Item = Choice<'a>> {
    sides.iter().flat_map(move |side| Choice::all(side, engine))
}

/// One player's games, scored and summed.
pub(crate) struct Player<'a> {
    sides: Vec<ScoredSide<'a>>,
    games: Vec<GameSums>,
}

impl<'a> Player<'a> {
    pub fn new(sides: Vec<ScoredSide<'a>>) -> Player<'a> {
        Player { games: sides.iter().map(GameSums::of).collect(), sides }
    }

    fn has(&self, engine: &str) -> bool {
        choices(&self.sides, engine).next().is_some()
    }
}

/// The players' choices for a logit. They are taken at the strength that they showed together, so that a sample which
/// happened to play well does not raise what is expected of everybody.
fn observations(players: &[&Player<'_>], engine: &str, raise: Raise) -> Vec<DiscreteChoice<4>> {
    let games = Vec::from_iter(players.iter().flat_map(|player| player.games.iter().cloned()));
    let (score, information) = score_and_information(&games);
    let observed = |choice: Choice<'_>| {
        let (log_odds, slope) = choice.log_odds();
        let of_move =
            (log_odds + slope * score / information.max(f64::MIN_POSITIVE), raise.features(&choice));
        DiscreteChoice { options: vec![of_move, (0.0, [0.0; 4])], taken: usize::from(!choice.is_matched()) }
    };
    players.iter().flat_map(|player| choices(&player.sides, engine)).map(observed).collect()
}

/// One model for all these engines, of which those with too few players are passed over. `raise` says what the weights
/// multiply, given some of an engine's choices. `None` if no engine is left.
fn fit(
    players: &[Player<'_>],
    engines: &[&str],
    prior: &VarianceModel,
    raise: impl Fn(Vec<Choice<'_>>) -> Option<Raise>,
) -> Result<Option<SecondEngineModel>, NotConverged> {
    let with = |engine: &str| Vec::from_iter(players.iter().filter(|player| player.has(engine)));
    let engines =
        Vec::from_iter(engines.iter().copied().filter(|engine| with(engine).len() >= LEAST_PLAYERS));
    let of_engine = |&engine: &&str| {
        let raise = raise(players.iter().flat_map(|player| choices(&player.sides, engine)).collect())?;
        Some(observations(&with(engine), engine, raise))
    };
    let all = Vec::from_iter(engines.iter().filter_map(of_engine).flatten());
    if all.is_empty() {
        return Ok(None);
    }
    let weights = logit::fit(&all).ok_or(FAILURE)?;
    // In use, an engine is known only from one player's turns, and the error bars must allow for that.
    let pairs =
        engines.iter().flat_map(|&engine| with(engine).into_iter().map(move |player| (engine, player)));
    let terms = Vec::from_iter(pairs.filter_map(|(engine, Player { sides, games })| {
        Some(Chances::of(raise(choices(sides, engine).collect())?, weights, sides, engine).terms(games))
    }));
    let players = players.iter().filter(|player| engines.iter().any(|engine| player.has(engine))).count();
    Ok(Some(SecondEngineModel { players, weights, variance: variance::fit(prior, &terms)? }))
}

/// The model for this one engine and depth.
pub(super) fn of_named(
    players: &[Player<'_>],
    engine: &str,
) -> Result<Option<SecondEngineModel>, NotConverged> {
    fit(players, &[engine], &variance::PRIOR, |_| Some(Raise::OfNamed))
}

/// The model for any engine, as these show it. Its error bars start from those for the matches `with_judge`. What it
/// misses of an engine does not go with the rating, nor cancel between two engines, and so is taken for style.
pub(crate) fn of_any(
    players: &[Player<'_>],
    engines: &[&str],
    with_judge: VarianceModel,
) -> Result<Option<SecondEngineModel>, NotConverged> {
    let prior = VarianceModel { style: variance::USUAL_STYLE, ..with_judge };
    fit(players, engines, &prior, |choices| Manner::of(choices.into_iter()).map(Raise::OfAny))
}

impl Fit {
    /// One player's chances of matching an engine, and how much such matches vary, if the fit can say.
    pub(crate) fn chances(&self, sides: &[ScoredSide<'_>], engine: &str) -> Option<(Chances, VarianceModel)> {
        let (raise, model) = match self.second_engines.get(engine) {
            Some(model) => (Raise::OfNamed, model),
            None => (Raise::OfAny(Manner::of(choices(sides, engine))?), self.any_engine.as_ref()?),
        };
        Some((Chances::of(raise, model.weights, sides, engine), model.variance))
    }
}
