//! The ratings of a group that come from the likelihood. They are sought side by side, so that they share
//! each pass over the group's play.

use indexmap::IndexMap;

use super::play::Play;
use crate::analysis::Side;
use crate::cancel::Cancelled;
use crate::fit::Fit;
use crate::fit::intrinsic::{FisherScoring, score_and_information, scored_for_strength, with_error};
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::definitions::Test;
use crate::scoring::predictor::SideForecast;
use crate::scoring::statistic::{Statistic, total_excess, total_per_point};
use crate::scoring::sums::GameSums;
use crate::stats::moments::weighted_sum;

#[derive(Default)]
pub(super) struct Estimates {
    pub direct: Option<RatingEstimate>,
    /// The rating at which the total error is as expected. It is rougher, and asks only how much the moves lose.
    pub by_error: Option<RatingEstimate>,
    /// How far the play was above the listed ratings, once those are on the fit's scale. The error also allows for each player being stronger
    /// or weaker than listed, so it is about players of those ratings in general.
    pub above_listed: Option<RatingEstimate>,
    /// The rating that a stronger engine's moves would get in these positions. Beyond it, the judge cannot tell good
    /// play from better. It takes a fit with a model of an engine's moves.
    pub ceiling: Option<f64>,
}

/// The score and the information for the rating, had an assisting engine made the side's moves.
fn as_engine(fit: &Fit, side: &SideForecast<'_>, rating: f64) -> Option<(f64, f64)> {
    let scored = scored_for_strength(fit.predictor(), side, rating);
    scored.turns.iter().zip(&side.turns).try_fold(
        (0.0, 0.0),
        |(score, information), (turn, (_, forecast))| {
            let mean = |weights: &[f64]| weighted_sum(weights, &turn.scores)[Test::Strength];
            Some((score + mean(&fit.predictor().q(forecast)?), information + mean(&turn.gradient)))
        },
    )
}

/// An offset of so many `points` with its error, given each game's player and its sums there.
fn offset_with_error(
    fit: &Fit,
    points: f64,
    players: Vec<Option<usize>>,
    games: Vec<GameSums>,
) -> RatingEstimate {
    let (information, mut by_player) = (score_and_information(&games).1, IndexMap::<_, Vec<GameSums>>::new());
    players.into_iter().zip(games).for_each(|(player, game)| by_player.entry(player).or_default().push(game));
    let sd = |games: &Vec<GameSums>| {
        fit.variances.strength.null_distribution(&Statistic::STRENGTH.terms(games)).sd
    };
    RatingEstimate::new(
        points,
        by_player.values().map(|games| sd(games).powi(2)).sum::<f64>().sqrt() / information,
    )
}

impl Estimates {
    /// `play` must have enough turns for a rating. `is_rated` says whether enough of them have a listed one.
    pub fn of(fit: &Fit, play: &Play<'_>, is_rated: bool) -> Result<Estimates, Cancelled> {
        let mut found = Estimates::default();
        let mut direct = Some(FisherScoring::of_rating(ModelRating::CENTRE.0));
        let mut above = is_rated.then(FisherScoring::of_offset);
        let mut ceiling = fit.engine_moves.as_ref().map(|_| FisherScoring::of_rating(fit.ratings[1]));
        let (error, of_error) =
            (Statistic::Test(Test::ScaledError), fit.variances.tests.get(&Test::ScaledError));
        let mut by_error = direct.filter(|_| of_error.is_some());
        while direct.or(by_error).or(above).or(ceiling).is_some() {
            let of_side = |side: &Side, forecast: &SideForecast<'_>| {
                let sums =
                    |rating: f64| GameSums::of(&scored_for_strength(fit.predictor(), forecast, rating));
                let listed = above.zip(fit.listed_on_scale(side)).map(|(points, listed)| listed + points.at);
                (
                    [direct, by_error].map(|search| Some(sums(search?.at))),
                    listed.map(|rating| (side.player_index, sums(rating))),
                    ceiling.and_then(|search| as_engine(fit, forecast, search.at)),
                )
            };
            let (own, listed, engines): (Vec<_>, Vec<_>, Vec<_>) = play.each(of_side)?.into_iter().collect();

            // A search that is done has had one more pass, for its error.
            let (own, errors): (Vec<_>, Vec<_>) = own.into_iter().map(|[own, error]| (own, error)).unzip();
            let [own, errors] = [own, errors].map(|games| Vec::from_iter(games.into_iter().flatten()));
            if let Some(done) = direct.take_if(|search| search.is_done()) {
                found.direct = Some(with_error(fit, done.at, &own));
            }
            direct.iter_mut().for_each(|search| search.step(score_and_information(&own)));

            let errors = error.terms(&errors);
            if let Some((done, variance)) = by_error.take_if(|search| search.is_done()).zip(of_error) {
                let se = variance.sd_given_strength(&errors) / total_per_point(&errors);
                found.by_error = Some(RatingEstimate::new(done.at, se));
            }
            by_error
                .iter_mut()
                .for_each(|search| search.step((total_excess(&errors), total_per_point(&errors))));

            let (players, listed): (_, Vec<_>) = listed.into_iter().flatten().unzip();
            match above.take_if(|search| search.is_done()) {
                Some(done) => found.above_listed = Some(offset_with_error(fit, done.at, players, listed)),
                None => above.iter_mut().for_each(|search| search.step(score_and_information(&listed))),
            }

            let total =
                engines.into_iter().flatten().fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            ceiling.iter_mut().for_each(|search| search.step(total));
            found.ceiling = found.ceiling.or(ceiling.take_if(|search| search.is_done()).map(|done| done.at));
        }
        Ok(found)
    }
}
