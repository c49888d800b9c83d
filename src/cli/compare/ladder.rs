//! `touchstone compare ladder`

use anyhow::{bail, ensure};
use statrs::statistics::Statistics;

use super::PlotArgs;
use super::entrant_args::{EntrantArgs, require_result};
use super::position_args::{JudgeArgs, PositionArgs};
use crate::analysis::{AnalysisError, Work};
use crate::cli::console::{Console, Progress, WrongCall};
use crate::cli::{fit_args, input_args::InputArgs};
use crate::compare::entrant::Failure;
use crate::compare::ladder::{self, Curve, Ladder, Rung};
use crate::report::{self, plot};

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
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        self.plots.check()?;
        let fits = fit_args::Fits::named_or_shipped(self.judge.fit.as_deref())?;
        let mut failures = Vec::new();
        let engines = self.engines.enter(1, &mut failures)?;
        require_result(!engines.is_empty(), &failures)?;
        let Ok([mut engine]) = <[_; 1]>::try_from(engines) else {
            bail!(WrongCall("name one engine to rate, with --engine PATH".to_owned()))
        };
        let mut starts = self.positions.load()?.tests;
        starts.truncate(self.positions.count(DEFAULT_STARTS));
        let mut corpus = self.input.load()?;
        let judging = self.judge.engine(&self.engines.run);
        let judge_name = match corpus.judge()? {
            Some(judge) => judge.engine.name.clone(),
            None => judging.analyzer(None)?.judge().engine.name.clone(),
        };
        ensure!(
            judge_name != engine.searcher.identity().name,
            "{judge_name} cannot judge itself, since it would match its own moves; rate another engine, or name another --judge"
        );
        let (judge, _) = judging.complete(&mut corpus)?;
        let fit = &fits.matching(&judge)?;

        let mut rungs = Vec::new();
        let failure = |position: &str, cause| Failure {
            engine: engine.name.clone(),
            position: position.to_owned(),
            cause,
        };
        for depth in 1..=self.depths {
            let (progress, mut work) =
                (Progress::new(format!("positions, then games, at depth {depth}")), Work::default());
            let progress = &|done, all| progress.set(done, all);
            let name = corpus.consult(&mut engine.searcher, depth, fit.rules(), &mut work, progress)?;
            failures.extend(work.failures.into_iter().map(|cause| failure("in the games", cause)));
            let intrinsic = ladder::intrinsic(fit, &corpus.sides(fit.rules()), &name);
            let starts = if depth > 1 { &starts[..] } else { &[] };
            let mut scores = Vec::new();
            for (outcome, start) in self
                .engines
                .run
                .with_jobs(|| ladder::duel(&engine.searcher, starts, depth, progress))?
                .into_iter()
                .zip(starts)
            {
                match outcome {
                    Err(AnalysisError::Engine(error)) => {
                        failures.push(failure(&start.query.text, error.to_string()))
                    }
                    outcome => scores.push(outcome?),
                }
            }
            let (anchors, gain) =
                (intrinsic.is_some_and(|elo| fit.covers(elo.rating)), ladder::gain(&scores));
            rungs.push(Rung {
                depth,
                intrinsic,
                anchors,
                games: 2 * scores.len(),
                score: gain.map(|_| scores.mean()),
                gain,
            });
        }
        let (curve, projection) = Curve::project(&rungs, self.to_depth.max(self.depths));
        let off_curve = curve.map(|curve| curve.misses(&rungs)).unwrap_or_default();
        let found = Ladder {
            engine: engine.name,
            judge,
            fit: fit.name.clone(),
            rungs,
            curve,
            off_curve,
            projection,
            failures,
        };
        self.plots.save(|| plot::ladder(&found))?;
        console.print(&found, || report::compare::ladder::text(&found))
    }
}
