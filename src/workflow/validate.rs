//! Testing a fit, or a model, on real players.

use std::path::PathBuf;

use super::error::require;
use super::expectation::{for_judge, given_or_shipped, usual_kind};
use super::job::{Job, runs};
use super::model::{Background, unusable_turns, warn_of_learnt, warn_of_unusable, warn_of_unusable_turns};
use super::second_engine::Consultants;
use super::{EngineSettings, Games, NamedModel, RuleChanges, SecondEngine, Stage, outside, real_engines};
use crate::analysis::{Analysed, EngineGroup, Rules, Side};
use crate::fit::applicability::{Case, Mismatch};
use crate::fit::{Calibration, Fit, FitError, Method, catalogue};
use crate::problem::{Kind, Problem, Remedy};
use crate::validate::{Validation, real_engines::Benchmark};

const DEFAULT_FOLDS: usize = 3;
const NEEDS_FIT: &str = "real engines are judged by a finished fit, which must not be refitted";

/// Measures how well a fit, or a model, predicts players that it was not made on.
///
/// A finished fit is tested as it is, unless `folds`, `method` or `background` is given. Then, or if
/// there is no fit, the model is fitted afresh in folds by event.
///
/// ```
/// use touchstone::workflow::{Cancel, Games, Validate};
///
/// let found = Validate::new(Games::new(["games/sample.jsonl.zst"])).run(&Cancel::default(), |_| {})?.result;
/// assert!(found.null.players == 4 && found.top1 > 0.4);
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validate {
    /// The games. Only named, rated players are used.
    pub games: Games,
    /// The fit to test. Without one, it is the default fit for the engine and plan or, if `model` is set, that
    /// model's shipped one.
    pub fit: Option<Fit>,
    /// The model, where `fit` is not given.
    pub model: NamedModel,
    /// The number of folds (3).
    pub folds: Option<usize>,
    /// How one of Regan's models is refitted. The default is the fit's own method.
    pub method: Option<Method>,
    /// Analysis files of other players, from which the trait model also learns.
    pub background: Vec<PathBuf>,
    /// Tables of other models' move probabilities, which are scored beside ours. `docs/research.md` has their columns.
    pub probabilities: Vec<PathBuf>,
    /// Games of real engines, whose moves are judged alone and among those of the people. This takes a finished fit.
    pub real_engines: Vec<PathBuf>,
    /// Which group of those engines to draw from.
    pub real_group: EngineGroup,
    /// How many to draw, each with nine games of one event (20).
    pub real_sample: Option<usize>,
    /// Further engines. The people are tried with their moves, and the real engines by their matches with them.
    pub second_engines: Vec<SecondEngine>,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

runs!(Validate => Validation);

impl Validate {
    /// A test of the shipped fit on these games.
    pub fn new(games: Games) -> Validate {
        let (fit, model, folds, method, background, probabilities, rules, engine) = Default::default();
        let (real_engines, real_group, real_sample) = Default::default();
        Validate {
            games,
            fit,
            model,
            folds,
            method,
            background,
            probabilities,
            real_engines,
            real_group,
            real_sample,
            second_engines: Vec::new(),
            rules,
            engine,
        }
    }

    fn work(self, job: &Job) -> anyhow::Result<Validation> {
        require(self.folds.is_none_or(|folds| folds >= 2), "there must be at least 2 folds")?;
        self.rules.check()?;
        outside::check(&self.probabilities)?;
        let is_refitted = self.folds.is_some() || self.method.is_some() || !self.background.is_empty();
        require(self.real_engines.is_empty() || !is_refitted, NEEDS_FIT)?;
        // They are read first, so that a fault in them costs no engine time.
        let real_engines = (!self.real_engines.is_empty())
            .then(|| real_engines::draw(&self.real_engines, self.real_group, self.real_sample, job))
            .transpose()?;
        let given = self.fit.as_ref().filter(|_| !is_refitted);
        let engine =
            given.map_or(self.engine.clone(), |fit| self.engine.needing(given_or_shipped(Some(fit))));
        let mut second = Consultants::prepare(&self.second_engines, &self.engine, job)?;
        let (mut games, mut work) = engine.analyse(self.games.ordinary_play(self.games.load(job)?)?, job)?;
        let judge = &games.judge().clone();
        let kind = usual_kind(games.corpus());
        let shipped = catalogue::nearest(&self.model.name, Some(judge), kind);
        let fit = self
            .fit
            .or_else(|| Some(shipped.filter(|fit| fit.is_for(judge) && self.folds.is_none())?.load()));
        let rules = &if fit.is_some() {
            self.rules.apply(fit.as_ref())
        } else {
            self.rules.apply_for(&self.model.definition)
        };
        let mut consult = |games: &mut Analysed| second.consult(games, rules, &mut work, job);
        consult(&mut games)?;
        // A finished fit goes through the games a player at a time, and needs no turns here.
        let is_streamed = fit.is_some() && !is_refitted && self.probabilities.is_empty();
        let sides = if is_streamed { Vec::new() } else { games.sides(rules) };
        let outside = outside::read(&self.probabilities, &sides, job)?;

        let mut validation = match fit {
            Some(fit) if !is_refitted => {
                let fit = &for_judge(fit, judge)?;
                let mut validation = of_fit(fit, &games, rules, job)?;
                if let Some((theirs, drawn)) = real_engines {
                    let engine = self.engine.needing(given_or_shipped(Some(fit)));
                    let theirs = &mut engine.analyse_under(&judge.plan, theirs, job)?;
                    fit.check_judge(theirs.judge()).map_err(FitError::from)?;
                    consult(theirs)?;
                    job.begin(Stage::Scoring)?;
                    let (group, cancel) = (self.real_group, &job.cancel);
                    let benchmark =
                        Benchmark { fit, rules, people: &games, group, drawn: &drawn, games: theirs, cancel };
                    validation.real_engines = Some(benchmark.run()?);
                }
                validation
            }
            _ => {
                require(real_engines.is_none(), NEEDS_FIT)?;
                warn_of_unusable(&sides, job);
                let model = &fit.as_ref().map_or(self.model.definition, |fit| fit.trained.definition());
                let method = self.method.or(fit.map(|fit| fit.trained.method())).unwrap_or_default();
                let background = Background::load(&self.background, &self.games.rosters, model, job)?
                    .sides(judge, rules)?;
                let background = &Vec::from_iter(&background);
                let calibration = Calibration {
                    model,
                    method,
                    judge,
                    rules,
                    background,
                    real_engines: &[],
                    start: None,
                    cancel: &job.cancel,
                };
                let folds = self.folds.unwrap_or(DEFAULT_FOLDS);
                Validation::in_folds(&calibration, &sides, folds, &job.stage(Stage::CrossValidating)?)?
            }
        };
        validation.compare_with(&outside, &sides);
        job.sum_up_input(games.corpus());
        Ok(validation)
    }
}

fn of_fit(fit: &Fit, games: &Analysed, rules: &Rules, job: &Job) -> anyhow::Result<Validation> {
    let sides = &games.sides_without_turns();
    if sides.iter().any(|side| !side.can_calibrate()) {
        warn_of_unusable_turns(
            games.each_player(rules, |sides| unusable_turns(&sides)).into_iter().sum(),
            job,
        );
    }
    job.record_fit(fit);
    let is_uncovered =
        |side: &&Side| fit.obstacles(Case::new(side.seat(), None)).any(|why| why != Mismatch::NoRating);
    if let others @ 1.. = sides.iter().filter(is_uncovered).count() {
        let message = format!(
            "in {others} games the rating, its pool or the time control is not one that the fit covers; they are scored all the same"
        );
        job.warn(Kind::OutsideFit, message);
    }
    warn_of_learnt(fit, sides, job);
    job.begin(Stage::Scoring)?;
    let validation = Validation::of_fit(fit, games, rules, &job.cancel)?;
    if let seen @ 1.. = validation.seen_players {
        let message = format!("the fit was made on {seen} of these players, or on their events");
        job.report([Problem::new(Kind::Seen, message).with(Remedy::UseUnseen)]);
    }
    Ok(validation)
}
