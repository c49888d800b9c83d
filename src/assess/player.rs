//! Assessing one player, in stages: choose the games, vet them against the fit, score them, conclude.

use std::collections::{BTreeMap, BTreeSet};

use super::context::{GivenResults, LEAST_TURNS_IN_GAME};
use super::vetting::{self, Vetting};
use super::{Assessment, Assumptions, Checked, GameResult, SecondEngineResult, TestResult, Tests};
use super::{AssumedRating, Figures, TimeUse, Timeline, UsedRating};
use crate::analysis::{Exclusions, Judge, Rules, Side, second, sort_as_played};
use crate::fit::Fit;
use crate::fit::intrinsic::{RatingLikelihood, score_and_information};
use crate::fit::own_strength::AtOwnStrength;
use crate::fit::rating_map::Conversion;
use crate::fit::track_record::Context;
use crate::games::Speed;
use crate::model::Scale;
use crate::model::regan::{Parameters, fitted::FittedRegan};
use crate::parallel::Parallel;
use crate::problem::{Kind, Problem, Severity};
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::constants::TestConstants;
use crate::scoring::definitions::{MoveValue, Test};
use crate::scoring::null::NullDistribution;
use crate::scoring::predictor::Predictor;
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::{GameTerm, Statistic};
use crate::scoring::sums::GameSums;
use crate::scoring::variance::VarianceModel;
use crate::scoring::{LEAST_TURNS, NOTABLE_Z, second_engine};
use crate::stats::{finite, summary::span};

/// Where expectations come from.
#[derive(Clone, Copy)]
pub(crate) enum Basis<'a> {
    /// A fit, and the rules by which the turns were selected.
    Fit(&'a Fit, &'a Rules),
    /// A model with stated parameters, which has no error bars.
    Stated(&'a FittedRegan<Parameters>),
}

impl<'a> Basis<'a> {
    fn fit(self) -> Option<&'a Fit> {
        if let Basis::Fit(fit, _) = self { Some(fit) } else { None }
    }
}

/// Assesses one player's `sides`, which `judge` analysed.
pub(crate) fn assess(
    basis: Basis<'_>,
    sides: &[Side],
    judge: &Judge,
    assumptions: Assumptions,
) -> Assessment {
    Chosen::new(basis, sides, assumptions).vet(judge).score().conclude()
}

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn assess_under(fit: &Fit, sides: &[Side]) -> Assessment {
    assess(Basis::Fit(fit, &fit.rules), sides, &fit.judge, Assumptions::default())
}

/// The first stage: the games that can be scored.
struct Chosen<'a> {
    basis: Basis<'a>,
    assumptions: Assumptions,
    all: &'a [Side],
    sides: Vec<&'a Side>,
    turns: usize,
    /// The games that are left out for want of a rating.
    unrated: usize,
}

/// The second stage: what limits the result, and whether anything can be expected at all.
struct Vetted<'a> {
    chosen: Chosen<'a>,
    judge: &'a Judge,
    warnings: Vec<Problem>,
    /// The fit, if it can say what to expect of this player.
    fit: Option<&'a Fit>,
}

/// The third stage: every turn's scores, and each game's sums. Both are empty if nothing can be expected.
struct Scored<'a> {
    vetted: Vetted<'a>,
    sides: Vec<ScoredSide<'a>>,
    games: Vec<GameSums>,
    /// The intrinsic rating, and whether it is outside the fit's ratings.
    intrinsic: Option<(RatingEstimate, bool)>,
    /// The games at that rating, if the fit has tests for that and they hold here.
    at_own_strength: Option<AtOwnStrength>,
}

