//! The error bars of a calibration: how much its players vary around their out-of-fold expectations.

use std::collections::BTreeMap;

use super::fitted::{Overall, PoolTimeUse, VarianceModels};
use super::intrinsic::likeliest_rating;
use super::out_of_fold::OutOfFold;
use super::own_strength::OwnScores;
use super::rating_map::LEAST_PLAYERS;
use super::{second_engine, variance};
use crate::analysis::second;
use crate::games::Speed;
use crate::parallel::Parallel;
use crate::scoring::LEAST_TURNS;
use crate::scoring::calibrated::{CalibratedStatistic, Credit};
use crate::scoring::definitions::Test;
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::standard::Adjustment;
use crate::scoring::statistic::{GameTerm, Statistic};
use crate::scoring::sums::{GameSums, total_turns};
use crate::stats::NotConverged;

type Players<'a> = &'a [Vec<&'a OutOfFold<'a>>];

fn sums(predictor: Predictor<'_>, players: Players<'_>) -> Vec<Vec<GameSums>> {
    players
        .iter()
        .par_map(|games| games.iter().map(|game| GameSums::of(&game.scored(predictor))).collect())
        .collect()
}

fn terms(statistic: Statistic, players: &[Vec<GameSums>]) -> Vec<Vec<GameTerm<'_>>> {
    players.iter().map(|games| statistic.terms(games)).collect()
}

/// The terms of the overall score, with this credit for strength.
fn credited_terms<'a>(credit: Credit<'_>, players: &'a [Vec<GameSums>]) -> Vec<Vec<GameTerm<'a>>> {
    let unknown = variance::prior();
    let statistic = CalibratedStatistic::new(Statistic::OVERALL, credit, &unknown);
    players.iter().map(|games| statistic.terms(games)).collect()
}

/// The variance models of the statistics that take the player's rating.
pub(super) fn variances(
    predictor: Predictor<'_>,
    players: Players<'_>,
) -> Result<VarianceModels, NotConverged> {
    let players = sums(predictor, players);
    let fit = |statistic: Statistic| variance::fit(&terms(statistic, &players), statistic.is_ratio());
    let tests: Vec<Test> = Test::listed().filter(|&test| predictor.can_expect(test)).collect();
    let strength = fit(Statistic::STRENGTH)?;
    let overall = if predictor.can_expect(Test::Overall) {
        let ratios =
            variance::fit_with_style(&credited_terms(Credit::ForDoubt(&strength), &players), &strength)?;
        // They stand in for the rating-free z's until `add_own_strength` has measured those.
        Overall::CreditedRatios { ratios, rating_free: ratios }
    } else {
        Overall::Classic
    };
    let of_test = |test| Ok((test, fit(Statistic::Test(test))?));
    Ok(VarianceModels {
        classic: fit(Statistic::Classic)?,
        overall,
        strength,
        tests: tests.into_iter().par_map(of_test).collect::<Result<_, _>>()?,
        time_use: Vec::new(),
    })
}

/// Measures the two tests that need no rating, if the fit has them, on the players of all pools. A pool keeps the
/// time use that an `earlier` fit has for it, unless there are more timed players here.
pub(super) fn add_own_strength(
    variances: &mut VarianceModels,
    predictor: Predictor<'_>,
    players: &[Vec<OutOfFold<'_>>],
    ratings: [f64; 2],
    earlier: &[PoolTimeUse],
) -> Result<(), NotConverged> {
    let Overall::CreditedRatios { rating_free, .. } = &mut variances.overall else { return Ok(()) };
    let score = |games: &Vec<OutOfFold<'_>>| {
        let intrinsic = likeliest_rating(predictor, &Vec::from_iter(games.iter().map(|game| &game.forecast)));
        let games = Vec::from_iter(games.iter().map(|game| (game.side, &game.forecast, intrinsic)));
        let OwnScores { games, time, .. } = OwnScores::new(predictor, &games, ratings)?;
        (total_turns(&games) >= LEAST_TURNS).then_some((games, time))
    };
    let (sums, times): (Vec<_>, Vec<_>) = players.iter().par_map(score).flatten().unzip();
    *rating_free = variance::fit_with_style(&credited_terms(Credit::Whole, &sums), &variances.strength)?;

    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    times.into_iter().flatten().for_each(|(kind, found)| kinds.entry(kind).or_default().push(found));
    let mut pools = BTreeMap::from_iter(earlier.iter().map(|own| ((own.speed, own.pool), *own)));
    for ((speed, pool), found) in kinds {
        let known = pools.get(&(speed, pool)).map_or(0, |own| own.players);
        if found.len() >= LEAST_PLAYERS.max(known) && speed != Speed::Unclear {
            let null = variance::fit_time_use(&found)?;
            pools.insert((speed, pool), PoolTimeUse { speed, pool, players: found.len(), null });
        }
    }
    variances.time_use = pools.into_values().collect();
    Ok(())
}

/// How the players of a further pool differ from those of the fit's own, in the overall z.
pub(super) fn adjustment(
    predictor: Predictor<'_>,
    variances: &VarianceModels,
    earlier: Adjustment,
    players: Players<'_>,
) -> Result<Adjustment, NotConverged> {
    let (overall, mut players) = (variances.overall(), sums(predictor, players));
    let mut centre = earlier;
    if let Credit::ForDoubt(strength) = overall.credit {
        // The credit depends on the pool's doubt, of which the score for strength says most.
        centre.doubt =
            variance::fit_adjustment(strength, earlier, &terms(Statistic::STRENGTH, &players))?.doubt;
        players.iter_mut().flatten().for_each(|game| game.adjustment = centre);
    }
    variance::fit_adjustment(
        overall.variance,
        centre,
        &Vec::from_iter(players.iter().map(|games| overall.terms(games))),
    )
}

pub(super) fn second_engines(
    predictor: Predictor<'_>,
    players: Players<'_>,
) -> Result<BTreeMap<String, SecondEngineModel>, NotConverged> {
    let has_moves = |game: &&&OutOfFold<'_>| game.side.turns.iter().any(|turn| !turn.second_moves.is_empty());
    let scored: Vec<Vec<_>> = players
        .iter()
        .par_map(|games| games.iter().filter(has_moves).map(|game| game.scored(predictor)).collect())
        .collect();
    let engines = second::names(players.iter().flatten().map(|game| game.side)).into_iter();
    let fit = |engine: &str| Ok(second_engine::fit(&scored, engine)?.map(|model| (engine.to_owned(), model)));
    engines.filter_map(|engine| fit(engine).transpose()).collect()
}
