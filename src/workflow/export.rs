//! Every turn, with its moves' losses, probabilities and scores, and each game's part in the overall z.

use std::collections::{HashMap, HashSet};

use anyhow::ensure;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::analysis::{Analysed, Rules, Side, SideIndex, Turn};
use crate::fit::applicability::{Case, Mismatch};
use crate::model::Scale;
use crate::parallel::Parallel;
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy};
use crate::rating::{ListedRating, ModelRating};
use crate::scoring::definitions::{MoveValue, Test};
use crate::scoring::{calibrated::CalibratedStatistic, constants::TestConstants, side::ScoredSide};
use crate::scoring::{statistic::GameTerm, sums::GameSums, variance::GameParts};
use crate::workflow::expectation::{Expected, usual_kind};
use crate::workflow::{EngineSettings, Expectation, Games, Job, RuleChanges, peers};
use crate::workflow::{job::runs, problem_of};

/// Gives the moves, turns or games as a flat table, with values, probabilities and scores.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The games.
    pub games: Games,
    /// Replaces the listed ratings.
    pub rating: Option<u16>,
    /// What to expect of a player.
    pub expectation: Expectation,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

/// What has a row in a table. `docs/research.md` has the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rows {
    /// Each legal move of each turn that counts.
    Moves,
    /// Each turn, whether it counts or not.
    Turns,
    /// Each player's side of each game.
    Games,
}

runs!(Export => Exported);

/// The turns to export. Their probabilities are worked out as they are asked for, since all would fill the memory.
pub struct Exported {
    pub(crate) sides: Vec<Side>,
    /// Where one player is selected, they and the others whose values the input has.
    field: Option<(Analysed, Rules)>,
    /// `None` if the fit is for another engine or plan.
    expected: Option<Expected>,
    rating: Option<ListedRating>,
}

impl Export {
    /// An export of these games, under the shipped fit.
    pub fn new(games: Games) -> Export {
        let (rating, expectation, rules, engine) = Default::default();
        Export { games, rating, expectation, rules, engine }
    }

    fn work(self, job: &Job) -> anyhow::Result<Exported> {
        self.rules.check()?;
        self.expectation.check()?;
        let (loaded, engine) = (self.games.read(job)?, self.engine.wanting(self.expectation.clone()));
        let everyone =
            (self.games.selection.player.is_some() && self.rating.is_none()).then(|| loaded.clone());
        let (games, _) = engine.analyse(self.games.select_all(loaded, job)?, job)?;
        let expected =
            self.expectation.resolve(games.judge(), usual_kind(games.corpus()))?.for_judge(games.judge());
        let expected = expected
            .map_err(|error| {
                let message = format!("probabilities are left empty: {error}");
                warn(job, Problem::new(Kind::NoFit, message).with(problem_of(&error.into()).remedy))
            })
            .ok();
        let rules = self.rules.apply(expected.as_ref().and_then(Expected::fit));
        let sides = games.sides(&rules);
        let peers =
            |everyone| peers::of(&sides, &HashSet::new(), everyone, &self.games.selection, &engine, job);
        let field = everyone.filter(|_| !sides.is_empty()).map(peers).transpose()?.flatten();
        let field = field.filter(|field| field.judge().matches(games.judge())).map(|field| (field, rules));
        let found = Exported { sides, field, expected, rating: self.rating.map(ListedRating::from) };
        ensure!(
            found.turns().next().is_some(),
            "no turn counts in these games, so there is nothing to export"
        );

        let mut empty = IndexMap::new();
        for obstacle in found.turns().flat_map(|(side, _)| found.obstacles(side)) {
            *empty.entry(explain(obstacle)).or_insert(0) += 1;
        }
        for ((kind, why, remedy), turns) in empty {
            let message = format!("probabilities are left empty in {}, {why}", count(turns, "turn"));
            warn(job, Problem::new(kind, message).with(remedy));
        }
        job.sum_up_input(games.corpus());
        Ok(found)
    }
}

/// Empty probabilities are both something to act on and a limit on the result.
fn warn(job: &Job, problem: Problem) {
    job.report([problem.clone()]);
    job.warn_of_result(&[problem]);
}

/// A warning's kind, the end of its sentence, and its remedy.
fn explain(obstacle: Mismatch) -> (Kind, &'static str, Remedy) {
    match obstacle {
        Mismatch::NoRating | Mismatch::Rating(..) => {
            (Kind::NoProbabilityAtRating, "whose player has no rating within the fit", Remedy::SetRating)
        }
        Mismatch::Speed(_) => {
            (Kind::OtherSpeed, "whose games have another time control than the fit's", Remedy::SetSpeed)
        }
        Mismatch::Pool | Mismatch::Rescaled => {
            (Kind::NoProbabilityInPool, "whose ratings are from another pool than the fit's", Remedy::SetPool)
        }
    }
}

