//! The players whom a calibration uses, and what kind of games theirs are.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::FitError;
use super::rating_map::RatingMap;
use crate::analysis::Side;
use crate::games::{RatingPool, rating_scale::RatingScale};

const LEAST_PLAYERS: usize = 4;
const LEAST_TURNS: usize = 200;

/// The sides that can calibrate a model, by player: named, rated, and with turns that count.
pub(crate) fn rated_players<'a>(sides: impl IntoIterator<Item = &'a Side>) -> Vec<Vec<&'a Side>> {
    let mut players: IndexMap<usize, Vec<&Side>> = IndexMap::new();
    for side in sides.into_iter().filter(|side| side.can_calibrate() && !side.turns.is_empty()) {
        if let Some(player) = side.player_index {
            players.entry(player).or_default().push(side);
        }
    }
    players.into_values().collect()
}

/// The sides that a calibration uses.
pub(super) struct Cohort<'a> {
    pub players: Vec<Vec<&'a Side>>,
    /// The same sides, in the order of their games.
    pub sides: Vec<&'a Side>,
    pub background: Vec<Vec<&'a Side>>,
}

impl<'a> Cohort<'a> {
    /// The rated players among `sides` and `background`, in the pools that the `map` has.
    pub fn new(sides: &[&'a Side], background: &[&'a Side], map: &RatingMap) -> Result<Cohort<'a>, FitError> {
        let is_mapped = |side: &&Side| map.pool_of(&side.game).is_some();
        let [players, mut background] =
            [sides, background].map(|sides| rated_players(sides.iter().copied().filter(is_mapped)));
        let mut sides = players.concat();
        sides.sort_by_key(|side| side.game_index);
        let own: HashSet<String> = sides.iter().map(|side| side.player_key()).collect();
        background.retain(|sides| !own.contains(&sides[0].player_key()));

        // The correction and the error bars are fitted on the fit's own pool.
        let of_own_pool = rated_players(sides.iter().copied().filter(|side| is_of_own_pool(side, map)));
        let turns: usize = of_own_pool.iter().flatten().map(|side| side.turns.len()).sum();
        if of_own_pool.len() < LEAST_PLAYERS || turns < LEAST_TURNS {
            let own = map.pools.first();
            return Err(FitError::TooLittle(format!(
                "a calibration needs at least {LEAST_PLAYERS} rated players and {LEAST_TURNS} turns that count{}, and should have \
                 hundreds of players; there are {} and {turns}",
                own.map(|own| format!(" in {} games with {} ratings", own.speed, own.pool))
                    .unwrap_or_default(),
                of_own_pool.len()
            )));
        }
        Ok(Cohort { players, sides, background })
    }

    pub fn for_training(&self) -> Vec<&'a Side> {
        [self.sides.clone(), self.background.concat()].concat()
    }

    /// The scale of the ratings in the fit's own pool and, if they are online, their server.
    pub fn scale(&self, map: &RatingMap) -> (RatingScale, Option<RatingPool>) {
        let own = || self.sides.iter().filter(|side| is_of_own_pool(side, map));
        match majority(own().map(|side| RatingScale::of(&side.game))) {
            RatingScale::Online => {
                (RatingScale::Online, Some(majority(own().map(|side| side.game.occasion.pool))))
            }
            RatingScale::Board if map.spans_2024 => (RatingScale::BoardSince2024, None),
            scale => (scale, None),
        }
    }
}

pub(super) fn is_of_own_pool(side: &Side, map: &RatingMap) -> bool {
    map.pool_of(&side.game) == Some(0)
}

/// The value that most have, where more than half agree.
fn majority<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}
