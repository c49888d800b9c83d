//! Changes to the rules that say which turns count.

use super::error::require;
use crate::analysis::Rules;
use crate::engine::Plan;
use crate::fit::Fit;
use crate::model::Model;
use crate::problem::Problem;

/// Changes to a fit's own [`Rules`]. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RuleChanges {
    /// The first move that counts, from 9.
    pub first_move: Option<u32>,
    /// The last move that counts.
    pub last_move: Option<u32>,
    /// The largest advantage for either side, in centipawns, at which a turn counts.
    pub max_advantage: Option<u16>,
    /// Whether to count positions that occurred earlier in the game.
    pub repetitions: bool,
    /// Whether to count what may be played from memory.
    pub memory: bool,
}

impl RuleChanges {
    /// Refuses an impossible range of moves. Jobs call this first, so that it costs no engine time.
    pub(crate) fn check(self) -> Result<(), Problem> {
        let is_analysed =
            self.first_move.iter().chain(&self.last_move).all(|&number| number >= Plan::FIRST_MOVE);
        require(
            is_analysed,
            format!("no move before move {} is analysed, so none can count", Plan::FIRST_MOVE),
        )?;
        let (first, last) = self.first_move.zip(self.last_move).unwrap_or_default();
        require(
            first <= last,
            format!("the first move, {first}, is after the last, {last}, so no move would count; swap them"),
        )
    }

    /// The fit's rules or, without one, the default rules, with these changes.
    pub(crate) fn apply(self, fit: Option<&Fit>) -> Rules {
        self.apply_to(fit.map(Fit::rules).cloned().unwrap_or_default())
    }

    /// The rules for a new fit of this model, with these changes.
    pub(crate) fn apply_for(self, model: &Model) -> Rules {
        self.apply_to(match model {
            Model::Traits(_) => Rules::of_trait_model(),
            Model::Talk(_) => Rules::default(),
        })
    }

    fn apply_to(self, base: Rules) -> Rules {
        Rules {
            first_move: self.first_move.unwrap_or(base.first_move),
            last_move: self.last_move.or(base.last_move),
            max_advantage: self.max_advantage.unwrap_or(base.max_advantage),
            repetitions: self.repetitions || base.repetitions,
            without_memory: base.without_memory && !self.memory,
            without_idle: base.without_idle || base.without_memory && self.memory,
        }
    }
}
