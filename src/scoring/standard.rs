//! What a player is measured against: a rating, and error bars for their pool and age.

use serde::{Deserialize, Serialize};

use crate::rating::ModelRating;

/// How one game's error bars differ from the variance model's, for its pool and its player's age.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjustment {
    /// f_τ in the docs: the factor on τ.
    pub doubt: f64,
    /// f_V: the factor on the variance at a known strength.
    pub dispersion: f64,
    /// β, which is added to the first weight of a likelihood ratio's `bias`.
    pub bias: f64,
}

impl Adjustment {
    pub const NONE: Adjustment = Adjustment { doubt: 1.0, dispersion: 1.0, bias: 0.0 };

    /// For a statistic that is no likelihood ratio.
    pub fn without_bias(self) -> Adjustment {
        Adjustment { bias: 0.0, ..self }
    }
}

/// What a player is measured against in one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standard {
    pub rating: ModelRating,
    pub adjustment: Adjustment,
}

impl From<ModelRating> for Standard {
    fn from(rating: ModelRating) -> Standard {
        Standard { rating, adjustment: Adjustment::NONE }
    }
}

impl Standard {
    /// The same for a player who is stronger by these points.
    pub fn raised(self, points: f64) -> Standard {
        Standard { rating: self.rating + points, ..self }
    }
}