impl<'a> Chosen<'a> {
    fn new(basis: Basis<'a>, all: &'a [Side], assumptions: Assumptions) -> Chosen<'a> {
        let assumptions = assumptions.given(basis.fit(), all.iter().map(Side::seat));
        let has_rating = |side: &Side| assumptions.case(side.seat()).nominal.is_some();
        // A rating from another event may be years old, so a game without one cannot be scored beside those that have one.
        let needs_rating = matches!(basis, Basis::Fit(..)) && all.iter().any(has_rating);
        let is_unrated = |side: &Side| needs_rating && !has_rating(side);
        let is_analysed = |side: &Side| !side.turns.is_empty() || Exclusions::total([side]).unanalysed == 0;
        let sides: Vec<&Side> = all.iter().filter(|side| is_analysed(side) && !is_unrated(side)).collect();
        let unrated = all.iter().filter(|side| is_unrated(side) && !side.turns.is_empty()).count();
        Chosen {
            basis,
            assumptions,
            all,
            turns: sides.iter().map(|side| side.turns.len()).sum(),
            sides,
            unrated,
        }
    }

    fn vet(self, judge: &'a Judge) -> Vetted<'a> {
        let Chosen { all, turns, unrated, .. } = self;
        let (mut warnings, fit) = match self.basis {
            Basis::Stated(_) => (vec![vetting::uncalibrated()], None),
            Basis::Fit(fit, rules) => {
                let vetting = Vetting { fit, assumptions: &self.assumptions };
                let no_fit = vetting.of_judge(judge);
                let no_rating = vetting.of_rating(&Vec::from_iter(all.iter().map(Side::seat)));
                let is_rating_free = no_fit.is_none() && fit.variances.rating_free().is_some();
                let obstacles: Vec<Problem> = no_fit.into_iter().chain(no_rating).collect();
                if obstacles.is_empty() {
                    (vetting.of_games(rules, &self.sides), Some(fit))
                } else {
                    let of_moves = is_rating_free.then(|| vetting.of_moves(rules, &self.sides));
                    (obstacles.into_iter().chain(of_moves.into_iter().flatten()).collect(), None)
                }
            }
        };
        warnings.extend(vetting::of_any_player(all, turns, unrated));
        Vetted { chosen: self, judge, warnings, fit }
    }
}

impl<'a> Vetted<'a> {
    fn predictor(&self) -> Option<Predictor<'a>> {
        match self.chosen.basis {
            Basis::Stated(model) => Some(Predictor::uncalibrated(model)),
            Basis::Fit(..) => self.fit.map(Fit::predictor),
        }
    }

    /// Whether a warning withholds z, other than one of this kind.
    fn withholds_z(&self, except: Kind) -> bool {
        self.warnings
            .iter()
            .any(|warning| warning.severity() == Severity::Withholds && warning.kind != except)
    }

    /// They hold for any rating and pool, but nobody's bullet has been measured.
    fn suits_rating_free_tests(&self) -> bool {
        self.chosen.sides.iter().all(|side| side.turns.is_empty() || side.speed() != Speed::Bullet)
    }

    fn score(self) -> Scored<'a> {
        let Chosen { basis, assumptions, ref sides, .. } = self.chosen;
        // Only stated parameters get here without a rating, and they take no notice of it.
        let rating = |side: &Side| {
            basis
                .fit()
                .and_then(|fit| fit.standard(assumptions.case(side.seat())))
                .unwrap_or(ModelRating::CENTRE.into())
        };
        let mut at_own_strength = None;
        let (sides, intrinsic) = match basis {
            Basis::Stated(model) => {
                let predictor = Predictor::uncalibrated(model);
                let forecast = |side: &'a Side| predictor.forecast_side(&side.turns, side.event_key());
                (
                    sides
                        .iter()
                        .par_map(|side| ScoredSide::new(predictor, &forecast(side), rating(side)))
                        .collect(),
                    None,
                )
            }
            // An intrinsic rating needs no listed one, so it is given even where nothing can be expected.
            Basis::Fit(fit, _) if fit.check_judge(self.judge).is_ok() => {
                let likelihood = RatingLikelihood::new(fit, sides);
                let games = if self.fit.is_some() { &likelihood.games[..] } else { &[] };
                let scored = games
                    .iter()
                    .par_map(|(side, forecast)| ScoredSide::new(fit.predictor(), forecast, rating(side)));
                let intrinsic = assumptions.wants_intrinsic.then(|| likelihood.rating()).flatten();
                at_own_strength = intrinsic
                    .filter(|_| self.suits_rating_free_tests())
                    .and_then(|estimate| likelihood.at_own_strength(estimate.rating));
                (scored.collect(), intrinsic.map(|estimate| (estimate, !fit.covers(estimate.rating))))
            }
            Basis::Fit(..) => (Vec::new(), None),
        };
        Scored {
            vetted: self,
            games: sides.iter().map(GameSums::of).collect(),
            sides,
            intrinsic,
            at_own_strength,
        }
    }
}

