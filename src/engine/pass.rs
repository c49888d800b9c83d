//! The values that one multi-PV search gave, by move and depth.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use smallvec::smallvec;

pub(crate) use super::packed::MoveValues;
use super::{packed, score::Score};

/// The lines that a search reports at one depth, each as its first move and score, in the engine's order.
pub(crate) type Block = Vec<(UciMove, Score)>;

/// The result of one search over consecutive depths: every move that was listed, with its values. The moves
/// of the last depth come first, in the engine's order, then those last listed one depth earlier, and so on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<MoveValues>", into = "Vec<MoveValues>")]
pub(crate) struct Pass(Box<[u8]>);

impl From<Vec<MoveValues>> for Pass {
    fn from(lines: Vec<MoveValues>) -> Pass {
        Pass(packed::pack(&lines))
    }
}

impl From<Pass> for Vec<MoveValues> {
    fn from(pass: Pass) -> Vec<MoveValues> {
        pass.lines().collect()
    }
}

impl Pass {
    /// Joins the blocks of consecutive depths. An empty block is a depth that the engine skipped.
    pub fn from_blocks(blocks: &[Block]) -> Pass {
        let mut lines: Vec<MoveValues> = Vec::new();
        for (depth, block) in blocks.iter().enumerate().rev() {
            for &(uci, score) in block {
                let index = lines.iter().position(|line| line.0 == uci).unwrap_or_else(|| {
                    lines.push(MoveValues(uci, smallvec![None; blocks.len()]));
                    lines.len() - 1
                });
                lines[index].1[depth] = Some(score);
            }
        }
        lines.into()
    }

    pub fn lines(&self) -> impl Iterator<Item = MoveValues> {
        packed::unpack(&self.0)
    }

    /// This pass truncated to its first `depths` depths; `None` if the engine skipped the last of
    /// those. The engine's order of equal moves is recorded only for a pass's last depth, so ties are
    /// broken by the order in `wide`.
    pub fn cut(&self, depths: usize, wide: &Pass) -> Option<Pass> {
        let wide = Vec::from_iter(wide.lines().map(|line| line.0));
        let block = |depth: usize| {
            let mut block: Block = self.lines().filter_map(|line| Some((line.0, line.1[depth]?))).collect();
            block
                .sort_by_key(|&(uci, score)| (-score.clipped(), wide.iter().position(|&other| other == uci)));
            block
        };
        Some(Pass::from_blocks(&(0..depths).map(block).collect::<Vec<_>>()))
            .filter(|pass| pass.best().is_some())
    }

    /// The first line's value at the last depth.
    pub fn best(&self) -> Option<Score> {
        self.lines().next()?.last()
    }

    /// The best value at each depth, clipped; `None` at a depth that the engine skipped.
    pub fn best_by_depth(&self) -> Vec<Option<i16>> {
        let mut best = vec![None; self.depths()];
        for line in self.lines() {
            best.iter_mut().zip(line.1).for_each(|(best, own)| *best = own.map(Score::clipped).max(*best));
        }
        best
    }

    pub fn depths(&self) -> usize {
        self.lines().next().map_or(0, |line| line.1.len())
    }

    /// Checks that the lines are distinct legal moves with `depths` values each.
    pub fn check(&self, legal: &[UciMove], depths: usize) -> Result<(), String> {
        let mut unlisted = legal.to_vec();
        for MoveValues(uci, values) in self.lines() {
            let place = unlisted.iter().position(|&legal| legal == uci);
            unlisted.swap_remove(place.ok_or_else(|| format!("{uci} is illegal or listed twice"))?);
            if values.len() != depths {
                return Err(format!("{uci} has {} values, and the plan gives {depths}", values.len()));
            }
        }
        self.best().map(drop).ok_or_else(|| "the best move has no value".to_owned())
    }
}
