//! Trains the board network by AdamW.
//!
//! Positions are replayed from the games as they are needed, so memory holds only the moves. Each batch
//! is split into a fixed number of shards, so the thread count changes nothing.

use multiversion::multiversion;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Chess, Move, Position};

use crate::cancel::{Cancel, Cancelled};
use crate::fit::networks;
use crate::model::board::backpropagation::{Example, add_gradient, initial_weights};
use crate::model::board::inputs::Scene;
use crate::model::board::layers::{Weights, zeros};
use crate::parallel::Parallel;
use crate::stats::adamw::{AdamW, Step};
use crate::turn::Speed;

/// A game is dealt into this many strands, each of every so-manyth ply. Strands are shuffled, and not
/// plies, since a position costs a replay of its game. Plies this far apart have little in common.
const STRIDE: usize = 15;
/// The strands in a batch, which have about 4,000 turns.
const BATCH: usize = 800;
const SHARDS: usize = 2;
/// The turns that go through the layers together.
const CHUNK: usize = 256;
/// The first moves repeat from game to game and are never scored, so only this share of them is used.
const OPENING_PLIES: usize = 12;
const OPENING_SHARE: f64 = 0.25;
/// The share of turns shown without the moves before them, so that the network can also judge a bare FEN.
const WITHOUT_HISTORY: f64 = 0.02;
/// A move's derivative below this is skipped, or else applied at this size, with a chance in proportion.
const SMALL_GRADIENT: f32 = 0.04;
const OPTIMISER: AdamW =
    AdamW { learning_rate: 0.004, warm_up: 0.02, weight_decay: 0.1, beta_2: 0.995, epsilon: 0.005 };

/// A game from the usual start, with all that the network learns from.
pub(crate) struct Lesson {
    pub moves: Vec<Move>,
    /// The standardised ratings of White and Black.
    pub standardised: [f32; 2],
    pub speed: Speed,
    pub is_online: bool,
}

/// A game, and the first of its plies to use.
type Strand<'a> = (&'a Lesson, usize);

struct Shard {
    gradient: Weights,
    examples: Vec<Example>,
    random: ChaCha8Rng,
    log_loss: f64,
    turns: usize,
}

impl Shard {
    fn new(seed: u64) -> Shard {
        let examples = vec![Example::default(); CHUNK];
        Shard {
            gradient: zeros(),
            examples,
            random: ChaCha8Rng::seed_from_u64(seed),
            log_loss: 0.0,
            turns: 0,
        }
    }

    fn learn(&mut self, weights: &[f32], strands: &[Strand<'_>]) {
        let mut ready = 0;
        for &(lesson, first) in strands {
            let (mut position, mut reached) = (Chess::default(), 0);
            for ply in (first..lesson.moves.len()).step_by(STRIDE) {
                if ply < OPENING_PLIES && !self.random.random_bool(OPENING_SHARE) {
                    continue;
                }
                lesson.moves[reached..ply].iter().for_each(|&played| position.play_unchecked(played));
                reached = ply;
                let known = if self.random.random_bool(WITHOUT_HISTORY) { 0 } else { ply.min(4) };
                ready += usize::from(describe(lesson, ply, known, &position, &mut self.examples[ready]));
                if ready == CHUNK {
                    self.flush(weights, std::mem::take(&mut ready));
                }
            }
        }
        self.flush(weights, ready);
    }

    fn flush(&mut self, weights: &[f32], ready: usize) {
        let mut thin = |derivative| networks::thin(derivative, SMALL_GRADIENT, &mut self.random);
        self.log_loss += add_gradient(weights, &mut self.examples[..ready], &mut thin, &mut self.gradient);
        self.turns += ready;
    }
}

/// Makes an example of a ply, with so many `known` moves before it. False if the move was forced.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn describe(lesson: &Lesson, ply: usize, known: usize, position: &Chess, example: &mut Example) -> bool {
    let (legal, Lesson { moves, speed, is_online, .. }) = (position.legal_moves(), lesson);
    let last_moves: [Move; 4] = std::array::from_fn(|back| moves[ply.saturating_sub(back + 1)]);
    let scene = Scene { position, last_moves: &last_moves[..known], speed: *speed, is_online: *is_online };
    example.inputs.fill(scene, &legal);
    example.played = legal.iter().position(|&legal| legal == moves[ply]).expect("a game's moves are legal");
    example.standardised = lesson.standardised[ply % 2];
    legal.len() > 1
}

/// One step of AdamW on a stretch of the weights. It also clears the shards' gradients.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn update(step: Step, weights: &mut [f32], [means, squares, first, second]: [&mut [f32]; 4]) {
    let (moments, gradients) = (means.iter_mut().zip(squares), first.iter_mut().zip(second));
    for ((weight, moments), (first, second)) in weights.iter_mut().zip(moments).zip(gradients) {
        step.apply(weight, 0.0, moments, std::mem::take(first) + std::mem::take(second));
    }
}

/// The trained weights, and the mean log-loss in each epoch. `progress` hears of each batch.
pub(super) fn train(
    lessons: &[Lesson],
    epochs: usize,
    cancel: &Cancel,
    progress: &dyn Fn(usize, usize),
) -> Result<(Weights, Vec<f64>), Cancelled> {
    const STRETCH: usize = 1 << 15;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut weights, mut means, mut squares) = (initial_weights(&mut random), zeros(), zeros());
    let mut shards: [Shard; SHARDS] = std::array::from_fn(|index| Shard::new(1 + index as u64));
    let mut strands: Vec<Strand<'_>> =
        lessons.iter().flat_map(|lesson| (0..STRIDE).map(move |first| (lesson, first))).collect();
    let (total, mut log_losses) = (epochs * strands.len().div_ceil(BATCH), Vec::new());
    let mut steps = OPTIMISER.steps(total).enumerate();
    for _ in 0..epochs {
        strands.shuffle(&mut random);
        for (batch, (done, step)) in strands.chunks(BATCH).zip(&mut steps) {
            cancel.check()?;
            progress(done, total);
            let parts = batch.chunks(batch.len().div_ceil(SHARDS));
            shards.iter_mut().zip(parts).par_each(|(shard, part)| shard.learn(&weights, part));
            let [first, second] = shards.each_mut().map(|shard| &mut shard.gradient);
            let [own, means, squares, first, second] =
                [&mut weights, &mut means, &mut squares, first, second].map(|all| all.chunks_mut(STRETCH));
            own.zip(means.zip(squares)).zip(first.zip(second)).par_each(
                |((own, (means, squares)), (first, second))| {
                    update(step, own, [means, squares, first, second])
                },
            );
        }
        let totals = shards
            .each_mut()
            .map(|shard| (std::mem::take(&mut shard.log_loss), std::mem::take(&mut shard.turns)));
        log_losses.push(
            totals.iter().map(|total| total.0).sum::<f64>()
                / totals.iter().map(|total| total.1).sum::<usize>() as f64,
        );
    }
    Ok((weights, log_losses))
}
