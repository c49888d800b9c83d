//! Those who choose moves, and how often two of them choose alike.

use serde::Serialize;
use shakmaty::uci::UciMove;

use crate::stats::binomial::bootstrap_interval;

/// An engine, or a person.
#[derive(Clone, Serialize)]
pub(crate) struct Chooser {
    pub name: String,
    pub family: Option<String>,
    pub is_human: bool,
    /// The search, such as `depth 8`.
    pub limit: Option<String>,
    /// How often a second run gave the same move.
    pub self_similarity: Option<Share>,
    /// The move chosen in each position, or `None` after a failure. Empty if only a matrix is known.
    #[serde(skip)]
    pub moves: Vec<Option<UciMove>>,
}

impl Chooser {
    pub fn named(name: &str) -> Chooser {
        Chooser {
            name: name.to_owned(),
            family: None,
            is_human: false,
            limit: None,
            self_similarity: None,
            moves: Vec::new(),
        }
    }

    pub fn is_unrelated_to(&self, other: &Chooser) -> bool {
        let related = self.name == other.name || self.family.is_some() && self.family == other.family;
        !(related || self.is_human || other.is_human)
    }
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Share {
    pub share: f64,
    /// The positions in which both gave a move, if known.
    pub positions: Option<usize>,
    pub interval: Option<[f64; 2]>,
}

/// Counts the positions in which both chose the same move, and those in which both gave a move.
pub(super) fn tally(
    a: &[Option<UciMove>],
    b: &[Option<UciMove>],
    positions: impl Iterator<Item = usize>,
) -> (usize, usize) {
    let both = positions.filter_map(|index| Some(a[index]? == b[index]?));
    both.fold((0, 0), |(matches, count), same| (matches + usize::from(same), count + 1))
}

impl Share {
    pub fn of(a: &[Option<UciMove>], b: &[Option<UciMove>]) -> Option<Share> {
        let (matches, positions) = tally(a, b, 0..a.len());
        let interval = bootstrap_interval(matches, positions);
        (positions > 0).then(|| Share {
            share: matches as f64 / positions as f64,
            positions: Some(positions),
            interval,
        })
    }
}

/// The share of equal moves for every pair of choosers.
pub(crate) struct Table {
    pub positions: Option<usize>,
    /// Whether the shares are ponder-hit rates, to which `MARKS` do not apply.
    pub are_ponder_hits: bool,
    pub choosers: Vec<Chooser>,
    pub shares: Vec<Vec<Option<Share>>>,
}
