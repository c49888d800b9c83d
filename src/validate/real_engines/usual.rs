//! The usual method, for comparison: a count of matches with one deep line, against an expectation by rating and
//! position. See "The usual method" in `docs/validation.md`.

use serde::Serialize;
use statrs::statistics::Statistics;

use crate::analysis::{Side, Turn};
use crate::fit::logit::{self, DiscreteChoice};
use crate::model::{Scale, features::compressed};
use crate::rating::ModelRating;
use crate::stats::finite;
use crate::validate::accuracy::Figure;

const FEATURES: usize = 6;
/// With fewer people, the two methods cannot be held to equal false alarms.
const LEAST_PEOPLE: usize = 4;

/// One turn: what is known of the position, and whether the line's move was played.
#[derive(Clone, Copy)]
pub(super) struct Match {
    position: [f64; FEATURES - 2],
    is_matched: bool,
}

/// Both methods' z are standardised on the same people, so their false alarms are equal.
#[derive(Debug, Serialize)]
pub(crate) struct Usual {
    /// The second engine that gives the line.
    pub engine: String,
    /// The rating at which the real engines are listed.
    pub rating: f64,
    pub mean_z: Option<f64>,
    /// The mean of the overall z, over that.
    pub ratio: Figure,
}

/// A person's rating, turns and overall z.
pub(super) type Subject<'a> = (ModelRating, &'a [Match], f64);

/// The turns of these sides at which `engine` has a move.
pub(super) fn matches<'a>(sides: impl Iterator<Item = &'a Side>, engine: &str) -> Vec<Match> {
    let of_turn = |turn: &Turn| {
        let (spread, losses) = (turn.spread(), Vec::from_iter(Scale::log().losses(turn.spread().values())));
        let gap = |rank: usize| compressed(losses[rank.min(losses.len() - 1)]);
        let position =
            [gap(1), gap(2), Scale::log().loss(spread.best().abs(), 0), (losses.len() as f64).ln()];
        Some(Match { position, is_matched: turn.move_of(engine)? == turn.played })
    };
    sides.flat_map(|side| &side.turns).filter_map(of_turn).collect()
}

impl Match {
    fn features(self, rating: ModelRating) -> [f64; FEATURES] {
        let [gap, next_gap, advantage, moves] = self.position;
        [1.0, rating.standardised(), gap, next_gap, advantage, moves]
    }
}

/// `engines` has each real engine's family, turns and overall z when it is listed at this `rating`.
pub(super) fn compare(
    engine: &str,
    people: &[Subject<'_>],
    rating: ModelRating,
    engines: &[(&str, &[Match], f64)],
) -> Option<Usual> {
    let people = Vec::from_iter(people.iter().filter(|(_, turns, _)| !turns.is_empty()));
    let choice = |own: &Match, rating| DiscreteChoice {
        options: vec![(0.0, own.features(rating)), (0.0, [0.0; FEATURES])],
        taken: usize::from(!own.is_matched),
    };
    let choices =
        people.iter().flat_map(|&&(rating, turns, _)| turns.iter().map(move |own| choice(own, rating)));
    let weights = logit::fit(&Vec::from_iter(choices)).filter(|_| people.len() >= LEAST_PEOPLE)?;
    let textbook_z = |rating: ModelRating, turns: &[Match]| {
        let (excess, variance) = turns.iter().fold((0.0, 0.0), |(excess, variance), own| {
            let log_odds: f64 =
                own.features(rating).iter().zip(weights).map(|(feature, weight)| feature * weight).sum();
            let p = 1.0 / (1.0 + (-log_odds).exp());
            (excess + f64::from(own.is_matched) - p, variance + p * (1.0 - p))
        });
        excess / f64::sqrt(variance)
    };
    let standardised = |z: f64, among: &[f64]| (z - among.mean()) / among.std_dev();
    let (usual, ours): (Vec<f64>, Vec<f64>) =
        people.iter().map(|&&(rating, turns, z)| (textbook_z(rating, turns), z)).unzip();
    let both = engines.iter().filter(|(_, turns, _)| !turns.is_empty());
    let both = Vec::from_iter(both.map(|&(family, turns, z)| {
        (family, (standardised(z, &ours), standardised(textbook_z(rating, turns), &usual)))
    }));
    let mean_z = finite(both.iter().map(|(_, (_, usual))| usual).mean());
    Some(Usual { engine: engine.to_owned(), rating: rating.0, mean_z, ratio: Figure::ratio(&both) })
}
