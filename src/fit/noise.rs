//! How far real players stray from the model. See "Error bars" in `docs/method.md`.
//!
//! The textbook variance treats turns as independent and the listed rating as exact. Neither
//! holds, and the second error grows with the number of turns, so no constant factor mends it.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::neldermead::NelderMead;
use serde::{Deserialize, Serialize};

use super::evidence::Term;
use crate::model::strength;

/// A weak prior on the unknowns, as their centres and deviations: it keeps a calibration on few
/// players from claiming narrow error bars, and hardly moves one on hundreds.
const PRIOR: [(f64, f64); 4] = [(0.0, 0.3), (-4.4, 1.0), (4.7, 0.4), (-0.2, 0.25)];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Noise {
    /// A game of n turns has the textbook variance times `per_turn + correlation · (n − 1)`.
    pub per_turn: f64,
    pub correlation: f64,
    /// The deviation of true strength from a listed rating of 2200.
    pub doubt_elo: f64,
    /// The change in the logarithm of that deviation for each 400 points.
    pub doubt_slope: f64,
    /// Any further, independent doubt about one player's rating.
    #[serde(skip)]
    extra_elo: f64,
}

impl Noise {
    pub fn doubt(&self, rating: f64) -> f64 {
        (self.doubt_elo * (self.doubt_slope * strength(rating)).exp()).hypot(self.extra_elo)
    }

    pub fn widened(&self, extra_elo: f64) -> Noise {
        Noise { extra_elo, ..*self }
    }

    /// The variance of a game by itself, and the deviation that all of a player's games share.
    fn parts(&self, game: &Term) -> (f64, f64) {
        let own = game.variance * (self.per_turn + self.correlation * (game.turns - 1.0));
        (own.max(1e-12), game.slope * self.doubt(game.rating))
    }

    /// The standard deviation of one player's sum over these games.
    pub fn deviation(&self, games: &[Term]) -> f64 {
        let (own, shared) = games
            .iter()
            .map(|game| self.parts(game))
            .fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        (own + shared * shared).sqrt()
    }

    pub fn z(&self, games: &[Term]) -> f64 {
        games.iter().map(|game| game.excess).sum::<f64>() / self.deviation(games)
    }

    /// −2 ln L of one player's games, as jointly normal, by the Sherman–Morrison formula.
    fn misfit(&self, games: &[Term]) -> f64 {
        let (mut misfit, mut precision, mut lean) = (0.0, 1.0, 0.0);
        // A game of very few turns is far from normal, and one blunder in it would rule the fit.
        for game in games.iter().filter(|game| game.turns >= 5.0) {
            let (own, shared) = self.parts(game);
            misfit += own.ln() + game.excess * game.excess / own;
            precision += shared * shared / own;
            lean += shared * game.excess / own;
        }
        misfit + precision.ln() - lean * lean / precision
    }

    fn from_unknowns(at: &[f64]) -> Noise {
        Noise {
            per_turn: at[0].exp(),
            correlation: at[1].exp(),
            doubt_elo: at[2].exp(),
            doubt_slope: at[3],
            extra_elo: 0.0,
        }
    }

    /// Fits the noise to players, each given as the terms of their games.
    pub fn fit(players: &[Vec<Term>]) -> Noise {
        let start = PRIOR.map(|(centre, _)| centre).to_vec();
        let corner = |moved: usize| {
            start.iter().enumerate().map(|(index, value)| value + 0.3 * f64::from(index == moved)).collect()
        };
        let search = || -> Result<_, Error> {
            let solver = NelderMead::new((0..=PRIOR.len()).map(corner).collect()).with_sd_tolerance(1e-7)?;
            Ok(Executor::new(Players(players), solver)
                .configure(|state| state.max_iters(1000))
                .run()?
                .state
                .best_param)
        };
        Noise::from_unknowns(
            &search().ok().flatten().expect("the cost cannot fail, and the tolerance is positive"),
        )
    }
}

struct Players<'a>(&'a [Vec<Term>]);

impl CostFunction for Players<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        let noise = Noise::from_unknowns(at);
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
    use statrs::distribution::{ContinuousCDF, Normal};
    use statrs::statistics::Statistics;

    use super::*;

    #[test]
    fn known_noise_is_recovered_and_gives_unit_z_at_any_number_of_games() {
        let truth =
            Noise { per_turn: 1.1, correlation: 0.02, doubt_elo: 170.0, doubt_slope: -0.5, extra_elo: 0.0 };
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut normal = || Normal::standard().inverse_cdf(random.random_range(1e-9..1.0));
        let mut player = |index: usize, games: usize| -> Vec<Term> {
            let (rating, error) = (1600.0 + (index % 12) as f64 * 100.0, normal());
            let game = |game: usize| {
                let turns = 8.0 + ((game + index) % 7) as f64 * 8.0;
                let term = Term { turns, rating, excess: 0.0, variance: 0.18 * turns, slope: 2e-4 * turns };
                let (own, shared) = truth.parts(&term);
                Term { excess: own.sqrt() * normal() + shared * error, ..term }
            };
            (0..games).map(game).collect()
        };
        let fitted = Noise::fit(&(0..1500).map(|index| player(index, 9)).collect::<Vec<_>>());
        assert!(
            (fitted.doubt_elo / 170.0 - 1.0).abs() < 0.1 && (fitted.doubt_slope + 0.5).abs() < 0.1,
            "{fitted:?}"
        );
        for games in [2, 40] {
            let deviation = (0..1500).map(|index| fitted.z(&player(index, games))).std_dev();
            assert!((deviation - 1.0).abs() < 0.08, "{games} games: {deviation}");
        }
    }
}
