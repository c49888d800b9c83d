//! The direct intrinsic rating: the one under which a fit makes the moves played likeliest.

use super::Fit;
use crate::analysis::Side;
use crate::games::rating_scale::RatingScale;
use crate::parallel::Parallel;
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::LEAST_TURNS;
use crate::scoring::predictor::{Predictor, SideForecast};
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::{Statistic, total_excess, total_per_point};
use crate::scoring::sums::GameSums;
use crate::turn::Timing;

/// The search stops here. Flawless or senseless play has no likeliest rating.
const LIMITS: [f64; 2] = [0.0, 4500.0];
const LONGEST_STEP: f64 = 500.0;
const TOLERANCE_ELO: f64 = 0.05;
/// A search that has not settled after so many steps goes on by bisection, which always does.
const SCORING_STEPS: usize = 40;

/// The likelihood of some sides' moves as a function of the rating.
pub(crate) struct RatingLikelihood<'a> {
    pub(super) fit: &'a Fit,
    /// Each side with its forecasts, which serve every rating.
    pub games: Vec<(&'a Side, SideForecast<'a>)>,
}

/// The search for a likelihood's maximum by Fisher scoring.
#[derive(Clone, Copy)]
pub(crate) struct FisherScoring {
    pub at: f64,
    /// What the maximum is known to lie between.
    limits: [f64; 2],
    steps: usize,
    is_done: bool,
}

impl FisherScoring {
    pub fn of_rating(start: f64) -> FisherScoring {
        FisherScoring { at: start, limits: LIMITS, steps: 0, is_done: false }
    }

    /// For points that are added to ratings.
    pub fn of_offset() -> FisherScoring {
        FisherScoring {
            limits: LIMITS.map(|limit| limit - ModelRating::CENTRE.0),
            ..FisherScoring::of_rating(0.0)
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Moves on, given the score and the information where it is.
    pub fn step(&mut self, (score, information): (f64, f64)) {
        let step = (score / information.max(f64::MIN_POSITIVE)).clamp(-LONGEST_STEP, LONGEST_STEP);
        let earlier = self.at;
        self.limits[usize::from(score < 0.0)] = earlier.clamp(self.limits[0], self.limits[1]);
        let [low, high] = self.limits;
        self.at =
            if self.steps < SCORING_STEPS { (earlier + step).clamp(low, high) } else { low.midpoint(high) };
        self.steps += 1;
        self.is_done = self.at.is_nan() || (self.at - earlier).abs() < TOLERANCE_ELO;
    }
}

/// The score and the Fisher information for the rating.
pub(crate) fn score_and_information(games: &[GameSums]) -> (f64, f64) {
    let terms = Statistic::STRENGTH.terms(games);
    (total_excess(&terms), total_per_point(&terms))
}

/// Scores a side in every test but the likelihood ratios, which say nothing of its rating.
pub(crate) fn scored_for_strength<'a>(
    predictor: Predictor<'_>,
    side: &SideForecast<'a>,
    rating: f64,
) -> ScoredSide<'a> {
    ScoredSide::new(Predictor { engine_moves: None, ..predictor }, side, ModelRating(rating))
}

fn strength_sums(predictor: Predictor<'_>, sides: &[&SideForecast<'_>], rating: f64) -> Vec<GameSums> {
    sides.iter().par_map(|side| GameSums::of(&scored_for_strength(predictor, side, rating))).collect()
}

/// The rating at which these sides' moves are likeliest.
pub(super) fn likeliest_rating(predictor: Predictor<'_>, sides: &[&SideForecast<'_>]) -> f64 {
    let mut search = FisherScoring::of_rating(ModelRating::CENTRE.0);
    while !search.is_done() {
        search.step(score_and_information(&strength_sums(predictor, sides, search.at)));
    }
    search.at
}

/// The likeliest `rating` with its error, given the games' sums there. The error allows for dependence within games,
/// and not for form: it is about how these games were played.
pub(crate) fn with_error(fit: &Fit, rating: f64, games: &[GameSums]) -> RatingEstimate {
    let sd = fit.variances.strength.sd_given_strength(&Statistic::STRENGTH.terms(games));
    RatingEstimate::new(rating, sd / score_and_information(games).1)
}

impl Fit {
    /// The timing under which intrinsic ratings are given: the fit's own speed and pool, and no clocks. The model excuses
    /// haste, and a rating of the moves must not.
    pub(crate) fn usual_timing(&self) -> Timing {
        Timing { speed: self.speed, is_online: self.scale == RatingScale::Online, clock: None }
    }

    /// The side, with the [usual timing](Fit::usual_timing) in place of its own.
    pub(crate) fn untimed(&self, side: &Side) -> Side {
        let mut side = side.clone();
        side.turns.iter_mut().for_each(|turn| turn.situation.timing = self.usual_timing());
        side
    }
}

impl<'a> RatingLikelihood<'a> {
    pub fn new(fit: &'a Fit, sides: &[&'a Side]) -> RatingLikelihood<'a> {
        let forecast =
            |&side: &&'a Side| (side, fit.predictor().forecast_side(&side.turns, side.field_key()));
        RatingLikelihood { fit, games: sides.iter().par_map(forecast).collect() }
    }

    /// The rating of the sides that are `chosen`, if they have enough turns.
    pub fn rating_of(&self, chosen: impl Fn(&Side) -> bool) -> Option<RatingEstimate> {
        let sides = Vec::from_iter(self.games.iter().filter(|(side, _)| chosen(side)).map(|(_, side)| side));
        (sides.iter().map(|side| side.turns.len()).sum::<usize>() >= LEAST_TURNS).then(|| {
            let rating = likeliest_rating(self.fit.predictor(), &sides);
            with_error(self.fit, rating, &strength_sums(self.fit.predictor(), &sides, rating))
        })
    }

    /// The player's own strength, given the time that they had.
    pub fn rating(&self) -> Option<RatingEstimate> {
        self.rating_of(|_| true)
    }

    /// What `work` makes of the likelihood under the [usual timing](Fit::usual_timing). `None` if this is that.
    pub fn if_untimed<T>(&self, work: impl FnOnce(&RatingLikelihood<'_>) -> T) -> Option<T> {
        let mut turns = self.games.iter().flat_map(|(side, _)| &side.turns);
        turns.any(|turn| turn.situation.timing != self.fit.usual_timing()).then(|| {
            let sides = Vec::from_iter(self.games.iter().map(|(side, _)| self.fit.untimed(side)));
            work(&RatingLikelihood::new(self.fit, &Vec::from_iter(&sides)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_the_maximum_even_if_the_information_is_far_too_small() {
        for information in [1.0, 0.5, 0.01] {
            let mut search = FisherScoring::of_rating(2200.0);
            while !search.is_done() {
                search.step((2345.0 - search.at, information));
            }
            assert!((search.at - 2345.0).abs() < 2.0 * TOLERANCE_ELO, "{information}: {}", search.at);
        }
    }
}
