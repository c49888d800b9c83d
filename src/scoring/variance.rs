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
use super::statistic::{GameTerm, total_excess};
use crate::rating::ModelRating;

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
    /// b: a turn's mean excess, in its own standard deviations, is b₀ + b₁·R′ + b₂·R′².
    pub bias: [f64; 3],
    /// ω: the standard deviation of that mean among players of one true strength, which is a matter of their style. A
    /// statistic needs it if it is freed of strength, since τ can then no longer stand for all that sets a player apart.
    pub style: f64,
}

/// What one game adds to the null distribution.
#[derive(Clone, Copy)]
pub(crate) struct GameParts {
    /// Its mean excess.
    pub mean: f64,
    /// Its variance if the player's true strength and style were known.
    pub variance: f64,
    /// L_g in the docs: how far its sum is moved by one standard deviation of all that lasts from event to event.
    pub lasting: f64,
    /// F_g: the same for the player's form, and the field.
    pub passing: f64,
}

/// A game's mean excess is these numbers, weighted by b.
pub(crate) fn bias_regressors(game: &GameTerm<'_>) -> Vector3<f64> {
    let standardised = game.rating.among_people().standardised();
    Vector3::new(1.0, standardised, standardised * standardised) * game.per_style()
}

impl VarianceModel {
    /// τ(R): the standard deviation of true strength around this rating.
    pub fn rating_sd(&self, rating: ModelRating) -> f64 {
        self.rating_sd_at_centre * (self.rating_sd_slope * rating.standardised()).exp()
    }

    pub fn is_possible(&self) -> bool {
        self.per_turn > 0.0
            && self.rating_sd_at_centre > 0.0
            && self.correlation >= 0.0
            && self.style >= 0.0
            && (0.0..=1.0).contains(&self.lasting_share)
    }

    pub fn parts(&self, game: &GameTerm<'_>) -> GameParts {
        let Adjustment { doubt, dispersion, shift, rating_sd, field_sd, style, style_sd } = game.adjustment;
        let squared =
            |points: f64, style: f64| (points * game.per_point).powi(2) + (style * game.per_style()).powi(2);
        let own = squared(doubt * self.rating_sd((game.rating + shift).among_people()), self.style);
        GameParts {
            mean: bias_regressors(game).dot(&Vector3::from(self.bias))
                + style * game.per_style()
                + shift * game.per_point,
            variance: (game.variance * (self.per_turn + self.correlation * (game.turns - 1.0)) * dispersion)
                .max(1e-18),
            lasting: (self.lasting_share * own + squared(rating_sd, 0.0)).sqrt(),
            passing: ((1.0 - self.lasting_share) * own + squared(field_sd, style_sd)).sqrt(),
        }
    }

    /// The null distribution of one player's total excess over these games.
    pub fn null_distribution(&self, games: &[GameTerm<'_>]) -> NullDistribution {
        let (mut mean, mut variance, mut lasting, mut events) = (0.0, 0.0, 0.0, IndexMap::new());
        for game in games {
            let parts = self.parts(game);
            mean += parts.mean;
            variance += parts.variance;
            lasting += parts.lasting;
            *events.entry(game.event).or_insert(0.0) += parts.passing;
        }
        variance += lasting * lasting + events.values().map(|passing| passing * passing).sum::<f64>();
        // Negative skewness is ignored, since allowing for it would raise a high z.
        let third_moment = games.iter().map(|game| game.third_moment).sum::<f64>().max(0.0);
        NullDistribution { mean, sd: variance.sqrt(), skewness: third_moment / variance.powf(1.5) }
    }

    /// One player's z over these games.
    pub fn z(&self, games: &[GameTerm<'_>]) -> f64 {
        self.null_distribution(games).z(total_excess(games))
    }

    /// The standard deviation of the total over these games, if the true strength were known.
    pub fn sd_given_strength(&self, games: &[GameTerm<'_>]) -> f64 {
        games.iter().map(|game| self.parts(game).variance).sum::<f64>().sqrt()
    }
}
