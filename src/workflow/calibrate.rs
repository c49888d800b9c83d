//! Making a fit from rated games.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::error::require;
use super::job::{Job, runs};
use super::model::{Background, warn_of_learnt, warn_of_unusable};
use super::{EngineSettings, Games, NamedModel, RuleChanges, Stage, real_engines};
use crate::analysis::real_engines::EngineEvent;
use crate::analysis::{Analysed, EngineGroup, Judge, Rules, Selected, Side};
use crate::fit::rating_map::{self, PoolMap, kind_of};
use crate::fit::track_record::TrackRecord;
use crate::fit::{Calibration, Fit, Kept, Method, Start, rated_players};
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy};
use crate::validate::Validation;

/// How many stored turns are searched again to confirm the engine.
const CONFIRMING_TURNS: usize = 20;

/// Makes a fit from rated games: what to expect at each rating, and how much players vary.
///
/// ```
/// use touchstone::workflow::{Calibrate, Cancel, Games, NamedModel};
///
/// let mut request = Calibrate::new(Games::new(["games/sample.jsonl.zst"]), "my-fit");
/// request.model = NamedModel::load("basic")?;
/// let fit = request.run(&Cancel::default(), |_| {})?.result.fit;
/// assert!(fit.covers(2200.0) && fit.to_json().contains("my-fit"));
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calibrate {
    /// The games. Only named, rated players are used.
    pub games: Games,
    /// The name that the fit gets.
    pub name: String,
    /// The model to fit.
    pub model: NamedModel,
    /// How one of Regan's models is fitted.
    pub method: Method,
    /// Analysis files of other players, from which the trait model also learns.
    pub background: Vec<PathBuf>,
    /// Games of real engines, from which the model of an engine's moves learns. The held-out engines are passed over.
    pub real_engines: Vec<PathBuf>,
    /// How many of them to draw, each with nine games of one event (20).
    pub real_sample: Option<usize>,
    /// A fit of the trait model to continue from: training starts with its networks and its rating map.
    pub from: Option<Fit>,
    /// Whether to keep that fit's networks and rating map as they are, and ignore `model`. Only the correction
    /// and the error bars are then new, which takes far fewer players.
    pub keep_networks: bool,
    /// Whether to keep only that fit's rating map, and train the networks afresh. That suits the same players under another plan.
    pub keep_map: bool,
    /// Also validate in so many folds by event, and store the false alarms in the fit.
    pub folds: Option<usize>,
    /// Whether to check that the engine gives the input's values, and bind the fit to that very build.
    pub confirm_engine: bool,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

/// A new fit.
#[derive(Debug)]
#[non_exhaustive]
pub struct Calibrated {
    /// The fit. [`Fit::to_json`] stores it.
    pub fit: Fit,
    /// Its model's figures on held-out players, if folds were asked for.
    pub validation: Option<Validation>,
}

runs!(Calibrate => Calibrated);

impl Calibrate {
    /// A fit of the trait model to these games, under this name.
    pub fn new(games: Games, name: impl Into<String>) -> Calibrate {
        let (model, method, background, from, keep_networks, keep_map, folds, confirm_engine, rules, engine) =
            Default::default();
        Calibrate {
            games,
            name: name.into(),
            model,
            method,
            background,
            real_engines: Vec::new(),
            real_sample: None,
            from,
            keep_networks,
            keep_map,
            folds,
            confirm_engine,
            rules,
            engine,
        }
    }

    fn work(self, job: &Job) -> anyhow::Result<Calibrated> {
        require(self.folds.is_none_or(|folds| folds >= 2), "there must be at least 2 folds")?;
        self.rules.check()?;
        require(self.from.is_some() || !self.keep_networks, "name the fit whose networks to keep")
            .map_err(|own| own.with(Remedy::NameStart))?;
        require(self.from.is_some() || !self.keep_map, "name the fit whose rating map to keep")
            .map_err(|own| own.with(Remedy::NameStart))?;
        let kept = match (self.keep_networks, self.keep_map) {
            (true, _) => Kept::Networks,
            (false, true) => Kept::Map,
            (false, false) => Kept::Nothing,
        };
        let start = self.from.as_ref().map(|fit| Start { fit, kept });
        let kept = self.from.as_ref().filter(|_| self.keep_networks);
        let NamedModel { name: model_name, definition: model, .. } =
            &kept.map_or_else(|| self.model.clone(), NamedModel::from);
        require(
            kept.is_none() || self.background.is_empty(),
            "networks that are kept learn from no background games",
        )?;
        start
            .map(|start| start.networks(model).map_err(|error| Problem::bad_request(error.to_string())))
            .transpose()?;
        let games = self.games.ordinary_play(self.games.load(job)?)?;
        let background = Background::load(&self.background, &self.games.rosters, model, job)?;
        let draw = || real_engines::draw(&self.real_engines, EngineGroup::Design, self.real_sample, job);
        let real_engines = (!self.real_engines.is_empty()).then(draw).transpose()?;
        let (games, _) = self.engine.analyse(games, job)?;
        let judge =
            &if self.confirm_engine { self.confirmed_judge(&games, job)? } else { games.judge().clone() };
        let rules = &self.rules.apply_for(model);
        let (sides, background) = (games.sides(rules), background.sides(judge, rules)?);
        warn_of_unusable(&sides, job);

        let background = &Vec::from_iter(&background);
        let real_engines =
            &real_engines.map_or(Ok(Vec::new()), |drawn| self.engine_sides(drawn, judge, rules, job))?;
        let calibration = Calibration {
            model,
            method: self.method,
            judge,
            rules,
            background,
            real_engines,
            start,
            cancel: &job.cancel,
        };
        let in_folds = |count| {
            anyhow::Ok(Validation::in_folds(
                &calibration,
                &sides,
                count,
                &job.stage(Stage::CrossValidating)?,
            )?)
        };
        let validation = self.folds.map(in_folds).transpose()?;
        job.begin(Stage::Calibrating)?;
        let mut fit = calibration.fit(&sides)?;
        fit.name = self.name;
        fit.provenance.model = without_folders(Path::new(model_name));
        fit.provenance.inputs = job.with_sources(|sources| sources.digests());
        fit.validation = validation.as_ref().map(|found| TrackRecord {
            null: found.null.clone(),
            pools: Vec::new(),
            detection: None,
        });
        fit.trained.status().advice().into_iter().for_each(|advice| job.warn(Kind::Unsettled, advice));
        warn_of_learnt(&fit, sides.iter().chain(background.iter().copied()), job);
        warn_of_unmapped(&fit, &sides, job);
        start.into_iter().for_each(|start| warn_of_start(start, &sides, job));
        if rated_players(&sides)
            .iter()
            .all(|sides| sides.iter().all(|side| side.event_key() == sides[0].event_key()))
        {
            job.note(
                "no player has two events, so the share of a rating's error that lasts between events is assumed (0.73), \
                 not measured. It matters only for a z over several events",
            );
        }
        job.sum_up_input(games.corpus());
        Ok(Calibrated { fit, validation })
    }

    /// The drawn engines' sides, as the `judge` values them.
    fn engine_sides(
        &self,
        (games, drawn): (Selected, Vec<EngineEvent>),
        judge: &Judge,
        rules: &Rules,
        job: &Job,
    ) -> anyhow::Result<Vec<Side>> {
        let games = self.engine.analyse_under(&judge.plan, games, job)?;
        let mismatch = format!(
            "the real engines' moves were valued by {:#}, and the people's by {judge:#}",
            games.judge()
        );
        ensure!(games.judge().matches(judge), Problem::failure(mismatch, Remedy::NameEngine));
        let all = games.sides_without_turns();
        Ok(drawn.iter().flat_map(|one| one.sides(&all, &games, rules)).collect())
    }

    /// The engine as it names itself now, with its fingerprint, if it gives the games' stored values.
    fn confirmed_judge(&self, games: &Analysed, job: &Job) -> anyhow::Result<Judge> {
        let (stored, mut analyzer) = (games.judge(), self.engine.analyzer(Some(games.judge()), job)?);
        ensure!(
            analyzer.differences(games.corpus(), [CONFIRMING_TURNS, 0], &|_, _| ())?.1.is_empty()
                && analyzer.judge().matches(stored),
            Problem::failure(
                format!("{:#} does not give the input's values, which are from {stored:#}", analyzer.judge()),
                Remedy::NameEngine
            )
        );
        Ok(analyzer.judge().clone())
    }
}

/// Warns of games whose speed and pool have too few players for a place in the rating map.
fn warn_of_unmapped(fit: &Fit, sides: &[Side], job: &Job) {
    if let games @ 1.. = sides.iter().filter(|side| fit.rating_map.pool_of(&side.game).is_none()).count() {
        let message = format!(
            "left out: {} of an unclear speed, or of a speed and pool with fewer than {} players",
            count(games, "game"),
            rating_map::LEAST_PLAYERS
        );
        job.report([Problem::new(Kind::Unusable, message).with(Remedy::CheckGames)]);
    }
}

/// Warns of what a fit takes over from its start without a fair test.
fn warn_of_start(Start { fit, kept }: Start<'_>, sides: &[Side], job: &Job) {
    let (players, name) = (rated_players(sides), fit.name());
    let known = players.iter().filter(|sides| fit.provenance.has_seen_player(sides[0])).count();
    let effect = match (fit.provenance.halves_by_key, kept) {
        (_, Kept::Map) | (true, Kept::Networks) => None,
        (false, _) => Some("so the new error bars may be a little narrow"),
        (true, Kept::Nothing) => Some("who now count twice and make the networks too sure"),
    };
    if let Some(effect) = effect.filter(|_| known > 0) {
        let message = format!("{name} was made on {} here, {effect}", count(known, "player"));
        job.report([Problem::new(Kind::SeenByStart, message).with(Remedy::UseUnseen)]);
    }
    for &PoolMap { speed, pool, .. } in &fit.rating_map.pools[1..] {
        let is_in_pool = |sides: &&Vec<&Side>| sides.iter().any(|side| kind_of(&side.game) == (speed, pool));
        if players.iter().filter(is_in_pool).count() < rating_map::LEAST_PLAYERS {
            let message = format!(
                "the error bars for {speed} games with {pool} ratings are copied from {name}, for want of players"
            );
            job.report([Problem::new(Kind::CopiedPool, message).with(Remedy::Validate)]);
        }
    }
}

/// A model's name or, if that is a file, its name without the folders, which mean nothing on another machine.
fn without_folders(path: &Path) -> String {
    path.file_name().filter(|_| path.exists()).unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
