//! The other players whose moves say what one player's rating is worth, where only that player was asked for.

use std::collections::HashSet;

use super::{EngineSettings, Job};
use crate::analysis::{Analysed, Loaded, Side};
use crate::fit::{Fit, applicability::Case};
use crate::games::{InFull, Selection};

/// The fields of these sides in whose pool `fit` has not been measured.
pub(super) fn unmeasured(own: &[Side], fit: &Fit) -> HashSet<String> {
    let is_unmeasured = |side: &&Side| fit.mapped_pool(Case::new(side.seat(), None)).is_none();
    own.iter()
        .filter(|side| side.rating.is_some() && !side.turns.is_empty())
        .filter(is_unmeasured)
        .map(Side::field_key)
        .collect()
}

/// The player whose sides these are, and everybody whose values the input has. In the `unmeasured` fields, the engine
/// analyses the player's opponents too. `None` if there is nobody else.
pub(super) fn of(
    own: &[Side],
    unmeasured: &HashSet<String>,
    everyone: Loaded,
    selection: &Selection,
    engine: &EngineSettings,
    job: &Job,
) -> anyhow::Result<Option<Analysed>> {
    if unmeasured.is_empty() && everyone.corpus().judge()?.is_none() {
        return Ok(None);
    }
    // What there is to say of the games has been said when the player's own were selected.
    let whole = Selection {
        player: None,
        opponent: None,
        color: None,
        in_full: InFull::Everyone,
        ..selection.clone()
    };
    let (mut games, _) = everyone.select(&whole)?;
    games.set_aside(&whole);

    let (sides, player) = (games.sides_without_turns(), own[0].player_key());
    let played = HashSet::<usize>::from_iter(
        sides.iter().filter(|side| side.player_key() == player).map(|side| side.game_index),
    );
    let valued = HashSet::<_>::from_iter(games.valued_sides());
    let is_wanted = |side: &&Side| {
        let is_opponent = played.contains(&side.game_index)
            && side.rating.is_some()
            && unmeasured.contains(&side.field_key());
        side.player_key() == player || is_opponent || valued.contains(&side.index())
    };
    let wanted = Vec::from_iter(sides.iter().filter(is_wanted));
    if wanted.iter().all(|side| side.player_key() == player) {
        return Ok(None);
    }
    let mut games = games.narrowed(&wanted.iter().map(|side| side.index()).collect());
    // The others keep the plan that they have, although the player may be searched more deeply.
    let engine = EngineSettings { plan: engine.plan.clone().filter(|_| valued.is_empty()), ..engine.clone() };
    if !unmeasured.is_empty() {
        engine.reopen_if_at_hand(&mut games, job);
        if games.lacks_values()? {
            job.note("the opponents' moves are analysed too, since only they can say what a rating of this kind is worth");
        }
    }
    Ok(Some(engine.analyse_further(games, job)?))
}
