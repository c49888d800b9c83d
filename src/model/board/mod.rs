//! The board network: each legal move's probability from the position, the last moves, the rating and
//! the speed, with no engine. See "The board network" in `docs/models.md`.
//!
//! It is written by hand, since its work is to sum rows that sparse inputs select, and not to multiply matrices.

#[cfg(any(test, feature = "cli"))]
pub(crate) mod backpropagation;
pub(crate) mod inputs;
pub(crate) mod layers;
pub(crate) mod shipped;
pub(crate) mod stored;

use multiversion::multiversion;
use shakmaty::Move;

use inputs::{Inputs, Scene};
use layers::{Context, MoveLayer, Weights};
use stored::GameDigest;

pub(crate) struct BoardNetwork {
    weights: Weights,
    /// The games that it learnt from, sorted.
    seen: Vec<GameDigest>,
}

impl BoardNetwork {
    pub fn from_bytes(bytes: &[u8]) -> Option<BoardNetwork> {
        stored::from_bytes(bytes).map(|(weights, seen)| BoardNetwork { weights, seen })
    }

    /// The base and the slope of each move's log-odds, which are `base + R′ · slope`.
    pub fn log_odds(&self, scene: Scene<'_>, moves: &[Move]) -> Vec<[f32; 2]> {
        fastest_forward(&self.weights, scene, moves)
    }

    /// Whether it learnt from a game with these moves.
    pub fn has_seen(&self, moves: &[Move]) -> bool {
        self.seen.binary_search(&GameDigest::of(moves)).is_ok()
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn fastest_forward(weights: &[f32], scene: Scene<'_>, moves: &[Move]) -> Vec<[f32; 2]> {
    forward(weights, scene, moves)
}

#[inline(always)]
fn forward(weights: &[f32], scene: Scene<'_>, moves: &[Move]) -> Vec<[f32; 2]> {
    let (mut inputs, mut active, mut layer) = (Inputs::default(), Vec::new(), MoveLayer::default());
    inputs.fill(scene, moves);
    layers::position_layer(weights, &inputs, &mut active);
    layer.run(weights, &inputs, &Context::new(weights, &active));
    layer.log_odds
}

#[cfg(test)]
mod tests;
