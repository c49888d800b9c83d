//! Telling a game of random moves from a person's or an engine's. See "Random moves" in `docs/method.md`.
//!
//! The likelihood ratios weigh an engine against a person, so any play that is unlike a person's can raise them.

use super::definitions::Test;
use super::scored_turn::ScoredTurn;

/// A random mover is taken to avoid the errors that are this large: about a pawn and a half in a level position.
const BLUNDER: f64 = 1.0;
/// How many times likelier a game's moves must be from a random mover than from a person.
const LEAST_ODDS: f64 = 100.0;

/// Whether a random mover explains one game's moves far better than a person does, and better than an engine does.
/// Either is supposed to have made half of the moves. Without a model of an engine's moves, no game is random.
pub(super) fn is_random(turns: &[ScoredTurn<'_>]) -> bool {
    let log_ratios = |ScoredTurn { turn, p, q, scores, .. }: &ScoredTurn<'_>| {
        let is_sound = |index: &usize| scores[*index][Test::ScaledError] < BLUNDER;
        let at_random = f64::from(is_sound(&turn.played)) / (0..p.len()).filter(is_sound).count() as f64;
        Some([at_random, q.as_ref()?[turn.played]].map(|other| (0.5 + 0.5 * other / p[turn.played]).ln()))
    };
    let [random, engine] =
        turns.iter().filter_map(log_ratios).fold([0.0; 2], |sum, turn| [sum[0] + turn[0], sum[1] + turn[1]]);
    random > LEAST_ODDS.ln() && random > engine
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::for_tests::{scored, turn};

    /// Four of the five moves are sound, so each turn multiplies the odds by (1 + 0.25 / 0.05) / 2 = 3.
    #[test]
    fn a_game_is_random_from_odds_of_100_unless_an_engine_explains_it_better() {
        let played = turn(3);
        let with = |turns: usize, q: f64| {
            let one = |_| {
                let mut one =
                    ScoredTurn { q: Some(vec![q; 5]), ..scored(&played, &[0.5, 0.2, 0.2, 0.05, 0.05], &[]) };
                one.scores[4][Test::ScaledError] = 1.0;
                one
            };
            is_random(&Vec::from_iter((0..turns).map(one)))
        };
        assert_eq!([with(4, 0.2), with(5, 0.2), with(5, 0.3)], [false, true, false]);
    }
}
