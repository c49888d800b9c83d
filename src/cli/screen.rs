//! `touchstone screen`

use super::console::{Console, Progress, WrongCall};
use super::fit_args;
use super::rule_args::RuleArgs;
use super::{engine_args::EngineArgs, input_args::InputArgs, report_args::ReportArgs};
use crate::assess::screen::{Offset, Screen};
use crate::report;

/// Rank every player of an event, beside what chance alone gives in a field of that size
#[derive(clap::Args)]
pub(super) struct Args {
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine, or else the field itself]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// Points to add to every rating, for another pool or time control; `field` estimates them
    #[arg(long, value_name = "ELO|field", value_parser = offset, allow_negative_numbers = true)]
    offset: Option<Offset>,
    /// Calibrate on the field, leaving out the players being scored, even where a fit holds
    #[arg(long, conflicts_with = "offset")]
    calibrate_on_field: bool,
    #[command(flatten)]
    outputs: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn offset(text: &str) -> Result<Offset, &'static str> {
    if text == "field" { Ok(Offset::FromField) } else { fit_args::points(text).map(Offset::Stated) }
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.input.player.is_none(),
            WrongCall("`screen` takes every player; use `assess` for one".to_owned())
        );
        let fits = fit_args::named_or_shipped(self.fit.as_deref())?;
        self.outputs.check(&self.input)?;
        let mut corpus = self.input.load()?;
        let (judge, _) = self.engine.complete(&mut corpus)?;
        let fit = fit_args::best_for(&fits, &judge);
        let rules = self.rules.resolve(Some(fit));
        let screen = Screen {
            fit,
            judge: &judge,
            rules: &rules,
            offset: self.offset,
            on_field: self.calibrate_on_field,
        };
        let progress = Progress::new("calibrations");
        let mut screening = screen.run(corpus.sides(&rules), &|done, all| progress.set(done, all))?;
        drop(progress);
        screening.notes.extend(corpus.caveats(None));
        anyhow::ensure!(
            !screening.players.is_empty(),
            "no game names its players, so there is no one to screen"
        );
        self.outputs.write(
            (&self.input, self.fit.as_deref()),
            |origin| report::html::event(&screening, origin),
            |out| report::screening::write_csv(&screening, out),
        )?;
        console.print(&screening, || report::screening::text(&screening))
    }
}
