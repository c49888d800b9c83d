//! The values of all legal moves at one turn, as the models see them.

use shakmaty::{Chess, Move, Position};

use crate::engine::pass::{Line, Pass};
use crate::engine::score::{CLIP, Score};
use crate::engine::{Plan, Values};

/// Move values in centipawns, clipped to ±1000, best first. The first move is *the engine's move*.
///
/// ```
/// use touchstone::analysis::Spread;
///
/// let spread = Spread::new(&[20, 10, -10, -10]).expect("best first");
/// assert_eq!(spread.best(), 20);
/// assert!(Spread::new(&[10, 20]).is_none());
/// ```
#[derive(Clone, Debug)]
pub struct Spread {
    moves: usize,
    /// One row of `moves` values for each depth from 1, and one more if the plan has a long line.
    table: Vec<i16>,
    /// How many moves have a value of their own at the last depth.
    listed: usize,
    wide_depth: usize,
    long: Option<LongLine>,
}

#[derive(Clone, Debug)]
struct LongLine {
    /// The place that its move had after the deep pass.
    former: usize,
    /// For each move, the share of the line's depths at which it was the choice.
    backing: Vec<f32>,
    /// Its last value, if it was searched.
    value: Option<i16>,
}

impl Spread {
    /// A spread known at one depth. `None` unless there are values, best first.
    pub fn new(values: &[i16]) -> Option<Spread> {
        let table: Vec<i16> = values.iter().map(|value| (*value).clamp(-CLIP, CLIP)).collect();
        let moves = table.len();
        (moves > 0 && table.is_sorted_by(|a, b| a >= b)).then_some(Spread {
            moves,
            table,
            listed: moves,
            wide_depth: 1,
            long: None,
        })
    }

    /// Every legal move, and their spread in the same order.
    ///
    /// A move that the deep pass does not list keeps its distance from the best in the wide
    /// pass, but never ranks above the last listed line. Without a deep pass the wide values stand.
    pub(crate) fn of(values: &Values, position: &Chess, plan: &Plan) -> (Vec<Move>, Spread) {
        let no_lines = Pass::default();
        let (wide, deep) = (&values.wide, values.deep.as_ref().unwrap_or(&no_lines));
        let mode = position.castles().mode();
        let mut moves: Vec<Move> = position.legal_moves().to_vec();
        moves.sort_by_cached_key(|legal| {
            let rank = |pass: &Pass| {
                pass.0.iter().position(|line| line.0 == legal.to_uci(mode) && line.last().is_some())
            };
            (rank(deep).unwrap_or(usize::MAX), rank(wide).unwrap_or(usize::MAX))
        });
        let lines = |pass| -> Vec<Option<&Line>> {
            moves.iter().map(|legal| Pass::line(pass, legal.to_uci(mode))).collect()
        };
        let (wide_lines, deep_lines) = (lines(wide), lines(deep));

        let wide_depth = usize::from(plan.wide_depth);
        let mut rows: Vec<Option<Vec<i16>>> =
            (0..wide_depth).map(|depth| row(&wide_lines, depth, |_, _| CLIP)).collect();
        let wide_row = rows.iter().flatten().next_back().cloned().unwrap_or_else(|| vec![0; moves.len()]);
        let best_wide = wide_row.iter().copied().max().unwrap_or(0);
        let deep_depths = 0..usize::from(plan.deep_depth) - wide_depth;
        rows.extend(
            deep_depths
                .map(|depth| row(&deep_lines, depth, |index, best| best - (best_wide - wide_row[index]))),
        );
        // A depth that the engine skipped takes the values of the next one that it gave.
        let mut known = rows.iter().flatten().next_back().cloned().unwrap_or(wide_row);
        let mut order: Vec<usize> = (0..moves.len()).collect();
        let engines_value = known[0];
        order.sort_by_key(|&index| -known[index].min(engines_value));
        let mut table = vec![0; rows.len() * moves.len()];
        for (row, cells) in rows.into_iter().zip(table.chunks_mut(moves.len())).rev() {
            known = row.unwrap_or(known);
            cells.iter_mut().zip(&order).for_each(|(cell, &index)| *cell = known[index]);
        }
        table.iter_mut().rev().take(moves.len()).for_each(|value| *value = engines_value.min(*value));

        let listed = deep.0.iter().filter(|line| line.last().is_some()).count();
        let mut moves: Vec<Move> = order.iter().map(|&index| moves[index]).collect();
        let mut spread = Spread { moves: moves.len(), table, listed, wide_depth, long: None };
        if plan.long.is_some() {
            let long = values.long.as_ref().unwrap_or(&no_lines);
            let first =
                spread.lengthen(&moves.iter().map(|legal| long.line(legal.to_uci(mode))).collect::<Vec<_>>());
            moves[..=first].rotate_right(1);
        }
        (moves, spread)
    }

