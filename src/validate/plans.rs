//! Judging several plans or fits on the same turns.

use std::collections::HashSet;

use crate::analysis::{Side, Turn};

/// Keeps, in each plan's sides, only the turns that all the plans have.
pub(crate) fn pair(plans: &mut [Vec<Side>]) {
    let key = |side: &Side, turn: &Turn| (side.game_index, side.color, turn.ply);
    let turns = |sides: &Vec<Side>| -> HashSet<_> {
        sides.iter().flat_map(|side| side.turns.iter().map(|turn| key(side, turn))).collect()
    };
    let shared = plans.iter().map(turns).reduce(|a, b| &a & &b).unwrap_or_default();
    for side in plans.iter_mut().flatten() {
        let all = std::mem::take(&mut side.turns);
        side.turns = all.into_iter().filter(|turn| shared.contains(&key(side, turn))).collect();
    }
}