impl Scored<'_> {
    fn null_distribution(&self, variance: &VarianceModel, terms: &[GameTerm<'_>]) -> NullDistribution {
        variance.null_distribution(terms, self.vetted.chosen.assumptions.extra_rating_sd())
    }

    /// A statistic as it holds for this player, unless a warning withholds its z. Too few turns do not count as
    /// such, since a part of the games has its own number.
    fn statistic<'f>(&self, statistic: CalibratedStatistic<'f>) -> Option<CalibratedStatistic<'f>> {
        let extra_rating_sd = self.vetted.chosen.assumptions.extra_rating_sd();
        (!self.vetted.withholds_z(Kind::FewTurns)).then(|| statistic.with_extra_rating_sd(extra_rating_sd))
    }

    /// The z of a statistic in all the games. The overall z is computed here.
    fn z(&self, statistic: CalibratedStatistic<'_>) -> Option<f64> {
        self.statistic(statistic)?.z_if_enough(&self.games)
    }

    fn by_game<'c>(
        &self,
        overall: Option<CalibratedStatistic<'_>>,
        context_of: impl Fn(&Side) -> Option<&'c Context>,
    ) -> Vec<GameResult> {
        let sides = &self.vetted.chosen.sides;
        let mut as_played = Vec::from_iter(0..sides.len());
        sort_as_played(&mut as_played, |&index| sides[index]);
        let mut places = vec![0; sides.len()];
        as_played.into_iter().zip(0..).for_each(|(index, place)| places[index] = place);
        let result = |(index, side): (usize, &&Side)| {
            let alone = self.games.get(index..=index).filter(|_| side.turns.len() >= LEAST_TURNS_IN_GAME);
            let z = overall.zip(alone).and_then(|(overall, alone)| finite(overall.z(alone)));
            GameResult::of(side, places[index], self.games.get(index), z, context_of(side))
        };
        sides.iter().enumerate().map(result).collect()
    }

    /// Sets a sum against its `terms`. Without a variance model, turns are taken to be independent.
    fn compare(
        &self,
        test: Test,
        actual: f64,
        terms: &[GameTerm<'_>],
        variance: Option<&VarianceModel>,
    ) -> TestResult {
        let chosen = &self.vetted.chosen;
        let null = variance.map(|variance| self.null_distribution(variance, terms));
        let result =
            TestResult::compared(test, actual, terms, null, chosen.assumptions.confidence, self.constants());
        // Stated parameters withhold the overall z, but not each test's textbook z.
        TestResult { z: result.z.filter(|_| !self.vetted.withholds_z(Kind::Uncalibrated)), ..result }
    }

    fn constants(&self) -> &TestConstants {
        self.vetted.predictor().map_or(&TestConstants::SHIPPED, |predictor| predictor.constants)
    }

    /// A test's result, if anything can be expected in it.
    fn expected_test(&self, test: Test) -> Option<TestResult> {
        self.vetted
            .predictor()
            .filter(|predictor| self.vetted.chosen.turns > 0 && predictor.can_expect(test))?;
        let variance = match self.vetted.fit {
            Some(fit) => Some(fit.variances.tests.get(&test)?),
            None => None,
        };
        let actual = self.games.iter().map(|game| game.actual[test]).sum();
        Some(self.compare(test, actual, &Statistic::Test(test).terms(&self.games), variance))
    }

    /// A test's actual sum alone, if the engine's values decide it.
    fn counted_test(&self, test: Test) -> Option<TestResult> {
        let scale = self.vetted.predictor().map_or(Scale::log(), |predictor| predictor.model.scale());
        let turns = self.vetted.chosen.sides.iter().flat_map(|side| &side.turns);
        let played = turns.map(|turn| MoveValue::of_all(turn.spread(), scale, self.constants())[turn.played]);
        let score = test.value_score()?;
        Some(TestResult::counted(played.map(|value| score(&value, self.constants())).sum()))
    }

    fn second_engine(&self, engine: &str) -> SecondEngineResult {
        let turns = self.vetted.chosen.sides.iter().flat_map(|side| &side.turns);
        let matched: Vec<bool> =
            turns.filter_map(|turn| Some(turn.move_of(engine)? == turn.played)).collect();
        let actual = matched.iter().copied().map(f64::from).sum();
        let model = self
            .vetted
            .fit
            .and_then(|fit| fit.second_engines.get(engine))
            .filter(|_| matched.len() >= LEAST_TURNS);
        let matches = model.map_or(TestResult::counted(actual), |model| {
            let terms = second_engine::terms(model.weights, &self.sides, engine);
            self.compare(Test::MoveMatch, actual, &terms, Some(&model.variance))
        });
        SecondEngineResult { engine: engine.to_owned(), turns: matched.len(), matches }
    }

    /// Warns of play far below the rating. That goes by the total error, since a game can be thrown in
    /// one move, which hardly changes the matches. Nobody is called weak against a rating that was only
    /// supposed for them: a junior's allowance is taken off again, and a stand-in is not judged.
    fn far_below(&self) -> Option<Problem> {
        let (assumptions, test) = (&self.vetted.chosen.assumptions, Test::ScaledError);
        let mut terms = Statistic::Test(test).terms(&self.games);
        terms.iter_mut().for_each(|term| term.excess += term.per_point * assumptions.junior_allowance());
        let z = self.vetted.fit?.variances.tests.get(&test)?.z(&terms, assumptions.extra_rating_sd());
        let message = format!(
            "The play was far below the rating: its total error gives z = {z:.2}. Poor form, illness or a wrong rating are the \
             usual causes. The moves alone cannot tell those from losing on purpose, and are no evidence of that."
        );
        (z < -NOTABLE_Z && !matches!(assumptions.rating, AssumedRating::OfField { .. }))
            .then(|| Problem::new(Kind::FarBelow, message))
    }

    /// Warns of games of random moves, at the listed rating or at the intrinsic one.
    fn random_moves(&self) -> Option<Problem> {
        let at_rating = self.sides.iter().filter(|side| side.is_random).count();
        let games = at_rating.max(self.at_own_strength.as_ref().map_or(0, |own| own.random_games));
        let message = format!(
            "In {games} of the games the moves look random, as when a player shuffles pieces in a locked position. Such moves \
             are unlike a person's and can pass for an engine's, so those games are kept out of the overall z, the \
             rating-free z, or both."
        );
        (games > 0).then(|| Problem::new(Kind::RandomMoves, message))
    }

    fn conclude(self) -> Assessment {
        let Vetted {
            chosen: Chosen { basis, assumptions, all, ref sides, turns, .. },
            judge,
            ref warnings,
            fit,
        } = self.vetted;
        let z = fit.and_then(|fit| self.z(fit.overall()));
        let pool_of = |side: &Side| Some(fit?.standard_pool(assumptions.case(side.seat())));
        let pools = BTreeSet::from_iter(sides.iter().copied().filter_map(pool_of));
        let contexts =
            BTreeMap::from_iter(pools.iter().filter_map(|&pool| Some((pool, fit?.context(pool)?))));
        let only_context = contexts.values().next().filter(|_| pools.len() == 1);
        let overall = fit.and_then(|fit| self.statistic(fit.overall()));
        let timeline = Timeline::new(sides, &self.games, overall);
        let own_strength = basis.fit().zip(self.at_own_strength.as_ref());
        let mut ratings: Vec<f64> =
            all.iter().filter_map(|side| Some(assumptions.case(side.seat()).nominal?.0)).collect();
        ratings.sort_by(f64::total_cmp);
        let (score, information) = score_and_information(&self.games);
        let mut found = Assessment {
            player: all.first().map_or("?", |side| &side.player).to_owned(),
            fide_id: all.first().and_then(|side| side.fide_id),
            rating: ratings.get(ratings.len() / 2).map(|rating| rating.round() as u16),
            stated_rating: assumptions.rating.range(),
            rating_sources: UsedRating::all(sides.iter().map(|side| side.seat()), &assumptions),
            listed_rating: span(all.iter().filter_map(Side::rating))
                .map(|span| span.map(|rating| rating as u16)),
            offset: assumptions.offset.points(),
            conversion: fit.and_then(|fit| usual_conversion(fit, sides, &assumptions)),
            games: sides.len(),
            turns,
            z,
            classic_z: fit.and_then(|fit| self.z(fit.variances.classic())),
            rating_free_z: own_strength.and_then(|(_, own)| own.rating_free_z),
            given_results: only_context.zip(z).and_then(|(context, z)| GivenResults::of(context, sides, z)),
            time_use: own_strength.and_then(|(fit, own)| TimeUse::of(fit, own)),
            intrinsic: self.intrinsic.map(|(estimate, _)| estimate),
            intrinsic_is_extrapolated: self.intrinsic.is_some_and(|(_, is_outside)| is_outside),
            checked: fit.and_then(|fit| Checked::of(fit, &pools)),
            confidence: assumptions.confidence,
            tests: Tests::new(|test| self.expected_test(test).or_else(|| self.counted_test(test))),
            figures: Figures::of(sides, &self.sides),
            second_engines: second::names(sides.iter().copied())
                .iter()
                .map(|engine| self.second_engine(engine))
                .collect(),
            excluded: Exclusions::total(all),
            by_game: self.by_game(overall, |side| contexts.get(&pool_of(side)?).copied()),
            by_round: timeline.by_round(),
            by_event: timeline.by_event(),
            by_month: timeline.by_month(),
            most_unusual: timeline.most_unusual(),
            judge: judge.clone(),
            fit: fit.map(|fit| fit.name.clone()),
            model: match basis {
                Basis::Stated(model) => Some(model.definition.to_string()),
                Basis::Fit(..) => fit.map(|fit| fit.trained.definition().to_string()),
            },
            warnings: Vec::new(),
            above_rating: finite(score / information),
            assumptions,
            player_index: all.first().and_then(|side| side.player_index),
        };
        found.warn(
            warnings.iter().cloned().chain(z.and_then(|_| self.far_below())).chain(self.random_moves()),
        );
        found
    }
}

