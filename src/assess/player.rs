//! Assessing one player: their evidence, set against the standard that their rating and their field give.

use std::collections::{BTreeMap, BTreeSet};

use super::context::{GivenResults, LEAST_TURNS_IN_GAME};
use super::evidence::{Basis, Evidence};
use super::{
    Assessment, AssumedRating, Assumptions, Checked, FieldEffect, Resemblance, TestResult, Tests, Timeline,
};
use crate::analysis::{Judge, Side};
use crate::fit::Fit;
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy, Severity};
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::constants::TestConstants;
use crate::scoring::definitions::Test;
use crate::scoring::overall_sums::OverallSums;
use crate::scoring::statistic::{GameTerm, Statistic};
use crate::scoring::sums::{GameSums, total_turns};
use crate::scoring::variance::VarianceModel;
use crate::scoring::{LEAST_TURNS, NOTABLE_Z};
use crate::stats::finite;

/// A game with less weight than this is reported.
const OFF_BELOW: f64 = 0.5;

/// Assesses one player's `sides`, which `judge` analysed.
pub(crate) fn assess(
    basis: Basis<'_>,
    sides: &[Side],
    judge: &Judge,
    assumptions: &Assumptions,
) -> Assessment {
    Evidence::of(basis, sides, judge, assumptions).weigh(basis, sides, assumptions).conclude()
}

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn assess_under(fit: &Fit, sides: &[Side]) -> Assessment {
    assess(Basis::Fit(fit, &fit.rules), sides, &fit.judge, &Assumptions::default())
}

/// Evidence, with each game held to its standard.
pub(super) struct Weighed<'a> {
    evidence: &'a Evidence,
    basis: Basis<'a>,
    assumptions: Assumptions,
    all: &'a [Side],
    /// The fit, if it can say what to expect of this player.
    fit: Option<&'a Fit>,
    pub games: Vec<GameSums>,
}

impl Evidence {
    /// `all` are the sides that it was gathered from, with or without their turns. The `assumptions` may know more of
    /// the fields than was known then.
    pub(super) fn weigh<'a>(
        &'a self,
        basis: Basis<'a>,
        all: &'a [Side],
        assumptions: &Assumptions,
    ) -> Weighed<'a> {
        let Assumptions { junior, intrinsic, .. } = self.found.assumptions;
        let assumptions = Assumptions { junior, intrinsic, ..assumptions.clone() };
        let (fit, mut games) = (basis.fit().filter(|_| self.found.fit.is_some()), self.games.clone());
        let standards = self.chosen.iter().filter_map(|&index| assumptions.standard(fit?, &all[index]));
        games.iter_mut().zip(standards).for_each(|(game, standard)| game.hold_to(standard));
        Weighed { evidence: self, basis, assumptions, all, fit, games }
    }
}

