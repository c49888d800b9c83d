//! What a screening is asked to do.

use anyhow::ensure;

use crate::analysis::Judge;
use crate::assess::Offset;
use crate::engine::Plan;
use crate::fit::{Fit, applicability::engines_with_plan};
use crate::games::SpeedAndPool;
use crate::problem::{Problem, Remedy};
use crate::workflow::expectation::nearest_fit;
use crate::workflow::{EngineSettings, Games, RuleChanges};

/// Ranks every player of an event, beside what chance alone gives in a field of that size.
/// The [module's docs](crate::workflow) have an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Screen {
    /// The games. Their selection must not name a player.
    pub games: Games,
    /// The fit. The default is the shipped one that applies or, if none does, fits made on the field itself.
    pub fit: Option<Fit>,
    /// Points to add to every rating, for another pool or speed than the fit's.
    pub offset: Option<Offset>,
    /// Whether to calibrate on the field even where the fit applies.
    pub calibrate_on_field: bool,
    /// How many of the highest players to assess again under a deeper plan (0).
    pub follow_up: usize,
    /// The fit for that, which also names the plan. The default is the shipped one, under [`Plan::full`].
    pub follow_up_fit: Option<Fit>,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

impl Screen {
    /// A screening of these games.
    pub fn new(games: Games) -> Screen {
        let (fit, offset, calibrate_on_field, follow_up, follow_up_fit, rules, engine) = Default::default();
        Screen { games, fit, offset, calibrate_on_field, follow_up, follow_up_fit, rules, engine }
    }

    /// The plan of a deeper look.
    pub(super) fn deeper_plan(&self) -> Plan {
        self.follow_up_fit.as_ref().map_or_else(Plan::full, |fit| fit.judge().plan.clone())
    }

    /// The fit for a deeper look at games that this judge has analysed, or why there can be none.
    pub(super) fn deeper_fit(&self, judge: &Judge, games: SpeedAndPool) -> anyhow::Result<Fit> {
        let plan = self.deeper_plan();
        ensure!(plan != judge.plan, "the field was screened under `{}` already", plan.name());
        let wanted = Judge { plan, ..judge.clone() };
        let fit = nearest_fit(self.follow_up_fit.as_ref(), Some(&wanted), games);
        let others = engines_with_plan(&wanted);
        let remedy = Remedy::GetFollowUpFit { has_other_engine: others.is_some() };
        let others = others.map(|others| format!(". {others}")).unwrap_or_default();
        ensure!(
            fit.check_judge(&wanted).is_ok(),
            Problem::failure(format!("no fit holds for {wanted}{others}"), remedy)
        );
        Ok(fit)
    }
}
