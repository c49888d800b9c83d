//! `touchstone compare results`

mod plot;
pub(super) mod strengths;
mod table;
mod text;

use anyhow::anyhow;

use super::plots::PlotArgs;
use crate::cli::{
    Console, fit_args,
    input_args::{InputArgs, refused},
};
use crate::workflow::Job;
use table::Results;

/// A cross table, win and draw rates, and ratings from the results
#[derive(clap::Args)]
#[command(
    mut_arg("player", refused("a cross table takes every player")),
    mut_arg("color", refused("a cross table takes both colours")),
    mut_arg("time_control", refused("results are rated alike at any speed"))
)]
pub(super) struct Args {
    /// The players' mean rating [default: that of their listed ratings, or 0]
    #[arg(long, value_name = "ELO", value_parser = fit_args::rating)]
    average: Option<u16>,
    #[command(flatten)]
    plots: PlotArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = self.plots.clone().run(plot::all, |job| self.work(job))?;
        console.print_with(&found.warnings, &found.result, || text::of(&found.result))
    }

    fn work(self, job: &Job) -> anyhow::Result<Results> {
        let games = self.input.games().load(job)?;
        job.sum_up_input(games.corpus());
        Results::of(games.corpus(), self.average.map(f64::from)).map_err(|cause| anyhow!(cause))
    }
}
