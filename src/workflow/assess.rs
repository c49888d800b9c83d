//! Assessing one player.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::error::require;
use super::expectation::{fit_for, usual_kind};
use super::job::{Job, runs};
use super::{
    Assessed, Complaints, Details, EngineSettings, Expectation, Games, RuleChanges, SecondEngine, Stage,
    peers,
};
use super::{move_lists::MoveLists, second_engine::Consultants};
use crate::analysis::{Analysed, Rules, Side, problems};
use crate::assess::{Assessment, AssumedRating, Assumptions, Earlier, Field, OtherEngine, Scoring, assess};
use crate::games::{InFull, Rounds, Selection};
use crate::problem::{Kind, Problem, Remedy};

/// Compares one player's moves with those expected at their rating.
///
/// ```
/// use touchstone::workflow::{Assess, Cancel, Games};
///
/// let mut request = Assess::new(Games::new(["games/sample.jsonl.zst"]), "Simulated 2200");
/// request.rating = Some([2100, 2300]);
/// let found = request.run(&Cancel::default(), |_| {})?.result.assessment;
/// assert!(found.z.is_some_and(|z| z.abs() < 2.0));
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assess {
    /// The games. Their selection must name the player.
    pub games: Games,
    /// The lowest and the highest rating that the player may have. The default is the one listed in each game.
    pub rating: Option<[u16; 2]>,
    /// Points to add to the rating, for another pool or speed than the fit's.
    pub offset: Option<f64>,
    /// Take the standard from the other players of the games, whose moves are then analysed too.
    pub field: Option<FromField>,
    /// The share of players that the intervals cover (0.95).
    pub confidence: f64,
    /// Whether to work out how firm the overall z is, which takes a little longer.
    pub sensitivity: bool,
    /// What to expect of a player.
    pub expectation: Expectation,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
    /// Further engines whose moves are counted too.
    pub second_engines: Vec<SecondEngine>,
    /// Tables of moves that are counted as a second engine's. `docs/engines.md` has their columns.
    pub second_moves: Vec<PathBuf>,
    /// The rounds that were complained of. The sensitivity then tests the other games apart.
    pub complained: Option<Rounds>,
    /// Another engine's analysis of the same games, whose z the sensitivity then gives too.
    pub other_values: Option<PathBuf>,
}

/// What an assessment takes from the player's field, as a screening can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FromField {
    /// How far the others played above their ratings. Without this, only those whose values are at hand say that.
    Offset,
    /// A whole fit, made on the others.
    Calibration,
}

/// Adds to the games what other engines would play, given the player's sides without their turns.
pub(crate) type AddMoves<'a> = dyn FnMut(&mut Analysed, Vec<Side>, &Rules) -> anyhow::Result<()> + 'a;

runs!(Assess => Assessed);

impl Assess {
    pub(crate) const CONFIDENCES: RangeInclusive<f64> = 0.5..=0.9999;

    /// An assessment of the player with this name or FIDE id.
    pub fn new(mut games: Games, player: impl Into<String>) -> Assess {
        games.selection.player = Some(player.into());
        let (rating, offset, field, sensitivity, expectation, rules, engine, second_engines) =
            Default::default();
        let confidence = Assumptions::default().confidence;
        Assess {
            games,
            rating,
            offset,
            field,
            confidence,
            sensitivity,
            expectation,
            rules,
            engine,
            second_engines,
            second_moves: Vec::new(),
            complained: None,
            other_values: None,
        }
    }

    fn check(&self) -> anyhow::Result<()> {
        require(self.games.selection.player.is_some(), "name the player to assess")?;
        require(self.rating.is_none_or(|range| range.is_sorted()), "give the lower rating first")?;
        require(self.offset.is_none_or(f64::is_finite), "the offset must be a number")?;
        require(Assess::CONFIDENCES.contains(&self.confidence), "the confidence must be from 0.5 to 0.9999")?;
        require(
            self.field.is_none() || self.offset.is_none(),
            "give an offset or take the standard from the field, not both",
        )?;
        require(
            self.field.is_none() || self.rating.is_none(),
            "the field's standard is for ratings as its games list them, and a stated rating may be on another scale; \
             give this player's in a list of players",
).map_err(|own| own.with(Remedy::AddRoster))?;
        let is_stated = matches!(self.expectation, Expectation::Stated { .. });
        require(
            self.field.is_none() || !is_stated,
            "stated parameters leave nothing to take from the field",
        )?;
        self.rules.check()?;
        self.expectation.check()?;
        self.second_engines.iter().try_for_each(|second| second.engine().map(drop))
    }

    fn work(self, job: &Job) -> anyhow::Result<Assessed> {
        let lists = MoveLists::read(&self.second_moves, job)?;
        self.work_with(job, &mut |games, sides, _| lists.add_to(games, &sides, job))
    }

