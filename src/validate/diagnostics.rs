//! Where a model's probabilities agree with what people played, and where they do not.

use serde::Serialize;

use crate::analysis::{Side, Turn};
use crate::model::regan::Parameters;
use crate::model::{ReganModel, Scale};
use crate::parallel::Parallel;

const PROBABILITY_BINS: usize = 20;
/// Losses are binned by their logarithm, after a bin for no loss at all.
const LOSS_BINS: usize = 22;
const STANDINGS: [&str; 5] =
    ["ahead by 2 or more", "ahead by 1 to 2", "even", "behind by 1 to 2", "behind by 2 or more"];

/// Running sums of a predicted quantity and of its observed value.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub count: usize,
    pub expected: f64,
    pub actual: f64,
}

impl Tally {
    pub fn add(&mut self, expected: f64, actual: f64) {
        *self = Tally::total([*self, Tally { count: 1, expected, actual }]);
    }

    pub fn total(parts: impl IntoIterator<Item = Tally>) -> Tally {
        let add = |a: Tally, b: Tally| Tally {
            count: a.count + b.count,
            expected: a.expected + b.expected,
            actual: a.actual + b.actual,
        };
        parts.into_iter().fold(Tally::default(), add)
    }

    /// The expected and the actual mean.
    pub fn means(&self) -> Option<(f64, f64)> {
        (self.count > 0).then(|| (self.expected / self.count as f64, self.actual / self.count as f64))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostics {
    /// All legal moves, by their predicted probability.
    pub by_probability: [Tally; PROBABILITY_BINS],
    /// All legal moves, by their loss, with the sum of those losses.
    pub by_loss: [(f64, Tally); LOSS_BINS],
    /// The value lost in each turn, by who is ahead.
    falloff: [Tally; STANDINGS.len()],
}

/// A row of Regan's table "Human Nature?": the value lost, in pawns.
#[derive(Debug, Serialize)]
pub(crate) struct Falloff {
    pub standing: &'static str,
    pub turns: usize,
    pub predicted: f64,
    pub actual: f64,
    pub ratio: Option<f64>,
}

impl Diagnostics {
    /// The diagnostics of one of Regan's models, at fixed σ and c.
    pub fn of(model: &ReganModel, parameters: &Parameters, sides: &[Side]) -> Diagnostics {
        let of_side = |side: &Side| {
            let mut sums = Diagnostics::default();
            side.turns.iter().for_each(|turn| {
                sums.add(turn, &model.predict(&model.inputs(turn.spread()), parameters), &model.scale)
            });
            sums
        };
        sides
            .iter()
            .par_map(of_side)
            .collect::<Vec<_>>()
            .iter()
            .fold(Diagnostics::default(), Diagnostics::merge)
    }

    pub fn add(&mut self, turn: &Turn, p: &[f64], scale: &Scale) {
        let (values, best) = (turn.spread().values(), turn.spread().best());
        let pawn = scale.loss(0, -100).max(1e-9);
        for (index, (&p, loss)) in p.iter().zip(scale.losses(values)).enumerate() {
            let played = f64::from(index == turn.played);
            self.by_probability[((p * PROBABILITY_BINS as f64) as usize).min(PROBABILITY_BINS - 1)]
                .add(p, played);
            let bin = if loss == 0.0 {
                0
            } else {
                (1 + (3.0 * (loss / pawn * 60.0).ln()) as usize).min(LOSS_BINS - 1)
            };
            self.by_loss[bin].0 += loss;
            self.by_loss[bin].1.add(p, played);
        }
        let pawns = |index: usize| f64::from(best - values[index]) / 100.0;
        let standing = [best < 200, best < 100, best <= -100, best <= -200]
            .into_iter()
            .filter(|&further| further)
            .count();
        self.falloff[standing]
            .add(p.iter().enumerate().map(|(index, p)| p * pawns(index)).sum(), pawns(turn.played));
    }

    pub fn merge(mut self, other: &Diagnostics) -> Diagnostics {
        let own = self.by_probability.iter_mut().chain(&mut self.falloff);
        own.zip(other.by_probability.iter().chain(&other.falloff))
            .for_each(|(a, b)| *a = Tally::total([*a, *b]));
        self.by_loss
            .iter_mut()
            .zip(&other.by_loss)
            .for_each(|(a, b)| *a = (a.0 + b.0, Tally::total([a.1, b.1])));
        self
    }

    pub fn falloff(&self) -> Vec<Falloff> {
        let groups = [("overall", 0..5), ("ahead", 0..2), ("behind", 3..5)].into_iter();
        let rows = groups
            .chain(STANDINGS.into_iter().zip(0..).map(|(standing, index)| (standing, index..index + 1)));
        rows.map(|(standing, range)| {
            let Tally { count, expected, actual } = Tally::total(self.falloff[range].iter().copied());
            Falloff {
                standing,
                turns: count,
                predicted: expected,
                actual,
                ratio: (actual > 0.0).then(|| expected / actual),
            }
        })
        .collect()
    }
}
