//! Turns with made-up probabilities and scores, on which the tests of formulas work.

use super::definitions::Scores;
use super::side::{ScoredSide, ScoredTurn};
use super::standard::Adjustment;
use super::statistic::GameTerm;
use crate::analysis::{Corpus, Rules};
use crate::rating::ModelRating;
use crate::turn::Turn;

/// A turn of which only the index of the move played matters.
pub(super) fn turn(played: usize) -> Turn {
    let mut sides = Corpus::read(&["tests/stored/1/analysis.jsonl"]).unwrap().sides(&Rules::default());
    Turn { played, ..sides.remove(0).turns.remove(0) }
}

/// Every score is 0.
pub(super) fn scored<'a>(turn: &'a Turn, p: &[f64], gradient: &[f64]) -> ScoredTurn<'a> {
    let (scores, p, gradient) = (vec![Scores::zeros(); p.len()], p.to_vec(), gradient.to_vec());
    ScoredTurn { turn, p, gradient, q: None, scores, criticality_rank: 1 }
}

pub(super) fn side(rating: f64, turns: Vec<ScoredTurn<'_>>) -> ScoredSide<'_> {
    let (rating, adjustment) = (ModelRating(rating), Adjustment::NONE);
    ScoredSide { event: String::new(), rating, adjustment, turns }
}

/// A game of 30 turns at 2200.
pub(super) fn term(excess: f64, variance: f64, per_point: f64) -> GameTerm<'static> {
    let (rating, adjustment) = (ModelRating::CENTRE, Adjustment::NONE);
    GameTerm {
        turns: 30.0,
        rating,
        adjustment,
        event: "",
        excess,
        variance,
        third_moment: 0.0,
        per_point,
        weight: 1.0,
    }
}
