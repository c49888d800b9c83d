//! The values of all legal moves at one turn, as the models see them.

/// Values are clipped to this many centipawns, mates included.
pub(crate) const CLIP: i16 = 1000;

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
    /// One for each move, or none if the plan has no long line.
    deeper: Vec<Deeper>,
}

/// What the searches after the deep pass found of one move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deeper {
    /// The rank that it had after the deep pass, from 0.
    pub deep_rank: u8,
    /// The share of the long line's depths at which it was the engine's choice.
    pub long_share: f32,
    /// The long line's value at its last depth, if this was its move.
    pub long_value: Option<i16>,
    pub candidate: Option<Candidate>,
}

/// One of the moves of the candidate search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    /// Its rank at that search's last depth, from 0.
    pub rank: u8,
    /// Its value there.
    pub value: i16,
    /// Its mean value at the depths before.
    pub earlier_value: i16,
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
            deeper: Vec::new(),
        })
    }

    /// `table` has one row of `moves` values for each depth from 1, and its last row is sorted.
    pub(crate) fn of_table(moves: usize, table: Vec<i16>, listed: usize, wide_depth: usize) -> Spread {
        Spread { moves, table, listed, wide_depth, deeper: Vec::new() }
    }

    /// Adds a last row for what the later searches found, and sorts the moves by it. Returns each move's former index.
    ///
    /// The deepest search's move gets the deep pass's best value, so that all plans agree on who is ahead, and every
    /// candidate is as far behind as that search says. Of the other moves they say nothing, so those keep their values.
    pub(crate) fn deepen(&mut self, deeper: &[Deeper]) -> Vec<usize> {
        let (best, mut last) = (self.best(), self.values().to_vec());
        let best_candidate = deeper.iter().filter_map(|own| Some(own.candidate?.value)).max();
        for (own, value) in deeper.iter().zip(&mut last) {
            *value = match own.candidate.zip(best_candidate) {
                Some((own, first)) if own.rank > 0 => (best - (first - own.value)).max(-CLIP),
                Some(_) => best,
                None if own.long_value.is_some() => best,
                None => *value,
            };
        }
        let mut order = Vec::from_iter(0..self.moves);
        order.sort_by_key(|&index| {
            let Deeper { candidate, long_value, .. } = deeper[index];
            (-last[index], candidate.map_or(u8::MAX, |own| own.rank), long_value.is_none())
        });
        self.table.extend(last);
        self.table =
            self.table.chunks(self.moves).flat_map(|row| order.iter().map(|&index| row[index])).collect();
        self.deeper = order.iter().map(|&index| deeper[index]).collect();
        order
    }

    /// Each move's value at the last depth.
    pub fn values(&self) -> &[i16] {
        self.at_depth(self.depth())
    }

    /// The value of the engine's move.
    pub fn best(&self) -> i16 {
        self.values()[0]
    }

    /// How many centipawns a move is below the engine's.
    pub(crate) fn loss(&self, index: usize) -> f64 {
        f64::from(self.best() - self.values()[index])
    }

    /// The values at the last depth alone.
    pub(crate) fn last_depth(&self) -> Spread {
        Spread::of_table(self.moves, self.values().to_vec(), self.listed, 1)
    }

    /// The last depth. The searches after the deep pass count as one depth more.
    pub fn depth(&self) -> usize {
        self.table.len() / self.moves
    }

    /// Each move's value at a depth from 1, or at the nearest depth that there is.
    pub fn at_depth(&self, depth: usize) -> &[i16] {
        &self.table[(depth.clamp(1, self.depth()) - 1) * self.moves..][..self.moves]
    }

    /// How many moves the deep pass valued; 0 if there was no deep pass.
    pub(crate) fn listed(&self) -> usize {
        self.listed
    }

    /// The last depth of the deep pass.
    pub(crate) fn deep_depth(&self) -> usize {
        self.depth() - usize::from(!self.deeper.is_empty())
    }

    /// Whether most moves are as good as the best, so that the choice shows nothing. It goes by the deep pass, which
    /// plans have in common.
    pub(crate) fn is_idle(&self) -> bool {
        const AS_GOOD_CP: u16 = 8;
        let values = self.at_depth(self.deep_depth());
        let best = values.iter().copied().max().unwrap_or_default();
        2 * values.iter().filter(|value| value.abs_diff(best) <= AS_GOOD_CP).count() > values.len()
    }

    /// What the searches after the deep pass found of a move, which is nothing if there were none.
    pub(crate) fn deeper(&self, index: usize) -> Deeper {
        self.deeper.get(index).copied().unwrap_or(Deeper { deep_rank: index as u8, ..Deeper::default() })
    }

    /// Whether a long line was searched.
    pub(crate) fn has_long_line(&self) -> bool {
        self.deeper.iter().any(|own| own.long_value.is_some())
    }

    pub(crate) fn wide_depth(&self) -> usize {
        self.wide_depth
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_search_orders_the_moves_and_gives_their_distances() {
        let deepened = |long_move: usize, candidates: [Option<(u8, i16)>; 4]| {
            let deeper = candidates.iter().zip(0..).map(|(candidate, deep_rank)| Deeper {
                deep_rank,
                long_share: 0.0,
                long_value: (usize::from(deep_rank) == long_move).then_some(500),
                candidate: candidate.map(|(rank, value)| Candidate { rank, value, earlier_value: 0 }),
            });
            let mut spread = Spread::new(&[30, 20, 0, -40]).unwrap();
            let order = spread.deepen(&Vec::from_iter(deeper));
            assert!((0..4).all(|index| usize::from(spread.deeper(index).deep_rank) == order[index]));
            (spread.at_depth(1).to_vec(), spread.values().to_vec())
        };
        assert_eq!(deepened(2, [None; 4]), (vec![0, 30, 20, -40], vec![30, 30, 20, -40]));
        let candidates = [Some((2, -100)), Some((0, 80)), Some((1, 75)), None];
        assert_eq!(deepened(2, candidates), (vec![20, 0, -40, 30], vec![30, 25, -40, -150]));
    }
}