impl Exported {
    pub(crate) fn turns(&self) -> impl Iterator<Item = (&Side, &Turn)> {
        self.sides.iter().flat_map(|side| side.turns.iter().map(move |turn| (side, turn)))
    }

    /// The side's rating, as stated or listed.
    pub(crate) fn rating(&self, side: &Side) -> Option<ListedRating> {
        self.rating.or(side.rating)
    }

    fn obstacles(&self, side: &Side) -> impl Iterator<Item = Mismatch> {
        let fit = self.expected.as_ref().and_then(Expected::fit);
        fit.map(|fit| fit.obstacles(Case::new(side.seat(), self.rating))).into_iter().flatten()
    }

    pub(crate) fn values(&self, turn: &Turn) -> Vec<MoveValue> {
        let scale =
            self.expected.as_ref().map_or(Scale::log(), |expected| expected.predictor().model.scale());
        MoveValue::of_all(turn.spread(), scale, &TestConstants::SHIPPED)
    }

    /// `None` where the fit does not apply.
    pub(crate) fn scored<'a>(&'a self, side: &'a Side) -> Option<ScoredSide<'a>> {
        let expected = self.expected.as_ref().filter(|_| self.obstacles(side).next().is_none())?;
        // Only stated parameters get here without a rating, and they take no notice of it.
        let standard = expected.fit().and_then(|fit| fit.standard(Case::new(side.seat(), self.rating)));
        let (predictor, standard) = (expected.predictor(), standard.unwrap_or(ModelRating::CENTRE.into()));
        Some(ScoredSide::new(predictor, &predictor.forecast_side(&side.turns, side.field_key()), standard))
    }

    pub(crate) fn can_expect(&self, test: Test) -> bool {
        self.expected.as_ref().is_some_and(|expected| expected.predictor().can_expect(test))
    }

    /// The sums of each side that is scored and has turns. Those of a named player under a fit have their part too.
    pub(crate) fn games(&self) -> HashMap<SideIndex, (GameSums, Option<PartOfZ>)> {
        let with_turns = self.sides.iter().filter(|side| !side.turns.is_empty());
        let sums: Vec<_> =
            with_turns.par_map(|side| Some((side, GameSums::of(&self.scored(side)?)))).flatten().collect();
        let mut players: IndexMap<Option<usize>, (Vec<SideIndex>, Vec<GameSums>)> = IndexMap::new();
        for (side, sums) in sums {
            players.entry(side.player_index).or_default().extend([(side.index(), sums)]);
        }
        let (unnamed, unnamed_sums) = players.shift_remove(&None).unwrap_or_default();
        let (sides, mut games): (Vec<_>, Vec<_>) = players.into_values().unzip();
        let fit = self.expected.as_ref().and_then(Expected::fit);
        if let Some((field, rules)) = &self.field {
            let of_other = |sides: Vec<Side>| {
                let is_other =
                    sides[0].player_index.is_some() && sides[0].player_key() != self.sides[0].player_key();
                Vec::from_iter(
                    sides
                        .iter()
                        .filter(|_| is_other)
                        .filter_map(|side| Some(GameSums::of(&self.scored(side)?))),
                )
            };
            games.extend(field.each_player(rules, of_other));
        }
        fit.into_iter().filter(|_| self.rating.is_none()).for_each(|fit| fit.settle_fields(&mut games));
        let of_player = |(sides, games): (Vec<SideIndex>, Vec<GameSums>)| {
            let mut parts =
                fit.map(|fit| PartOfZ::of_all(fit.overall(), &games)).unwrap_or_default().into_iter();
            sides.into_iter().zip(games).map(move |(side, sums)| (side, (sums, parts.next())))
        };
        let unnamed = unnamed.into_iter().zip(unnamed_sums).map(|(side, sums)| (side, (sums, None)));
        sides.into_iter().zip(games).flat_map(of_player).chain(unnamed).collect()
    }
}

/// What one game adds to its player's overall z. The symbols are those of "Error bars" in `docs/method.md`.
#[derive(Clone, Copy)]
pub(crate) struct PartOfZ {
    /// The weight with which the score `stronger` is taken off: κ · D_x / D_y.
    pub credit: f64,
    /// X_g.
    pub excess: f64,
    /// M_g.
    pub third_moment: f64,
    pub null: GameParts,
    /// w_g.
    pub weight: f64,
}

impl PartOfZ {
    fn of_all(overall: CalibratedStatistic<'_>, games: &[GameSums]) -> Vec<PartOfZ> {
        let credit = overall.weights(games)[Test::Stronger].abs();
        let part = |term: &GameTerm<'_>| PartOfZ {
            credit,
            excess: term.excess,
            third_moment: term.third_moment,
            null: overall.variance.parts(term),
            weight: term.weight,
        };
        overall.terms(games).iter().map(part).collect()
    }
}
