//! Assessments that are kept from one screening to the next, so that a new move costs only its player's scoring.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::{Assessment, Assumptions, Basis, assess};
use crate::analysis::{Analysed, Rules, Side};
use crate::fit::Fit;

/// Each player's last assessment, with a description of all that went into it.
#[derive(Default)]
pub(crate) struct Earlier(Mutex<HashMap<String, (String, Assessment)>>);

impl Earlier {
    /// Assesses one player, given all their `sides` without turns, unless nothing has changed since the last time.
    pub fn assess(
        &self,
        games: &Analysed,
        sides: &[Side],
        fit: &Fit,
        rules: &Rules,
        assumptions: Assumptions,
    ) -> Assessment {
        let (player, judge) = (sides[0].player_key(), games.judge());
        let basis = format!("{} {} {rules:?} {assumptions:?} {judge:#}", games.hash_of(sides), fit.name);
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) = kept().get(&player).filter(|(earlier, _)| *earlier == basis) {
            return Assessment { player_index: sides[0].player_index, ..found.clone() };
        }
        let found = assess(Basis::Fit(fit, rules), &games.with_turns(sides, rules), judge, assumptions);
        kept().insert(player, (basis, found.clone()));
        found
    }
}
