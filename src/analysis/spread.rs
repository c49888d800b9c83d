//! Joins an engine's passes into one value for each legal move at each depth. See "The spread" in `docs/method.md`.

use shakmaty::{CastlingMode, Chess, Move, Position, uci::UciMove};
use statrs::statistics::Statistics;

use crate::engine::pass::{MoveValues, Pass};
use crate::engine::score::Score;
use crate::engine::{Plan, Values};
use crate::stats::finite;
use crate::turn::{CLIP, Candidate, Deeper, Spread};

/// How far a move that the deep pass does not list may fall below its value in the wide pass. That pass often
/// overrates one move by several pawns, and the distance from it would make a blunder of every other.
const MOST_FALL_CP: i16 = 100;

/// Every legal move, and their spread in the same order.
///
/// A move that the deep pass does not list rises or falls with the best value, but never ranks above the last listed
/// line. Without a deep pass the wide values stand.
pub(super) fn of(values: &Values, position: &Chess, plan: &Plan) -> (Vec<Move>, Spread) {
    let passes = [Some(&values.wide), values.trusted(), values.long.as_ref(), values.candidates.as_ref()];
    let [wide, deep, long, candidates] =
        &passes.map(|pass| Vec::from_iter(pass.into_iter().flat_map(Pass::lines)));
    let mode = position.castles().mode();
    let mut moves: Vec<Move> = position.legal_moves().to_vec();
    moves.sort_by_cached_key(|legal| {
        let uci = legal.to_uci(mode);
        let rank = |pass: &[MoveValues]| pass.iter().position(|line| line.0 == uci && line.last().is_some());
        (rank(deep).unwrap_or(usize::MAX), rank(wide).unwrap_or(usize::MAX))
    });
    let (wide_lines, deep_lines) = (lines_of(&moves, wide, mode), lines_of(&moves, deep, mode));
    let wide_depth = usize::from(plan.wide_depth);
    let mut rows: Vec<Option<Vec<i16>>> =
        (0..wide_depth).map(|depth| row(&wide_lines, depth, |_, _| CLIP)).collect();
    let wide_row = rows.iter().flatten().next_back().cloned().unwrap_or_else(|| vec![0; moves.len()]);
    let best_wide = wide_row.iter().copied().max().unwrap_or(0);
    let deep_depths = 0..usize::from(plan.deep_depth) - wide_depth;
    let estimate = |index: usize, best: i16| wide_row[index] - (best_wide - best).min(MOST_FALL_CP);
    rows.extend(deep_depths.map(|depth| row(&deep_lines, depth, estimate)));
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

    let listed = deep.iter().filter(|line| line.last().is_some()).count();
    let mut moves: Vec<Move> = order.iter().map(|&index| moves[index]).collect();
    let mut spread = Spread::of_table(moves.len(), table, listed, wide_depth);
    if plan.long.is_some() {
        let found = |(legal, rank): (&Move, u8)| deeper(legal.to_uci(mode), rank, long, candidates);
        let order = spread.deepen(&Vec::from_iter(moves.iter().zip(0..).map(found)));
        moves = order.into_iter().map(|index| moves[index]).collect();
    }
    (moves, spread)
}

/// Each move's line in a pass, if it has one.
fn lines_of<'a>(moves: &[Move], pass: &'a [MoveValues], mode: CastlingMode) -> Vec<Option<&'a MoveValues>> {
    moves.iter().map(|legal| legal.to_uci(mode)).map(|uci| pass.iter().find(|line| line.0 == uci)).collect()
}

/// What the long line and the candidate search found of one move.
fn deeper(uci: UciMove, deep_rank: u8, long: &[MoveValues], candidates: &[MoveValues]) -> Deeper {
    let long = long.iter().find(|line| line.0 == uci);
    let candidate = candidates.iter().zip(0..).find(|(line, _)| line.0 == uci).and_then(|(line, rank)| {
        let value = line.last()?.clipped();
        let earlier = line.1.iter().rev().skip(1).map(|own| f64::from(own.map_or(value, Score::clipped)));
        Some(Candidate {
            rank,
            value,
            earlier_value: finite(earlier.mean()).map_or(value, |mean| mean.round() as i16),
        })
    });
    Deeper {
        deep_rank,
        long_share: long.map_or(0.0, |line| line.1.iter().flatten().count() as f32 / line.1.len() as f32),
        long_value: long.and_then(MoveValues::last).map(Score::clipped),
        candidate,
    }
}

/// One depth's values. An unlisted move gets `estimate(index, best value)`, at most the worst listed value.
fn row(
    lines: &[Option<&MoveValues>],
    depth: usize,
    estimate: impl Fn(usize, i16) -> i16,
) -> Option<Vec<i16>> {
    let listed: Vec<Option<i16>> =
        lines.iter().map(|line| Some(line.as_ref()?.1[depth]?.clipped())).collect();
    let (best, worst) = (*listed.iter().flatten().max()?, *listed.iter().flatten().min()?);
    let value = |(index, own): (usize, &Option<i16>)| {
        own.unwrap_or_else(|| estimate(index, best).clamp(-CLIP, worst))
    };
    Some(listed.iter().enumerate().map(value).collect())
}

#[cfg(test)]
mod tests {
    use shakmaty::fen::Fen;

    use super::*;

    #[test]
    fn a_false_best_value_in_the_wide_pass_makes_no_blunder_of_a_move_that_the_deep_pass_does_not_list() {
        let fen: Fen = "7k/8/8/8/8/8/P7/K7 w - - 0 9".parse().unwrap();
        let position: Chess = fen.into_position(CastlingMode::Standard).unwrap();
        let pass = |depths, values: &[i16]| {
            let moves = ["a2a4", "a1b2", "a1b1", "a2a3"].map(|uci| uci.parse().unwrap());
            let block = moves.into_iter().zip(values.iter().copied().map(Score::Centipawns));
            Pass::from_blocks(&vec![block.collect(); depths])
        };
        let joined = |best_wide| {
            let (wide, deep) = (pass(6, &[best_wide, 30, 20, -400]), Some(pass(4, &[50, 40])));
            of(&Values { wide, deep, ..Values::default() }, &position, &Plan::screen()).1.values().to_vec()
        };
        assert_eq!(joined(30), [50, 40, 40, -380]);
        assert_eq!(joined(90), [50, 40, -20, -440]);
        assert_eq!(joined(540), [50, 40, -80, -500]);
    }
}
