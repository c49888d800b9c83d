//! The error bars of a calibration: how much its players vary around their out-of-fold expectations.

use std::collections::BTreeMap;

use super::fitted::{PoolTimeUse, VarianceModels};
use super::intrinsic::likeliest_rating;
use super::out_of_fold::OutOfFold;
use super::own_strength::OwnScores;
use super::rating_map::{LEAST_PLAYERS, PoolErrors};
use super::{second_engine, variance};
use crate::analysis::second;
use crate::games::Speed;
use crate::parallel::Parallel;
use crate::scoring::LEAST_TURNS;
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::credit::Strengths;
use crate::scoring::definitions::Test;
use crate::scoring::field::{self, Aspect};
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::statistic::{GameTerm, Statistic};
use crate::scoring::sums::{GameSums, total_turns};
use crate::scoring::variance::VarianceModel;
use crate::stats::NotConverged;

type Players<'a> = &'a [Vec<&'a OutOfFold<'a>>];

/// The sums of each player's games, all of one pool.
#[derive(Clone)]
struct Sums(Vec<Vec<GameSums>>);

impl Sums {
    fn of(predictor: Predictor<'_>, players: Players<'_>) -> Sums {
        let own = |games: &Vec<&OutOfFold<'_>>| {
            games.iter().map(|game| GameSums::of(&game.scored(predictor))).collect()
        };
        Sums(players.iter().par_map(own).collect())
    }

    fn terms(&self, statistic: CalibratedStatistic<'_>) -> Vec<Vec<GameTerm<'_>>> {
        self.0.iter().map(|games| statistic.terms(games)).collect()
    }

    /// Measures how much fields differ in one aspect, from an `earlier` figure, and gives each player's games what the
    /// others say of theirs, as a screening would.
    fn settle(
        &mut self,
        aspect: Aspect,
        statistic: CalibratedStatistic<'_>,
        earlier: f64,
    ) -> Result<f64, NotConverged> {
        let testimonies = Vec::from_iter(self.0.iter().map(|games| aspect.testimonies(statistic, games)));
        let sd = variance::fit_field_sd(earlier, &testimonies)?;
        self.0.iter_mut().flatten().for_each(|game| *aspect.sd(&mut game.adjustment) = sd);
        field::settle(aspect, statistic, &mut self.0);
        Ok(sd)
    }
}

/// The variance models of a fit's own pool, whose fields' `errors` it measures too. The priors are centred on the
/// `earlier` models, if there are any.
///
/// A bias is measured with no regard to fields, so that it also holds for a player who is assessed alone.
pub(super) fn variances(
    predictor: Predictor<'_>,
    players: Players<'_>,
    errors: &mut PoolErrors,
    earlier: Option<&VarianceModels>,
) -> Result<VarianceModels, NotConverged> {
    let alone = Sums::of(predictor, players);
    let fit = |sums: &Sums, statistic: Statistic, prior: Option<&VarianceModel>| {
        let prior = prior.unwrap_or(&variance::PRIOR);
        let centred = statistic
            .is_ratio()
            .then(|| variance::centred(prior, &alone.terms(CalibratedStatistic::plain(statistic, prior))));
        variance::fit(
            &centred.transpose()?.unwrap_or(*prior),
            &sums.terms(CalibratedStatistic::plain(statistic, prior)),
        )
    };
    let (mut in_fields, of_strength) = (alone.clone(), earlier.map(|earlier| &earlier.strength));
    let rough = fit(&alone, Statistic::STRENGTH, of_strength)?;
    errors.field_doubt = in_fields.settle(
        Aspect::Strength,
        CalibratedStatistic::plain(Statistic::STRENGTH, &rough),
        errors.field_doubt,
    )?;
    let strength = fit(&in_fields, Statistic::STRENGTH, of_strength)?;

    let mut ratios = None;
    if predictor.can_expect(Test::Overall) {
        let strengths = Strengths { variance: &strength, ceiling: predictor.constants.strongest_elo };
        let like_strength = VarianceModel { style: variance::USUAL_STYLE, ..strength };
        let prior = earlier.and_then(|earlier| earlier.ratios).unwrap_or(like_strength);
        let credited = CalibratedStatistic::credited(strengths, &prior);
        let prior = variance::centred(&prior, &alone.terms(credited))?;
        let rough = variance::fit(&prior, &in_fields.terms(credited))?;
        let statistic = CalibratedStatistic::credited(strengths, &rough);
        errors.field_style = in_fields.settle(Aspect::Style, statistic, errors.field_style)?;
        ratios = Some(variance::fit(&prior, &in_fields.terms(credited))?);
    }
    let of_test = |test| {
        Ok((test, fit(&in_fields, Statistic::Test(test), earlier.and_then(|own| own.tests.get(&test)))?))
    };
    Ok(VarianceModels {
        classic: fit(&in_fields, Statistic::Classic, earlier.map(|earlier| &earlier.classic))?,
        ratios,
        strength,
        tests: Test::listed()
            .filter(|&test| predictor.can_expect(test))
            .par_map(of_test)
            .collect::<Result<_, _>>()?,
        time_use: Vec::new(),
    })
}

