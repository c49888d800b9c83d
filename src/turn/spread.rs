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
    long: Option<LongLine>,
}

/// What the single-line search that follows the deep pass found.
#[derive(Clone, Debug)]
pub(crate) struct LongLine {
    /// The rank that the long line's move had after the deep pass, starting at 0.
    pub deep_rank: usize,
    /// For each move, the share of the line's depths at which it was the engine's choice.
    pub shares: Vec<f32>,
    /// The long line's value at its last depth, if it was searched.
    pub value: Option<i16>,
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

    /// `table` has one row of `moves` values for each depth from 1, and its last row is sorted.
    pub(crate) fn of_table(moves: usize, table: Vec<i16>, listed: usize, wide_depth: usize) -> Spread {
        Spread { moves, table, listed, wide_depth, long: None }
    }

    /// Adds a last row, in which the long line's move has the best value, and puts that move first.
    /// One line says nothing of the other moves, so they keep their values.
    pub(crate) fn add_long_line(&mut self, mut long: LongLine) {
        let (first, mut last) = (long.deep_rank, self.values().to_vec());
        last[first] = self.best();
        self.table.extend(last);
        self.table.chunks_mut(self.moves).for_each(|row| row[..=first].rotate_right(1));
        long.shares[..=first].rotate_right(1);
        self.long = Some(long);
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

    /// The last depth. A long line counts as one depth more than the deep pass.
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
        self.depth() - usize::from(self.long.is_some())
    }

    /// The rank that a move had after the deep pass, before the long line's move was put first.
    pub(crate) fn deep_rank(&self, index: usize) -> usize {
        let former = self.long.as_ref().map_or(0, |long| long.deep_rank);
        if index == 0 { former } else { index - usize::from(index <= former) }
    }

    /// The share of the long line's depths at which it chose this move; 0 if there was no long line.
    pub(crate) fn long_share(&self, index: usize) -> f64 {
        self.long.as_ref().map_or(0.0, |long| long.shares[index].into())
    }

    /// The value of the engine's move in the long line itself, if there was such a search.
    pub(crate) fn long_value(&self) -> Option<i16> {
        self.long.as_ref()?.value
    }

    pub(crate) fn wide_depth(&self) -> usize {
        self.wide_depth
    }
}
