//! Ratings from results, by maximum likelihood under Davidson's model.
//!
//! With d the difference in strength plus White's advantage, a win, a draw and a loss for White
//! have odds exp(d/2) : exp(ν) : exp(−d/2).

use nalgebra::{DMatrix, DVector};

use crate::stats::minimise::{Point, minimum};
use crate::stats::{NotConverged, softmax};

/// Each player also gets this many virtual games against their opponents, as in BayesElo: a quarter won, half
/// drawn and a quarter lost. Without them a perfect score has no finite maximum-likelihood rating, and the
/// few games of a Swiss spread its field far too wide.
const VIRTUAL_GAMES: f64 = 2.0;
/// The standard deviation of a weak normal prior on every parameter. It centres each connected group of
/// players on 0, and changes little else.
const PRIOR: f64 = 20.0;
pub(crate) const ELO_A_UNIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The games that one player had with White against another: wins, draws and losses.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub white: usize,
    pub black: usize,
    pub results: [f64; 3],
}

/// The fitted ratings, in Elo points: between nearly equal players, a difference predicts the same
/// score as in Elo's formula.
pub(super) struct Strengths {
    pub elo: Vec<f64>,
    covariance: DMatrix<f64>,
    pub first_move: f64,
    /// The probability of a draw between equal players, ignoring White's advantage.
    pub draw_rate: f64,
}

fn with_virtual_games(players: usize, meetings: &[Meeting]) -> Vec<Meeting> {
    let (count, mut games) = (|meeting: &Meeting| meeting.results.iter().sum::<f64>(), vec![0.0; players]);
    for meeting in meetings {
        games[meeting.white] += count(meeting);
        games[meeting.black] += count(meeting);
    }
    let made_up = meetings.iter().flat_map(|meeting| {
        let share = count(meeting) * (1.0 / games[meeting.white]).midpoint(1.0 / games[meeting.black]);
        let results = [0.25, 0.5, 0.25].map(|part| part * share * VIRTUAL_GAMES / 2.0);
        [(meeting.white, meeting.black), (meeting.black, meeting.white)].map(|(white, black)| Meeting {
            white,
            black,
            results,
        })
    });
    meetings.iter().copied().chain(made_up).collect()
}

impl Strengths {
    pub fn fit(players: usize, meetings: &[Meeting]) -> Result<Strengths, NotConverged> {
        let meetings = &with_virtual_games(players, meetings);
        let (advantage, draws, size) = (players, players + 1, players + 2);
        let games = meetings.iter().flat_map(|meeting| meeting.results).sum::<f64>().max(1.0);
        let evaluate = |at: DVector<f64>| {
            let precision = PRIOR.powi(-2);
            let (mut cost, mut gradient) = (precision * at.norm_squared() / 2.0, precision * &at);
            let mut hessian = DMatrix::identity(size, size) * precision;
            for &Meeting { white, black, results } in meetings {
                let half = (at[white] - at[black] + at[advantage]) / 2.0;
                let (odds, count) = ([half, at[draws], -half], results.iter().sum::<f64>());
                let mut p = odds;
                cost += count * softmax(&mut p)
                    - odds.iter().zip(results).map(|(odds, count)| odds * count).sum::<f64>();
                // Each parameter acts on one of two statistics: wins minus losses, or draws.
                let means = [p[0] - p[2], p[1]];
                let actual = [results[0] - results[2], results[1]];
                let covariance = [
                    [p[0] + p[2] - means[0].powi(2), -means[0] * p[1]],
                    [-means[0] * p[1], p[1] * (1.0 - p[1])],
                ];
                let unknowns = [(white, 0, 0.5), (black, 0, -0.5), (advantage, 0, 0.5), (draws, 1, 1.0)];
                for (row, score, weight) in unknowns {
                    gradient[row] += weight * (count * means[score] - actual[score]);
                    for (column, other, other_weight) in unknowns {
                        hessian[(row, column)] += count * weight * other_weight * covariance[score][other];
                    }
                }
            }
            Point { cost: cost / games, gradient: gradient / games, hessian: hessian / games, at, detail: () }
        };
        let failure = NotConverged("the ratings");
        let best = minimum(DVector::zeros(size), evaluate).ok_or(failure)?;
        let draw_rate = 1.0 / (1.0 + 2.0 * (-best.at[draws]).exp());
        let scale = ELO_A_UNIT * (1.0 - draw_rate);
        let inverse = (&best.hessian * games).cholesky().ok_or(failure)?.inverse();
        Ok(Strengths {
            elo: best.at.iter().take(players).map(|strength| scale * strength).collect(),
            covariance: inverse * scale * scale,
            first_move: scale * best.at[advantage],
            draw_rate,
        })
    }

    pub fn first_move_se(&self) -> f64 {
        self.covariance[(self.elo.len(), self.elo.len())].sqrt()
    }

    /// The standard error of each member's rating minus the mean of all members.
    pub fn errors_within(&self, members: &[usize]) -> Vec<f64> {
        let count = members.len() as f64;
        let with_mean =
            |own: usize| members.iter().map(|&other| self.covariance[(own, other)]).sum::<f64>() / count;
        let of_mean = members.iter().map(|&own| with_mean(own)).sum::<f64>() / count;
        members
            .iter()
            .map(|&own| (self.covariance[(own, own)] - 2.0 * with_mean(own) + of_mean).max(0.0).sqrt())
            .collect()
    }

    /// The standard error of the difference between two ratings.
    pub fn error_between(&self, a: usize, b: usize) -> f64 {
        (self.covariance[(a, a)] - 2.0 * self.covariance[(a, b)] + self.covariance[(b, b)]).max(0.0).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_draws_it_is_elos_formula() {
        let meetings = [(0, 1, [7500.0, 0.0, 2500.0]), (1, 0, [2500.0, 0.0, 7500.0])];
        let found =
            Strengths::fit(2, &meetings.map(|(white, black, results)| Meeting { white, black, results }))
                .unwrap();
        assert!(
            (found.elo[0] - found.elo[1] - 400.0 * 3f64.log10()).abs() < 0.1 && found.first_move.abs() < 0.1
        );
        assert!((found.error_between(0, 1) - ELO_A_UNIT / (20_000f64 * 0.75 * 0.25).sqrt()).abs() < 0.01);
    }

    #[test]
    fn a_side_that_never_lost_is_rated_near_its_score() {
        for (results, gap) in [([1.0, 6.5, 0.0], 41.0), ([5.0, 5.0, 0.0], 170.0), ([0.0, 5.0, 0.0], 0.0)] {
            let reversed = [results[2], results[1], results[0]];
            let found = Strengths::fit(
                2,
                &[Meeting { white: 0, black: 1, results }, Meeting { white: 1, black: 0, results: reversed }],
            )
            .unwrap();
            let (difference, error) = (found.elo[0] - found.elo[1], found.error_between(0, 1));
            assert!(
                (difference - gap).abs() <= 0.1 * gap + 0.01 && (20.0..80.0).contains(&error),
                "{difference} ± {error}"
            );
        }
    }

    #[test]
    fn draws_and_the_first_move_are_told_from_strength() {
        let meeting = |white: usize| Meeting { white, black: 1 - white, results: [2600.0, 5000.0, 2400.0] };
        let found = Strengths::fit(2, &[meeting(0), meeting(1)]).unwrap();
        // White scores 51%, which Elo's formula calls 6.95 points.
        assert!(
            found.elo[0].abs() < 1e-3
                && (found.first_move - 6.95).abs() < 0.02
                && (found.draw_rate - 0.5).abs() < 1e-3
        );
    }
}
