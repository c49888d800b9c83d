//! `touchstone compare judges`

use std::path::PathBuf;

use crate::cli::{Console, fit_args, input_args::InputArgs, listener};
use crate::report;
use crate::workflow::{Games, tools::compare::judges};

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
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let first = self.input.games();
        let second = Games { inputs: vec![self.with], ..first.clone() };
        let analyses = [
            (first, fit_args::load(self.fit.as_deref())?),
            (second, fit_args::load(self.with_fit.as_deref())?),
        ];
        let found = listener::run_tool(|job| judges::compare(analyses, job))?;
        console.print_with(&found.warnings, &found.result, || report::compare::judges::text(&found.result))
    }
}
