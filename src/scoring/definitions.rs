//! The tests. Each is a score for a move, which is summed over the moves that a player chose.
//! See "Tests" in `docs/method.md`.
//!
//! To add a test, add its definition to the list below. Its moments, its variance model in new
//! fits, its JSON and its rows in reports all follow from that.

use std::ops::{Index, IndexMut};

use nalgebra::SVector;
use serde::{Deserialize, Serialize};

use super::constants::TestConstants;
use crate::model::Scale;
use crate::model::swing::swings;
use crate::turn::Spread;

/// What the engine's values say of one legal move.
#[derive(Clone, Copy)]
pub(crate) struct MoveValue {
    pub is_engines_move: bool,
    /// δ: its distance from the engine's move, on the model's scale.
    pub loss: f64,
    pub swing: f64,
}

impl MoveValue {
    /// Its loss, capped so that one blunder cannot dominate a sum.
    pub fn error(&self, constants: &TestConstants) -> f64 {
        self.loss.min(constants.max_error)
    }

    pub fn of_all(spread: &Spread, scale: &Scale, constants: &TestConstants) -> Vec<MoveValue> {
        let moves = scale.losses(spread.values()).zip(swings(spread, scale, constants.max_swing));
        moves
            .enumerate()
            .map(|(index, (loss, swing))| MoveValue { is_engines_move: index == 0, loss, swing })
            .collect()
    }
}

/// What the models say of one legal move.
#[derive(Clone, Copy)]
pub(super) struct MoveOdds {
    /// Its probability for a person of the player's rating.
    pub p: f64,
    /// The same, with the rating held to the constants' `reference_elo`.
    pub reference: f64,
    /// The derivative of `p` by the rating.
    pub gradient: f64,
    /// Its probability for an assisting engine, if the fit has a model of one.
    pub q: Option<f64>,
    /// Its probability for a far stronger person, wherever there is a q.
    pub stronger: Option<f64>,
    /// Its probability for somebody who moves at random, and only avoids blunders.
    pub careless: f64,
    /// r: its turn's place in the game by expected error, from 1 for the most critical.
    pub criticality_rank: usize,
}

impl MoveOdds {
    /// The log-likelihood ratio of "a share ε of moves come from a helper" against "none do". `helper` is the
    /// helper's probability for the move.
    fn log_ratio(&self, helper: Option<f64>, share: f64, constants: &TestConstants) -> f64 {
        helper.map_or(0.0, |q| (1.0 - share + share * q / self.human(self.reference, constants)).ln())
    }

    /// The probability for a person who is careless now and then, and otherwise has the probability `p`.
    fn human(&self, p: f64, constants: &TestConstants) -> f64 {
        (1.0 - constants.careless_share) * p + constants.careless_share * self.careless
    }

    /// ε in the test for critical moments.
    fn critical_share(&self, constants: &TestConstants) -> f64 {
        let rank = self.criticality_rank as f64 / constants.critical_half_rank;
        constants.critical_share / (1.0 + rank.powf(constants.critical_power))
    }
}

type ValueScore = fn(&MoveValue, &TestConstants) -> f64;

/// How a test scores a move.
enum Formula {
    /// From the engine's values alone.
    Value(ValueScore),
    /// From the models' probabilities.
    Odds(fn(&MoveOdds, &TestConstants) -> f64),
    /// From the move's scores in the tests that are defined before this one.
    EarlierScores(fn(&Scores, &TestConstants) -> f64),
}

/// What a fit must have before it can say what to expect in a test.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Nothing,
    /// A model that reads several depths.
    Depths,
    /// A model of an engine's moves, for q.
    EngineMoves,
}

struct Definition {
    label: &'static str,
    /// 1 if a higher sum is stronger play, and −1 if it is weaker.
    direction: f64,
    needs: Needs,
    /// Whether results list it among their `tests`.
    is_listed: bool,
    /// The least and the most that one move can score, if there are limits.
    range: Option<fn(&TestConstants) -> [f64; 2]>,
    score: Formula,
}

