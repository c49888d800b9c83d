//! The direct intrinsic rating: the one under which a fit makes the moves played likeliest.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Fit;
use crate::analysis::Side;
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::LEAST_TURNS;
use crate::scoring::definitions::Test;
use crate::scoring::predictor::{Predictor, SideForecast};
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::{Statistic, total_excess, total_per_point};
use crate::scoring::sums::GameSums;
use crate::stats::moments::weighted_sum;

/// The search stops here. Flawless or senseless play has no likeliest rating.
const LIMITS: [f64; 2] = [0.0, 4500.0];
const LONGEST_STEP: f64 = 500.0;
const TOLERANCE_ELO: f64 = 0.05;
const MOST_STEPS: usize = 40;

/// The likelihood of some sides' moves as a function of the rating.
pub(crate) struct RatingLikelihood<'a> {
    pub(super) fit: &'a Fit,
    /// Each side with its forecasts, which serve every rating.
    pub games: Vec<(&'a Side, SideForecast<'a>)>,
}

/// Maximises a likelihood by Fisher scoring. `score` gives its score and information at a point.
fn solve(start: f64, [low, high]: [f64; 2], score: impl Fn(f64) -> (f64, f64)) -> f64 {
    let mut at = start;
    for _ in 0..MOST_STEPS {
        let (score, information) = score(at);
        let step = (score / information.max(f64::MIN_POSITIVE)).clamp(-LONGEST_STEP, LONGEST_STEP);
        let earlier = at;
        at = (at + step).clamp(low, high);
        if (at - earlier).abs() < TOLERANCE_ELO {
            break;
        }
    }
    at
}

/// The score and the Fisher information for the rating.
pub(crate) fn score_and_information(games: &[GameSums]) -> (f64, f64) {
    let terms = Statistic::STRENGTH.terms(games);
    (total_excess(&terms), total_per_point(&terms))
}

/// Every test's sums but for the likelihood ratios, which are not needed.
fn strength_sums(predictor: Predictor<'_>, sides: &[&SideForecast<'_>], rating: f64) -> Vec<GameSums> {
    let predictor = Predictor { engine_moves: None, ..predictor };
    sides
        .par_iter()
        .map(|side| GameSums::of(&ScoredSide::new(predictor, side, ModelRating(rating))))
        .collect()
}

/// The rating at which these sides' moves are likeliest.
pub(super) fn likeliest_rating(predictor: Predictor<'_>, sides: &[&SideForecast<'_>]) -> f64 {
    solve(ModelRating::CENTRE.0, LIMITS, |rating| {
        score_and_information(&strength_sums(predictor, sides, rating))
    })
}

impl<'a> RatingLikelihood<'a> {
    pub fn new(fit: &'a Fit, sides: &[&'a Side]) -> RatingLikelihood<'a> {
        let forecast =
            |&side: &&'a Side| (side, fit.predictor().forecast_side(&side.turns, side.event_key()));
        RatingLikelihood { fit, games: sides.par_iter().map(forecast).collect() }
    }

    /// Scores each side for which `rating` gives one. The ratio tests are not needed, and are skipped.
    fn scored(&self, rating: impl Fn(&Side) -> Option<ModelRating> + Sync) -> Vec<ScoredSide<'a>> {
        let predictor = Predictor { engine_moves: None, ..self.fit.predictor() };
        self.games
            .par_iter()
            .filter_map(|(side, forecast)| Some(ScoredSide::new(predictor, forecast, rating(side)?)))
            .collect()
    }

    fn sums(&self, rating: impl Fn(&Side) -> Option<ModelRating> + Sync) -> Vec<GameSums> {
        self.scored(rating).par_iter().map(GameSums::of).collect()
    }

    fn has_enough(&self, chosen: impl Fn(&Side) -> bool) -> bool {
        let games = self.games.iter().filter(|(side, _)| chosen(side));
        games.map(|(side, _)| side.turns.len()).sum::<usize>() >= LEAST_TURNS
    }

    /// The rating of the sides that are `chosen`. Its error allows for dependence within games, and
    /// not for form: it is about how these games were played.
    pub fn rating_of(&self, chosen: impl Fn(&Side) -> bool + Sync) -> Option<RatingEstimate> {
        self.has_enough(&chosen).then(|| {
            let sides =
                Vec::from_iter(self.games.iter().filter(|(side, _)| chosen(side)).map(|(_, side)| side));
            let rating = likeliest_rating(self.fit.predictor(), &sides);
            let games = strength_sums(self.fit.predictor(), &sides, rating);
            let sd = self.fit.variances.strength.sd_given_strength(&Statistic::STRENGTH.terms(&games));
            RatingEstimate::new(rating, sd / score_and_information(&games).1)
        })
    }

    pub fn rating(&self) -> Option<RatingEstimate> {
        self.rating_of(|_| true)
    }

    /// How far the play was above the ratings as they are listed. The error also allows for each player
    /// being stronger or weaker than listed, so it is about players of those ratings in general.
    pub fn above_listed(&self) -> Option<RatingEstimate> {
        self.has_enough(|side| side.rating.is_some()).then(|| {
            let at = |points: f64| self.sums(|side| Some(side.rating?.at_face_value() + points));
            let limits = LIMITS.map(|limit| limit - ModelRating::CENTRE.0);
            let points = solve(0.0, limits, |points| score_and_information(&at(points)));
            let (games, mut players) = (at(points), IndexMap::<_, Vec<GameSums>>::new());
            let rated = self.games.iter().filter(|(side, _)| side.rating.is_some());
            for ((side, _), game) in rated.zip(&games) {
                players.entry(side.player_index).or_default().push(game.clone());
            }
            let variance = |games: &Vec<GameSums>| {
                self.fit
                    .variances
                    .strength
                    .null_distribution(&Statistic::STRENGTH.terms(games), 0.0)
                    .sd
                    .powi(2)
            };
            let sd = players.values().map(variance).sum::<f64>().sqrt();
            RatingEstimate::new(points, sd / score_and_information(&games).1)
        })
    }

    /// The rating that a stronger engine's moves would get in these positions. Beyond it, the judge cannot
    /// tell good play from better. `None` for a fit without a model of an engine's moves.
    pub fn ceiling(&self) -> Option<f64> {
        self.fit.engine_moves.as_ref()?;
        let turns = self.games.iter().flat_map(|(_, side)| &side.turns);
        let q: Vec<Vec<f64>> = turns.filter_map(|(_, forecast)| self.fit.predictor().q(forecast)).collect();
        Some(solve(self.fit.ratings[1], LIMITS, |rating| {
            let sides = self.scored(|_| Some(ModelRating(rating)));
            let turns = sides.iter().flat_map(|side| &side.turns).zip(&q);
            turns.fold((0.0, 0.0), |(score, information), (turn, q)| {
                (
                    score + weighted_sum(q, &turn.scores)[Test::Strength],
                    information + weighted_sum(&turn.gradient, &turn.scores)[Test::Strength],
                )
            })
        }))
    }
}
