//! Fits a variance model to real players: the mode of the posterior, under the priors below.

use argmin::core::{CostFunction, Error, Executor, State, TerminationReason};
use argmin::solver::neldermead::NelderMead;
use nalgebra::Vector3;

use crate::scoring::standard::Adjustment;
use crate::scoring::statistic::{GameTerm, total_excess};
use crate::scoring::time_use::{TimeCorrelation, TimeUseNull};
use crate::scoring::variance::{GameParts, VarianceModel, bias_regressors};
use crate::stats::regression::{self, Coefficient};
use crate::stats::{NotConverged, finite};

/// The mean and standard deviation of a normal prior on each unknown: ln a, ln ρ, ln τ(2200), the slope
/// of ln τ, and logit k. It keeps a calibration on few players from claiming narrow error bars, and
/// hardly moves one on hundreds. But only players with several events say anything of k: without
/// them it stays at the prior's 0.73.
const PRIOR: [(f64, f64); 5] = [(0.0, 0.3), (-4.4, 1.0), (4.7, 0.4), (-0.2, 0.25), (1.0, 1.0)];
/// The same for ln ω, and the standard deviations on ln τ(2200), its slope and logit k around those of the score for strength.
const STYLE_PRIOR: (f64, f64) = (-3.9, 0.4);
const AROUND_STRENGTH: [f64; 3] = [0.2, 0.15, 0.7];
/// The standard deviation of the prior on each part of the bias.
const BIAS_PRIOR_SD: [f64; 3] = [0.03, 0.01, 0.03];
/// The standard deviations of the prior on a pool's [`Adjustment`]: on the logarithms of its two factors, and on its bias.
const ADJUSTMENT_PRIOR_SD: [f64; 3] = [0.3, 0.2, 0.03];
/// The prior on the mean of time use, and on the logarithm of its standard deviation among players.
const TIME_USE_PRIOR: [(f64, f64); 2] = [(0.5, 0.3), (-2.5, 0.3)];
/// A game of fewer turns is far from normal, and one blunder in it would dominate the fit.
const LEAST_TURNS_IN_GAME: f64 = 5.0;
const MOST_ITERATIONS: u64 = 5000;
const FAILURE: NotConverged = NotConverged("the error bars");

/// Given ln ω as a sixth unknown, and b₂ as a third part of the bias, it has those too.
fn model(unknowns: &[f64], bias: &[f64]) -> VarianceModel {
    VarianceModel {
        per_turn: unknowns[0].exp(),
        correlation: unknowns[1].exp(),
        rating_sd_at_centre: unknowns[2].exp(),
        rating_sd_slope: unknowns[3],
        lasting_share: 1.0 / (1.0 + (-unknowns[4]).exp()),
        bias: [bias[0], bias[1]],
        elite_bias: bias.get(2).copied(),
        style: unknowns.get(5).map(|log| log.exp()),
    }
}

/// −2 ln L of one player's games, up to a constant. They are jointly normal, with one random effect
/// for the player and one for each event. The Sherman–Morrison formula integrates out first each
/// event's effect, and then the player's. The games of an event must be adjacent.
fn deviance(model: &VarianceModel, games: &[GameTerm<'_>]) -> f64 {
    // Returns what an effect of this variance adds to the deviance, and the information and score left for the next.
    let integrate = |variance: f64, (information, score): (f64, f64)| {
        let shrink = 1.0 + variance * information;
        (shrink.ln() - variance * score * score / shrink, (information / shrink, score / shrink))
    };
    let (mut deviance, mut of_player) = (0.0, (0.0, 0.0));
    for event in games.chunk_by(|a, b| a.event == b.event) {
        let mut of_event = (0.0, 0.0);
        for game in event {
            let GameParts { mean, variance, player_effect: effect } = model.parts(game);
            let residual = game.excess - mean;
            deviance += variance.ln() + residual * residual / variance;
            of_event = (of_event.0 + effect * effect / variance, of_event.1 + effect * residual / variance);
        }
        let (added, left) = integrate(1.0 - model.lasting_share, of_event);
        deviance += added;
        of_player = (of_player.0 + left.0, of_player.1 + left.1);
    }
    deviance + integrate(model.lasting_share, of_player).0
}

/// The bias that centres the players' z, with each player weighted as `model` says.
fn fit_bias(model: &VarianceModel, players: &[Vec<GameTerm<'_>>]) -> Result<Vec<f64>, NotConverged> {
    let parts = if model.style.is_some() { 3 } else { 2 };
    let points = players.iter().filter(|games| !games.is_empty()).map(|games| {
        let regressors: Vector3<f64> = games.iter().map(bias_regressors).sum();
        (regressors.as_slice()[..parts].to_vec(), total_excess(games), model.null_distribution(games, 0.0).sd)
    });
    let found = regression::ridge(points, &BIAS_PRIOR_SD.map(|sd| Coefficient(0.0, sd))[..parts]);
    Ok(found.ok_or(FAILURE)?.iter().map(|found| found.0).collect())
}

/// The model before any player is seen.
pub(super) fn prior() -> VarianceModel {
    model(&PRIOR.map(|(mean, _)| mean), &[0.0; 2])
}

/// The games that are long enough to fit on, in the order that [`deviance`] needs.
fn usable<'a>(players: &[Vec<GameTerm<'a>>]) -> Vec<Vec<GameTerm<'a>>> {
    let mut players = players.to_vec();
    for games in &mut players {
        games.retain(|game| game.turns >= LEAST_TURNS_IN_GAME);
        games.sort_by_key(|game| game.event);
    }
    players
}

