//! How far real players stray from the model. See "Error bars" in `docs/method.md`.
//!
//! The textbook variance treats turns as independent and the listed rating as exact. Neither
//! holds, and the second error grows with the number of turns, so no constant factor mends it.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::neldermead::NelderMead;
use indexmap::IndexMap;
use nalgebra::{Matrix2, Vector2};
use serde::{Deserialize, Serialize};

use super::evidence::Term;
use crate::model::strength;

/// A weak prior on the unknowns, as their centres and deviations: it keeps a calibration on few
/// players from claiming narrow error bars, and hardly moves one on hundreds.
const PRIOR: [(f64, f64); 5] = [(0.0, 0.3), (-4.4, 1.0), (4.7, 0.4), (-0.2, 0.25), (1.0, 1.0)];
/// The prior deviation of each part of the bias.
const BIAS_PRIOR: [f64; 2] = [0.03, 0.01];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Noise {
    /// A game of n turns has the textbook variance times `per_turn + correlation · (n − 1)`.
    pub per_turn: f64,
    pub correlation: f64,
    /// The deviation of true strength from a listed rating of 2200.
    pub doubt_elo: f64,
    /// The change in the logarithm of that deviation for each 400 points.
    pub doubt_slope: f64,
    /// The share of that doubt's variance that lasts from one event to the next. The rest is form.
    pub lasting: f64,
    /// The mean excess of a turn, in deviations of one turn: a constant, and a slope in strength.
    pub bias: [f64; 2],
    /// Any further, independent doubt about one player's rating.
    #[serde(skip)]
    extra_elo: f64,
}

/// The distribution of a sum's excess among ordinary players.
pub(crate) struct Scatter {
    pub mean: f64,
    pub deviation: f64,
    skewness: f64,
}

impl Scatter {
    pub fn normal(deviation: f64) -> Scatter {
        Scatter { mean: 0.0, deviation, skewness: 0.0 }
    }

    /// The normal score of an excess. Wilson and Hilferty's cube root takes out the skewness.
    pub fn z(&self, excess: f64) -> f64 {
        let (plain, sixth) = ((excess - self.mean) / self.deviation, self.skewness / 6.0);
        if sixth < 1e-6 { plain } else { ((1.0 + 3.0 * sixth * plain).cbrt() - 1.0) / sixth + sixth }
    }

    /// The excess that has this z.
    pub fn excess(&self, z: f64) -> f64 {
        let sixth = self.skewness / 6.0;
        let plain =
            if sixth < 1e-6 { z } else { ((1.0 + sixth * (z - sixth)).powi(3) - 1.0) / (3.0 * sixth) };
        self.mean + self.deviation * plain
    }
}

fn bias_terms(game: &Term<'_>) -> Vector2<f64> {
    Vector2::new(1.0, strength(game.rating)) * (game.variance * game.turns).sqrt()
}

