//! `touchstone compare results`

use anyhow::anyhow;

use super::PlotArgs;
use crate::cli::console::Console;
use crate::cli::{fit_args, input_args::InputArgs, refused};
use crate::compare::results::Results;
use crate::report::{self, plot};

/// A cross table, win and draw rates, and ratings from the results
#[derive(clap::Args)]
#[command(
    mut_arg("player", refused("a cross table takes every player")),
    mut_arg("color", refused("a cross table takes both colours")),
    mut_arg("time_control", refused("results are rated alike at any pace"))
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
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let corpus = self.input.load()?;
        let found = Results::of(&corpus, self.average.map(f64::from)).map_err(|cause| anyhow!(cause))?;
        self.plots.save(|| plot::results(&found))?;
        console.print_with(&corpus, &found, || report::compare::results::text(&found))
    }
}
