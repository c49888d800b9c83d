//! `touchstone screen`

use super::console::{Console, Progress};
use super::fit_args::{self, Fits};
use super::rule_args::RuleArgs;
use super::{engine_args::EngineArgs, input_args::InputArgs, refused, report_args::ReportArgs};
use crate::analysis::{Corpus, Judge, Rules};
use crate::assess::Coded;
use crate::assess::follow_up::FollowUp;
use crate::assess::screen::{Offset, Screen, Screening};
use crate::engine::Plan;
use crate::fit::Fit;
use crate::report;

/// Rank every player of an event, beside what chance alone gives in a field of that size
#[derive(clap::Args)]
#[command(mut_arg("player", refused("`screen` takes every player; use `assess` for one")))]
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
    /// Then run the `full` plan on the N highest players, and allow for their having been picked
    #[arg(long, value_name = "N", conflicts_with = "calibrate_on_field", value_parser = clap::value_parser!(u16).range(1..))]
    follow_up: Option<u16>,
    /// The fit for that [default: the shipped fit for the engine under `full`]
    #[arg(long, value_name = "NAME|FILE", requires = "follow_up")]
    follow_up_fit: Option<String>,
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
    fn follow_up(
        &self,
        screening: &Screening,
        count: usize,
        mut corpus: Corpus,
        fits: Fits,
    ) -> anyhow::Result<(FollowUp, Fit)> {
        anyhow::ensure!(screening.field > 0, "no player has a z");
        anyhow::ensure!(
            !screening.calibrated_on_field,
            "a calibration on the field holds for its own plan only"
        );
        let plan = if let Fits::Named(fit) = &fits { fit.judge().plan.clone() } else { Plan::full() };
        anyhow::ensure!(
            plan != screening.judge.plan,
            "the field was screened under `{}` already",
            plan.name()
        );
        let wanted = Judge { plan, ..screening.judge.clone() };
        let fit = fits.best_for(&wanted);
        anyhow::ensure!(
            fit.judge().matches(&wanted),
            "no fit holds for {wanted}; `touchstone calibrate` makes one for --follow-up-fit"
        );
        corpus.want_only(&screening.seats_of_highest(count, &corpus.sides(&Rules::none())));
        let (judge, rules) =
            (self.engine.complete_under(&wanted.plan, &mut corpus)?, self.rules.resolve(Some(&fit)));
        Ok((screening.follow_up(count, &corpus.sides(&rules), &judge, &fit, &rules), fit))
    }

    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let fits = Fits::named_or_shipped(self.fit.as_deref())?;
        let deeper = self
            .follow_up
            .map(|count| Fits::named_or_shipped(self.follow_up_fit.as_deref()).map(|fits| (count, fits)))
            .transpose()?;
        self.outputs.check(&self.input)?;
        let mut corpus = self.input.load()?;
        let (judge, _) = self.engine.complete(&mut corpus)?;
        let fit = &fits.best_for(&judge);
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
        screening.warnings.extend(Coded::of_input(&corpus));
        anyhow::ensure!(
            !screening.players.is_empty(),
            "no game names its players, so there is no one to screen"
        );
        let mut deeper_fit = None;
        if let Some((count, fits)) = deeper {
            // The screening has cost its time, and stands whatever becomes of this.
            match self.follow_up(&screening, count.into(), corpus, fits) {
                Ok((found, fit)) => (screening.follow_up, deeper_fit) = (Some(found), Some(fit)),
                Err(error) => screening.warnings.push(Coded {
                    code: "no-follow-up",
                    message: format!("There is no follow-up: {error:#}."),
                }),
            }
        }
        self.outputs.write(
            (&self.input, [fit].into_iter().chain(&deeper_fit)),
            |origin| report::html::event(&screening, origin),
            |out| report::screening::write_csv(&screening, out),
        )?;
        console.print(&screening, || report::screening::text(&screening))
    }
}
