//! Fits a variance model to real players: the mode of the posterior, under the priors below.

use argmin::core::{CostFunction, Error, Executor, State, TerminationReason};
use argmin::solver::neldermead::NelderMead;
use nalgebra::{Matrix3, Vector3};

use super::rating_map::PoolErrors;
use crate::scoring::field::{Testimony, by_field};
use crate::scoring::statistic::{GameTerm, total_excess};
use crate::scoring::time_use::{TimeCorrelation, TimeUseNull};
use crate::scoring::variance::{GameParts, VarianceModel, bias_regressors};
use crate::stats::regression::{self, Coefficient};
use crate::stats::shared_effect::SharedEffect;
use crate::stats::{NotConverged, finite};

/// The standard deviation of a normal prior on each unknown: ln a, ln ρ, ln τ(2200), the slope of ln τ, logit k and
/// ln ω. It keeps a calibration on few players from claiming narrow error bars, and hardly moves one on hundreds. But
/// only players with several events say anything of k.
const PRIOR_SD: [f64; 6] = [0.3, 1.0, 0.4, 0.25, 1.0, 0.4];
/// Within one event, strength and style move the engine score alike, so its τ and k are held close to those of the
/// score for strength, which tells them apart.
const STYLE_PRIOR_SD: [f64; 6] = [0.3, 1.0, 0.2, 0.15, 0.7, 0.4];
pub(super) const USUAL_STYLE: f64 = 0.02;
/// The standard deviation of the prior on each part of the bias.
const BIAS_PRIOR_SD: [f64; 3] = [0.03, 0.01, 0.008];
/// The standard deviations of the priors on a pool's errors: on the logarithms of its two factors, on its bias, and on
/// the logarithm of how much its fields differ.
const FACTOR_PRIOR_SD: [f64; 2] = [0.3, 0.2];
const POOL_BIAS_PRIOR_SD: f64 = 0.03;
const FIELD_PRIOR_SD: f64 = 0.5;
/// The prior on the mean of time use, and on the logarithm of its standard deviation among players.
const TIME_USE_PRIOR: [(f64, f64); 2] = [(0.5, 0.3), (-2.5, 0.3)];
/// A game of fewer turns is far from normal, and one blunder in it would dominate the fit.
const LEAST_TURNS_IN_GAME: f64 = 5.0;
const MOST_ITERATIONS: u64 = 5000;
const FAILURE: NotConverged = NotConverged("the error bars");

/// The model before any player is seen.
pub(super) const PRIOR: VarianceModel = VarianceModel {
    per_turn: 1.0,
    correlation: 0.012,
    rating_sd_at_centre: 110.0,
    rating_sd_slope: -0.2,
    lasting_share: 0.73,
    bias: [0.0; 3],
    style: 0.0,
};

/// The terms of each player's games.
pub(super) type Players<'a> = &'a [Vec<GameTerm<'a>>];

/// They are in the order of [`PRIOR_SD`]. A model without style has one fewer.
fn unknowns(model: &VarianceModel) -> Vec<f64> {
    let lasting = model.lasting_share.clamp(0.01, 0.99);
    let all = [
        model.per_turn.ln(),
        model.correlation.max(1e-4).ln(),
        model.rating_sd_at_centre.ln(),
        model.rating_sd_slope,
        (lasting / (1.0 - lasting)).ln(),
    ];
    all.into_iter().chain((model.style > 0.0).then(|| model.style.ln())).collect()
}

fn model(unknowns: &[f64], bias: [f64; 3]) -> VarianceModel {
    VarianceModel {
        per_turn: unknowns[0].exp(),
        correlation: unknowns[1].exp(),
        rating_sd_at_centre: unknowns[2].exp(),
        rating_sd_slope: unknowns[3],
        lasting_share: 1.0 / (1.0 + (-unknowns[4]).exp()),
        bias,
        style: unknowns.get(5).map_or(0.0, |log| log.exp()),
    }
}

/// −2 ln L of one player's games, up to a constant. They are jointly normal, with one random effect
/// for the player and one for each event. The Sherman–Morrison formula integrates out first each
/// event's effect, and then the player's. The games of an event must be adjacent.
fn deviance(model: &VarianceModel, games: &[GameTerm<'_>]) -> f64 {
    // The products of the residual, the lasting effect and the passing one, each pair over the variance.
    let without = |products: Matrix3<f64>, effect: usize| {
        let shrink = 1.0 + products[(effect, effect)];
        (shrink.ln(), products - products.column(effect) * products.row(effect) / shrink)
    };
    let (mut deviance, mut of_player) = (0.0, Matrix3::zeros());
    for event in games.chunk_by(|a, b| a.event == b.event) {
        let mut of_event = Matrix3::zeros();
        for game in event {
            let GameParts { mean, variance, lasting, passing } = model.parts(game);
            let parts = Vector3::new(game.excess - mean, lasting, passing);
            deviance += variance.ln();
            of_event += parts * parts.transpose() / variance;
        }
        let (added, left) = without(of_event, 2);
        deviance += added;
        of_player += left;
    }
    let (added, left) = without(of_player, 1);
    deviance + added + left[(0, 0)]
}

/// The changes that centre the players' z under `model`, if each game's mean is linear in these `regressors`.
fn centring(
    model: &VarianceModel,
    players: Players<'_>,
    regressors: impl Fn(&GameTerm<'_>) -> Vector3<f64>,
    prior_sd: &[f64],
) -> Result<Vec<f64>, NotConverged> {
    let points = players.iter().filter(|games| !games.is_empty()).map(|games| {
        let (sums, null) =
            (games.iter().map(&regressors).sum::<Vector3<f64>>(), model.null_distribution(games));
        (sums.as_slice()[..prior_sd.len()].to_vec(), total_excess(games) - null.mean, null.sd)
    });
    let found = regression::ridge(points, &Vec::from_iter(prior_sd.iter().map(|&sd| Coefficient(0.0, sd))));
    Ok(found.ok_or(FAILURE)?.iter().map(|found| found.0).collect())
}

/// The `prior` model with the bias that centres these players' z.
pub(super) fn centred(prior: &VarianceModel, players: Players<'_>) -> Result<VarianceModel, NotConverged> {
    let changes = centring(prior, players, bias_regressors, &BIAS_PRIOR_SD)?;
    Ok(VarianceModel { bias: std::array::from_fn(|part| prior.bias[part] + changes[part]), ..*prior })
}

/// What must be added to their pool's bias to centre these players' z.
pub(super) fn pool_bias(model: &VarianceModel, players: Players<'_>) -> Result<f64, NotConverged> {
    Ok(centring(model, players, bias_regressors, &[POOL_BIAS_PRIOR_SD])?[0])
}

/// The games that are long enough to fit on and count in the main, in the order that [`deviance`] needs.
fn usable<'a>(players: &[Vec<GameTerm<'a>>]) -> Vec<Vec<GameTerm<'a>>> {
    let mut players = players.to_vec();
    for games in &mut players {
        games.retain(|game| game.turns >= LEAST_TURNS_IN_GAME && game.weight > 0.5);
        games.sort_by_key(|game| game.event);
    }
    players
}

