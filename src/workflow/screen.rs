//! Screening a field, and following up its highest players.

use std::sync::Arc;

use anyhow::{bail, ensure};

use super::error::require;
use super::expectation::{fit_for, given_or_shipped, nearest_fit, usual_kind};
use super::job::{Job, runs};
use super::{EngineSettings, Games, RuleChanges, Stage, Standings};
use crate::analysis::{Analysed, Judge, Side};
use crate::assess::{Earlier, Field, FollowUp, Offset, Screening};
use crate::engine::Plan;
use crate::fit::{Fit, applicability::engines_with_plan, catalogue::SpeedAndPool};
use crate::problem::{Kind, Problem};

/// Ranks every player of an event, beside what chance alone gives in a field of that size.
/// The [module's docs](super) have an example.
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
    /// The fit for that, which also names the plan. The default is the shipped one, under [`Plan::double`].
    pub follow_up_fit: Option<Fit>,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

runs!(Screen => Screening);

impl Screen {
    /// A screening of these games.
    pub fn new(games: Games) -> Screen {
        let (fit, offset, calibrate_on_field, follow_up, follow_up_fit, rules, engine) = Default::default();
        Screen { games, fit, offset, calibrate_on_field, follow_up, follow_up_fit, rules, engine }
    }

    fn work(self, job: &Job) -> anyhow::Result<Screening> {
        Ok(self.standings(job)?.screening)
    }

    /// The screening, with what it takes to look into any of its players.
    pub(crate) fn standings(self, job: &Job) -> anyhow::Result<Standings> {
        require(self.games.selection.player.is_none(), "a screening takes every player; assess one alone")?;
        require(
            !matches!(self.offset, Some(Offset::Stated(points)) if !points.is_finite()),
            "the offset must be a number",
        )?;
        self.rules.check()?;
        let engine = self.engine.wanting(given_or_shipped(self.fit.as_ref()));
        let (games, _) = engine.analyse(self.games.for_scoring(self.games.load(job)?, job)?, job)?;
        let fit = fit_for(self.fit.as_ref(), &games);
        job.record_fit(&fit);
        let mut standings = self.score(games, fit.into(), &Earlier::default(), job)?;

        // The screening has cost its time, and stands whatever becomes of the follow-up.
        match (self.follow_up > 0).then(|| self.follow_up(&standings, job)).transpose() {
            Ok(follow_up) => standings.screening.follow_up = follow_up,
            Err(error) => {
                let problem = Problem::new(Kind::NoFollowUp, format!("There is no follow-up: {error:#}."));
                job.warn_of_result(std::slice::from_ref(&problem));
                standings.screening.warnings.push(problem);
            }
        }
        Ok(standings)
    }

    /// Screens games that are analysed, as far as they are.
    pub(super) fn score(
        &self,
        games: Analysed,
        fit: Arc<Fit>,
        earlier: &Earlier,
        job: &Job,
    ) -> anyhow::Result<Standings> {
        let rules = self.rules.apply(Some(&fit));
        let field = Field {
            games: &games,
            fit: &fit,
            rules: &rules,
            offset: self.offset,
            must_calibrate: self.calibrate_on_field,
            earlier,
            cancel: &job.cancel,
            calibrating: &job.possible_stage(Stage::Calibrating),
            scoring: &job.possible_stage(Stage::Scoring),
        };
        let (mut screening, own_fits) = field.screen()?;
        if screening.players.is_empty() {
            games.selected().require_sides()?;
            bail!("no game names its players, so there is no one to screen");
        }
        job.warn_of_result(&screening.warnings);
        screening.warnings.extend(job.sum_up_input(games.corpus()));
        screening.players.iter().for_each(|player| job.warn_of_player(&player.assessment));
        Ok(Standings::new(screening, games, fit, own_fits, rules))
    }

    /// The plan of a deeper look.
    pub(super) fn deeper_plan(&self) -> Plan {
        self.follow_up_fit.as_ref().map_or_else(Plan::double, |fit| fit.judge().plan.clone())
    }

    /// The fit for a deeper look at games that this judge has analysed, or why there can be none.
    pub(super) fn deeper_fit(&self, judge: &Judge, games: SpeedAndPool) -> anyhow::Result<Fit> {
        let plan = self.deeper_plan();
        ensure!(plan != judge.plan, "the field was screened under `{}` already", plan.name());
        let wanted = Judge { plan, ..judge.clone() };
        let fit = nearest_fit(self.follow_up_fit.as_ref(), Some(&wanted), games);
        ensure!(
            fit.check_judge(&wanted).is_ok(),
            "no fit holds for {wanted}.{} `touchstone calibrate` makes a fit of your own, for --follow-up-fit",
            engines_with_plan(&wanted)
        );
        Ok(fit)
    }

    fn follow_up(&self, standings: &Standings, job: &Job) -> anyhow::Result<FollowUp> {
        let Standings { screening, games, .. } = standings;
        ensure!(screening.field > 0, "no player has a z");
        ensure!(!screening.calibrated_on_field, "a calibration on the field holds for its own plan only");
        let fit = self.deeper_fit(games.judge(), usual_kind(games.corpus()))?;
        let highest = screening.players.iter().take(self.follow_up.min(screening.field));
        let sides =
            highest.flat_map(|player| standings.sides_of(&player.assessment)).map(Side::index).collect();
        let games = self.engine.analyse_under(&self.deeper_plan(), games.selected().narrowed(&sides), job)?;
        job.begin(Stage::Scoring)?;
        job.record_fit(&fit);
        let follow_up = screening.follow_up(&games, &fit, &self.rules.apply(Some(&fit)), &Earlier::default());
        follow_up.players.iter().for_each(|player| job.warn_of_player(&player.assessment));
        Ok(follow_up)
    }
}
