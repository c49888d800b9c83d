//! Whether a player thinks longer where the choice is harder. See "Time use" in `docs/method.md`.

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::side::{ScoredSide, ScoredTurn};

/// With fewer timed turns, a correlation says too little.
pub(crate) const LEAST_TIMED_TURNS: usize = 60;
/// A turn's budget is the time left divided by this many moves, plus the increment.
const MOVES_TO_GO: f64 = 20.0;

/// The correlation of thinking time with difficulty, within games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeCorrelation {
    pub turns: usize,
    pub value: f64,
    /// The sampling variance of its Fisher transformation, were the turns independent.
    pub variance: f64,
}

/// How the Fisher transformation of that correlation is distributed among ordinary players.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TimeUseNull {
    pub mean: f64,
    /// The standard deviation among players, were their turns countless.
    pub sd: f64,
}

/// A turn's difficulty, which is the root of the entropy of p, and the logarithm of the share of its budget that it took.
fn difficulty_and_time(ScoredTurn { turn, p, .. }: &ScoredTurn<'_>) -> Option<[f64; 2]> {
    let (clock, spent) = (turn.situation.timing.clock?, f64::from(turn.spent?));
    let budget = f64::from(clock.left) / MOVES_TO_GO + f64::from(clock.increment);
    let entropy: f64 = p.iter().filter(|&&p| p > 0.0).map(|p| -p * p.ln()).sum();
    Some([entropy.max(0.0).sqrt(), spent.max(0.0).ln_1p() - budget.max(0.0).ln_1p()])
}

impl TimeCorrelation {
    /// `None` with too few timed turns.
    pub fn of<'a>(sides: impl IntoIterator<Item = &'a ScoredSide<'a>>) -> Option<TimeCorrelation> {
        let timed = |side: &ScoredSide<'_>| Vec::from_iter(side.turns.iter().filter_map(difficulty_and_time));
        TimeCorrelation::within(sides.into_iter().map(timed))
    }

    /// The correlation of the pairs, each taken from its game's mean.
    fn within(games: impl Iterator<Item = Vec<[f64; 2]>>) -> Option<TimeCorrelation> {
        let (mut turns, mut freedom, mut xx, mut xy, mut yy) = (0, 0, 0.0, 0.0, 0.0);
        for game in games.filter(|game| game.len() > 1) {
            let means = [0, 1].map(|part| game.iter().map(|pair| pair[part]).mean());
            for [x, y] in game.iter().map(|pair| [pair[0] - means[0], pair[1] - means[1]]) {
                (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
            }
            (turns, freedom) = (turns + game.len(), freedom + game.len() - 1);
        }
        // Times that never vary follow nothing.
        let value = if xx * yy > 1e-12 { (xy / (xx * yy).sqrt()).clamp(-0.999, 0.999) } else { 0.0 };
        (turns >= LEAST_TIMED_TURNS).then(|| TimeCorrelation {
            turns,
            value,
            variance: 1.0 / (freedom - 2) as f64,
        })
    }
}

impl TimeUseNull {
    /// Positive if the time follows the difficulty less than it does for others.
    pub fn z(&self, found: TimeCorrelation) -> f64 {
        (self.mean - found.value.atanh()) / (found.variance + self.sd * self.sd).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_varies_within_a_game_counts() {
        // The second game is both harder and slower, and within each the harder turns are the quicker.
        let game = |level: f64| {
            Vec::from_iter((0..40).map(|turn| [level + f64::from(turn), level - f64::from(turn)]))
        };
        let found = TimeCorrelation::within([game(0.0), game(1000.0)].into_iter()).unwrap();
        assert!(found.value < -0.99 && found.turns == 80 && found.variance == 1.0 / 76.0);
        assert!(TimeCorrelation::within([game(0.0)].into_iter()).is_none());
    }

    #[test]
    fn z_has_its_reference_value() {
        let found = TimeCorrelation { turns: 94, value: 0.3, variance: 1.0 / 90.0 };
        assert!((TimeUseNull { mean: 0.543, sd: 0.076 }.z(found) - 1.796_688_3).abs() < 1e-6);
    }

    #[test]
    fn the_same_time_at_every_turn_is_unusual() {
        let steady = Vec::from_iter((0..102).map(|turn| [f64::from(turn), 0.3]));
        let found = TimeCorrelation::within([steady].into_iter()).unwrap();
        assert!((TimeUseNull { mean: 0.5, sd: 0.0 }.z(found) - 0.5 * 99f64.sqrt()).abs() < 1e-9);
    }
}
