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

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use nalgebra::SMatrix;

    use super::*;
    use crate::rating::ModelRating;
    use crate::scoring::standard::Adjustment;

    /// These two are those of `sf17.1-screen`, rounded.
    const STRENGTH: VarianceModel = VarianceModel {
        per_turn: 1.138,
        correlation: 0.001,
        rating_sd_at_centre: 59.7,
        rating_sd_slope: -0.279,
        lasting_share: 0.759,
        bias: [0.0; 2],
        style: None,
        elite_bias: None,
    };
    const RATIOS: VarianceModel = VarianceModel {
        per_turn: 1.116,
        correlation: 0.002,
        rating_sd_at_centre: 57.4,
        rating_sd_slope: -0.303,
        lasting_share: 0.777,
        bias: [0.009, -0.002],
        style: Some(0.019),
        elite_bias: Some(0.024),
    };

    fn game(turns: usize, rating: f64, event: &str) -> GameSums {
        GameSums {
            turns,
            rating: ModelRating(rating),
            adjustment: Adjustment::NONE,
            event: event.to_owned(),
            actual: Scores::zeros(),
            expected: Scores::zeros(),
            covariance: SMatrix::zeros(),
            third_moment: Scores::zeros(),
            mixed_moments: Default::default(),
            per_point: Scores::zeros(),
        }
    }

    /// Two games of one event, and one of another at a higher rating.
    fn games() -> Vec<GameSums> {
        let [x, y, strength] = [Test::Overall, Test::Stronger, Test::Strength].map(|test| test as usize);
        let figures = [
            [1.2, 0.3, 0.25, 0.09, 0.08, 0.1, 9e-4, 1.2e-3, 4e-5],
            [0.4, -0.1, 0.4, 0.15, 0.12, 0.2, 1.3e-3, 1.9e-3, 6e-5],
            [0.9, 0.2, 0.2, 0.07, 0.06, 0.05, 7e-4, 1e-3, 3e-5],
        ];
        let mut games = vec![game(30, 2000.0, "a"), game(45, 2000.0, "a"), game(25, 2600.0, "b")];
        for (game, [sum_x, sum_y, xx, yy, xy, xxx, slope_x, slope_y, information]) in
            games.iter_mut().zip(figures)
        {
            (game.actual[x], game.actual[y], game.third_moment[x]) = (sum_x, sum_y, xxx);
            (game.per_point[x], game.per_point[y], game.per_point[strength]) =
                (slope_x, slope_y, information);
            for (at, value) in
                [((x, x), xx), ((y, y), yy), ((x, y), xy), ((y, x), xy), ((strength, strength), information)]
            {
                game.covariance[at] = value;
            }
        }
        games
    }

    #[test]
    fn the_credit_the_null_distribution_and_z_have_their_reference_values() {
        let games = games();
        // Each case has u, and then κ, μ, s, γ and z.
        for (credit, extra_rating_sd, expected) in [
            (Credit::None, 0.0, [0.0, 0.112_297_8, 1.032_340_1, 0.318_126_3, 2.129_028_9]),
            (
                Credit::ForDoubt(&STRENGTH),
                0.0,
                [0.292_607_2, 0.105_899_8, 0.967_484_4, 0.386_488_1, 2.158_295_3],
            ),
            (
                Credit::ForDoubt(&STRENGTH),
                100.0,
                [0.603_509_6, 0.100_795_4, 0.923_258_8, 0.444_731_4, 2.151_511_8],
            ),
            (Credit::Whole, 0.0, [1.0, 0.097_233, 0.881_438_8, 0.511_083_2, 2.117_887_2]),
        ] {
            let overall = CalibratedStatistic::new(Statistic::OVERALL, credit, &RATIOS)
                .with_extra_rating_sd(extra_rating_sd);
            let NullDistribution { mean, sd, skewness } = overall.null_distribution(&games);
            let found = [overall.credited_share(&games), mean, sd, skewness, overall.z(&games)];
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6),
                "{found:?}"
            );
        }
    }

    #[test]
    fn a_z_takes_forty_turns() {
        let overall = CalibratedStatistic::new(Statistic::OVERALL, Credit::None, &RATIOS);
        let has_z = |turns| overall.z_if_enough(&[GameSums { turns, ..games().remove(0) }]).is_some();
        assert!(has_z(40) && !has_z(39));
    }

    #[test]
    fn the_classic_statistic_is_the_mean_of_three_textbook_z() {
        let mut game = game(40, 2200.0, "a");
        for (test, (actual, expected, variance)) in
            Test::CLASSIC.into_iter().zip([(20.0, 16.0, 8.0), (24.0, 21.0, 7.5), (3.0, 4.5, 1.2)])
        {
            (game.actual[test], game.expected[test]) = (actual, expected);
            game.covariance[(test as usize, test as usize)] = variance;
        }
        let excess =
            CalibratedStatistic::new(Statistic::Classic, Credit::None, &STRENGTH).terms(&[game])[0].excess;
        assert!((excess - 1.292_988_4).abs() < 1e-6, "{excess}");
    }
}
