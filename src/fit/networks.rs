//! Trains the trait model's networks by AdamW.
//!
//! Each network trains on one thread from its own seed, so the thread count changes nothing.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::examples::{Examples, Stored};
use super::{FitError, cross_fitting::CrossFitting};
use crate::analysis::{Side, Turn};
use crate::cancel::Cancel;
use crate::model::NetworkSettings;
use crate::model::features::{self, FIRST_OF_CLOCK, FIRST_OF_HISTORY, Features};
use crate::model::network::{Ensemble, Network, UNITS, backpropagation::Example};
use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::stats::adamw::AdamW;

const BATCH: usize = 64;
/// The share of turns shown without their history, so that the model can also judge a bare FEN.
const WITHOUT_HISTORY: f64 = 0.05;
/// The share of the other turns that is shown without clocks, so that their absence says nothing of a game.
const WITHOUT_CLOCKS: f64 = 0.25;
/// A move's derivative below this is skipped, or else applied at this size, with a chance in proportion.
/// That is the same on average, and far less work, since most legal moves are hopeless.
const SMALL_GRADIENT: f32 = 0.01;
/// Adam's ε. This large, it keeps rare features from taking full-size steps on a few examples.
const EPSILON: f32 = 0.2;

/// Trains every network of the ensemble, each on the half of the players that `halves` gives it.
/// Networks that have a `start` begin with its weights, and decay towards those and not towards zero.
pub(super) fn train(
    settings: &NetworkSettings,
    sides: &[(&Side, ModelRating)],
    start: Option<&Ensemble>,
    halves: &CrossFitting,
    cancel: &Cancel,
) -> Result<Ensemble, FitError> {
    let file = Examples::new()?;
    let examples = |(side, rating): &(&Side, ModelRating)| {
        cancel.check()?;
        let standardised = rating.standardised() as f32;
        let example = |turn: &Turn| Example {
            features: Features::of(&turn.situation, settings.sources()),
            played: turn.played,
            standardised,
        };
        Ok::<_, FitError>((
            side.player_key(),
            side.turns.iter().map(|turn| file.store(&example(turn))).collect::<Result<Vec<_>, _>>()?,
        ))
    };
    let games = sides.iter().try_par_map(examples)?;
    let network = |index: usize| {
        let own = games.iter().filter(|(player, _)| halves.teaches(player, index));
        let start = start.map(|start| &*start.0[index]);
        train_one(
            settings,
            &file,
            own.flat_map(|(_, examples)| examples).collect(),
            start,
            index as u64,
            cancel,
        )
        .map(Arc::new)
    };
    (0..2 * settings.pairs).try_par_map(network).map(Ensemble)
}

/// An unbiased stand-in for a move's derivative, which is `None` for most that are less than `small`.
pub(super) fn thin(derivative: f32, small: f32, random: &mut ChaCha8Rng) -> Option<f32> {
    if derivative.abs() < small {
        (random.random::<f32>() * small < derivative.abs()).then(|| small.copysign(derivative))
    } else {
        Some(derivative)
    }
}

fn train_one(
    settings: &NetworkSettings,
    examples: &Examples,
    mut order: Vec<&Stored>,
    start: Option<&Network>,
    seed: u64,
    cancel: &Cancel,
) -> Result<Network, FitError> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let row = |row| {
        std::array::from_fn(|_| if features::is_optional(row) { 0.0 } else { random.random_range(-0.1..0.1) })
    };
    let mut network = start.cloned().unwrap_or_else(|| Network((0..Network::ROWS).map(row).collect()));
    let anchor = start.map_or_else(|| vec![[0.0; UNITS]; Network::ROWS], |start| start.0.clone());
    let [mut gradient, mut mean, mut square] = [(); 3].map(|()| vec![[0.0f32; UNITS]; Network::ROWS]);
    let batches = order.len().div_ceil(BATCH);
    let optimiser = AdamW {
        learning_rate: settings.learning_rate,
        warm_up: 0.05,
        // It is fixed per epoch and not per step, so it acts as a prior that more games outweigh.
        weight_decay: settings.weight_decay / batches as f32,
        beta_2: 0.998,
        epsilon: EPSILON,
    };
    let mut steps = optimiser.steps(settings.epochs * batches);
    for _ in 0..settings.epochs {
        order.shuffle(&mut random);
        for (batch, step) in order.chunks(BATCH).zip(&mut steps) {
            cancel.check()?;
            for example in batch {
                let known = if random.random_bool(WITHOUT_HISTORY) {
                    FIRST_OF_HISTORY
                } else if settings.timing && random.random_bool(WITHOUT_CLOCKS) {
                    FIRST_OF_CLOCK
                } else {
                    u16::MAX
                };
                network.add_gradient(
                    &examples.load(example)?,
                    known,
                    |derivative| thin(derivative, SMALL_GRADIENT, &mut random),
                    &mut gradient,
                );
            }
            let moments = mean.as_flattened_mut().iter_mut().zip(square.as_flattened_mut());
            let weights = network.0.as_flattened_mut().iter_mut().zip(anchor.as_flattened());
            for (((weight, anchor), derivative), moments) in
                weights.zip(gradient.as_flattened_mut()).zip(moments)
            {
                step.apply(weight, *anchor, moments, std::mem::take(derivative));
            }
        }
    }
    Ok(network.rounded())
}
