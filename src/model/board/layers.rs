//! The board network's weights and its forward pass.
//!
//! Every sum is taken in a fixed order, with separate multiplications and additions. Wider vector
//! instructions then only do more of the same operations at once, and change no digit.

use aligned_vec::{AVec, ConstAlign};

use super::inputs::{Inputs, MOVE_ROWS, POSITION_ROWS, ROLES, SQUARE_ROWS};
use crate::stats::rows::{add, add_scaled};

/// The hidden units for the position.
pub(super) const POSITION_UNITS: usize = 256;
/// The units of the position's summary, which says which squares to leave and to go to.
pub(super) const SUMMARY_UNITS: usize = 128;
/// The hidden units for each move. Each is the square of a ReLU, which lets its inputs multiply.
pub(super) const MOVE_UNITS: usize = 128;
/// The position gives its summary, then a bias for the move's units, then a change to their output weights.
pub(super) const CONTEXT_UNITS: usize = SUMMARY_UNITS + 2 * MOVE_UNITS;
/// A dot product keeps this many running totals, whatever the width of the machine's vectors.
const LANES: usize = 16;

/// All the weights, or anything else that is laid out as they are. Rows start on a cache line.
pub(crate) type Weights = AVec<f32, ConstAlign<64>>;

/// Where a table of rows with `WIDTH` weights lies among all the weights.
#[derive(Clone, Copy)]
pub(super) struct Table<const WIDTH: usize> {
    pub start: usize,
    pub rows: usize,
}

impl<const WIDTH: usize> Table<WIDTH> {
    pub const fn end(self) -> usize {
        self.start + self.rows * WIDTH
    }

    #[inline(always)]
    pub fn of(self, weights: &[f32]) -> &[[f32; WIDTH]] {
        weights[self.start..self.end()].as_chunks().0
    }

    #[inline(always)]
    pub fn of_mut(self, weights: &mut [f32]) -> &mut [[f32; WIDTH]] {
        weights[self.start..self.end()].as_chunks_mut().0
    }
}

pub(super) const POSITION: Table<POSITION_UNITS> = Table { start: 0, rows: POSITION_ROWS };
pub(super) const CONTEXT: Table<CONTEXT_UNITS> = Table { start: POSITION.end(), rows: POSITION_UNITS };
pub(super) const SQUARES: Table<SUMMARY_UNITS> = Table { start: CONTEXT.end(), rows: SQUARE_ROWS };
pub(super) const MOVES: Table<MOVE_UNITS> = Table { start: SQUARES.end(), rows: MOVE_ROWS };
/// The output weights for each role: those of the base, and those of the slope by rating.
pub(super) const BASES: Table<MOVE_UNITS> = Table { start: MOVES.end(), rows: ROLES };
pub(super) const SLOPES: Table<MOVE_UNITS> = Table { start: BASES.end(), rows: ROLES };
pub(crate) const WEIGHTS: usize = SLOPES.end();

pub(crate) fn zeros() -> Weights {
    Weights::from_iter(0, std::iter::repeat_n(0.0, WEIGHTS))
}

#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut totals = [0.0; LANES];
    for start in (0..N / LANES).map(|chunk| chunk * LANES) {
        for lane in 0..LANES {
            totals[lane] += a[start + lane] * b[start + lane];
        }
    }
    // Without this, the compiler narrows the vectors above to suit the sum below.
    let totals = std::hint::black_box(totals);
    let quarters: [f32; 4] = std::array::from_fn(|lane| {
        (totals[lane] + totals[lane + 4]) + (totals[lane + 8] + totals[lane + 12])
    });
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

#[inline(always)]
fn sum_of_rows<const N: usize>(mut sum: [f32; N], table: &[[f32; N]], rows: &[u16]) -> [f32; N] {
    for &row in rows {
        add(&mut sum, &table[usize::from(row)]);
    }
    sum
}

#[inline(always)]
fn relu<const N: usize>(mut units: [f32; N]) -> [f32; N] {
    for unit in &mut units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
    units
}

/// The position's hidden units that are above zero, each with its index. Most are not.
pub(super) type Active = Vec<(u16, f32)>;

#[inline(always)]
pub(super) fn position_layer(weights: &[f32], inputs: &Inputs, active: &mut Active) {
    let sums = sum_of_rows([0.0; POSITION_UNITS], POSITION.of(weights), &inputs.position);
    // Writing every unit and keeping some is faster than a branch that cannot be predicted.
    active.resize(POSITION_UNITS, (0, 0.0));
    let mut kept = 0;
    for (unit, &sum) in sums.iter().enumerate() {
        active[kept] = (unit as u16, sum);
        kept += usize::from(sum > 0.0);
    }
    active.truncate(kept);
}

/// What the position tells the layer for moves.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Context(pub [f32; CONTEXT_UNITS]);

impl Context {
    pub const ZERO: Context = Context([0.0; CONTEXT_UNITS]);

    #[inline(always)]
    pub fn new(weights: &[f32], active: &Active) -> Context {
        let (mut sums, table) = ([0.0; CONTEXT_UNITS], CONTEXT.of(weights));
        for &(unit, value) in active {
            add_scaled(&mut sums, value, &table[usize::from(unit)]);
        }
        Context(sums)
    }

    #[inline(always)]
    fn part<const N: usize>(&self, start: usize) -> [f32; N] {
        *self.0[start..].first_chunk().expect("the part lies within the context")
    }

    #[inline(always)]
    pub fn summary(&self) -> [f32; SUMMARY_UNITS] {
        relu(self.part(0))
    }

    /// The output weights of the base, for a move by this role.
    #[inline(always)]
    pub fn head(&self, weights: &[f32], role: usize) -> [f32; MOVE_UNITS] {
        let mut head = self.part(SUMMARY_UNITS + MOVE_UNITS);
        add(&mut head, &BASES.of(weights)[role]);
        head
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct MoveUnits(pub [f32; MOVE_UNITS]);

/// The layer for moves, after a forward pass. Running it again reuses its memory.
#[derive(Default)]
pub(super) struct MoveLayer {
    /// For each piece, what its moves have in common: a sum for each unit, and a part of the base.
    pieces: Vec<(MoveUnits, f32)>,
    pub units: Vec<MoveUnits>,
    /// The base and the slope of each move's log-odds.
    pub log_odds: Vec<[f32; 2]>,
}

impl MoveLayer {
    #[inline(always)]
    pub fn run(&mut self, weights: &[f32], inputs: &Inputs, context: &Context) {
        let (table, squares, summary) = (MOVES.of(weights), SQUARES.of(weights), context.summary());
        self.pieces.clear();
        self.units.clear();
        self.log_odds.clear();
        for piece in &inputs.pieces {
            let sums = sum_of_rows(context.part(SUMMARY_UNITS), table, inputs.rows(piece));
            self.pieces.push((MoveUnits(sums), dot(&summary, &squares[piece.square_row])));
        }
        for legal in &inputs.moves {
            let (MoveUnits(shared), leaving) = self.pieces[legal.piece];
            let mut units = relu(sum_of_rows(shared, table, inputs.rows(legal)));
            for unit in &mut units {
                *unit *= *unit;
            }
            let arriving = dot(&summary, &squares[legal.square_row]);
            self.log_odds.push([
                dot(&units, &context.head(weights, legal.role)) + (leaving + arriving),
                dot(&units, &SLOPES.of(weights)[legal.role]),
            ]);
            self.units.push(MoveUnits(units));
        }
    }
}
