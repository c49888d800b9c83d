//! What a player is measured against: a rating, and all that is known of how far it may be wrong.
//! See "What is known of a player's strength" in `docs/method.md`.

use serde::{Deserialize, Serialize};

use crate::rating::ModelRating;

/// What is known of a player without any rating: the mean and the standard deviation of their strength.
const ANYBODY: (ModelRating, f64) = (ModelRating(2000.0), 500.0);

/// How one game's null distribution differs from the variance model's. Strengths are in rating points, and styles in
/// standard deviations of one turn's score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjustment {
    /// f_τ in the docs: the factor on τ, for the pool and the age.
    pub doubt: f64,
    /// f_V: the factor on the variance at a known strength.
    pub dispersion: f64,
    /// Δ: how much stronger the player is expected to be than the rating at which the moves are scored.
    pub shift: f64,
    /// u: the standard deviation of a further error in this player's rating.
    pub rating_sd: f64,
    /// v: that of an error which the whole field's ratings share.
    pub field_sd: f64,
    /// β: the style of the pool and the field, which moves the likelihood ratios alone.
    pub style: f64,
    /// ψ: the standard deviation of β.
    pub style_sd: f64,
}

impl Adjustment {
    pub const NONE: Adjustment = Adjustment {
        doubt: 1.0,
        dispersion: 1.0,
        shift: 0.0,
        rating_sd: 0.0,
        field_sd: 0.0,
        style: 0.0,
        style_sd: 0.0,
    };

    /// For a statistic that is no likelihood ratio.
    pub fn without_style(self) -> Adjustment {
        Adjustment { style: 0.0, style_sd: 0.0, ..self }
    }

    /// The standard deviation of all doubt about the strength beyond τ.
    pub fn further_sd(self) -> f64 {
        self.rating_sd.hypot(self.field_sd)
    }
}

/// What a player is measured against in one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standard {
    /// The rating at which the moves are scored.
    pub rating: ModelRating,
    pub adjustment: Adjustment,
}

impl From<ModelRating> for Standard {
    fn from(rating: ModelRating) -> Standard {
        Standard { rating, adjustment: Adjustment::NONE }
    }
}

impl Standard {
    /// The strength that the player is expected to have.
    pub fn centre(self) -> ModelRating {
        self.rating + self.adjustment.shift
    }

    /// The same for a player who is stronger by these points.
    pub fn raised(self, points: f64) -> Standard {
        Standard { rating: self.rating + points, ..self }
    }

    /// The same expectation, for moves that are scored at another rating.
    pub fn scored_at(self, rating: ModelRating) -> Standard {
        Standard { rating, adjustment: Adjustment { shift: self.centre().0 - rating.0, ..self.adjustment } }
    }

    /// For a player of any strength, in a pool that has this `adjustment`.
    pub fn rating_free(adjustment: Adjustment) -> Standard {
        let (rating, rating_sd) = ANYBODY;
        Standard {
            rating,
            adjustment: Adjustment { doubt: 1.0, shift: 0.0, rating_sd, field_sd: 0.0, ..adjustment },
        }
    }
}
