//! Sorts a search's output into one trustworthy block of lines for each depth.

use std::collections::BTreeMap;

use shakmaty::{Chess, Position, uci::UciMove};

use super::info::Info;
use super::pass::Block;
use super::score::Score;

pub(super) struct Search<'a> {
    position: &'a Chess,
    /// How many lines make a block: fewer than `MultiPV` when there are fewer moves.
    width: usize,
    /// The lines printed since the last one of rank 1, and their depth.
    current: (u8, Block),
    complete: BTreeMap<u8, Block>,
    pub deepest_seen: u8,
}

impl<'a> Search<'a> {
    pub fn new(position: &'a Chess, lines: usize) -> Self {
        let width = lines.min(position.legal_moves().len());
        Search { position, width, current: (0, Vec::new()), complete: BTreeMap::new(), deepest_seen: 0 }
    }

    /// Takes one line. A block counts only if it has the ranks in order, one depth, distinct
    /// legal moves and no bounds; the last such block of a depth replaces earlier ones.
    pub fn push(&mut self, info: &Info) {
        self.deepest_seen = self.deepest_seen.max(info.depth);
        let (depth, block) = &mut self.current;
        if info.rank <= 1 {
            *depth = info.depth;
            block.clear();
        }
        // Through `Move`, so that either way of writing castling gives the same line.
        let uci =
            info.first.to_move(self.position).ok().map(|legal| legal.to_uci(self.position.castles().mode()));
        let in_order = info.depth == *depth && info.rank.max(1) == block.len() + 1;
        match uci.zip(info.score) {
            Some(line) if in_order && block.iter().all(|(listed, _)| *listed != line.0) => block.push(line),
            _ => block.clear(),
        }
        if block.len() == self.width {
            self.complete.insert(*depth, std::mem::take(block));
        }
    }

    /// The blocks of depths 1 to `depth`, empty where the engine gave none.
    ///
    /// Engines stop early once they see a mate, and its value holds at every further depth.
    /// Any other search that ends short of `depth` was cut off: its last values may be stale
    /// although they look exact, so it is refused whole.
    pub fn finish(mut self, depth: u8) -> Result<Vec<Block>, String> {
        if !self.complete.contains_key(&depth) {
            let mate = self.complete.range(..depth).next_back().filter(|(_, block)| is_mate(block));
            let (_, block) = mate.ok_or_else(|| {
                format!("it gave no {} distinct legal moves with exact values at depth {depth}", self.width)
            })?;
            self.complete.insert(depth, block.clone());
        }
        Ok((1..=depth).map(|depth| self.complete.remove(&depth).unwrap_or_default()).collect())
    }
}

fn is_mate(block: &[(UciMove, Score)]) -> bool {
    matches!(block.first(), Some((_, Score::Mate(_))))
}