/// How the players of a further pool differ from those of the fit's own, in the overall z. Their games have the pool's
/// `earlier` errors.
pub(super) fn of_pool(
    predictor: Predictor<'_>,
    variances: &VarianceModels,
    earlier: PoolErrors,
    players: Players<'_>,
) -> Result<PoolErrors, NotConverged> {
    let (overall, mut sums, mut errors) =
        (variances.overall(predictor.constants), Sums::of(predictor, players), earlier);
    if overall.statistic.is_ratio() {
        errors.bias += variance::pool_bias(overall.variance, &sums.terms(overall))?;
        sums.0.iter_mut().flatten().for_each(|game| game.adjustment.style = errors.bias);
    }
    for (aspect, statistic) in field::measures(&variances.strength, overall) {
        let sd = if aspect == Aspect::Strength { &mut errors.field_doubt } else { &mut errors.field_style };
        *sd = sums.settle(aspect, statistic, *sd)?;
    }
    variance::fit_factors(overall.variance, errors, &sums.terms(overall))
}

/// How the players of each pool use their time. A pool keeps what an `earlier` fit has for it, unless there are more
/// timed players here.
pub(super) fn time_use(
    predictor: Predictor<'_>,
    players: &[Vec<OutOfFold<'_>>],
    ratings: [f64; 2],
    earlier: &[PoolTimeUse],
) -> Result<Vec<PoolTimeUse>, NotConverged> {
    let time = |games: &Vec<OutOfFold<'_>>| {
        let intrinsic = likeliest_rating(predictor, &Vec::from_iter(games.iter().map(|game| &game.forecast)));
        let games = Vec::from_iter(games.iter().map(|game| (game.side, &game.forecast, intrinsic)));
        let OwnScores { games, time } = OwnScores::new(predictor, &games, ratings)?;
        time.filter(|_| total_turns(&games) >= LEAST_TURNS)
    };
    let is_timed = |games: &&Vec<OutOfFold<'_>>| {
        games.iter().flat_map(|game| &game.side.turns).any(|turn| turn.spent.is_some())
    };
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, found) in players.iter().filter(is_timed).par_map(time).flatten() {
        kinds.entry(kind).or_default().push(found);
    }
    let mut pools = BTreeMap::from_iter(earlier.iter().map(|own| ((own.speed, own.pool), *own)));
    for ((speed, pool), found) in kinds {
        let known = pools.get(&(speed, pool)).map_or(0, |own| own.players);
        if found.len() >= LEAST_PLAYERS.max(known) && speed != Speed::Unclear {
            let null = variance::fit_time_use(&found)?;
            pools.insert((speed, pool), PoolTimeUse { speed, pool, players: found.len(), null });
        }
    }
    Ok(pools.into_values().collect())
}

pub(super) fn second_engines(
    predictor: Predictor<'_>,
    players: Players<'_>,
) -> Result<BTreeMap<String, SecondEngineModel>, NotConverged> {
    let has_moves = |game: &&&OutOfFold<'_>| game.side.turns.iter().any(|turn| !turn.second_moves.is_empty());
    let scored = Vec::from_iter(players.iter().par_map(|games| {
        second_engine::Player::new(
            games.iter().filter(has_moves).map(|game| game.scored(predictor)).collect(),
        )
    }));
    let engines = second::names(players.iter().flatten().map(|game| game.side)).into_iter();
    let fit =
        |engine: &str| Ok(second_engine::of_named(&scored, engine)?.map(|model| (engine.to_owned(), model)));
    engines.filter_map(|engine| fit(engine).transpose()).collect()
}
