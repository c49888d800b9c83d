//! A statistic together with its variance model, which gives a z. See "The overall z" in `docs/method.md`.

use super::LEAST_TURNS;
use super::credit::{Credit, Strengths};
use super::definitions::Scores;
use super::null::NullDistribution;
use super::statistic::{GameTerm, Statistic};
use super::sums::{GameSums, total_turns};
use super::variance::VarianceModel;
use crate::stats::finite;

#[derive(Clone, Copy)]
pub(crate) struct CalibratedStatistic<'a> {
    pub statistic: Statistic,
    pub variance: &'a VarianceModel,
    /// Present if it is the engine score, which gets credit for strength.
    pub strengths: Option<Strengths<'a>>,
}

impl<'a> CalibratedStatistic<'a> {
    /// A statistic that gets no credit.
    pub fn plain(statistic: Statistic, variance: &'a VarianceModel) -> Self {
        CalibratedStatistic { statistic, variance, strengths: None }
    }

    pub fn credited(strengths: Strengths<'a>, variance: &'a VarianceModel) -> Self {
        CalibratedStatistic { statistic: Statistic::OVERALL, variance, strengths: Some(strengths) }
    }

    pub fn credit(&self, games: &[GameSums]) -> Option<Credit> {
        self.strengths.map(|strengths| Credit::of(strengths, games))
    }

    /// The weight of each test, for one player's games.
    pub fn weights(&self, games: &[GameSums]) -> Scores {
        self.credit(games).map_or_else(|| self.statistic.weights(games), |credit| credit.tests)
    }

    pub fn terms<'g>(&self, games: &'g [GameSums]) -> Vec<GameTerm<'g>> {
        self.credit(games).map_or_else(|| self.statistic.terms(games), |credit| credit.terms(games))
    }

    pub fn null_distribution(&self, games: &[GameSums]) -> NullDistribution {
        self.variance.null_distribution(&self.terms(games))
    }

    pub fn z(&self, games: &[GameSums]) -> f64 {
        self.variance.z(&self.terms(games))
    }

    /// The z, if the games have enough turns for one.
    pub fn z_if_enough(&self, games: &[GameSums]) -> Option<f64> {
        (total_turns(games) >= LEAST_TURNS).then(|| self.z(games)).and_then(finite)
    }
}

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use super::*;
    use crate::rating::ModelRating;
    use crate::scoring::definitions::Test;
    use crate::scoring::standard::Adjustment;

    const STRENGTH: VarianceModel = VarianceModel {
        per_turn: 1.138,
        correlation: 0.001,
        rating_sd_at_centre: 59.7,
        rating_sd_slope: -0.279,
        lasting_share: 0.759,
        bias: [0.0; 3],
        style: 0.0,
    };
    const RATIOS: VarianceModel = VarianceModel {
        per_turn: 1.116,
        correlation: 0.002,
        rating_sd_at_centre: 57.4,
        rating_sd_slope: -0.303,
        lasting_share: 0.777,
        bias: [0.009, -0.002, 0.005],
        style: 0.019,
    };

    fn game(turns: usize, rating: f64, event: &str) -> GameSums {
        GameSums { turns, ..GameSums::empty(ModelRating(rating).into(), event.to_owned()) }
    }

    /// Two games of one event, the second an off game, and one of another at a higher rating.
    fn games() -> Vec<GameSums> {
        let [x, y, strength] = [Test::Overall, Test::Stronger, Test::Strength].map(|test| test as usize);
        let figures = [
            [1.2, 0.3, 0.25, 0.09, 0.08, 0.1, 9e-4, 1.2e-3, 4e-5, 0.004],
            [0.4, -0.1, 0.4, 0.15, 0.12, 0.2, 1.3e-3, 1.9e-3, 6e-5, -0.025],
            [0.9, 0.2, 0.2, 0.07, 0.06, 0.05, 7e-4, 1e-3, 3e-5, 0.003],
        ];
        let mut games = vec![game(30, 2000.0, "a"), game(45, 2000.0, "a"), game(25, 2600.0, "b")];
        for (game, [sum_x, sum_y, xx, yy, xy, xxx, slope_x, slope_y, information, shown]) in
            games.iter_mut().zip(figures)
        {
            (game.actual[x], game.actual[y], game.third_moment[x]) = (sum_x, sum_y, xxx);
            (game.per_point[x], game.per_point[y], game.per_point[strength]) =
                (slope_x, slope_y, information);
            game.actual[strength] = shown;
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
        let in_field = Adjustment {
            shift: 50.0,
            rating_sd: 100.0,
            field_sd: 30.0,
            style: 0.02,
            style_sd: 0.01,
            ..Adjustment::NONE
        };
        // Each case has its adjustment and ceiling, and then the second game's weight, κ, μ, s, γ and z.
        for (adjustment, ceiling, expected) in [
            (Adjustment::NONE, 2850.0, [0.01558, 0.15978, 0.05636, 0.70961, 0.41927, 2.45591]),
            (in_field, 2850.0, [0.01558, 0.45281, 0.18964, 0.67585, 0.48529, 2.26448]),
            (
                Adjustment { rating_sd: 500.0, ..Adjustment::NONE },
                2300.0,
                [0.01558, 0.19942, 0.03625, 0.7048, 0.42792, 2.47063],
            ),
        ] {
            let games = Vec::from_iter(games().into_iter().map(|game| GameSums { adjustment, ..game }));
            let overall = CalibratedStatistic::credited(Strengths { variance: &STRENGTH, ceiling }, &RATIOS);
            let (credit, NullDistribution { mean, sd, skewness }) =
                (overall.credit(&games).unwrap(), overall.null_distribution(&games));
            let found = [credit.games[1], credit.share, mean, sd, skewness, overall.z(&games)];
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5),
                "{found:?}"
            );
        }
    }

    #[test]
    fn a_z_takes_forty_turns() {
        let overall = CalibratedStatistic::plain(Statistic::OVERALL, &RATIOS);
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
        let excess = CalibratedStatistic::plain(Statistic::Classic, &STRENGTH).terms(&[game])[0].excess;
        assert!((excess - 1.292_988_4).abs() < 1e-6, "{excess}");
    }
}
