//! The kinds of rating. They are separate types because the same number means another strength in each.

use std::ops::Add;

use serde::Serialize;

use crate::stats::normal::critical_z;

/// A rating as a game, a roster or the user gives it, on the scale of its own pool and date.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct ListedRating(pub f64);

/// A rating on a fit's own scale. Models take no other. `Fit::standard` converts a listed rating.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct ModelRating(pub f64);

impl ListedRating {
    /// The same number on the scale of the fits, whatever its date.
    pub fn at_face_value(self) -> ModelRating {
        ModelRating(self.0)
    }
}

impl From<u16> for ListedRating {
    fn from(rating: u16) -> ListedRating {
        ListedRating(rating.into())
    }
}

impl ModelRating {
    /// The rating whose [`ModelRating::standardised`] is 0.
    pub const CENTRE: ModelRating = ModelRating(2200.0);
    /// The rating points in one unit of standardised rating.
    pub const UNIT: f64 = 400.0;

    /// The nearest rating that many people have. A curve in the rating says nothing far from its data.
    pub fn among_people(self) -> ModelRating {
        ModelRating(self.0.clamp(1200.0, 2900.0))
    }

    /// R′ in the docs: (rating − 2200) / 400. Parameters that depend on the rating are functions of this.
    pub fn standardised(self) -> f64 {
        (self.0 - ModelRating::CENTRE.0) / ModelRating::UNIT
    }
}

impl Add<f64> for ModelRating {
    type Output = ModelRating;

    fn add(self, points: f64) -> ModelRating {
        ModelRating(self.0 + points)
    }
}

/// An estimate in rating points, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatingEstimate {
    /// The estimate.
    pub rating: f64,
    /// Its standard error.
    pub se: f64,
    /// Its interval.
    pub interval: [f64; 2],
}

impl RatingEstimate {
    pub(crate) fn new(rating: f64, se: f64) -> RatingEstimate {
        RatingEstimate { rating, se, interval: [-se, se].map(|se| rating + critical_z(0.95) * se) }
    }

    pub(crate) fn covers(&self, value: f64) -> bool {
        (self.interval[0]..=self.interval[1]).contains(&value)
    }

    /// The difference from an independent estimate.
    pub(crate) fn minus(&self, other: &RatingEstimate) -> RatingEstimate {
        RatingEstimate::new(self.rating - other.rating, self.se.hypot(other.se))
    }
}
