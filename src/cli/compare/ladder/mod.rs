//! `touchstone compare ladder`

mod climb;
mod plot;
mod text;

use anyhow::{bail, ensure};

use super::entrants::{EntrantArgs, require_result};
use super::{judge::JudgeArgs, plots::PlotArgs, positions::set::PositionArgs};
use crate::cli::{Console, input_args::InputArgs};
use crate::problem::Problem;
use crate::workflow::expectation::{fit_for, for_judge};
use crate::workflow::{Job, Stage};
use climb::{Climb, DepthCurve, Ladder, Rung};

/// Each gives two games between two depths.
const DEFAULT_STARTS: usize = 50;

/// Rate an engine on the human scale: at low depths in the positions of these games, and beyond by matches
#[derive(clap::Args)]
pub(super) struct Args {
    /// Measure every depth up to this
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u8).range(3..=30))]
    depths: u8,
    /// Extrapolate up to this depth
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=60))]
    to_depth: u8,
    #[command(flatten)]
    plots: PlotArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    engines: EntrantArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = self.plots.clone().run(plot::all, |job| self.work(job))?.result;
        console.print(&found, || text::of(&found))
    }

    fn work(self, job: &Job) -> anyhow::Result<Ladder> {
        let (given, judging) = (self.judge.fit()?, self.judge.settings(&self.engines.run));
        let mut failures = Vec::new();
        let engines = self.engines.enter(1, &mut failures, job)?;
        require_result(!engines.is_empty(), &failures)?;
        let Ok([mut engine]) = <[_; 1]>::try_from(engines) else {
            bail!(Problem::bad_request("name one engine to rate, with --engine PATH"))
        };
        let mut starts = self.positions.load(job)?;
        starts.truncate(self.positions.count.unwrap_or(DEFAULT_STARTS));
        let games = self.input.games().load(job)?;
        let judge_name = match games.corpus().judge()? {
            Some(judge) => judge.engine.name.clone(),
            None => judging.analyzer(None, job)?.judge().engine.name.clone(),
        };
        ensure!(
            judge_name != engine.searcher.identity().name,
            "{judge_name} cannot judge itself, since it would match its own moves; rate another engine, or name another --judge"
        );
        let (games, _) = judging.analyse(games, job)?;
        let judge = games.judge().clone();
        let fit = &for_judge(fit_for(given.as_ref(), &games), &judge)?;

        let mut climb =
            Climb { engine: &mut engine.searcher, name: &engine.name, fit, games, starts, failures };
        let rung = |depth| {
            let progress = job.stage(Stage::Other(format!("positions, then games, at depth {depth}")))?;
            Ok(judging.with_threads(|| climb.rung(depth, &progress))??)
        };
        let rungs: Vec<Rung> = (1..=self.depths).map(rung).collect::<anyhow::Result<_>>()?;
        let failures = climb.failures;
        let (curve, projection) = DepthCurve::project(&rungs, self.to_depth.max(self.depths));
        let off_curve = curve.map(|curve| curve.misses(&rungs)).unwrap_or_default();
        Ok(Ladder {
            engine: engine.name,
            judge,
            fit: fit.name.clone(),
            rungs,
            curve,
            off_curve,
            projection,
            failures,
        })
    }
}
