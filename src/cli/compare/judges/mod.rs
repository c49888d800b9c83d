//! `touchstone compare judges`

mod agreement;
mod false_values;
mod text;

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cli::{Console, fit_args, input_args::InputArgs, listener};
use crate::validate::Validation;
use crate::workflow::expectation::{fit_for, for_judge};
use crate::workflow::{Games, Job, Stage};
use agreement::Agreement;

/// Measure how far rated players' z moves between two analyses of their games, by other engines or plans
#[derive(clap::Args)]
pub(super) struct Args {
    /// The second analysis
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
    /// The fit for the first analysis [default: the shipped one]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// The fit for the second [default: the shipped one]
    #[arg(long, value_name = "NAME|FILE")]
    with_fit: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = listener::run_tool(|job| self.work(job))?;
        console.print_with(&found.warnings, &found.result, || text::of(&found.result))
    }

    fn work(self, job: &Job) -> anyhow::Result<Agreement> {
        let first = self.input.games();
        let second = Games { inputs: vec![self.with], ..first.clone() };
        let analyses = [
            (first, fit_args::load(self.fit.as_deref())?),
            (second, fit_args::load(self.with_fit.as_deref())?),
        ];
        let [first, second] = analyses.map(|(games, fit)| {
            let games =
                games.load(job)?.with_stored_values().context("give two files from `touchstone analyze`")?;
            let fit = for_judge(fit_for(fit.as_ref(), &games), games.judge())?;
            job.record_fit(&fit);
            job.sum_up_input(games.corpus());
            job.begin(Stage::Scoring)?;
            let validation = Validation::of_fit(&fit, &games, fit.rules(), &job.cancel)?;
            anyhow::Ok((games.judge().clone(), validation, false_values::best_values(&games)))
        });
        let found = Agreement::of(&[first?, second?]);
        ensure!(found.player_events > 0, "no player has a z in the same event in both analyses");
        Ok(found)
    }
}
