//! The steps of a screening. Each can be taken again, and repeats only what a change calls for: the engine searches
//! new positions, and players with new moves or corrections are scored again.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::bail;

use super::standings::Deeper;
use super::valuation::{Batch, Valuation};
use super::{Screen, Standings};
use crate::analysis::{Corpus, Judge, Selected, SideIndex};
use crate::assess::{Field, Offset, Scoring};
use crate::fit::{Fit, catalogue};
use crate::games::Players;
use crate::workflow::expectation::{given_or_shipped, usual_kind};
use crate::workflow::{EngineSettings, Job, Stage};

pub(super) struct Screener {
    /// Its games and engine are not used, since each step is given its own.
    pub request: Screen,
    /// The players of the games that were last taken.
    pub players: Arc<Players>,
    /// Everyone, under the screening's plan.
    pub field: Valuation,
    /// Some players, under the deeper plan.
    pub deeper: Valuation,
}

impl Screener {
    pub fn new(mut request: Screen) -> Screener {
        request.engine.plan = request.engine.plan_for(request.fit.as_ref());
        let field = Valuation { fit: request.fit.clone().map(Arc::new), ..Valuation::default() };
        Screener { request, players: Players::of([]).into(), field, deeper: Valuation::default() }
    }

    /// Screens these games from now on.
    pub fn take(&mut self, games: Selected) -> anyhow::Result<()> {
        self.players = games.corpus().players().into();
        self.field.set(games, &self.players)
    }

    /// The fit that was asked for, or else the nearest shipped one.
    pub fn fit_for(&mut self, judge: &Judge, corpus: &Corpus) -> Arc<Fit> {
        let shipped = catalogue::nearest_default(Some(judge), usual_kind(corpus));
        self.field.fit.take_if(|fit| self.request.fit.is_none() && fit.name != shipped.name);
        self.field.fit.get_or_insert_with(|| shipped.load().into()).clone()
    }

    /// Chooses the sides for the deeper check, if there is a fit for that.
    pub fn deepen(&mut self, sides: &HashSet<SideIndex>) -> anyhow::Result<()> {
        let Some(games) = self.field.games.clone().filter(|_| self.deeper.fit.is_some()) else {
            return Ok(());
        };
        let (mut games, plan) = (games.narrowed(sides), self.request.deeper_plan());
        games.convert(&plan);
        if games.corpus().judge()?.is_some_and(|judge| judge.plan != plan) {
            games.reopen(true);
        }
        self.deeper.convert(&plan);
        self.deeper.carry_over(&mut games)?;
        self.deeper.set(games, &self.players)
    }

    pub fn search(&mut self, engine: &EngineSettings, batch: Batch<'_>, job: &Job) -> anyhow::Result<()> {
        // Each engine process takes hundreds of megabytes.
        self.deeper.analyzer = None;
        self.field.search(engine, batch, job)
    }

    pub fn search_deeper(
        &mut self,
        engine: &EngineSettings,
        batch: Batch<'_>,
        job: &Job,
    ) -> anyhow::Result<()> {
        self.field.analyzer = None;
        let engine = engine.needing(given_or_shipped(self.deeper.fit.as_deref()));
        self.deeper.search(&EngineSettings { plan: Some(self.request.deeper_plan()), ..engine }, batch, job)
    }

    /// Screens the field on the values so far.
    pub fn score(&mut self, job: &Job) -> anyhow::Result<Standings> {
        let mut games = self.field.games.clone().expect("games are taken before they are scored");
        // Only this copy falls back, so that no value is lost to the deeper check or to what is stored.
        if self.field.judge().map(|judge| &judge.plan) != self.request.engine.plan.as_ref() {
            given_or_shipped(self.request.fit.as_ref()).fall_back(&mut games);
        }
        let games = games.with_stored_values()?;
        let fit = self.fit_for(games.judge(), games.corpus());
        let rules = self.request.rules.apply(Some(&fit));
        let field = Field {
            fit: &fit,
            offset: if let Some(Offset::Stated(points)) = self.request.offset { Some(points) } else { None },
            must_calibrate: self.request.calibrate_on_field,
            calibrating: &job.possible_stage(Stage::Calibrating),
            scoring: Scoring {
                games: &games,
                rules: &rules,
                earlier: &self.field.earlier,
                cancel: &job.cancel,
                progress: &job.possible_stage(Stage::Scoring),
            },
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

    /// Adds the deeper check of those players whom the engine is done with.
    pub fn follow_up(&self, standings: &mut Standings) -> anyhow::Result<()> {
        let (Valuation { fit, lacking, earlier, .. }, screening) = (&self.deeper, &mut standings.screening);
        standings.awaiting = lacking.keys().copied().collect();
        let games =
            self.deeper.games.clone().filter(|_| self.deeper.has_values() && !screening.calibrated_on_field);
        let Some((games, fit)) = games.zip(fit.clone()) else { return Ok(()) };
        let (games, rules) = (games.with_stored_values()?, self.request.rules.apply(Some(&fit)));
        let mut follow_up = screening.follow_up(&games, &fit, &rules, earlier);
        // The turns that need no long line are no fair sample of a player's.
        follow_up.players.retain(|player| {
            player.assessment.player_index.is_none_or(|index| !lacking.contains_key(&index))
        });
        screening.follow_up = Some(follow_up).filter(|follow_up| !follow_up.players.is_empty());
        standings.deeper = Some(Deeper { games, fit, rules });
        Ok(())
    }
}
