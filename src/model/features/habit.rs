//! Features from the board network: what people habitually play in such a position, whatever it is worth.

use super::sparse::{Feature, Features};
use super::values::{ValuesByDepth, log_rank};
use crate::model::board::{BoardNetwork, inputs::Scene};
use crate::stats::softmax;
use crate::turn::{Situation, Timing};

/// Below this probability the board network's figures say little, and are taken to be alike.
const RAREST: f64 = 1e-4;

pub(super) struct Habits<'a> {
    /// Each move's probability for a player rated 2200.
    p: Vec<f64>,
    /// How each move's log-probability changes with the standardised rating.
    slopes: Vec<f64>,
    /// Each move's probability once its value is allowed for as well.
    among_good: Vec<f64>,
    losses: &'a [f64],
}

impl<'a> Habits<'a> {
    pub fn new(network: &BoardNetwork, situation: &Situation, values: &'a ValuesByDepth<'_>) -> Habits<'a> {
        let Timing { speed, is_online, .. } = situation.timing;
        let scene =
            Scene { position: &situation.position, last_moves: &situation.history.moves, speed, is_online };
        let (mut p, mut slopes): (Vec<f64>, Vec<f64>) =
            network.log_odds(scene, &situation.moves).iter().map(|odds| odds.map(f64::from).into()).unzip();
        let losses = &values.mean_losses;
        let mut among_good: Vec<f64> =
            p.iter().zip(losses).map(|(odds, loss)| 0.7 * odds - 4.0 * loss).collect();
        softmax(&mut among_good);
        softmax(&mut p);
        let mean = mean_under(&p, slopes.iter().copied());
        slopes.iter_mut().for_each(|slope| *slope -= mean);
        Habits { p, slopes, among_good, losses }
    }

    /// The move's log-probability, scaled so that a usual candidate has about 0.
    pub fn strength(&self, index: usize) -> f64 {
        (self.p[index] + RAREST).ln() / 2.0 + 1.0
    }

    pub fn describe_position(&self, features: &mut Features) {
        let entropy = -mean_under(&self.p, self.p.iter().map(|p| (p + RAREST).ln()));
        features.set(Feature::HabitChoice, entropy / 1.5 - 1.0);
        features.set(Feature::HabitFindsBest, self.strength(0));
        features.set(Feature::HabitLoss, 2.0 * mean_under(&self.p, self.losses.iter().copied()) - 1.0);
    }

    pub fn describe(&self, index: usize, features: &mut Features) {
        let rank = self.p.iter().filter(|&&other| other > self.p[index]).count();
        features.set(Feature::Habit, self.strength(index));
        features.set(Feature::HabitShare, 2.0 * self.p[index].sqrt());
        features.set(Feature::HabitRank, log_rank(rank));
        features.set(Feature::HabitFirst, rank == 0);
        features.set(Feature::HabitSlope, (3.0 * self.slopes[index]).clamp(-3.0, 3.0));
        features.set(Feature::HabitAmongGood, 2.0 * self.among_good[index].sqrt());
    }
}

fn mean_under(p: &[f64], values: impl Iterator<Item = f64>) -> f64 {
    p.iter().zip(values).map(|(p, value)| p * value).sum()
}