/// What a definition has unless it says otherwise.
const USUAL: Definition = Definition {
    label: "",
    direction: 1.0,
    needs: Needs::Nothing,
    is_listed: true,
    range: None,
    score: Formula::Value(|_, _| 0.0),
};

/// Makes the enum `Test` from the definitions. A test's name, in snake case, is its key in JSON.
macro_rules! tests {
    ($($name:ident { $($field:ident: $value:expr,)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Test { $($name),+ }

        impl Test {
            pub const ALL: &[Test] = &[$(Test::$name),+];

            #[inline]
            fn definition(self) -> Definition {
                match self { $(Test::$name => Definition { $($field: $value,)+ ..USUAL }),+ }
            }
        }
    };
}

tests! {
    MoveMatch {
        label: "the engine's move",
        range: Some(|_| [0.0, 1.0]),
        score: Formula::Value(|value, _| f64::from(value.is_engines_move)),
    }
    EqualValue {
        label: "a move as good",
        range: Some(|_| [0.0, 1.0]),
        score: Formula::Value(|value, _| f64::from(value.loss == 0.0)),
    }
    ScaledError {
        label: "total error",
        direction: -1.0,
        range: Some(|constants| [0.0, constants.max_error]),
        score: Formula::Value(MoveValue::error),
    }
    // Only good moves earn credit, and only moves that turn out worse than they looked lose it.
    SwingCredit {
        label: "credit for depth",
        needs: Needs::Depths,
        range: Some(|constants| [-constants.max_swing, constants.max_swing]),
        score: Formula::Value(|value, _| if value.loss == 0.0 { value.swing } else { value.swing.min(0.0) }),
    }
    // The same chance of assistance at every turn.
    Occasional {
        label: "engine-like moves",
        needs: Needs::EngineMoves,
        score: Formula::Odds(|odds, constants| odds.log_ratio(odds.q, constants.occasional_share, constants)),
    }
    // A chance of assistance that is highest at a game's hardest turns.
    Critical {
        label: "at critical moments",
        needs: Needs::EngineMoves,
        score: Formula::Odds(|odds, constants| odds.log_ratio(odds.q, odds.critical_share(constants), constants)),
    }
    // The score behind the overall z.
    Overall {
        label: "overall",
        needs: Needs::EngineMoves,
        is_listed: false,
        score: Formula::EarlierScores(|scores, constants| {
            scores[Test::Occasional] + constants.critical_weight * scores[Test::Critical]
        }),
    }
    // The derivative of the log-likelihood by the rating, from which intrinsic ratings are estimated.
    Strength {
        label: "strength",
        is_listed: false,
        score: Formula::Odds(|odds, _| odds.gradient / odds.p.max(f64::MIN_POSITIVE)),
    }
    // The overall score, with a far stronger person in the engine's place. It is the part of the overall score that
    // strength explains. Unlike the score for strength it has a floor, so that taking it off does not reward blunders.
    Stronger {
        label: "a stronger person's moves",
        needs: Needs::EngineMoves,
        is_listed: false,
        score: Formula::Odds(|odds, constants| {
            let stronger = odds.stronger.map(|p| odds.human(p, constants));
            odds.log_ratio(stronger, constants.occasional_share, constants)
                + constants.critical_weight * odds.log_ratio(stronger, odds.critical_share(constants), constants)
        }),
    }
}

impl Test {
    pub const COUNT: usize = Test::ALL.len();
    /// The three tests of Regan's talk.
    pub const CLASSIC: [Test; 3] = [Test::MoveMatch, Test::EqualValue, Test::ScaledError];

    /// The tests that results list.
    pub fn listed() -> impl Iterator<Item = Test> {
        Test::ALL.iter().copied().filter(|test| test.definition().is_listed)
    }

    pub fn label(self) -> &'static str {
        self.definition().label
    }

    /// 1 if a higher sum is stronger play, and −1 if it is weaker.
    pub fn direction(self) -> f64 {
        self.definition().direction
    }

    pub fn needs(self) -> Needs {
        self.definition().needs
    }

    /// The least and the most that its sum over `turns` moves can be.
    pub fn bounds(self, turns: usize, constants: &TestConstants) -> [f64; 2] {
        let of_sum =
            |range: fn(&TestConstants) -> [f64; 2]| range(constants).map(|bound| bound * turns as f64);
        self.definition().range.map_or([f64::MIN, f64::MAX], of_sum)
    }

    /// How it scores a move, if the engine's values alone decide that.
    #[inline]
    pub fn value_score(self) -> Option<ValueScore> {
        if let Formula::Value(score) = self.definition().score { Some(score) } else { None }
    }
}

/// A number for each test, indexed by [`Test`].
pub(crate) type Scores = SVector<f64, { Test::COUNT }>;

impl Index<Test> for Scores {
    type Output = f64;

    fn index(&self, test: Test) -> &f64 {
        &self[test as usize]
    }
}

impl IndexMut<Test> for Scores {
    fn index_mut(&mut self, test: Test) -> &mut f64 {
        &mut self[test as usize]
    }
}

/// One move's score in every test.
pub(super) fn score_move(value: &MoveValue, odds: &MoveOdds, constants: &TestConstants) -> Scores {
    let mut scores = Scores::zeros();
    for &test in Test::ALL {
        scores[test] = match test.definition().score {
            Formula::Value(score) => score(value, constants),
            Formula::Odds(score) => score(odds, constants),
            Formula::EarlierScores(score) => score(&scores, constants),
        };
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(p: f64, q: f64, criticality_rank: usize) -> Scores {
        let value = MoveValue { is_engines_move: true, loss: 0.0, swing: 0.0 };
        score_move(
            &value,
            &MoveOdds {
                p,
                reference: p,
                gradient: 0.0,
                q: Some(q),
                stronger: Some(0.3),
                careless: p,
                criticality_rank,
            },
            &TestConstants::SHIPPED,
        )
    }

    #[test]
    fn the_ratio_scores_are_log_likelihood_ratios() {
        let (p, q) = ([0.5, 0.3, 0.2], [0.1, 0.85, 0.05]);
        for (test, rank) in [(Test::Occasional, 1), (Test::Critical, 1), (Test::Critical, 9)] {
            let mean: f64 = p.iter().zip(q).map(|(&p, q)| p * scores(p, q, rank)[test].exp()).sum();
            assert!((mean - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_ratio_scores_have_their_reference_values() {
        let found = [Test::Occasional, Test::Critical, Test::Overall, Test::Stronger]
            .map(|test| scores(0.05, 0.8, 2)[test]);
        let expected = [2.140_066, 1.894_174, 4.507_784, 2.557_579];
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6),
            "{found:?}"
        );
    }

    #[test]
    fn a_move_that_all_but_the_careless_shun_is_no_sign_of_an_engine() {
        let value = MoveValue { is_engines_move: false, loss: 0.5, swing: 0.0 };
        let odds = MoveOdds {
            p: 1e-4,
            reference: 1e-4,
            gradient: 0.0,
            q: Some(5e-4),
            stronger: Some(1e-6),
            careless: 0.1,
            criticality_rank: 9,
        };
        let scores = score_move(&value, &odds, &TestConstants::SHIPPED);
        assert!(scores[Test::Overall] < scores[Test::Stronger] && scores[Test::Stronger] < 0.0, "{scores}");
    }

    #[test]
    fn a_move_that_people_and_engines_both_find_says_nothing() {
        let scores = scores(0.9, 0.9, 1);
        assert!(
            [Test::Occasional, Test::Critical, Test::Overall].iter().all(|&test| scores[test].abs() < 1e-12)
        );
    }

    #[test]
    fn a_rare_engine_move_counts_most_at_a_hard_turn() {
        let [hard, easy] = [1, 20].map(|rank| scores(0.05, 0.8, rank));
        assert_eq!(hard[Test::Occasional], easy[Test::Occasional]);
        assert!(hard[Test::Critical] > 100.0 * easy[Test::Critical]);
        assert!(hard[Test::Overall] > easy[Test::Overall] && easy[Test::Overall] > 0.0);
    }
}