pub(crate) fn total_excess(games: &[Term<'_>]) -> f64 {
    games.iter().map(|game| game.excess).sum()
}

impl Noise {
    pub fn doubt(&self, rating: f64) -> f64 {
        self.doubt_elo * (self.doubt_slope * strength(rating)).exp()
    }

    pub fn widened(&self, extra_elo: f64) -> Noise {
        Noise { extra_elo, ..*self }
    }

    pub fn is_possible(&self) -> bool {
        self.per_turn > 0.0 && self.correlation >= 0.0 && (0.0..=1.0).contains(&self.lasting)
    }

    /// A game's mean, its variance by itself, and the deviation that it shares with the player's others.
    fn parts(&self, game: &Term<'_>) -> [f64; 3] {
        let own = game.variance * (self.per_turn + self.correlation * (game.turns - 1.0));
        [
            bias_terms(game).dot(&Vector2::from(self.bias)),
            own.max(1e-18),
            game.slope * self.doubt(game.rating),
        ]
    }

    /// Of one player's sum over these games.
    pub fn scatter(&self, games: &[Term<'_>]) -> Scatter {
        let (mut mean, mut variance, mut events) = (0.0, 0.0, IndexMap::new());
        for game in games {
            let [bias, own, shared] = self.parts(game);
            mean += bias;
            variance += own;
            *events.entry(game.event).or_insert(0.0) += shared;
        }
        variance += self.lasting * events.values().sum::<f64>().powi(2)
            + (1.0 - self.lasting) * events.values().map(|shared| shared * shared).sum::<f64>()
            + (self.extra_elo * games.iter().map(|game| game.slope).sum::<f64>()).powi(2);
        // A short upper tail is left as it is, which can only lower a high z.
        let skew = games.iter().map(|game| game.skew).sum::<f64>().max(0.0);
        Scatter { mean, deviation: variance.sqrt(), skewness: skew / variance.powf(1.5) }
    }

    /// The deviation of a sum over these games, were the true strength known.
    pub fn own_deviation(&self, games: &[Term<'_>]) -> f64 {
        games.iter().map(|game| self.parts(game)[1]).sum::<f64>().sqrt()
    }

    pub fn z(&self, games: &[Term<'_>]) -> f64 {
        self.scatter(games).z(total_excess(games))
    }

    /// −2 ln L of one player's games, as jointly normal: the Sherman–Morrison formula for the form
    /// in each event, and again for what lasts. The games of an event must be adjacent.
    fn misfit(&self, games: &[Term<'_>]) -> f64 {
        let integrated = |variance: f64, (precision, lean): (f64, f64)| {
            let shrink = 1.0 + variance * precision;
            (shrink.ln() - variance * lean * lean / shrink, (precision / shrink, lean / shrink))
        };
        let (mut misfit, mut lasting) = (0.0, (0.0, 0.0));
        for event in games.chunk_by(|a, b| a.event == b.event) {
            let mut form = (0.0, 0.0);
            for game in event {
                let [bias, own, shared] = self.parts(game);
                let excess = game.excess - bias;
                misfit += own.ln() + excess * excess / own;
                form = (form.0 + shared * shared / own, form.1 + shared * excess / own);
            }
            let (cost, rest) = integrated(1.0 - self.lasting, form);
            misfit += cost;
            lasting = (lasting.0 + rest.0, lasting.1 + rest.1);
        }
        misfit + integrated(self.lasting, lasting).0
    }

    fn from_unknowns(at: &[f64], bias: [f64; 2]) -> Noise {
        Noise {
            per_turn: at[0].exp(),
            correlation: at[1].exp(),
            doubt_elo: at[2].exp(),
            doubt_slope: at[3],
            lasting: 1.0 / (1.0 + (-at[4]).exp()),
            bias,
            extra_elo: 0.0,
        }
    }

    /// The bias that centres the players' z, by least squares with this noise's weights.
    fn best_bias(&self, players: &[Vec<Term<'_>>]) -> [f64; 2] {
        let mut normal = Matrix2::from_diagonal(&BIAS_PRIOR.map(|deviation| deviation.powi(-2)).into());
        let mut right = Vector2::zeros();
        for games in players.iter().filter(|games| !games.is_empty()) {
            let deviation = self.scatter(games).deviation;
            let terms = games.iter().map(bias_terms).sum::<Vector2<f64>>() / deviation;
            normal += terms * terms.transpose();
            right += terms * total_excess(games) / deviation;
        }
        normal.cholesky().map_or([0.0; 2], |normal| normal.solve(&right).into())
    }

    /// Fits the noise to players, each given as the terms of their games. Unless `biased`, their
    /// mean excess is taken to be 0.
    pub fn fit(players: &[Vec<Term<'_>>], biased: bool) -> Noise {
        let start = PRIOR.map(|(centre, _)| centre).to_vec();
        let bias = if biased { Noise::from_unknowns(&start, [0.0; 2]).best_bias(players) } else { [0.0; 2] };
        let mut players = players.to_vec();
        for games in &mut players {
            // A game of very few turns is far from normal, and one blunder in it would rule the fit.
            games.retain(|game| game.turns >= 5.0);
            games.sort_by_key(|game| game.event);
        }
        let corner = |moved: usize| {
            start.iter().enumerate().map(|(index, value)| value + 0.3 * f64::from(index == moved)).collect()
        };
        let search = || -> Result<_, Error> {
            let solver = NelderMead::new((0..=PRIOR.len()).map(corner).collect()).with_sd_tolerance(1e-6)?;
            let executor = Executor::new(Players(&players, bias), solver);
            Ok(executor.configure(|state| state.max_iters(1000)).run()?.state.best_param)
        };
        let best = search().ok().flatten().expect("the cost cannot fail, and the tolerance is positive");
        Noise::from_unknowns(&best, bias)
    }
}

struct Players<'a>(&'a [Vec<Term<'a>>], [f64; 2]);

impl CostFunction for Players<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        let noise = Noise::from_unknowns(at, self.1);
        let prior: f64 = at
            .iter()
            .zip(PRIOR)
            .map(|(value, (centre, deviation))| ((value - centre) / deviation).powi(2))
            .sum();
        Ok(prior + self.0.iter().map(|games| noise.misfit(games)).sum::<f64>())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::{ContinuousCDF, Gamma, Normal};
    use statrs::statistics::Statistics;

    use super::*;

    #[test]
    fn known_noise_is_recovered_and_gives_unit_z_at_any_number_of_games() {
        let (per_turn, correlation, doubt_elo, doubt_slope, lasting) = (1.1, 0.02, 170.0, -0.5, 0.5);
        let truth = Noise {
            per_turn,
            correlation,
            doubt_elo,
            doubt_slope,
            lasting,
            bias: [0.02, -0.01],
            extra_elo: 0.0,
        };
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut normal = || Normal::standard().inverse_cdf(random.random_range(1e-9..1.0));
        let mut player = |index: usize, games: usize| -> Vec<Term<'_>> {
            let (rating, lasts) = (1600.0 + (index % 12) as f64 * 100.0, normal());
            let errors = [(); 5].map(|()| lasting.sqrt() * lasts + (1.0 - lasting).sqrt() * normal());
            let game = |game: usize| {
                let (turns, event) = (8.0 + ((game + index) % 7) as f64 * 8.0, &"abcde"[game / 9..][..1]);
                let (variance, slope) = (0.18 * turns, 2e-4 * turns);
                let term = Term { turns, rating, event, excess: 0.0, variance, skew: 0.0, slope };
                let [bias, own, shared] = truth.parts(&term);
                Term { excess: bias + own.sqrt() * normal() + shared * errors[game / 9], ..term }
            };
            (0..games).map(game).collect()
        };
        let fitted = Noise::fit(&(0..3000).map(|index| player(index, 27)).collect::<Vec<_>>(), true);
        assert!((fitted.doubt_elo / doubt_elo - 1.0).abs() < 0.1, "{fitted:?}");
        assert!((fitted.doubt_slope - doubt_slope).abs() < 0.1 && (fitted.lasting - lasting).abs() < 0.15);
        for games in [2, 40] {
            let z: Vec<f64> = (0..1500).map(|index| fitted.z(&player(index, games))).collect();
            let (mean, deviation) = ((&z).mean(), z.std_dev());
            assert!(mean.abs() < 0.1 && (deviation - 1.0).abs() < 0.08, "{games} games: {mean}, {deviation}");
        }
    }

    #[test]
    fn a_long_upper_tail_does_not_inflate_z() {
        // A gamma distribution of shape 16 has mean 16, deviation 4 and skewness 1/2.
        let (scatter, gamma) =
            (Scatter { mean: 16.0, deviation: 4.0, skewness: 0.5 }, Gamma::new(16.0, 1.0).unwrap());
        for z in [-2.0, 0.0, 2.5, 4.0] {
            let excess = gamma.inverse_cdf(Normal::standard().cdf(z));
            assert!((scatter.z(excess) - z).abs() < 0.05 && (scatter.z(scatter.excess(z)) - z).abs() < 1e-9);
        }
    }
}
