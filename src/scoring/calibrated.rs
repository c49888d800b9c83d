//! A statistic together with its variance model, which gives a z. See "The overall z" in `docs/method.md`.

use super::LEAST_TURNS;
use super::definitions::{Scores, Test};
use super::null::NullDistribution;
use super::statistic::{GameTerm, Statistic};
use super::sums::{GameSums, total_turns};
use super::variance::VarianceModel;
use crate::stats::finite;

/// How much of the overall score is put down to the player's being stronger than their rating.
#[derive(Clone, Copy)]
pub(crate) enum Credit<'a> {
    None,
    /// As much as the rating's uncertainty makes likely, by this variance model of the score for strength.
    ForDoubt(&'a VarianceModel),
    /// All that strength can explain, so that the rating no longer matters.
    Whole,
}

#[derive(Clone, Copy)]
pub(crate) struct CalibratedStatistic<'a> {
    pub statistic: Statistic,
    pub credit: Credit<'a>,
    pub variance: &'a VarianceModel,
    /// u: any further uncertainty about this player's rating, in points.
    pub extra_rating_sd: f64,
}

impl<'a> CalibratedStatistic<'a> {
    pub fn new(statistic: Statistic, credit: Credit<'a>, variance: &'a VarianceModel) -> Self {
        CalibratedStatistic { statistic, credit, variance, extra_rating_sd: 0.0 }
    }

    pub fn with_extra_rating_sd(self, extra_rating_sd: f64) -> Self {
        CalibratedStatistic { extra_rating_sd, ..self }
    }

    /// κ: the share that is credited. Under [`Credit::ForDoubt`] it is the share of the variance of the score for
    /// strength that comes from not knowing the player's strength.
    pub fn credited_share(&self, games: &[GameSums]) -> f64 {
        match self.credit {
            Credit::None => 0.0,
            Credit::Whole => 1.0,
            Credit::ForDoubt(strength) => {
                let terms = Statistic::STRENGTH.terms(games);
                let whole = strength.null_distribution(&terms, self.extra_rating_sd).sd;
                1.0 - (strength.sd_given_strength(&terms) / whole).powi(2)
            }
        }
    }

    /// The weight of each test, for one player's games.
    pub fn weights(&self, games: &[GameSums]) -> Scores {
        let mut weights = self.statistic.weights(games);
        let [own, stronger] = [Test::Overall, Test::Stronger]
            .map(|test| games.iter().map(|game| game.per_point[test]).sum::<f64>());
        if own > 0.0 && stronger > 0.0 {
            weights[Test::Stronger] -= self.credited_share(games) * own / stronger;
        }
        weights
    }

    pub fn terms<'g>(&self, games: &'g [GameSums]) -> Vec<GameTerm<'g>> {
        let mut terms = self.statistic.weighted_terms(&self.weights(games), games);
        if let Credit::Whole = self.credit {
            // The games' slopes add up to 0, so each is only noise.
            terms.iter_mut().for_each(|term| term.per_point = 0.0);
        }
        terms
    }

    pub fn null_distribution(&self, games: &[GameSums]) -> NullDistribution {
        self.variance.null_distribution(&self.terms(games), self.extra_rating_sd)
    }

    pub fn z(&self, games: &[GameSums]) -> f64 {
        self.variance.z(&self.terms(games), self.extra_rating_sd)
    }

    /// The z, if the games have enough turns for one.
    pub fn z_if_enough(&self, games: &[GameSums]) -> Option<f64> {
        (total_turns(games) >= LEAST_TURNS).then(|| self.z(games)).and_then(finite)
    }
}