    pub(crate) fn work_with(self, job: &Job, add_moves: &mut AddMoves<'_>) -> anyhow::Result<Assessed> {
        self.check()?;
        let mut second = Consultants::prepare(&self.second_engines, &self.engine, job)?;
        let mut wanted = self.games.clone();
        if self.field.is_some() {
            let in_full = wanted.selection.player.take().map_or(InFull::Nobody, InFull::Player);
            wanted.selection = Selection { opponent: None, color: None, in_full, ..wanted.selection };
        }
        let loaded = wanted.read(job)?;
        let everyone = self.field.is_none().then(|| loaded.clone());
        let mut games = self.games.for_scoring(wanted.select_all(loaded, job)?, job)?;
        // Before any engine runs, so that a misspelt name costs nothing.
        let own = self.field.map(|_| games.sides_of(&self.games.selection)).transpose()?;
        let engine = self.engine.wanting(self.expectation.clone());
        engine.reopen_if_at_hand(&mut games, job);
        let (mut games, mut work) = engine.analyse(games, job)?;
        let expected = self.expectation.resolve(games.judge(), usual_kind(games.corpus()))?;
        expected.fit().into_iter().for_each(|fit| job.record_fit(fit));
        let rules = self.rules.apply(expected.fit());
        let mut sides = games.sides_without_turns();
        sides.retain(|side| own.as_ref().is_none_or(|own| own.contains(&side.index())));
        ensure!(!sides.is_empty(), "no game matches the player, opponent and colour asked for");
        second.consult(&mut games, &rules, &mut work, job)?;
        add_moves(&mut games, sides.clone(), &rules)?;

        let Assess { rating, offset, confidence, .. } = self;
        let assumptions = Assumptions {
            rating: rating.map_or(AssumedRating::Listed, AssumedRating::Stated),
            offset,
            confidence,
            ..Assumptions::default()
        };
        let (sides, mut fit) = (games.with_turns(&sides, &rules), expected.fit().cloned());
        // A stated rating does not share the error of the field's.
        let field = match (expected.fit().filter(|_| rating.is_none()), everyone) {
            (Some(fit), Some(everyone)) => peers::of(
                &sides,
                &peers::unmeasured(&sides, fit),
                everyone,
                &self.games.selection,
                &engine,
                job,
            )?,
            (Some(_), None) => Some(games.clone()),
            (None, _) => None,
        };
        job.begin(Stage::Scoring)?;
        let mut assessment = match &field {
            Some(field) => {
                // A deeper check of one player takes the field from the screening.
                let given = expected
                    .fit()
                    .filter(|fit| self.field.is_some() || fit.check_judge(field.judge()).is_ok());
                let field = Field {
                    fit: &fit_for(given, field),
                    offset,
                    must_calibrate: self.field == Some(FromField::Calibration),
                    calibrating: &job.possible_stage(Stage::Calibrating),
                    scoring: Scoring {
                        games: field,
                        rules: &rules,
                        earlier: &Earlier::default(),
                        cancel: &job.cancel,
                        progress: &|_, _| (),
                    },
                };
                let (assessment, made) =
                    field.assess_one(expected.basis(&rules), (&sides, games.judge()), assumptions)?;
                fit = made.or(fit);
                assessment
            }
            None => assess(expected.basis(&rules), &sides, games.judge(), &assumptions),
        };
        let message = format!("the moves of {} are not analysed in this input", assessment.player);
        ensure!(
            assessment.turns > 0 || assessment.excluded.unanalysed == 0,
            Problem::new(Kind::Unanalysed, message).with(Remedy::Analyse)
        );
        assessment.warnings.extend(problems::of_result(games.corpus(), assessment.player_index));
        job.warn_of_player(&assessment);
        if !self.sensitivity && self.complained.is_none() && self.other_values.is_none() {
            return Ok(Assessed { assessment, sensitivity: None, rules, details: Details::default() });
        }
        let cases = job.with_sources(|sources| sources.papers.cases.clone());
        let complaints = Complaints::of(&cases, &games, assessment.player_index)
            .with_rounds(self.complained.clone(), &sides)?;
        let other = self.other_values.as_ref().map(|values| self.by_other_engine(values, &assessment, job));
        let mut found = Assessed::in_detail(assessment, (&games, &sides), (fit.as_ref(), rules), complaints);
        found.set_beside(other.transpose()?);
        Ok(found)
    }
}

impl Assess {
    /// The z that another engine's stored `values` give to the same games as `own`.
    pub(crate) fn by_other_engine(
        &self,
        values: &Path,
        own: &Assessment,
        job: &Job,
    ) -> anyhow::Result<OtherEngine> {
        let (file, quiet) = (values.display(), Job::new(job.cancel.clone(), drop));
        let games = Games { inputs: vec![values.to_owned()], ..self.games.clone() };
        let judge = games
            .read(&quiet)?
            .corpus()
            .judge()?
            .cloned()
            .with_context(|| format!("{file} has no values"))?;
        ensure!(
            !judge.engine.matches(&own.judge.engine),
            "{file} has the values of {} too, and not another engine's",
            judge.engine
        );
        let (expectation, sensitivity, second_engines, second_moves, complained, other_values) =
            Default::default();
        let engine = EngineSettings { path: None, plan: None, ..self.engine.clone() };
        let request = Assess {
            games,
            engine,
            expectation,
            sensitivity,
            second_engines,
            second_moves,
            complained,
            other_values,
            ..self.clone()
        };
        let other = request.work(&quiet).with_context(|| format!("cannot use {file}"))?.assessment;
        let marks = |found: &Assessment| BTreeSet::from_iter(found.by_game.iter().map(|game| game.mark));
        ensure!(marks(&other) == marks(own), "{file} does not have the same games of {}", own.player);
        job.record_files([values.to_owned()]);
        let z = other.z.with_context(|| format!("{file} gives {} no z", own.player))?;
        Ok(OtherEngine { judge: judge.to_string(), z })
    }
}
