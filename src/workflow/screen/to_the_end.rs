//! A screening from start to finish.

use std::path::PathBuf;

use anyhow::ensure;

use super::screener::Screener;
use super::valuation::Batch;
use super::{Screen, Standings};
use crate::analysis::{Selected, Side};
use crate::assess::{Offset, Screening};
use crate::games::{InFull, Rounds};
use crate::problem::{Kind, Problem};
use crate::workflow::error::{problem_of, require};
use crate::workflow::expectation::{given_or_shipped, usual_kind};
use crate::workflow::job::{Job, runs};
use crate::workflow::{Assess, Assessed, Complaints, EngineSettings, Stage};

runs!(Screen => Screening);

impl Screen {
    fn work(self, job: &Job) -> anyhow::Result<Screening> {
        Ok(self.standings(job)?.screening)
    }

    /// The screening, with what it takes to look into any of its players.
    pub(crate) fn standings(&self, job: &Job) -> anyhow::Result<Standings> {
        require(self.games.selection.player.is_none(), "a screening takes every player; assess one alone")?;
        require(
            !matches!(self.offset, Some(Offset::Stated(points)) if !points.is_finite()),
            "the offset must be a number",
        )?;
        self.rules.check()?;
        let mut wanted = self.games.clone();
        wanted.selection.in_full = InFull::Everyone;
        let mut games = wanted.for_scoring(wanted.load(job)?, job)?;
        self.wanted_engine().reopen_if_at_hand(&mut games, job);
        let has_checks = games.corpus().exports.iter().any(|export| !export.players.is_empty());
        if self.follow_up_fit.is_some() && self.follow_up == 0 && !has_checks {
            job.note("the fit for the follow-up is not used, since no player is to be followed up");
        }
        let mut screener = Screener::new(self.clone());
        let mut standings = self.first_analysis(&mut screener, games, job)?;

        // The screening has cost its time, and stands whatever becomes of the follow-up.
        if (self.follow_up > 0 || has_checks)
            && let Err(error) = self.follow_up(&mut screener, &mut standings, job)
        {
            let problem = Problem::new(Kind::NoFollowUp, format!("There is no follow-up: {error:#}."))
                .with(problem_of(&error).remedy);
            job.warn_of_result(std::slice::from_ref(&problem));
            standings.screening.warnings.push(problem);
        }
        Ok(standings)
    }

    /// All that the dossier shows of the player with this name or FIDE id. The other arguments are as in [`Assess`].
    pub(crate) fn dossier(
        &self,
        standings: &Standings,
        name: &str,
        complained: Option<Rounds>,
        other_values: Option<PathBuf>,
        job: &Job,
    ) -> anyhow::Result<Assessed> {
        let (player, cases) =
            (standings.find(name)?, job.with_sources(|sources| sources.papers.cases.clone()));
        let complaints = Complaints::of(&cases, &standings.games, player.player_index);
        let mut found =
            standings.in_detail(player, complaints.with_rounds(complained, standings.sides_of(player))?);
        let alone = Assess {
            rules: self.rules,
            engine: self.engine.clone(),
            ..Assess::new(self.games.clone(), name)
        };
        found.set_beside(other_values.map(|values| alone.by_other_engine(&values, player, job)).transpose()?);
        Ok(found)
    }

    fn wanted_engine(&self) -> EngineSettings {
        self.engine.wanting(given_or_shipped(self.fit.as_ref()))
    }

    /// The first analysis of the selected sides alone, whatever else an analysis file leaves out.
    pub(in crate::workflow) fn of_selected(&self, games: Selected, job: &Job) -> anyhow::Result<Standings> {
        self.first_analysis(&mut Screener::new(self.clone()), games, job)
    }

    fn first_analysis(
        &self,
        screener: &mut Screener,
        mut games: Selected,
        job: &Job,
    ) -> anyhow::Result<Standings> {
        let engine = self.wanted_engine();
        engine.adopt(&mut games, job)?;
        screener.take(games)?;
        screener.search(&engine, Batch::Everything, job)?;
        screener.score(job).inspect(|standings| job.record_fit(&standings.fit))
    }

    /// The deeper check of the highest players, and those that an export brings.
    fn follow_up(&self, screener: &mut Screener, standings: &mut Standings, job: &Job) -> anyhow::Result<()> {
        let Standings { screening, games, .. } = &*standings;
        ensure!(screening.field > 0, "no player has a z");
        ensure!(!screening.calibrated_on_field, "a calibration on the field holds for its own plan only");
        let fit = self.deeper_fit(games.judge(), usual_kind(games.corpus()))?;
        let highest = screening.players.iter().take(self.follow_up.min(screening.field));
        let sides = highest.flat_map(|player| standings.sides_of(&player.assessment)).map(Side::index);
        let brought = games.corpus().exports.iter().flat_map(|export| &export.players);
        let brought = brought.filter_map(|who| who.find(&screener.players)).flat_map(|player| player.seats());
        let sides = sides.chain(brought.copied()).collect();
        screener.deeper.fit = Some(fit.clone().into());
        screener.deepen(&sides)?;
        if self.follow_up > 0 {
            screener.search_deeper(&self.engine, Batch::Everything, job)?;
        }
        job.begin(Stage::Scoring)?;
        job.record_fit(&fit);
        screener.follow_up(standings)?;
        let again = standings.screening.follow_up.iter().flat_map(|follow_up| &follow_up.players);
        again.for_each(|player| job.warn_of_player(&player.assessment));
        Ok(())
    }
}
