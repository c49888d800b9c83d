//! Sorts a search's output into one trustworthy block of lines for each depth.

use std::collections::{BTreeMap, HashSet};

use shakmaty::{Chess, Position, uci::UciMove};

use super::info::Info;
use super::pass::Block;
use super::score::Score;

pub(crate) struct Search<'a> {
    position: &'a Chess,
    /// How many lines make a block: fewer than `MultiPV` when there are fewer moves.
    width: usize,
    /// The block being collected: its depth, its lines from rank 1 on, and whether all of them are exact.
    current: (u8, Block, bool),
    complete: BTreeMap<u8, Block>,
    /// Every line that has been given as exact, with its depth.
    exact: HashSet<(u8, UciMove, Score)>,
    /// A fallback for each depth: from its last block with bound scores, the leading lines that the engine
    /// had already reported as exact. Toga II ends most depths with such a block, since it marks every line
    /// with the newest line's bound.
    vouched: BTreeMap<u8, Block>,
    deepest: u8,
    /// In a single-PV search, the last line and its depth, even if its score is a bound. Stockfish ends one
    /// search in thousands on a bound.
    only: Option<(u8, Block)>,
}

impl<'a> Search<'a> {
    pub fn new(position: &'a Chess, lines: usize) -> Self {
        let (current, complete, exact, vouched) = Default::default();
        Search {
            position,
            width: lines.min(position.legal_moves().len()),
            current,
            complete,
            exact,
            vouched,
            deepest: 0,
            only: None,
        }
    }

    /// Records one `info` line. A block counts only if it has its ranks in order, one depth and distinct
    /// legal moves. At each depth, the last such block without bounds replaces earlier ones.
    pub fn push(&mut self, info: &Info) {
        self.deepest = self.deepest.max(info.depth);
        let (depth, block, all_exact) = &mut self.current;
        if info.rank <= 1 {
            (*depth, *all_exact) = (info.depth, true);
            block.clear();
        }
        // Converting through `Move` normalises the two ways of writing castling.
        let uci =
            info.first.to_move(self.position).ok().map(|legal| legal.to_uci(self.position.castles().mode()));
        let in_order = info.depth == *depth && info.rank.max(1) == block.len() + 1;
        let Some(uci) = uci.filter(|uci| in_order && block.iter().all(|(listed, _)| listed != uci)) else {
            return block.clear();
        };
        block.push((uci, info.score));
        *all_exact &= info.exact;
        self.only = (self.width == 1).then(|| (*depth, block.clone()));
        self.exact.extend(info.exact.then_some((*depth, uci, info.score)));
        if block.len() == self.width {
            let lines = block
                .drain(..)
                .take_while(|&(uci, score)| self.exact.contains(&(*depth, uci, score)))
                .collect();
            if *all_exact { &mut self.complete } else { &mut self.vouched }.insert(*depth, lines);
        }
    }

    fn accept_vouched(&mut self) {
        for (depth, lines) in
            std::mem::take(&mut self.vouched).into_iter().filter(|(_, lines)| !lines.is_empty())
        {
            self.complete.entry(depth).or_insert(lines);
        }
    }

    /// The blocks of the last `depths` depths of a search that was stopped, empty where the engine gave none. Its
    /// deepest iteration is discarded, since the values that it prints may be stale although they look exact.
    pub fn stopped(mut self, depths: u8) -> Result<Vec<Block>, String> {
        self.accept_vouched();
        let (&last, _) = self
            .complete
            .range(..self.deepest)
            .next_back()
            .ok_or("it did not complete any depth before it was stopped; allow it more time or nodes")?;
        let block = |back| last.checked_sub(back).and_then(|depth| self.complete.remove(&depth));
        Ok((0..depths).rev().map(block).map(Option::unwrap_or_default).collect())
    }

    /// The blocks of depths 1 to `depth`, empty where the engine gave none.
    ///
    /// Engines stop early once they see a mate, and its value holds at every further depth.
    /// Any other search that ends short of `depth` was cut off: its last values may be stale
    /// although they look exact, so it is refused whole.
    pub fn finish(mut self, depth: u8) -> Result<Vec<Block>, String> {
        self.accept_vouched();
        if let Some((_, line)) = self.only.take().filter(|(last, _)| *last == depth) {
            self.complete.entry(depth).or_insert(line);
        }
        if !self.complete.contains_key(&depth) {
            let mate = self.complete.range(..depth).next_back().filter(|(_, block)| is_mate(block));
            let (_, block) = mate.ok_or_else(|| {
                format!(
                    "it did not give exact values for {} distinct legal moves at depth {depth}",
                    self.width
                )
            })?;
            self.complete.insert(depth, block.clone());
        }
        Ok((1..=depth).map(|depth| self.complete.remove(&depth).unwrap_or_default()).collect())
    }
}

fn is_mate(block: &[(UciMove, Score)]) -> bool {
    matches!(block.first(), Some((_, Score::Mate(_))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_line_may_end_on_a_bound() {
        let (start, first, score) = (Chess::default(), "e2e4".parse().unwrap(), Score::Centipawns(16));
        let mut search = Search::new(&start, 1);
        search.push(&Info { depth: 1, rank: 1, score, exact: false, first, nodes: 0 });
        assert_eq!(search.finish(1), Ok(vec![vec![(first, score)]]));
    }
}
