//! A rating map before it is measured: which pools it has, and the priors on its coefficients.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{PoolErrors, PoolMap, RatingMap, date_regressors, kind_of};
use crate::analysis::Side;
use crate::fit::catalogue::CLASSICAL_FIDE;
use crate::games::SpeedAndPool;
use crate::games::{Speed, rating_scale::RatingScale};
use crate::stats::regression::Coefficient;
use crate::stats::summary::span;

/// A further pool, or a second side of March 2024, takes so many players.
pub(crate) const LEAST_PLAYERS: usize = 20;
/// The standard deviation of each coefficient's prior, in rating points. Their means are 0.
const LINE_PRIOR: [f64; 2] = [500.0, 100.0];
const DATE_PRIOR: [f64; 4] = [40.0, 25.0, 100.0, 50.0];
const AGE_PRIOR: [f64; 5] = [100.0, 40.0, 200.0, 60.0, 60.0];
/// A junior's rating is taken to be the less sure one, until the players show otherwise.
const AGE_DOUBT_PRIOR: [Coefficient; 2] = [Coefficient(0.0, 0.12), Coefficient(0.2, 0.25)];

fn unmeasured<const N: usize>(prior: [f64; N]) -> [Coefficient; N] {
    prior.map(|sd| Coefficient(0.0, sd))
}

fn count_players<'a>(sides: impl IntoIterator<Item = &'a &'a Side>) -> usize {
    sides.into_iter().map(|side| side.player_index).collect::<HashSet<_>>().len()
}

impl PoolMap {
    /// A fit's own pool, whose ratings need no conversion, before any player is counted.
    pub(in crate::fit) fn own((speed, pool): SpeedAndPool) -> PoolMap {
        let line = unmeasured([0.0; 2]);
        PoolMap { speed, pool, players: 0, ratings: None, line, errors: PoolErrors::default() }
    }

    /// Widens its ratings to whole hundreds around these.
    pub fn cover_ratings(&mut self, [low, high]: [f64; 2]) {
        let hundreds = [(low / 100.0).floor(), (high / 100.0).ceil()].map(|hundreds| 100.0 * hundreds);
        self.ratings = span(self.ratings.into_iter().flatten().chain(hundreds));
    }
}

impl RatingMap {
    /// The priors, without any pool.
    pub(in crate::fit) fn unmeasured() -> RatingMap {
        let (date, age) = (unmeasured(DATE_PRIOR), unmeasured(AGE_PRIOR));
        RatingMap { pools: Vec::new(), spans_2024: false, date, age, age_doubt: AGE_DOUBT_PRIOR }
    }

    /// Whether any player that it was measured on had a known age.
    pub fn knows_ages(&self) -> bool {
        self.age
            .iter()
            .zip(AGE_PRIOR)
            .any(|(&Coefficient(points, se), prior_sd)| (points, se) != (0.0, prior_sd))
    }

    /// The map for a fit on these `sides`. It keeps all that an `earlier` map has measured, as its prior.
    /// Otherwise its own pool is FIDE's classical one or, with too few players for that, the largest.
    pub(in crate::fit) fn outline(sides: &[&Side], earlier: Option<&RatingMap>) -> RatingMap {
        let mut kinds: BTreeMap<SpeedAndPool, Vec<&Side>> = BTreeMap::new();
        sides.iter().for_each(|side| kinds.entry(kind_of(&side.game)).or_default().push(side));
        let mut kinds: Vec<_> = kinds.iter().map(|(&kind, sides)| (kind, count_players(sides))).collect();
        kinds.sort_by_key(|&(kind, players)| {
            Reverse((kind == CLASSICAL_FIDE && players >= LEAST_PLAYERS, players))
        });

        let mut map = earlier.cloned().unwrap_or_else(RatingMap::unmeasured);
        for (kind @ (speed, _), players) in kinds {
            if map.pools.is_empty() {
                map.pools.push(PoolMap::own(kind));
            } else if players >= LEAST_PLAYERS && speed != Speed::Unclear && map.index_of(kind).is_none() {
                map.pools.push(PoolMap { line: unmeasured(LINE_PRIOR), ..PoolMap::own(kind) });
            }
        }
        map
    }

    /// Records whom the map is measured on. Each list of sides is from one corpus.
    pub(in crate::fit) fn cover(&mut self, corpora: [&[&Side]; 2]) {
        let players = |is_meant: &dyn Fn(&Side) -> bool| -> usize {
            corpora.iter().map(|sides| count_players(sides.iter().filter(|side| is_meant(side)))).sum()
        };
        for pool in &mut self.pools {
            let is_own = |side: &Side| kind_of(&side.game) == (pool.speed, pool.pool);
            let listed = corpora
                .iter()
                .copied()
                .flatten()
                .filter(|side| is_own(side))
                .filter_map(|side| side.rating());
            let (listed, own) = (span(listed), players(&is_own));
            listed.into_iter().for_each(|listed| pool.cover_ratings(listed));
            pool.players += own;
        }
        let has = |scale| players(&|side| RatingScale::of(&side.game) == scale) >= LEAST_PLAYERS;
        self.spans_2024 |= has(RatingScale::Board) && has(RatingScale::BoardSince2024);
    }

    /// Whether these sides' ratings are on scales that may differ.
    pub(in crate::fit) fn has_work(&self, sides: &[&Side]) -> bool {
        let dates = sides.iter().filter_map(|side| Some(date_regressors(&side.game, side.rating?)[2]));
        self.pools.len() > 1 || self.spans_2024 || span(dates).is_some_and(|[low, high]| high - low > 0.2)
    }
}
