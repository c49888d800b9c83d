//! Who gets the deeper check while a screening is kept running.

use std::collections::HashSet;

use crate::analysis::SideIndex;
use crate::assess::{Assessment, Screening};
use crate::games::{Players, correction::Who};

#[derive(Default)]
pub(super) struct Chosen {
    pub asked: Vec<Who>,
    /// Those who have had it unasked. They keep it, whatever becomes of their score.
    pub picked: Vec<Who>,
    /// The highest scorers of the last complete screening.
    highest: Vec<Who>,
}

fn who(player: &Assessment, players: &Players) -> Option<Who> {
    players.all().get(player.player_index?).map(Who::of)
}

impl Chosen {
    pub fn sides(&self, players: &Players) -> HashSet<SideIndex> {
        let all = self.asked.iter().chain(&self.picked).chain(&self.highest);
        all.filter_map(|who| who.find(players)).flat_map(|player| player.seats()).copied().collect()
    }

    /// Takes the highest scorers of a complete screening, and says whether they have changed.
    pub fn pick(&mut self, screening: &Screening, players: &Players) -> bool {
        let highest = screening.highest_scorers().filter(|_| !screening.calibrated_on_field);
        let highest = highest.filter_map(|player| who(player, players)).collect();
        std::mem::replace(&mut self.highest, highest) != self.highest
    }

    /// Notes which of the highest scorers have now had it.
    pub fn note_done(&mut self, screening: &Screening, players: &Players) {
        let done = screening.follow_up.iter().flat_map(|follow_up| &follow_up.players);
        for who in done.filter_map(|player| who(&player.assessment, players)) {
            if self.highest.contains(&who) && !self.picked.contains(&who) {
                self.picked.push(who);
            }
        }
    }
}
