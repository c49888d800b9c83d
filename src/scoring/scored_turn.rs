//! One turn, with every legal move's probability and scores.

use shakmaty::Move;

use super::definitions::{Needs, Scores, Test};
use crate::stats::moments::weighted_sum;
use crate::turn::Turn;

/// Each list has an entry for every legal move, in the order of the spread.
pub(crate) struct ScoredTurn<'a> {
    pub turn: &'a Turn,
    /// The probabilities for a person of the side's rating.
    pub p: Vec<f64>,
    /// The derivative of `p` by the rating.
    pub gradient: Vec<f64>,
    /// The probabilities for an assisting engine, if the fit has a model of one.
    pub q: Option<Vec<f64>>,
    pub scores: Vec<Scores>,
    /// The turn's place in its game by expected error, from 1 for the most critical.
    pub criticality_rank: usize,
    /// Present if the scores are averaged over two searches.
    pub shift: Option<Box<Shift>>,
}

/// What must be added to the means of averaged scores under the first search's p, so that each search's half is set
/// against that search's own p. Only those are calibrated.
pub(crate) struct Shift {
    pub expected: Scores,
    pub per_point: Scores,
}

impl ScoredTurn<'_> {
    /// Each test's mean score for a person of the side's rating.
    pub fn expected(&self) -> Scores {
        weighted_sum(&self.p, &self.scores)
            + self.shift.as_ref().map_or(Scores::zeros(), |shift| shift.expected)
    }

    /// Averages the likelihood ratios with those from another search, whose moves are in the order of `moves`. The other
    /// tests count and describe moves, and stay those of the first search.
    pub(super) fn average_with(&mut self, other: &ScoredTurn<'_>, moves: &[Move]) {
        let half = ratio_tests() / 2.0;
        let place =
            |own: &Move| moves.iter().position(|other| other == own).expect("both have every legal move");
        let others = Vec::from_iter(self.turn.situation.moves.iter().map(|own| other.scores[place(own)]));
        let shift = |theirs: &[f64], ours: &[f64]| {
            (weighted_sum(theirs, &other.scores) - weighted_sum(ours, &others)).component_mul(&half)
        };
        self.shift = Some(Box::new(Shift {
            expected: shift(&other.p, &self.p),
            per_point: shift(&other.gradient, &self.gradient),
        }));
        self.scores
            .iter_mut()
            .zip(&others)
            .for_each(|(own, other)| *own += (other - *own).component_mul(&half));
    }

    /// Makes every move score 0 in the likelihood ratios.
    pub(super) fn set_aside(&mut self) {
        self.scores.iter_mut().for_each(|own| *own -= own.component_mul(&ratio_tests()));
        self.shift = None;
    }
}

/// 1 for each likelihood ratio, and 0 for the other tests.
fn ratio_tests() -> Scores {
    Scores::from_fn(|test, _| f64::from(Test::ALL[test].needs() == Needs::EngineMoves))
}