/// The model of these players, with the bias of its `prior`. It has a style if that has.
pub(super) fn fit(prior: &VarianceModel, players: Players<'_>) -> Result<VarianceModel, NotConverged> {
    let (players, sds) = (usable(players), if prior.style > 0.0 { STYLE_PRIOR_SD } else { PRIOR_SD });
    let total =
        |unknowns: &[f64]| players.iter().map(|games| deviance(&model(unknowns, prior.bias), games)).sum();
    Ok(model(&posterior_mode(&Vec::from_iter(unknowns(prior).into_iter().zip(sds)), total)?, prior.bias))
}

/// The two factors under which `model` holds for these players, who are all of one pool. Their prior is centred on the
/// pool's `earlier` ones, which the players' games have.
pub(super) fn fit_factors(
    model: &VarianceModel,
    earlier: PoolErrors,
    players: Players<'_>,
) -> Result<PoolErrors, NotConverged> {
    let players = usable(players);
    let total = |logs: &[f64]| {
        let of_player = |games: &Vec<GameTerm<'_>>| {
            let mut games = games.clone();
            for GameTerm { adjustment, .. } in &mut games {
                adjustment.doubt *= logs[0].exp();
                adjustment.dispersion *= logs[1].exp();
            }
            deviance(model, &games)
        };
        players.iter().map(of_player).sum()
    };
    let logs = posterior_mode(&FACTOR_PRIOR_SD.map(|sd| (0.0, sd)), total)?;
    Ok(PoolErrors {
        doubt: earlier.doubt * logs[0].exp(),
        dispersion: earlier.dispersion * logs[1].exp(),
        ..earlier
    })
}

/// The standard deviation of an effect among the fields of which these players testify.
pub(super) fn fit_field_sd(earlier: f64, players: &[Vec<Testimony>]) -> Result<f64, NotConverged> {
    let mut fields = by_field(players);
    // A lone player's error may as well be their own.
    fields.retain(|_, (estimates, _)| estimates.len() > 1);
    let total = |log: &[f64]| {
        fields.values().map(|(estimates, _)| SharedEffect::new(estimates, log[0].exp()).deviance()).sum()
    };
    Ok(posterior_mode(&[(earlier.ln(), FIELD_PRIOR_SD)], total)?[0].exp())
}

/// How the time use of these players, who are all of one pool, is distributed.
pub(super) fn fit_time_use(players: &[TimeCorrelation]) -> Result<TimeUseNull, NotConverged> {
    let null = |unknowns: &[f64]| TimeUseNull { mean: unknowns[0], sd: unknowns[1].exp() };
    let total = |unknowns: &[f64]| {
        let null = null(unknowns);
        players.iter().map(|&found| (found.variance + null.sd * null.sd).ln() + null.z(found).powi(2)).sum()
    };
    Ok(null(&posterior_mode(&TIME_USE_PRIOR, total)?))
}

