//! Finds the players and games that addresses and forms name.

use super::failure::Missing;
use crate::games::{Game, Player, correction::Who};
use crate::workflow::monitor::Reading;

pub(super) fn player<'a>(reading: &'a Reading, id: &str) -> Result<&'a Player, Missing> {
    let found = reading.players.all().iter().find(|player| Who::of(player).id() == id);
    found.ok_or(Missing(
        "This player is no longer in the event. They may have been joined with another, or renamed.",
    ))
}

/// The index of the game with this id, and the game.
pub(super) fn game<'a>(
    games: impl Iterator<Item = &'a Game>,
    id: &str,
) -> Result<(usize, &'a Game), Missing> {
    games
        .enumerate()
        .find(|(_, game)| game.listings.iter().any(|own| own == id))
        .ok_or(Missing("This game is no longer in the event."))
}
