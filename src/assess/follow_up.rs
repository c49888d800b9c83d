//! A second, deeper look at some players of a screening.

use super::{Assessment, Earlier, FollowUp, ScreenedPlayer, Screening, by_player};
use crate::analysis::{Analysed, Rules, Side};
use crate::fit::Fit;
use crate::parallel::Parallel;

impl Screening {
    /// Assesses again, on the same assumptions, the players who are still selected in `games`. Those are the games
    /// of the screening, analysed by another judge.
    ///
    /// They were picked for scoring high on the same moves, so their new z alone means little. It is adjusted
    /// for the size of their whole section. That is conservative however they were picked, since the maximum over
    /// a few players cannot exceed the maximum over all.
    pub(crate) fn follow_up(
        &self,
        games: &Analysed,
        fit: &Fit,
        rules: &Rules,
        earlier: &Earlier,
    ) -> FollowUp {
        let chosen = by_player(games.sides_without_turns());
        let again = |ScreenedPlayer { assessment, section_index, .. }: &ScreenedPlayer| {
            let sides = chosen.iter().find(|sides| assessment.is_of(&sides[0]))?;
            Some(ScreenedPlayer::in_section(
                earlier.assess(games, sides, fit, rules, assessment.assumptions),
                &self.sections,
                *section_index,
            ))
        };
        FollowUp {
            judge: games.judge().clone(),
            players: self.players.iter().par_map(again).flatten().collect(),
        }
    }

    /// The result of the deeper look at one of its players, if there is one.
    pub(crate) fn followed_up(&self, player: &Assessment) -> Option<&ScreenedPlayer> {
        self.follow_up
            .as_ref()?
            .players
            .iter()
            .find(|again| again.assessment.player_index == player.player_index)
    }
}

impl Assessment {
    pub(crate) fn is_of(&self, side: &Side) -> bool {
        side.player_index == self.player_index
    }
}
