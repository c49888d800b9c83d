//! Evidence that is kept from one screening to the next, so that a new move costs only its player's scoring.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::evidence::Evidence;
use super::{Assumptions, Basis};
use crate::analysis::{Analysed, Rules, Side};
use crate::fit::Fit;

/// A description of all that went into a player's evidence, and that evidence for each way in which it was rescored.
type Kept = (String, HashMap<String, Arc<Evidence>>);

/// By player.
#[derive(Default)]
pub(crate) struct Earlier(Mutex<HashMap<String, Kept>>);

impl Earlier {
    /// One player's evidence, given all their `sides` without turns. It is gathered anew only if something has changed.
    pub(super) fn evidence(
        &self,
        games: &Analysed,
        sides: &[Side],
        fit: &Fit,
        rules: &Rules,
        assumptions: &Assumptions,
    ) -> Arc<Evidence> {
        let (player, judge, rescoring) =
            (sides[0].player_key(), games.judge(), format!("{:?}", assumptions.rescoring(fit, sides)));
        let basis =
            format!("{} {} {rules:?} {:?} {judge:#}", games.hash_of(sides), fit.id, assumptions.as_stated());
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept()
            .get(&player)
            .filter(|(earlier, _)| *earlier == basis)
            .and_then(|(_, all)| all.get(&rescoring).cloned());
        found.unwrap_or_else(|| {
            let found = Arc::new(Evidence::of(
                Basis::Fit(fit, rules),
                &games.with_turns(sides, rules),
                judge,
                assumptions,
            ));
            let mut kept = kept();
            let own = kept.entry(player).or_default();
            if own.0 != basis {
                *own = (basis, HashMap::new());
            }
            own.1.insert(rescoring, found.clone());
            found
        })
    }
}