impl Weighed<'_> {
    /// Whether a warning withholds z, other than one of this kind.
    pub fn withholds_z(&self, except: Kind) -> bool {
        self.evidence
            .found
            .warnings
            .iter()
            .any(|warning| warning.severity() == Severity::Withholds && warning.kind != except)
    }

    /// Sets a sum against its `terms`. Without a variance model, turns are taken to be independent.
    fn compare(
        &self,
        test: Test,
        actual: f64,
        terms: &[GameTerm<'_>],
        variance: Option<&VarianceModel>,
    ) -> TestResult {
        let constants =
            self.basis.predictor(self.fit).map_or(&TestConstants::SHIPPED, |predictor| predictor.constants);
        let null = variance.map(|variance| variance.null_distribution(terms));
        let result = TestResult::compared(test, actual, terms, null, self.assumptions.confidence, constants);
        // Stated parameters withhold the overall z, but not each test's textbook z.
        TestResult { z: result.z.filter(|_| !self.withholds_z(Kind::Uncalibrated)), ..result }
    }

    /// A test's result, if anything can be expected in it.
    fn expected_test(&self, test: Test) -> Option<TestResult> {
        self.basis
            .predictor(self.fit)
            .filter(|predictor| total_turns(&self.games) > 0 && predictor.can_expect(test))?;
        let variance = match self.fit {
            Some(fit) => Some(fit.variances.tests.get(&test)?),
            None => None,
        };
        let actual = self.games.iter().map(|game| game.actual[test]).sum();
        Some(self.compare(test, actual, &Statistic::Test(test).terms(&self.games), variance))
    }

    fn expect_second_engines(&self, found: &mut Assessment) {
        let all = &self.evidence.second_chances;
        for (own, chances) in found.second_engines.iter_mut().zip(all) {
            if let Some((chances, variance)) =
                chances.as_ref().filter(|_| own.turns >= LEAST_TURNS && own.is_whole())
            {
                let terms = chances.terms(&self.games);
                own.matches = self.compare(Test::MoveMatch, own.matches.actual, &terms, Some(variance));
            }
        }
        let engines =
            found.second_engines.iter().zip(all).filter_map(|(own, chances)| Some((own, chances.as_ref()?)));
        found.resemblance = Resemblance::of(engines, &self.games, self.assumptions.confidence);
    }

    /// Warns of play far below the rating. That goes by the total error, since a game can be thrown in
    /// one move, which hardly changes the matches. Nobody is called weak against a rating that was only
    /// supposed for them: a junior's allowance is taken off again, and a stand-in is not judged.
    fn far_below(&self) -> Option<Problem> {
        let (assumptions, test) = (&self.assumptions, Test::ScaledError);
        let mut terms = Statistic::Test(test).terms(&self.games);
        terms.iter_mut().for_each(|term| term.adjustment.shift -= assumptions.junior_allowance());
        let z = self.fit?.variances.tests.get(&test)?.z(&terms);
        let message = format!(
            "The play was far below the rating: its total error gives z = {z:.2}. Poor form, illness or a wrong rating are the \
             usual causes. The moves alone cannot tell those from losing on purpose, and are no evidence of that."
        );
        (z < -NOTABLE_Z && !matches!(assumptions.rating, AssumedRating::OfField { .. }))
            .then(|| Problem::new(Kind::FarBelow, message))
    }

    /// Each game's weight in the overall z.
    fn game_weights(&self, overall: Option<CalibratedStatistic<'_>>) -> Vec<Option<f64>> {
        let mut terms = overall.map(|overall| overall.terms(&self.games)).unwrap_or_default().into_iter();
        self.games.iter().map(|game| Some((game.turns > 0).then(|| terms.next())??.weight)).collect()
    }

    pub fn conclude(self) -> Assessment {
        let Weighed { evidence, fit, all, ref assumptions, ref games, .. } = self;
        let sides = Vec::from_iter(evidence.chosen.iter().map(|&index| &all[index]));
        // Too few turns withhold no z of a part of the games, which has its own number.
        let calibrated = fit.filter(|_| !self.withholds_z(Kind::FewTurns));
        let overall = calibrated.map(Fit::overall);
        let z = overall.and_then(|overall| overall.z_if_enough(games));

        let pool_of = |side: &Side| fit?.validated_pool(assumptions.case(side.seat()));
        let pools: BTreeSet<usize> =
            sides.iter().map(|side| pool_of(side)).collect::<Option<_>>().unwrap_or_default();
        let contexts =
            BTreeMap::from_iter(pools.iter().filter_map(|&pool| Some((pool, fit?.context(pool)?))));
        let only_context = contexts.values().next().filter(|_| pools.len() == 1);
        let (timeline, field_effect) =
            (Timeline::new(&sides, games, overall), FieldEffect::of(games, assumptions));
        let counted =
            |test| evidence.found.tests.all().find(|(own, _)| *own == test).map(|(_, result)| result.clone());
        let mut found = Assessment {
            offset: evidence.found.offset + field_effect.map_or(0.0, |effect| effect.points),
            field_effect,
            z,
            classic_z: calibrated.and_then(|fit| fit.variances.classic().z_if_enough(games)),
            given_results: only_context.zip(z).and_then(|(context, z)| GivenResults::of(context, &sides, z)),
            checked: fit.and_then(|fit| Checked::of(fit, &pools)),
            tests: Tests::new(|test| self.expected_test(test).or_else(|| counted(test))),
            by_round: timeline.by_round(),
            by_event: timeline.by_event(),
            by_month: timeline.by_month(),
            most_unusual: timeline.most_unusual(),
            assumptions: assumptions.clone(),
            player_index: all.first().and_then(|side| side.player_index),
            ..evidence.found.clone()
        };
        found.figures.iter_mut().for_each(|figures| figures.shift(games, &evidence.figure_slopes));
        self.expect_second_engines(&mut found);
        found.by_game.iter_mut().zip(&sides).for_each(|(game, side)| game.side = side.index());
        for (index, weight) in self.game_weights(overall).into_iter().enumerate() {
            let alone = overall.filter(|_| games[index].turns >= LEAST_TURNS_IN_GAME);
            let z = alone.and_then(|overall| finite(overall.z(&games[index..=index])));
            let context = pool_of(sides[index]).and_then(|pool| contexts.get(&pool).copied());
            found.by_game[index].expect(&games[index], z, weight, context);
            found.by_game[index].sums = overall.map(|_| OverallSums::of(&games[index]));
        }
        let of_z = z.into_iter().flat_map(|_| [self.far_below(), off_games(&found, &sides)]).flatten();
        let warnings = Vec::from_iter(evidence.found.warnings.iter().cloned().chain(of_z));
        found.warnings.clear();
        found.warn(warnings);
        if let AssumedRating::OfField { median, .. } = assumptions.rating {
            (found.rating, found.stated_rating) = (None, None);
            let message = format!(
                "The player has no rating, and is compared with the field's median of {median}, with error bars as wide as the field."
            );
            found.warn([Problem::new(Kind::Unrated, message).with(Remedy::SetRating)]);
        }
        found
    }
}