    /// Adds a last row, in which the long line's move has the best value, and puts that move first.
    /// One line says nothing of the others, so they keep their values. Returns the move's former place.
    fn lengthen(&mut self, lines: &[Option<&Line>]) -> usize {
        let first = lines.iter().position(|line| line.is_some_and(|line| line.last().is_some())).unwrap_or(0);
        let share = |line: &Line| line.1.iter().flatten().count() as f32 / line.1.len() as f32;
        let mut backing: Vec<f32> = lines.iter().map(|line| line.map_or(0.0, share)).collect();
        let mut last = self.values().to_vec();
        last[first] = self.best();
        self.table.extend(last);
        self.table.chunks_mut(self.moves).for_each(|row| row[..=first].rotate_right(1));
        backing[..=first].rotate_right(1);
        let value = lines[first].and_then(Line::last).map(Score::clipped);
        self.long = Some(LongLine { former: first, backing, value });
        first
    }

    /// Each move's value at the last depth.
    pub fn values(&self) -> &[i16] {
        self.at_depth(self.depth())
    }

    /// The value of the engine's move.
    pub fn best(&self) -> i16 {
        self.values()[0]
    }

    /// The last depth. A long line counts as one depth more than the deep pass.
    pub fn depth(&self) -> usize {
        self.table.len() / self.moves
    }

    /// Each move's value at a depth from 1, or at the nearest depth that there is.
    pub fn at_depth(&self, depth: usize) -> &[i16] {
        &self.table[(depth.clamp(1, self.depth()) - 1) * self.moves..][..self.moves]
    }

    pub(crate) fn listed(&self) -> usize {
        self.listed
    }

    /// The last depth of the deep pass.
    pub(crate) fn deep_depth(&self) -> usize {
        self.depth() - usize::from(self.long.is_some())
    }

    /// The place that a move had after the deep pass.
    pub(crate) fn deep_rank(&self, index: usize) -> usize {
        let former = self.long.as_ref().map_or(0, |long| long.former);
        if index == 0 { former } else { index - usize::from(index <= former) }
    }

    /// The share of the long line's depths at which a move was its choice; 0 if there was no such search.
    pub(crate) fn backing(&self, index: usize) -> f64 {
        self.long.as_ref().map_or(0.0, |long| long.backing[index].into())
    }

    /// The value of the engine's move in the long line itself, if there was such a search.
    pub(crate) fn long_value(&self) -> Option<i16> {
        self.long.as_ref()?.value
    }

    pub(crate) fn wide_depth(&self) -> usize {
        self.wide_depth
    }
}

/// One depth's values. An unlisted move gets `estimate(index, best value)`, at most the worst listed value.
fn row(lines: &[Option<&Line>], depth: usize, estimate: impl Fn(usize, i16) -> i16) -> Option<Vec<i16>> {
    let listed: Vec<Option<i16>> =
        lines.iter().map(|line| Some(line.as_ref()?.1[depth]?.clipped())).collect();
    let (best, worst) = (*listed.iter().flatten().max()?, *listed.iter().flatten().min()?);
    let value = |(index, own): (usize, &Option<i16>)| {
        own.unwrap_or_else(|| estimate(index, best).clamp(-CLIP, worst))
    };
    Some(listed.iter().enumerate().map(value).collect())
}
