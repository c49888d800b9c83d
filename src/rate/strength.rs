//! What some turns say of a rating, in a form that can be added up.

use std::iter::Sum;

use crate::rating::RatingEstimate;

/// Turns that were each scored at a rating near the true one. One step of Fisher scoring then gives their own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strength {
    pub turns: usize,
    /// The Fisher information, and its sum weighted by the ratings at which the turns were scored.
    pub information: f64,
    pub scored_at: f64,
    /// The derivative of the log-likelihood by the rating, and its variance.
    pub score: f64,
    pub variance: f64,
}

impl Sum for Strength {
    fn sum<I: Iterator<Item = Strength>>(all: I) -> Strength {
        all.fold(Strength::default(), |sum, own| Strength {
            turns: sum.turns + own.turns,
            information: sum.information + own.information,
            scored_at: sum.scored_at + own.scored_at,
            score: sum.score + own.score,
            variance: sum.variance + own.variance,
        })
    }
}

impl Strength {
    /// The mean rating at which they were scored.
    pub fn level(&self) -> f64 {
        self.scored_at / self.information
    }

    /// The rating of these turns alone.
    pub fn rating(&self) -> RatingEstimate {
        RatingEstimate::new(
            (self.scored_at + self.score) / self.information,
            self.variance.sqrt() / self.information,
        )
    }

    /// How far they lie above their level, given that such parts truly differ from it with this standard deviation.
    pub fn pooled(&self, spread: f64) -> RatingEstimate {
        let noise = self.variance / self.information.powi(2);
        let believed = spread.powi(2) / (spread.powi(2) + noise);
        RatingEstimate::new(believed * self.score / self.information, (believed * noise).sqrt())
    }
}

#[cfg(test)]
impl Strength {
    /// A game of 30 turns that alone gives this rating, with this error.
    pub fn of_game(rating: f64, se: f64) -> Strength {
        let information = se.powi(-2);
        let (scored_at, score) = (2000.0 * information, (rating - 2000.0) * information);
        Strength { turns: 30, information, scored_at, score, variance: information }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_believed_as_far_as_its_error_allows() {
        let four: Strength =
            [2100.0, 2300.0, 2500.0, 2700.0].map(|own| Strength::of_game(own, 300.0)).into_iter().sum();
        let (alone, pooled) = (four.rating(), four.pooled(75.0));
        for (found, expected) in
            [(alone.rating, 2400.0), (alone.se, 150.0), (pooled.rating, 80.0), (pooled.se, 67.082)]
        {
            assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
        }
    }
}
