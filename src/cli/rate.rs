//! `touchstone rate`

use std::path::PathBuf;

use super::facet_args::{FacetArg, FacetArgs};
use super::remedy::worded;
use super::{Console, fit_args, listener, plots::PlotFolder, report_args::ReportArgs};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs};
use crate::rate::Stretch;
use crate::report::{self, plot};
use crate::workflow::Rate;

/// Rate play from the moves alone: by player, event, period or kind of position
#[derive(clap::Args)]
pub(super) struct Args {
    /// Give a rating for each value of these facets; without `player`, all players are pooled
    #[arg(long, value_name = "FACET,…", value_delimiter = ',', default_value = "player", ignore_case = true)]
    by: Vec<FacetArg>,
    /// Give the first group's rating minus the second's, each named by a part of its label; may be repeated
    #[arg(long, value_names = ["FIRST", "SECOND"], num_args = 2)]
    difference: Vec<String>,
    /// The length of a career's peak, in years or games, as in 5y or 50g
    #[arg(long, value_name = "LENGTH", default_value = "3y")]
    peak: Stretch,
    /// Show the estimate by Regan's method beside the rating
    #[arg(long)]
    regan: bool,
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine and plan]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// Write the report's figures into this folder, as SVG and PNG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    outputs: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    facets: FacetArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Rate {
            games: self.rules.with_books(self.input.games()),
            filter: self.facets.filter(),
            by: self.by.into_iter().map(Into::into).collect(),
            differences: self.difference.as_chunks().0.to_vec(),
            peak: self.peak,
            fit: fit_args::load(self.fit.as_deref())?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        self.outputs.check(&request.games)?;
        let folder = self.plots.as_deref().map(PlotFolder::create).transpose()?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let found = &outcome.result;
        if let Some(folder) = folder {
            plot::ratings(found).into_iter().try_for_each(|figure| folder.save_figure(figure))?;
        }
        self.outputs.write(
            &outcome.sources,
            |origin| report::html::rating_report(found, self.regan, origin),
            &report::ratings::rows(found),
        )?;
        console.print(found, || report::ratings::text(found, self.regan, worded))
    }
}
