//! Filters for intrinsic ratings: keep only some values of a facet, or leave out some kinds of game.

use std::collections::{BTreeMap, HashSet};

use super::Facet;
use crate::analysis::{AnalysisError, Selected, Side, Turn};
use crate::games::{GameKind, name};

/// Which play to keep, beyond a selection of games. The default keeps all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Keep only these values. Several values of one facet are alternatives.
    pub only: Vec<(Facet, String)>,
    /// Leave out these kinds of game.
    pub without: Vec<GameKind>,
}

/// Whether every facet in `conditions` has one of its wanted values. A facet passes if `found` gives `None`.
fn holds(conditions: &[(Facet, String)], found: impl Fn(Facet) -> Option<String>) -> bool {
    conditions.iter().all(|(facet, _)| {
        found(*facet).is_none_or(|found| {
            conditions.iter().any(|(other, value)| other == facet && name::key(value) == name::key(&found))
        })
    })
}

impl Filter {
    /// Applies the conditions on whole games, before the engine runs. Returns how many games of
    /// each kind are left out.
    pub(crate) fn apply(&self, games: &mut Selected) -> Result<BTreeMap<GameKind, usize>, AnalysisError> {
        if self.only.is_empty() && self.without.is_empty() {
            return Ok(BTreeMap::new());
        }
        let (players, sides, mut conditions) =
            (games.corpus().players(), games.sides_without_turns(), self.only.clone());
        for (facet, value) in &mut conditions {
            *value = facet.checked(value).map_err(AnalysisError::NoGames)?;
            if *facet == Facet::Player {
                let player = players.find(value)?;
                let side = sides.iter().find(|side| player.seats().contains(&side.index()));
                *value = side.map_or_else(|| player.name().to_owned(), Side::label);
            } else if facet.values().is_empty() {
                let mut known: Vec<String> = sides.iter().filter_map(|side| facet.of_side(side)).collect();
                known.sort();
                known.dedup();
                if !known.iter().any(|known| name::key(known) == name::key(value)) {
                    let shown = known[..known.len().min(40)].join("; ");
                    return Err(AnalysisError::NoGames(format!(
                        "no game has the {facet} \"{value}\"; there are: {shown}"
                    )));
                }
            }
        }
        let (mut kept, mut left_out) = (HashSet::new(), BTreeMap::<_, HashSet<_>>::new());
        for side in sides.iter().filter(|side| holds(&conditions, |facet| facet.of_side(side))) {
            match GameKind::of(&side.game).find(|kind| self.without.contains(kind)) {
                Some(kind) => left_out.entry(kind).or_default().insert(side.game_index),
                None => kept.insert((side.game_index, side.color)),
            };
        }
        let has_game =
            |player: &str| sides.iter().any(|side| kept.contains(&side.index()) && side.label() == player);
        if let Some((_, player)) =
            conditions.iter().find(|(facet, value)| *facet == Facet::Player && !has_game(value))
        {
            return Err(AnalysisError::NoGames(format!(
                "{player} has no game among those that are asked for"
            )));
        }
        if kept.is_empty() {
            return Err(AnalysisError::NoGames(
                "the kinds of play that are asked for leave no game".to_owned(),
            ));
        }
        games.keep_sides(&kept);
        Ok(left_out.into_iter().map(|(kind, games)| (kind, games.len())).collect())
    }

    /// Whether a turn of a game that was kept is wanted.
    pub(super) fn admits(&self, side: &Side, turn: &Turn) -> bool {
        holds(&self.only, |facet| facet.is_of_turns().then(|| facet.of_turn(side, turn)))
    }

    /// Whether the filter has conditions on single turns, and so may keep only part of a game.
    pub(crate) fn names_turns(&self) -> bool {
        self.only.iter().any(|(facet, _)| facet.is_of_turns())
    }
}