/// The unknowns that are likeliest, given their −2 ln L and the mean and standard deviation of each one's prior.
pub(super) fn posterior_mode(
    prior: &[(f64, f64)],
    deviance: impl Fn(&[f64]) -> f64,
) -> Result<Vec<f64>, NotConverged> {
    let corner = |moved: usize| {
        prior.iter().enumerate().map(|(index, (mean, _))| mean + 0.3 * f64::from(index == moved)).collect()
    };
    let search = || -> Result<_, Error> {
        let solver = NelderMead::new((0..=prior.len()).map(corner).collect()).with_sd_tolerance(1e-6)?;
        let executor = Executor::new(Posterior { prior, deviance: &deviance }, solver);
        Ok(executor.configure(|state| state.max_iters(MOST_ITERATIONS)).run()?.state)
    };
    let end =
        search().ok().filter(|end| end.get_termination_reason() == Some(&TerminationReason::SolverConverged));
    end.and_then(|end| end.best_param).ok_or(FAILURE)
}

/// −2 times the log of the posterior density.
struct Posterior<'a> {
    prior: &'a [(f64, f64)],
    deviance: &'a dyn Fn(&[f64]) -> f64,
}

impl CostFunction for Posterior<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, unknowns: &Vec<f64>) -> Result<f64, Error> {
        let prior: f64 =
            unknowns.iter().zip(self.prior).map(|(value, (mean, sd))| ((value - mean) / sd).powi(2)).sum();
        // The simplex backs away from an infinite cost, and cannot be sorted by NaN.
        Ok(finite(prior + (self.deviance)(unknowns)).unwrap_or(f64::INFINITY))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::{ContinuousCDF, Normal};
    use statrs::statistics::Statistics;

    use super::*;
    use crate::rating::ModelRating;
    use crate::scoring::standard::Adjustment;

    #[test]
    fn a_search_that_does_not_settle_is_an_error() {
        let mode = |deviance: fn(&[f64]) -> f64| posterior_mode(&[(0.0, 1.0); 2], deviance);
        assert!((mode(|at| (at[0] - 2.0).powi(2)).unwrap()[0] - 1.0).abs() < 0.01);
        assert_eq!(mode(|_| f64::NAN), Err(FAILURE));
        // A cost that differs each time it is asked for never lets the simplex close.
        let calls = std::cell::Cell::new(0.0);
        assert_eq!(posterior_mode(&[(0.0, 1.0); 2], |_| calls.replace(calls.get() - 1.0)), Err(FAILURE));
    }

    #[test]
    fn a_known_model_is_recovered_and_gives_unit_z_at_any_number_of_games() {
        let (rating_sd_at_centre, rating_sd_slope, lasting_share) = (170.0, -0.5, 0.5);
        let truth = VarianceModel {
            per_turn: 1.1,
            correlation: 0.02,
            rating_sd_at_centre,
            rating_sd_slope,
            lasting_share,
            bias: [0.02, -0.01, 0.01],
            style: 0.0,
        };
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut normal = || Normal::standard().inverse_cdf(random.random_range(1e-9..1.0));
        let mut player = |index: usize, games: usize| -> Vec<GameTerm<'_>> {
            let (rating, lasts) = (ModelRating(1600.0 + (index % 12) as f64 * 100.0), normal());
            let forms = [(); 5].map(|()| normal());
            let game = |game: usize| {
                let (turns, event) = (8.0 + ((game + index) % 7) as f64 * 8.0, &"abcde"[game / 9..][..1]);
                let (variance, per_point) = (0.18 * turns, 2e-4 * turns);
                let term = GameTerm {
                    turns,
                    rating,
                    adjustment: Adjustment::NONE,
                    event,
                    excess: 0.0,
                    variance,
                    third_moment: 0.0,
                    per_point,
                    weight: 1.0,
                };
                let GameParts { mean, variance, lasting, passing } = truth.parts(&term);
                GameTerm {
                    excess: mean + variance.sqrt() * normal() + lasting * lasts + passing * forms[game / 9],
                    ..term
                }
            };
            (0..games).map(game).collect()
        };
        let players = Vec::from_iter((0..3000).map(|index| player(index, 27)));
        let fitted = fit(&centred(&PRIOR, &players).unwrap(), &players).unwrap();
        assert!((fitted.rating_sd_at_centre / rating_sd_at_centre - 1.0).abs() < 0.1, "{fitted:?}");
        assert!((fitted.rating_sd_slope - rating_sd_slope).abs() < 0.1);
        assert!((fitted.lasting_share - lasting_share).abs() < 0.15);
        for games in [2, 40] {
            let z: Vec<f64> = (0..1500).map(|index| fitted.z(&player(index, games))).collect();
            let (mean, sd) = ((&z).mean(), z.std_dev());
            assert!(mean.abs() < 0.1 && (sd - 1.0).abs() < 0.08, "{games} games: {mean}, {sd}");
        }
    }
}
