//! The credit for strength: the part of the engine score that a wrong rating is likely to explain.
//! See "Credit for strength" in `docs/method.md`.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::definitions::{Scores, Test};
use super::off_games;
use super::standard::Adjustment;
use super::statistic::{GameTerm, Statistic, total_per_point};
use super::sums::GameSums;
use super::variance::VarianceModel;

/// However high a rating is, the player may be stronger by this much.
const LEAST_ROOM: f64 = 100.0;

/// What is known of people's strength, beside each player's own standard.
#[derive(Clone, Copy)]
pub(crate) struct Strengths<'a> {
    /// The variance model of the score for strength.
    pub variance: &'a VarianceModel,
    /// The rating that nobody is above.
    pub ceiling: f64,
}

/// The credit in one player's games.
pub(crate) struct Credit {
    /// κ: the share of the strength that the moves show which is believed.
    pub share: f64,
    /// The weight of each test: 1 for the engine score, and −κ·D_x/D_y for `stronger`.
    pub tests: Scores,
    /// w_g, for each game in which a turn counts.
    pub games: Vec<f64>,
    /// What the ceiling adds to the strength that is expected, and its factor on the doubts about that.
    shift: f64,
    narrowing: f64,
}

/// The mean and the variance of a normal distribution that is cut off above `limit`.
fn cut_off(mean: f64, variance: f64, limit: f64) -> (f64, f64) {
    // Further out, the ratio below would be one of two numbers that round to 0.
    let (normal, within) = (Normal::standard(), ((limit - mean) / variance.sqrt()).max(-8.0));
    let ratio = normal.pdf(within) / normal.cdf(within);
    ((mean - variance.sqrt() * ratio).min(limit), variance * (1.0 - ratio * (ratio + within)))
}

fn weighted<'a>(terms: Vec<GameTerm<'a>>, weights: &[f64]) -> Vec<GameTerm<'a>> {
    terms.into_iter().zip(weights).map(|(term, &weight)| term.weighted(weight)).collect()
}

impl Credit {
    pub fn of(Strengths { variance, ceiling }: Strengths<'_>, sums: &[GameSums]) -> Credit {
        let games = off_games::weights(&Statistic::STRENGTH.terms(sums));
        let [strength, own, stronger] = [Test::Strength, Test::Overall, Test::Stronger]
            .map(|test| weighted(Statistic::Test(test).terms(sums), &games));
        let [information, own_slope, slope] =
            [&strength, &own, &stronger].map(|terms| total_per_point(terms));
        let mut tests = Statistic::OVERALL.weights(sums);
        if [information, own_slope, slope].iter().any(|&slope| slope <= 0.0) {
            return Credit { share: 0.0, tests, games, shift: 0.0, narrowing: 1.0 };
        }
        let mean = |part: fn(&GameTerm<'_>) -> f64| stronger.iter().map(part).sum::<f64>() / slope;
        let shown = mean(|game| game.excess - game.per_point * game.adjustment.shift);
        let room = ceiling - mean(|game| game.per_point * (game.rating.0 + game.adjustment.shift));

        // All in rating points above the strength that is expected: the noise in what the moves show, and the prior.
        let noise = (variance.sd_given_strength(&strength) / information).powi(2);
        let doubt = (variance.null_distribution(&strength).sd / information).powi(2) - noise;
        let unbounded = doubt / (doubt + noise);
        let (believed, left) = cut_off(unbounded * shown, unbounded * noise, room.max(LEAST_ROOM));

        // The normal prior that leads to the same mean and variance stands in for the one that is cut off.
        let share = left / noise;
        tests[Test::Stronger] = -share * own_slope / slope;
        let narrowing = (left / (1.0 - share) / doubt).sqrt();
        Credit { share, tests, games, shift: (believed - share * shown) / (1.0 - share), narrowing }
    }

    /// The terms of the games for which it was made.
    pub fn terms<'a>(&self, sums: &'a [GameSums]) -> Vec<GameTerm<'a>> {
        let credited = Statistic::OVERALL.weighted_terms(&self.tests, sums);
        let term = |(credited, whole): (GameTerm<'a>, GameTerm<'a>)| {
            let Adjustment { doubt, shift, rating_sd, field_sd, .. } = whole.adjustment;
            let [doubt, rating_sd, field_sd] = [doubt, rating_sd, field_sd].map(|sd| sd * self.narrowing);
            GameTerm {
                // A single game's credited slope is mostly noise. These add up to the same.
                per_point: (1.0 - self.share) * whole.per_point,
                adjustment: Adjustment {
                    doubt,
                    shift: shift + self.shift,
                    rating_sd,
                    field_sd,
                    ..whole.adjustment
                },
                ..credited
            }
        };
        weighted(credited.into_iter().zip(Statistic::OVERALL.terms(sums)).map(term).collect(), &self.games)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_distribution_that_is_cut_off_has_its_reference_moments() {
        for (limit, expected) in [(10.0, (8.404_23, 1.453_52)), (1e3, (10.0, 4.0))] {
            let (mean, variance) = cut_off(10.0, 4.0, limit);
            assert!((mean - expected.0).abs() + (variance - expected.1).abs() < 1e-4, "{mean}, {variance}");
        }
        let (mean, variance) = cut_off(10.0, 4.0, -1e3);
        assert!(mean == -1e3 && variance > 0.0 && variance < 0.1);
    }
}
