//! The gradient of the board network's log-loss with respect to its weights.

use multiversion::multiversion;
use rand::{Rng, RngExt};

use super::inputs::{DESTINATION_ROWS, Inputs};
use super::layers::{self, Active, Context, MoveLayer, MoveUnits, Weights, dot};
use super::layers::{
    BASES, CONTEXT, MOVE_UNITS, MOVES, POSITION, POSITION_UNITS, SLOPES, SQUARES, SUMMARY_UNITS,
};
use crate::stats::rows::{add, add_scaled};

/// Weights to start training from. Rows that no game ever selects stay zero, and take no room in a file.
pub(crate) fn initial_weights(random: &mut impl Rng) -> Weights {
    let mut weights = layers::zeros();
    let destinations = MOVES.start..MOVES.start + DESTINATION_ROWS * MOVE_UNITS;
    let ranges = [
        (POSITION.start..POSITION.end(), 0.08),
        (CONTEXT.start..CONTEXT.end(), 0.06),
        (SQUARES.start..SQUARES.end(), 0.02),
        (destinations, 0.1),
        (BASES.start..BASES.end(), 0.1),
    ];
    for (range, most) in ranges {
        weights[range].iter_mut().for_each(|weight| *weight = random.random_range(-most..most));
    }
    weights
}

/// One turn to learn from, with room for what the forward pass finds.
#[derive(Clone)]
pub(crate) struct Example {
    pub inputs: Inputs,
    pub played: usize,
    pub standardised: f32,
    active: Active,
    /// The context and, after the layer for moves, the derivative by it.
    context: Context,
}

impl Default for Example {
    fn default() -> Example {
        let (inputs, played, standardised, active) = Default::default();
        Example { inputs, played, standardised, active, context: Context::ZERO }
    }
}

/// Adds the examples' gradient to `gradient`, and returns the sum of their log-losses.
///
/// `thin` receives the derivative by each move's log-odds, and returns the value to propagate, or `None`
/// to skip that move. Each layer goes through all the examples before the next begins, which keeps its
/// weights in the processor's cache.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub(crate) fn add_gradient(
    weights: &[f32],
    examples: &mut [Example],
    thin: &mut dyn FnMut(f32) -> Option<f32>,
    gradient: &mut [f32],
) -> f64 {
    for example in examples.iter_mut() {
        layers::position_layer(weights, &example.inputs, &mut example.active);
    }
    for example in examples.iter_mut() {
        example.context = Context::new(weights, &example.active);
    }
    let (mut layer, mut errors, mut by_pieces, mut log_loss) =
        (MoveLayer::default(), Vec::new(), Vec::new(), 0.0);
    for example in examples.iter_mut() {
        layer.run(weights, &example.inputs, &example.context);
        log_loss += f64::from(output_errors(&layer, example, &mut errors));
        errors.iter_mut().for_each(|error| *error = thin(*error).unwrap_or(0.0));
        example.context = through_moves(weights, example, &layer, &errors, &mut by_pieces, gradient);
    }
    for Example { active, context, .. } in examples.iter_mut() {
        for (unit, value) in active {
            add_scaled(&mut CONTEXT.of_mut(gradient)[usize::from(*unit)], *value, &context.0);
            *value = dot(&CONTEXT.of(weights)[usize::from(*unit)], &context.0);
        }
    }
    for example in examples.iter() {
        let mut by_sums = [0.0; POSITION_UNITS];
        example.active.iter().for_each(|&(unit, derivative)| by_sums[usize::from(unit)] = derivative);
        add_to_rows(POSITION.of_mut(gradient), &example.inputs.position, by_sums);
    }
    log_loss
}

#[inline(always)]
fn add_to_rows<const N: usize>(table: &mut [[f32; N]], rows: &[u16], by_sums: [f32; N]) {
    for &row in rows {
        add(&mut table[usize::from(row)], &by_sums);
    }
}

/// Fills `errors` with the derivative by each move's log-odds, and returns the log-loss.
#[inline(always)]
fn output_errors(layer: &MoveLayer, example: &Example, errors: &mut Vec<f32>) -> f32 {
    errors.clear();
    errors.extend(layer.log_odds.iter().map(|[base, slope]| base + example.standardised * slope));
    let (most, played) = (errors.iter().copied().fold(f32::MIN, f32::max), errors[example.played]);
    errors.iter_mut().for_each(|odds| *odds = (*odds - most).max(-40.0).exp());
    let total: f32 = errors.iter().sum();
    errors.iter_mut().for_each(|p| *p /= total);
    errors[example.played] -= 1.0;
    total.ln() + most - played
}

/// Adds the gradient of the layer for moves, and returns the derivative by the context.
#[inline(always)]
fn through_moves(
    weights: &[f32],
    Example { inputs, context, standardised, .. }: &Example,
    layer: &MoveLayer,
    errors: &[f32],
    by_pieces: &mut Vec<Option<(MoveUnits, f32)>>,
    gradient: &mut [f32],
) -> Context {
    let (summary, squares) = (context.summary(), SQUARES.of(weights));
    let (mut by_summary, mut by_bias, mut by_head) =
        ([0.0; SUMMARY_UNITS], [0.0; MOVE_UNITS], [0.0; MOVE_UNITS]);
    by_pieces.clear();
    by_pieces.resize(inputs.pieces.len(), None);
    for ((legal, MoveUnits(units)), &error) in inputs.moves.iter().zip(&layer.units).zip(errors) {
        if error == 0.0 {
            continue;
        }
        let mut by_sums = context.head(weights, legal.role);
        add_scaled(&mut by_sums, *standardised, &SLOPES.of(weights)[legal.role]);
        for unit in 0..MOVE_UNITS {
            by_sums[unit] *= error * 2.0 * units[unit].sqrt();
        }
        add_to_rows(MOVES.of_mut(gradient), inputs.rows(legal), by_sums);
        add_scaled(&mut BASES.of_mut(gradient)[legal.role], error, units);
        add_scaled(&mut SLOPES.of_mut(gradient)[legal.role], error * standardised, units);
        add_scaled(&mut by_head, error, units);
        add_scaled(&mut SQUARES.of_mut(gradient)[legal.square_row], error, &summary);
        add_scaled(&mut by_summary, error, &squares[legal.square_row]);
        let (MoveUnits(by_shared), by_leaving) =
            by_pieces[legal.piece].get_or_insert((MoveUnits([0.0; MOVE_UNITS]), 0.0));
        add(by_shared, &by_sums);
        *by_leaving += error;
    }
    for (piece, found) in inputs.pieces.iter().zip(by_pieces) {
        let Some((MoveUnits(by_shared), by_leaving)) = *found else { continue };
        add_to_rows(MOVES.of_mut(gradient), inputs.rows(piece), by_shared);
        add(&mut by_bias, &by_shared);
        add_scaled(&mut SQUARES.of_mut(gradient)[piece.square_row], by_leaving, &summary);
        add_scaled(&mut by_summary, by_leaving, &squares[piece.square_row]);
    }
    let mut by_context = Context::ZERO;
    (0..SUMMARY_UNITS)
        .for_each(|unit| by_context.0[unit] = if summary[unit] > 0.0 { by_summary[unit] } else { 0.0 });
    by_context.0[SUMMARY_UNITS..][..MOVE_UNITS].copy_from_slice(&by_bias);
    by_context.0[SUMMARY_UNITS + MOVE_UNITS..].copy_from_slice(&by_head);
    by_context
}
