//! A screening from start to finish.

use anyhow::ensure;

use super::screener::Screener;
use super::valuation::Batch;
use super::{Screen, Standings};
use crate::analysis::Side;
use crate::assess::{Offset, Screening};
use crate::games::InFull;
use crate::problem::{Kind, Problem};
use crate::workflow::Stage;
use crate::workflow::error::{problem_of, require};
use crate::workflow::expectation::{given_or_shipped, usual_kind};
use crate::workflow::job::{Job, runs};

runs!(Screen => Screening);

impl Screen {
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
        let mut wanted = self.games.clone();
        wanted.selection.in_full = InFull::Everyone;
        let (mut games, mut screener) =
            (wanted.for_scoring(wanted.load(job)?, job)?, Screener::new(self.clone()));
        let engine = self.engine.wanting(given_or_shipped(self.fit.as_ref()));
        engine.reopen_if_at_hand(&mut games, job);
        engine.adopt(&mut games, job)?;
        screener.take(games)?;
        screener.search(&engine, Batch::Everything, job)?;
        let mut standings = screener.score(job)?;
        job.record_fit(&standings.fit);

        // The screening has cost its time, and stands whatever becomes of the follow-up.
        if self.follow_up > 0
            && let Err(error) = self.follow_up(&mut screener, &mut standings, job)
        {
            let problem = Problem::new(Kind::NoFollowUp, format!("There is no follow-up: {error:#}."))
                .with(problem_of(&error).remedy);
            job.warn_of_result(std::slice::from_ref(&problem));
            standings.screening.warnings.push(problem);
        }
        Ok(standings)
    }

    fn follow_up(&self, screener: &mut Screener, standings: &mut Standings, job: &Job) -> anyhow::Result<()> {
        let Standings { screening, games, .. } = &*standings;
        ensure!(screening.field > 0, "no player has a z");
        ensure!(!screening.calibrated_on_field, "a calibration on the field holds for its own plan only");
        let fit = self.deeper_fit(games.judge(), usual_kind(games.corpus()))?;
        let highest = screening.players.iter().take(self.follow_up.min(screening.field));
        let sides =
            highest.flat_map(|player| standings.sides_of(&player.assessment)).map(Side::index).collect();
        screener.deeper.fit = Some(fit.clone().into());
        screener.deepen(&sides)?;
        screener.search_deeper(&self.engine, Batch::Everything, job)?;
        job.begin(Stage::Scoring)?;
        job.record_fit(&fit);
        screener.follow_up(standings)?;
        let again = standings.screening.follow_up.iter().flat_map(|follow_up| &follow_up.players);
        again.for_each(|player| job.warn_of_player(&player.assessment));
        Ok(())
    }
}
