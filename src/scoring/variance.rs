//! The variance model: how far real players stray from what is expected of them. See "Error bars"
//! in `docs/method.md`, whose symbols are given here.
//!
//! The textbook variance treats turns as independent and the listed rating as exact. Neither
//! holds, and the second error grows with the number of turns, so no constant factor mends it.

use indexmap::IndexMap;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::null::NullDistribution;
use super::standard::Adjustment;
use super::statistic::{GameTerm, total_excess, total_per_point};
use crate::rating::ModelRating;

const ELITE: ModelRating = ModelRating(2400.0);

/// The parameters for one statistic. A fit file has them under `noise`, by the names in the attributes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct VarianceModel {
    /// a: a game of n turns has its textbook variance times a + ρ·(n − 1).
    pub per_turn: f64,
    /// ρ: the covariance of two turns of one game, in units of a turn's textbook variance.
    pub correlation: f64,
    /// τ(2200): the standard deviation of true strength around a rating of 2200.
    #[serde(rename = "doubt_elo")]
    pub rating_sd_at_centre: f64,
    /// The change in ln τ for each 400 rating points.
    #[serde(rename = "doubt_slope")]
    pub rating_sd_slope: f64,
    /// k: the share of τ² that lasts from one event to the next. The rest is form.
    #[serde(rename = "lasting")]
    pub lasting_share: f64,
    /// b₀ and b₁: the mean excess of a turn, in standard deviations of one turn, is b₀ + b₁·R′.
    pub bias: [f64; 2],
    /// ω: the standard deviation of b₀ among players of one true strength, which is a matter of their style. A statistic
    /// needs it if it is freed of strength, since τ can then no longer stand for all that sets a player apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<f64>,
    /// b₂: what the mean excess of a turn gains for each 400 points above [`ELITE`]. A statistic with a `style` has it,
    /// since the very best players are more like an engine than a line through the others says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elite_bias: Option<f64>,
}

/// What one game adds to the null distribution.
#[derive(Clone, Copy)]
pub(crate) struct GameParts {
    /// Its mean excess.
    pub mean: f64,
    /// Its variance if the player's true strength were known.
    pub variance: f64,
    /// E_g in the docs: how far one standard deviation of true strength and of style moves its sum.
    pub player_effect: f64,
}

/// A game's mean excess is these numbers, weighted by b₀, b₁ and b₂.
pub(crate) fn bias_regressors(game: &GameTerm<'_>) -> Vector3<f64> {
    let standardised = game.rating.standardised();
    Vector3::new(1.0, standardised, (standardised - ELITE.standardised()).max(0.0))
        * (game.variance * game.turns).sqrt()
}

impl VarianceModel {
    /// τ(R): the standard deviation of true strength around this rating.
    pub fn rating_sd(&self, rating: ModelRating) -> f64 {
        self.rating_sd_at_centre * (self.rating_sd_slope * rating.standardised()).exp()
    }

    /// Multiplies the standard deviation of every sum by `factor`.
    pub fn widen(&mut self, factor: f64) {
        self.per_turn *= factor * factor;
        self.correlation *= factor * factor;
        self.rating_sd_at_centre *= factor;
        self.style = self.style.map(|style| style * factor);
    }

    pub fn is_possible(&self) -> bool {
        self.per_turn > 0.0
            && self.correlation >= 0.0
            && self.style.is_none_or(|style| style > 0.0)
            && (0.0..=1.0).contains(&self.lasting_share)
    }

    pub fn parts(&self, game: &GameTerm<'_>) -> GameParts {
        let Adjustment { doubt, dispersion, bias } = game.adjustment;
        let variance = game.variance * (self.per_turn + self.correlation * (game.turns - 1.0));
        let of_strength = game.per_point * self.rating_sd(game.rating) * doubt;
        GameParts {
            mean: bias_regressors(game).dot(&Vector3::new(
                self.bias[0] + bias,
                self.bias[1],
                self.elite_bias.unwrap_or_default(),
            )),
            variance: (variance * dispersion).max(1e-18),
            player_effect: self
                .style
                .map_or(of_strength, |style| of_strength.hypot(style * bias_regressors(game)[0])),
        }
    }

    /// The null distribution of one player's total excess over these games. `extra_rating_sd` is u:
    /// any further uncertainty about this player's rating, in points, independent of τ.
    pub fn null_distribution(&self, games: &[GameTerm<'_>], extra_rating_sd: f64) -> NullDistribution {
        let (mut mean, mut variance, mut events) = (0.0, 0.0, IndexMap::new());
        for game in games {
            let parts = self.parts(game);
            mean += parts.mean;
            variance += parts.variance;
            *events.entry(game.event).or_insert(0.0) += parts.player_effect;
        }
        let lasting = self.lasting_share * events.values().sum::<f64>().powi(2);
        let form = (1.0 - self.lasting_share) * events.values().map(|effect| effect * effect).sum::<f64>();
        variance += lasting + form + (extra_rating_sd * total_per_point(games)).powi(2);
        // Negative skewness is ignored, since allowing for it would raise a high z.
        let third_moment = games.iter().map(|game| game.third_moment).sum::<f64>().max(0.0);
        NullDistribution { mean, sd: variance.sqrt(), skewness: third_moment / variance.powf(1.5) }
    }

    /// One player's z over these games.
    pub fn z(&self, games: &[GameTerm<'_>], extra_rating_sd: f64) -> f64 {
        self.null_distribution(games, extra_rating_sd).z(total_excess(games))
    }

    /// The standard deviation of the total over these games, if the true strength were known.
    pub fn sd_given_strength(&self, games: &[GameTerm<'_>]) -> f64 {
        games.iter().map(|game| self.parts(game).variance).sum::<f64>().sqrt()
    }
}
