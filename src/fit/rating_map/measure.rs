//! Measuring a rating map: a regression of how far each player-event was played above its mapped rating.

use indexmap::IndexMap;

use super::{RatingMap, age_doubt, age_regressors, date_regressors, line_regressors, telling_age};
use crate::analysis::Side;
use crate::fit::intrinsic::score_and_information;
use crate::fit::out_of_fold::OutOfFold;
use crate::fit::variance;
use crate::parallel::Parallel;
use crate::rating::ListedRating;
use crate::scoring::predictor::Predictor;
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::Statistic;
use crate::scoring::sums::{GameSums, total_turns};
use crate::scoring::variance::VarianceModel;
use crate::stats::NotConverged;
use crate::stats::regression::{Coefficient, fitted, ridge};

/// The regression is linear only near the truth, so it is repeated from where it ended: until no coefficient
/// moves by this many points, or by this share of its standard error.
const TOLERANCE: f64 = 5.0;
const TOLERANCE_IN_ERRORS: f64 = 0.2;
const MOST_STEPS: usize = 20;
const FAILURE: NotConverged = NotConverged("the rating map");
/// One step of Fisher scoring says little of a rating that is further off than this.
const LONGEST_STEP: f64 = 800.0;
const LEAST_TURNS: usize = 30;
/// The model may be off for its own pool, and otherwise for a background from another engine. Each gets
/// a line with this prior, which keeps that error out of the map and is then dropped.
const NUISANCE_PRIOR: [Coefficient; 2] = [Coefficient(0.0, 300.0), Coefficient(0.0, 100.0)];

/// One player's games in one event and pool.
struct PlayerEvent<'a> {
    games: Vec<&'a OutOfFold<'a>>,
    pool: usize,
    is_background: bool,
}

/// How far a player-event was played above its mapped rating, with its age left aside.
pub(in crate::fit) struct Residual<'a> {
    /// The middle game, which stands for all.
    side: &'a Side,
    rating: ListedRating,
    points: f64,
    games: Vec<GameSums>,
}

/// The two parts of a residual's error, in rating points.
#[derive(Clone, Copy)]
struct Errors {
    /// Its standard error, were the true strength known.
    of_play: f64,
    /// That strength's standard deviation.
    of_strength: f64,
}

impl Residual<'_> {
    fn errors(&self, strength: &VarianceModel) -> Errors {
        let (terms, middle) = (Statistic::STRENGTH.terms(&self.games), &self.games[self.games.len() / 2]);
        let information = score_and_information(&self.games).1;
        Errors {
            of_play: strength.sd_given_strength(&terms) / information,
            of_strength: strength.rating_sd(middle.rating),
        }
    }

    fn se(&self, strength: &VarianceModel) -> f64 {
        let Errors { of_play, of_strength } = self.errors(strength);
        of_play.hypot(of_strength)
    }
}

