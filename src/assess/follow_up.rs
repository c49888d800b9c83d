//! A second, deeper look at some players of a screening.

use super::attention::Attention;
use super::{Assessment, Basis, Earlier, FollowUp, ScreenedPlayer, Screening, by_player};
use crate::analysis::{Analysed, Rules, Side};
use crate::fit::Fit;
use crate::parallel::Parallel;

/// In each section, so many of the highest players get the deeper check unasked, if their z is above [`PICKED_ABOVE`].
const PICKED: usize = 3;
const PICKED_ABOVE: f64 = 2.0;

impl FollowUp {
    const NOTE: &str = "These players were picked on the same moves that the deeper check scores, so their two z are not \
                        independent evidence. Each adjusted z allows for the picking, and replaces the one from the screening.";
}

/// Whether the player at this place of their section, from 0, is among its highest scorers.
fn is_picked(place: usize, z: Option<f64>, attention: Attention) -> bool {
    attention.is_named() || place < PICKED && z.is_some_and(|z| z > PICKED_ABOVE)
}

impl Screening {
    /// Everybody who is named for a closer look, and the first few of each section if they score high.
    pub(crate) fn highest_scorers(&self) -> impl Iterator<Item = &Assessment> {
        self.fields().flat_map(|field| {
            let places = field.assessments().enumerate();
            places
                .filter(move |(place, own)| is_picked(*place, own.z, Attention::of(own, field.size())))
                .map(|(_, own)| own)
        })
    }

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
            let assumptions = &assessment.assumptions.for_another_judge();
            let evidence = earlier.evidence(games, sides, fit, rules, assumptions);
            Some(ScreenedPlayer::in_section(
                evidence.weigh(Basis::Fit(fit, rules), sides, assumptions).conclude(),
                &self.sections,
                *section_index,
            ))
        };
        FollowUp {
            judge: games.judge().clone(),
            note: FollowUp::NOTE,
            players: self.players.iter().par_map(again).flatten().collect(),
        }
    }
}

impl Assessment {
    pub(crate) fn is_of(&self, side: &Side) -> bool {
        side.player_index == self.player_index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_are_picked_and_so_are_the_first_three_above_2() {
        let ordinary = |place, z| is_picked(place, Some(z), Attention::Ordinary);
        assert_eq!(
            [ordinary(0, 2.1), ordinary(2, 2.1), ordinary(3, 2.4), ordinary(0, 2.0)],
            [true, true, false, false]
        );
        assert!(is_picked(9, Some(1.5), Attention::High) && !is_picked(0, None, Attention::NoZ));
    }
}
