//! Games that were played far below the player's others. See "Off games" in `docs/method.md`.
//!
//! Anybody has such a game now and then, and it says nothing of whether they had help in the others. If it counted in
//! full, a cheat could throw one game to cancel several.

use super::statistic::GameTerm;

/// A game has half its weight so many standard deviations below the player's level. The logistic curve with these two
/// numbers is about the chance that a game is an ordinary one, if one in twenty is played 800 points lower.
const HALFWAY: f64 = 2.5;
const STEEPNESS: f64 = 3.0;
/// The level is the mean of the weighted games, so it and the weights are found in turn.
const PASSES: usize = 6;

/// The weight of each of one player's games, given their terms in the score for strength.
pub(super) fn weights(games: &[GameTerm<'_>]) -> Vec<f64> {
    let mut weights = vec![1.0; games.len()];
    for _ in 0..PASSES {
        let sum = |part: fn(&GameTerm<'_>) -> f64| {
            games.iter().zip(&weights).map(|(game, weight)| weight * part(game)).sum::<f64>()
        };
        let level = sum(|game| game.excess) / sum(|game| game.per_point);
        let weight = |game: &GameTerm<'_>| {
            let below = (game.per_point * level - game.excess) / game.variance.sqrt();
            if below.is_finite() {
                1.0 / (1.0 + (STEEPNESS * (below - HALFWAY)).min(30.0).exp())
            } else {
                1.0
            }
        };
        weights = games.iter().map(weight).collect();
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::for_tests::term;

    /// Each game is played so many of its standard deviations above the rating.
    fn of(games: &[f64]) -> Vec<f64> {
        weights(&Vec::from_iter(games.iter().map(|&excess| term(excess, 1.0, 1.0))))
    }

    #[test]
    fn only_a_game_far_below_the_others_loses_its_weight() {
        let found = of(&[1.0, 2.0, 3.0, 2.0, 6.0, -3.0]);
        assert!(found[..5].iter().all(|&weight| weight > 0.85) && found[5] < 0.001, "{found:?}");
        assert!(of(&[-9.0]).iter().chain(&of(&[-9.0, -8.5, -9.5])).all(|&weight| weight > 0.99));
    }
}