fn player_events<'a>(players: &'a [Vec<OutOfFold<'a>>], is_background: bool) -> Vec<PlayerEvent<'a>> {
    let mut events: IndexMap<_, Vec<&OutOfFold<'_>>> = IndexMap::new();
    for (player, games) in players.iter().enumerate() {
        games
            .iter()
            .for_each(|game| events.entry((player, &game.forecast.event, game.pool)).or_default().push(game));
    }
    events.into_iter().map(|((.., pool), games)| PlayerEvent { games, pool, is_background }).collect()
}

impl RatingMap {
    /// The date's coefficients, each further pool's line, and the two lines that are dropped.
    fn unknowns(&self) -> Vec<Coefficient> {
        let lines = self.pools[1..].iter().flat_map(|pool| pool.line);
        self.date.into_iter().chain(lines).chain(NUISANCE_PRIOR).chain(NUISANCE_PRIOR).collect()
    }

    fn regressors(&self, event: &PlayerEvent<'_>, side: &Side, rating: ListedRating) -> Vec<f64> {
        let is_on = (1..self.pools.len()).map(|pool| pool == event.pool).chain([true, event.is_background]);
        let lines = is_on.flat_map(|is_on| line_regressors(&side.game, rating).map(|x| x * f64::from(is_on)));
        date_regressors(&side.game, rating).into_iter().chain(lines).collect()
    }

    fn residual<'a>(
        &self,
        predictor: Predictor<'_>,
        event: &PlayerEvent<'a>,
        unknowns: &[Coefficient],
    ) -> Option<Residual<'a>> {
        let sums = |game: &&OutOfFold<'_>| {
            let points = fitted(unknowns, &self.regressors(event, game.side, game.side.rating?));
            Some(GameSums::of(&ScoredSide::new(
                predictor,
                &game.forecast,
                game.side.model_rating()? + points,
            )))
        };
        let games: Vec<GameSums> = event.games.iter().map(sums).collect::<Option<_>>()?;
        let ((score, information), side) = (score_and_information(&games), event.games[games.len() / 2].side);
        let (points, rating) = ((score / information).clamp(-LONGEST_STEP, LONGEST_STEP), side.rating?);
        (total_turns(&games) >= LEAST_TURNS && information > 0.0).then_some(Residual {
            side,
            rating,
            points,
            games,
        })
    }

    /// Measures the date's coefficients and the pools' lines, starting from their present values, under the
    /// priors that `outline` has. Returns what they leave unexplained.
    pub(in crate::fit) fn measure<'a>(
        &mut self,
        outline: &RatingMap,
        predictor: Predictor<'_>,
        [own, background]: [&'a [Vec<OutOfFold<'a>>]; 2],
    ) -> Result<Vec<Residual<'a>>, NotConverged> {
        let events =
            Vec::from_iter(player_events(own, false).into_iter().chain(player_events(background, true)));
        let (mut unknowns, strength) = (self.unknowns(), variance::PRIOR);
        for _ in 0..MOST_STEPS {
            let one = |event| Some((event, self.residual(predictor, event, &unknowns)?));
            let residuals: Vec<_> = events.iter().par_map(one).flatten().collect();
            let points = residuals.iter().map(|(event, residual)| {
                let regressors = self.regressors(event, residual.side, residual.rating);
                let y = fitted(&unknowns, &regressors) + residual.points;
                (regressors, y, residual.se(&strength))
            });
            let found = ridge(points, &outline.unknowns()).ok_or(FAILURE)?;
            let earlier = std::mem::replace(&mut unknowns, found);
            let is_settled =
                |(Coefficient(earlier, _), Coefficient(now, se)): (&Coefficient, &Coefficient)| {
                    (earlier - now).abs() < TOLERANCE.max(TOLERANCE_IN_ERRORS * se)
                };
            if earlier.iter().zip(&unknowns).all(is_settled) {
                let lines = self.pools[1..].iter_mut().flat_map(|pool| &mut pool.line);
                self.date
                    .iter_mut()
                    .chain(lines)
                    .zip(unknowns)
                    .for_each(|(own, found)| *own = rounded(found));
                return Ok(residuals.into_iter().map(|(_, residual)| residual).collect());
            }
        }
        Err(FAILURE)
    }

    /// Measures what age explains of the `residuals`, and how much doubt it leaves. `strength` is the variance
    /// model for players of unknown age.
    pub(in crate::fit) fn measure_age(
        &mut self,
        residuals: &[Residual<'_>],
        strength: &VarianceModel,
    ) -> Result<(), NotConverged> {
        const STEP: f64 = 0.05;
        let aged = residuals.iter().filter_map(|residual| {
            let (side, age) = (residual.side, telling_age(&residual.side.game, residual.side.color)?);
            Some((residual, age, age_regressors(&side.game, residual.rating, age)))
        });
        let aged = Vec::from_iter(aged);
        if aged.is_empty() {
            return Ok(());
        }
        let points = aged.iter().map(|(residual, _, x)| (x.to_vec(), residual.points, residual.se(strength)));
        let found = ridge(points, &self.age).ok_or(FAILURE)?;
        self.age.iter_mut().zip(found).for_each(|(own, found)| *own = rounded(found));

        let left = aged.iter().map(|(residual, age, x)| {
            (residual.points - fitted(&self.age, x), *age, residual.errors(strength))
        });
        let left = Vec::from_iter(left);
        let deviance = |weights: &[f64]| {
            let part = |&(points, age, Errors { of_play, of_strength }): &(f64, u16, Errors)| {
                let variance = of_play.hypot(of_strength * age_doubt(weights, age)).powi(2);
                variance.ln() + points * points / variance
            };
            left.iter().map(part).sum()
        };
        let prior = self.age_doubt.map(|Coefficient(mean, sd)| (mean, sd));
        let mode = variance::posterior_mode(&prior, deviance)?;
        self.age_doubt = [0, 1].map(|index| {
            // The deviance's second derivative is twice the information.
            let at = |step: f64| deviance(&[0, 1].map(|own| mode[own] + step * f64::from(own == index)));
            let information = (at(STEP) + at(-STEP) - 2.0 * at(0.0)) / (2.0 * STEP * STEP);
            Coefficient(mode[index], (information.max(0.0) + prior[index].1.powi(-2)).powf(-0.5))
        });
        Ok(())
    }
}

/// To a tenth of a point, which is how people read it in a fit's file.
fn rounded(Coefficient(value, se): Coefficient) -> Coefficient {
    let [value, se] = [value, se.max(0.1)].map(|points| (10.0 * points).round() / 10.0);
    Coefficient(value, se)
}
