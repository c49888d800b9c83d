//! Adding games to a fit's table of sums, and summing the table up.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::analysis::{Analysed, Rules, Selected};
use crate::fit::{Fit, FitError, catalogue};
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy};
use crate::validate::plans::pair;
use crate::validate::tally::{Paired, PassedOver, Tally};
use crate::workflow::expectation::given_or_shipped;
use crate::workflow::{EngineSettings, Games, Job, Stage, load_fit};
use crate::workflow::{model::warn_of_unusable, small_file::read_text};

pub(crate) struct Tallying {
    /// It is begun if it does not exist.
    pub table: PathBuf,
    /// The default is the shipped fit that the table names.
    pub fit: Option<Fit>,
    /// The games to add, if there are any, and the name of that sample.
    pub added: Option<(Games, String)>,
    /// Another fit, whose predictions are set against the fit's.
    pub baseline: Option<Fit>,
    pub engine: EngineSettings,
}

fn read(path: &Path) -> anyhow::Result<Tally> {
    Tally::from_csv(&read_text("table", path)?)
        .map_err(|cause| anyhow!("cannot use the table {}: {cause}", path.display()))
}

/// A name may have passed to another fit since the table was written, so the id decides.
fn own_fit(table: &Tally) -> Option<Fit> {
    let shipped = catalogue::ALL.iter().find(|fit| fit.id == table.fit_id);
    load_fit(shipped.map_or(&table.fit_name, |fit| fit.name)).ok().filter(|fit| fit.id == table.fit_id)
}

impl Tallying {
    /// Returns the table, and its fit if that is at hand.
    pub fn work(self, job: &Job) -> anyhow::Result<(Tally, Option<Fit>)> {
        let mut stored =
            (self.added.is_none() || self.table.exists()).then(|| read(&self.table)).transpose()?;
        if let Some(tally) = stored.take_if(|stored| stored.is_closed) {
            let lack = "the table is of version 1, whose rows lack sums that the overall z now needs";
            ensure!(self.added.is_none(), "{lack}; begin a new table");
            job.note(format!("{lack}, so each z is as its rows record it, to two decimals"));
            return Ok((tally, None));
        }
        let fit = self.fit.clone().or_else(|| own_fit(stored.as_ref()?));
        let tally = stored.or_else(|| fit.as_ref().map(Tally::new));
        let mut tally = tally.context(Problem::failure("a new table needs its fit", Remedy::NameFit))?;
        let Tally { fit_name, fit_id, .. } = &tally;
        let Some(fit) = fit else {
            let lack = format!("the table's fit, {fit_name} with the id {fit_id}, is not a shipped one");
            ensure!(self.added.is_none(), Problem::failure(lack, Remedy::NameFit));
            job.note(format!("{lack}, so each z is as its rows record it, to two decimals"));
            return Ok((tally, None));
        };
        ensure!(
            *fit_id == fit.id,
            "the table's sums are from another fit, or from another making of {fit_name}; begin a new table, or name no fit to sum it up"
        );
        let Some((games, sample)) = &self.added else { return Ok((tally, Some(fit))) };

        let games = games.load(job)?;
        let analysed = self.analyse_for(&fit, &games, job)?;
        let sides = analysed.sides(&fit.rules);
        warn_of_unusable(&sides, job);
        let against = |baseline: &Fit| {
            let every_turn = analysed.sides(&Rules { max_advantage: u16::MAX, ..Rules::default() });
            let mut both = [every_turn, self.analyse_for(baseline, &games, job)?.sides(&baseline.rules)];
            pair(&mut both);
            anyhow::Ok(Paired::new((&fit, &both[0]), (baseline, &both[1])))
        };
        let paired = self.baseline.as_ref().map(against).transpose()?;
        job.begin(Stage::Scoring)?;
        let passed = tally.add(&fit, sample, &sides, paired.as_ref());
        for (reason, kind, why) in [
            (PassedOver::Present, Kind::Unusable, "that the table has already"),
            (PassedOver::Seen, Kind::Seen, "whose player, event or games the fit has seen"),
            (PassedOver::Uncovered, Kind::OutsideFit, "whose rating, pool or speed the fit does not cover"),
        ] {
            let events = passed.iter().filter(|&&own| own == reason).count();
            if events > 0 {
                job.warn(kind, format!("not added: {} {why}", count(events, "player-event")));
            }
        }
        job.sum_up_input(games.corpus());
        Ok((tally, Some(fit)))
    }

    /// The games as the fit's judge values them.
    fn analyse_for(&self, fit: &Fit, games: &Selected, job: &Job) -> anyhow::Result<Analysed> {
        let games = self.engine.needing(given_or_shipped(Some(fit))).analyse_under(
            &fit.judge.plan,
            games.clone(),
            job,
        )?;
        fit.check_judge(games.judge()).map_err(FitError::from)?;
        Ok(games)
    }
}