/// The conversion of the player's rating in the game where it comes out in the middle.
fn usual_conversion(fit: &Fit, sides: &[&Side], assumptions: &Assumptions) -> Option<Conversion> {
    let mut all: Vec<_> =
        sides.iter().filter_map(|side| fit.conversion(assumptions.case(side.seat()))).collect();
    all.sort_by(|a, b| a.rating().total_cmp(&b.rating()));
    all.get(all.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Corpus;
    use crate::scoring::statistic::total_excess;

    #[test]
    fn the_worked_example_of_the_docs_has_the_programs_figures() {
        let fit = Fit::shipped("sf15.1-screen").unwrap();
        let mut sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
        sides.retain(|side| side.player == "Assisted 2000");
        let scored = Chosen::new(Basis::Fit(&fit, fit.rules()), &sides, Assumptions::default())
            .vet(fit.judge())
            .score();
        let (overall, games) = (fit.overall(), &scored.games);
        let (excess, NullDistribution { mean, sd, skewness }) =
            (total_excess(&overall.terms(games)), overall.null_distribution(games));
        let (t, z) = ((excess - mean) / sd, scored.z(overall).unwrap());
        let example = format!(
            "= {excess:.3}, μ = {mean:.3}, s = {sd:.3} and γ = {skewness:.3}. So t = {t:.2}, and z = {z:.2}."
        );
        assert!(include_str!("../../docs/method.md").contains(&example), "{example}");
    }
}
