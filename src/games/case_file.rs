//! What a fair-play officer adds to one player's dossier. It changes no score, and is in no other player's papers.

use serde::{Deserialize, Serialize};

use super::correction::{Stamp, WhichGame, WhichPlayer};
use super::{Game, Player, Players};

/// The most letters in an opinion.
pub(crate) const LONGEST_OPINION: usize = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseFile {
    pub player: WhichPlayer,
    /// The games that were complained of.
    pub complained: Vec<WhichGame>,
    /// When those were last changed.
    pub marked: Option<Stamp>,
    pub opinion: Option<String>,
}

impl CaseFile {
    /// Whether it is about this one of the `players` of these `games`.
    pub fn is_of(&self, player: &Player, players: &Players, games: &[&Game]) -> bool {
        self.player.find(players, games).is_some_and(|found| std::ptr::eq(found, player))
    }

    /// The ids that the games complained of have now.
    pub fn complained_among(&self, games: &[&Game]) -> Vec<String> {
        self.complained.iter().filter_map(|game| game.find(games)).collect()
    }
}
