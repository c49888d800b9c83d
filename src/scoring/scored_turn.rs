//! One turn, with every legal move's probability and scores.

use super::definitions::Scores;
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
}

impl ScoredTurn<'_> {
    /// Each test's mean score for a person of the side's rating.
    pub fn expected(&self) -> Scores {
        weighted_sum(&self.p, &self.scores)
    }
}