fn off_games(found: &Assessment, sides: &[&Side]) -> Option<Problem> {
    let off = found
        .by_game
        .iter()
        .zip(sides)
        .filter(|(game, _)| game.weight.is_some_and(|weight| weight < OFF_BELOW));
    let titles = Vec::from_iter(off.map(|(_, side)| side.game.title()));
    let message = format!(
        "The overall z gives little weight to {} played far below the player's others: {}. Anybody has an off game now \
         and then, and the error bars were measured in the same way.",
        count(titles.len(), "game"),
        titles.join("; ")
    );
    (!titles.is_empty()).then(|| Problem::new(Kind::OffGame, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Corpus;
    use crate::scoring::null::NullDistribution;
    use crate::scoring::statistic::total_excess;

    #[test]
    fn the_worked_example_of_the_docs_has_the_programs_figures() {
        let fit = Fit::shipped("sf15.1-screen").unwrap();
        let mut sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
        sides.retain(|side| side.player == "Assisted 2000");
        let (basis, alone) = (Basis::Fit(&fit, fit.rules()), Assumptions::default());
        let evidence = Evidence::of(basis, &sides, fit.judge(), &alone);
        let (overall, weighed) = (fit.overall(), evidence.weigh(basis, &sides, &alone));
        let (excess, NullDistribution { mean, sd, skewness }) =
            (total_excess(&overall.terms(&weighed.games)), overall.null_distribution(&weighed.games));
        let (t, z) = ((excess - mean) / sd, weighed.conclude().z.unwrap());
        let example = format!(
            "= {excess:.3}, μ = {mean:.3}, s = {sd:.3} and γ = {skewness:.3}. So t = {t:.2}, and z = {z:.2}."
        );
        assert!(include_str!("../../docs/method.md").contains(&example), "{example}");
    }
}