/// `players` has the terms of each player's games. Unless `biased`, their mean excess is taken to be 0.
pub(super) fn fit(players: &[Vec<GameTerm<'_>>], biased: bool) -> Result<VarianceModel, NotConverged> {
    fit_under(&PRIOR, players, biased)
}

/// The model of a likelihood ratio that gives credit for strength. Within one event, strength and style move such a
/// sum alike, so `strength`, the model of the score for strength, has to tell them apart.
pub(super) fn fit_with_style(
    players: &[Vec<GameTerm<'_>>],
    strength: &VarianceModel,
) -> Result<VarianceModel, NotConverged> {
    let lasting = strength.lasting_share;
    let centre =
        [strength.rating_sd_at_centre.ln(), strength.rating_sd_slope, (lasting / (1.0 - lasting)).ln()];
    let prior =
        PRIOR[..2].iter().copied().chain(centre.into_iter().zip(AROUND_STRENGTH)).chain([STYLE_PRIOR]);
    fit_under(&Vec::from_iter(prior), players, true)
}

fn fit_under(
    prior: &[(f64, f64)],
    players: &[Vec<GameTerm<'_>>],
    biased: bool,
) -> Result<VarianceModel, NotConverged> {
    let centre = model(&Vec::from_iter(prior.iter().map(|(mean, _)| *mean)), &[0.0; 2]);
    let (bias, players) = (if biased { fit_bias(&centre, players)? } else { vec![0.0; 2] }, usable(players));
    let total = |unknowns: &[f64]| players.iter().map(|games| deviance(&model(unknowns, &bias), games)).sum();
    Ok(model(&posterior_mode(prior, total)?, &bias))
}

/// The adjustment under which `model` holds for these players, who are all of one pool. Its prior is centred
/// on the pool's `earlier` one.
pub(super) fn fit_adjustment(
    model: &VarianceModel,
    earlier: Adjustment,
    players: &[Vec<GameTerm<'_>>],
) -> Result<Adjustment, NotConverged> {
    let adjustment = |unknowns: &[f64]| Adjustment {
        doubt: unknowns[0].exp(),
        dispersion: unknowns[1].exp(),
        bias: unknowns[2],
    };
    let players = usable(players);
    let total = |unknowns: &[f64]| {
        let of_player = |games: &Vec<GameTerm<'_>>| {
            let adjusted = games.iter().map(|&game| GameTerm { adjustment: adjustment(unknowns), ..game });
            deviance(model, &Vec::from_iter(adjusted))
        };
        players.iter().map(of_player).sum()
    };
    let centre = [earlier.doubt.ln(), earlier.dispersion.ln(), earlier.bias];
    Ok(adjustment(&posterior_mode(&Vec::from_iter(centre.into_iter().zip(ADJUSTMENT_PRIOR_SD)), total)?))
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
            bias: [0.02, -0.01],
            style: None,
            elite_bias: None,
        };
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut normal = || Normal::standard().inverse_cdf(random.random_range(1e-9..1.0));
        let mut player = |index: usize, games: usize| -> Vec<GameTerm<'_>> {
            let (rating, lasts) = (ModelRating(1600.0 + (index % 12) as f64 * 100.0), normal());
            let errors =
                [(); 5].map(|()| lasting_share.sqrt() * lasts + (1.0 - lasting_share).sqrt() * normal());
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
                };
                let GameParts { mean, variance, player_effect } = truth.parts(&term);
                GameTerm {
                    excess: mean + variance.sqrt() * normal() + player_effect * errors[game / 9],
                    ..term
                }
            };
            (0..games).map(game).collect()
        };
        let fitted = fit(&(0..3000).map(|index| player(index, 27)).collect::<Vec<_>>(), true).unwrap();
        assert!((fitted.rating_sd_at_centre / rating_sd_at_centre - 1.0).abs() < 0.1, "{fitted:?}");
        assert!((fitted.rating_sd_slope - rating_sd_slope).abs() < 0.1);
        assert!((fitted.lasting_share - lasting_share).abs() < 0.15);
        for games in [2, 40] {
            let z: Vec<f64> = (0..1500).map(|index| fitted.z(&player(index, games), 0.0)).collect();
            let (mean, sd) = ((&z).mean(), z.std_dev());
            assert!(mean.abs() < 0.1 && (sd - 1.0).abs() < 0.08, "{games} games: {mean}, {sd}");
        }
    }
}
