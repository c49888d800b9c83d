//! Which ratings a result rests on, and where each came from.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::{AssumedRating, Assumptions};
use crate::analysis::Seat;
use crate::games::RatingSource;
use crate::plural::count;

/// The rating that one source gave for some of a player's games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UsedRating {
    /// Where it came from.
    #[serde(flatten)]
    pub source: RatingSource,
    /// The rating, or the median if it differs between the games.
    pub rating: u16,
    /// How many games it is used for.
    pub games: usize,
}

impl UsedRating {
    /// One for each source, the commonest first.
    pub(super) fn all<'a>(
        seats: impl Iterator<Item = Seat<'a>>,
        assumptions: &Assumptions,
    ) -> Vec<UsedRating> {
        let mut sources: IndexMap<RatingSource, Vec<u16>> = IndexMap::new();
        for seat in seats {
            let source = match assumptions.rating {
                AssumedRating::OfField { .. } => Some(RatingSource::Field),
                AssumedRating::Stated(_) => Some(RatingSource::Stated),
                AssumedRating::Listed => seat.rating_source(),
            };
            if let Some((source, rating)) = source.zip(assumptions.case(seat).nominal) {
                sources.entry(source).or_default().push(rating.0 as u16);
            }
        }
        let used = |(source, mut ratings): (RatingSource, Vec<u16>)| {
            ratings.sort_unstable();
            UsedRating { source, rating: ratings[ratings.len() / 2], games: ratings.len() }
        };
        let mut all = Vec::from_iter(sources.into_iter().map(used));
        all.sort_by_key(|used| std::cmp::Reverse(used.games));
        all
    }
}

impl fmt::Display for UsedRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}, {}", self.rating, count(self.games, "game"), self.source)
    }
}
