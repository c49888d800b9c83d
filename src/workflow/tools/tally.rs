//! Adding games to a fit's table of sums, and summing the table up.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::analysis::{Analysed, Rules, Selected};
use crate::fit::{Fit, FitError};
use crate::plural::count;
use crate::validate::plans::pair;
use crate::validate::tally::{Paired, PassedOver, Tally};
use crate::workflow::expectation::given_or_shipped;
use crate::workflow::model::{read_text, warn_of_unusable};
use crate::workflow::{EngineSettings, Games, Job, Stage, load_fit};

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

impl Tallying {
    pub fn work(self, job: &Job) -> anyhow::Result<(Tally, Fit)> {
        let stored = (self.added.is_none() || self.table.exists()).then(|| read(&self.table)).transpose()?;
        let fit = match &self.fit {
            Some(fit) => fit.clone(),
            None => {
                load_fit(&stored.as_ref().context("a new table needs its fit; name it with --fit")?.fit[0])?
            }
        };
        let mut tally = stored.unwrap_or_else(|| Tally::new(&fit));
        ensure!(
            tally.fit == Tally::new(&fit).fit,
            "the table's sums are from another fit, or from another making of {}; begin a new table",
            tally.fit[0]
        );
        let Some((games, sample)) = &self.added else { return Ok((tally, fit)) };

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
        for (reason, code, why) in [
            (PassedOver::Present, "present", "that the table has already"),
            (PassedOver::Seen, "seen", "whose player, event or games the fit has seen"),
            (PassedOver::Uncovered, "outside-fit", "whose rating, pool or speed the fit does not cover"),
        ] {
            let events = passed.iter().filter(|&&own| own == reason).count();
            if events > 0 {
                job.warn_of_data(code, format!("not added: {} {why}", count(events, "player-event")));
            }
        }
        job.sum_up_input(games.corpus());
        Ok((tally, fit))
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
