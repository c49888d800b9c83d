//! What one player's moves show, before anything is known of the other players: choose the games, vet them against the
//! fit, and score them. This is the slow part of an assessment.

use super::vetting::{self, Vetting};
use super::{
    Assessment, Assumptions, Figures, GameResult, SecondEngineResult, TestResult, Tests, TimeUse, UsedRating,
};
use crate::analysis::{Exclusions, Judge, Rules, Side, second, sort_as_played};
use crate::fit::Fit;
use crate::fit::intrinsic::RatingLikelihood;
use crate::fit::own_strength::AtOwnStrength;
use crate::fit::rating_map::Conversion;
use crate::games::Speed;
use crate::model::Scale;
use crate::model::regan::{Parameters, fitted::FittedRegan};
use crate::parallel::Parallel;
use crate::problem::Problem;
use crate::rating::{ModelRating, RatingEstimate};
use crate::scoring::constants::TestConstants;
use crate::scoring::definitions::{MoveValue, Test};
use crate::scoring::predictor::Predictor;
use crate::scoring::second_engine::Chances;
use crate::scoring::side::ScoredSide;
use crate::scoring::sums::GameSums;
use crate::scoring::variance::VarianceModel;
use crate::stats::summary::{middle_by, span};

/// Where expectations come from.
#[derive(Clone, Copy)]
pub(crate) enum Basis<'a> {
    /// A fit, and the rules by which the turns were selected.
    Fit(&'a Fit, &'a Rules),
    /// A model with stated parameters, which has no error bars.
    Stated(&'a FittedRegan<Parameters>),
}

impl<'a> Basis<'a> {
    pub(super) fn fit(self) -> Option<&'a Fit> {
        if let Basis::Fit(fit, _) = self { Some(fit) } else { None }
    }

    /// What gives the expectations. `vetted` is the fit, if it can say what to expect of the player.
    pub(super) fn predictor(self, vetted: Option<&'a Fit>) -> Option<Predictor<'a>> {
        match self {
            Basis::Stated(model) => Some(Predictor::uncalibrated(model)),
            Basis::Fit(..) => vetted.map(Fit::predictor),
        }
    }
}

/// Each list has an entry for every game that is scored, or none if nothing can be expected.
pub(crate) struct Evidence {
    /// The result, but for all that depends on what is expected.
    pub(super) found: Assessment,
    /// The games that are scored, by their place among the player's.
    pub(super) chosen: Vec<usize>,
    pub(super) games: Vec<GameSums>,
    /// How the expected sum of each raw figure rises with the rating.
    pub(super) figure_slopes: Vec<[f64; 4]>,
    /// For each second engine, what is expected of the matches with it, if anything is.
    pub(super) second_chances: Vec<Option<(Chances, VarianceModel)>>,
}

impl Evidence {
    /// That of one player's `sides`, which `judge` analysed.
    pub fn of(basis: Basis<'_>, sides: &[Side], judge: &Judge, assumptions: &Assumptions) -> Evidence {
        Chosen::new(basis, sides, assumptions).vet(judge).score().sum_up()
    }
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

/// The third stage: every turn's scores, unless nothing can be expected.
struct Scored<'a> {
    vetted: Vetted<'a>,
    sides: Vec<ScoredSide<'a>>,
    intrinsic: Option<RatingEstimate>,
    /// The games at that rating, if the fit has tests for that and they hold here.
    at_own_strength: Option<AtOwnStrength>,
}

impl<'a> Chosen<'a> {
    fn new(basis: Basis<'a>, all: &'a [Side], assumptions: &Assumptions) -> Chosen<'a> {
        let assumptions = assumptions.clone().given(basis.fit(), all.iter().map(Side::seat));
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
                let is_rating_free = no_fit.is_none() && fit.variances.ratios.is_some();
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
    /// They hold for any rating and pool, but nobody's bullet has been measured.
    fn suits_rating_free_tests(&self) -> bool {
        self.chosen.sides.iter().all(|side| side.turns.is_empty() || side.speed() != Speed::Bullet)
    }

    fn score(mut self) -> Scored<'a> {
        let (basis, sides) = (self.chosen.basis, &self.chosen.sides);
        let mut at_own_strength = None;
        let (sides, intrinsic) = match basis {
            Basis::Stated(model) => {
                // Stated parameters take no notice of the rating.
                let predictor = Predictor::uncalibrated(model);
                let forecast = |side: &'a Side| predictor.forecast_side(&side.turns, side.field_key());
                (
                    sides
                        .iter()
                        .par_map(|side| ScoredSide::new(predictor, &forecast(side), ModelRating::CENTRE))
                        .collect(),
                    None,
                )
            }
            // An intrinsic rating needs no listed one, so it is given even where nothing can be expected.
            Basis::Fit(fit, _) if fit.check_judge(self.judge).is_ok() => {
                let likelihood = RatingLikelihood::new(fit, sides);
                let assumptions = &mut self.chosen.assumptions;
                let is_unsure = assumptions.rescoring(fit, self.chosen.all).iter().any(|own| own.pull > 0.0);
                let intrinsic =
                    (assumptions.wants_intrinsic || is_unsure).then(|| likelihood.rating()).flatten();
                assumptions.intrinsic = intrinsic.map(|estimate| estimate.rating);
                let assumptions = &self.chosen.assumptions;
                let intrinsic = intrinsic.filter(|_| assumptions.wants_intrinsic);
                at_own_strength = intrinsic
                    .filter(|_| self.suits_rating_free_tests())
                    .and_then(|estimate| likelihood.at_own_strength(estimate.rating));
                let games = if self.fit.is_some() { &likelihood.games[..] } else { &[] };
                let scored = games.iter().par_map(|(side, forecast)| {
                    let standard =
                        assumptions.standard(fit, side).expect("a game without a rating is not chosen");
                    ScoredSide::new(fit.predictor(), forecast, standard)
                });
                (
                    scored.collect(),
                    intrinsic.and_then(|own| likelihood.if_untimed(|all| all.rating()).unwrap_or(Some(own))),
                )
            }
            Basis::Fit(..) => (Vec::new(), None),
        };
        Scored { vetted: self, sides, intrinsic, at_own_strength }
    }
}

impl Scored<'_> {
    /// A test's actual sum, if the engine's values decide it.
    fn counted_test(&self, test: Test) -> Option<TestResult> {
        let predictor = self.vetted.chosen.basis.predictor(self.vetted.fit);
        let scale = predictor.map_or(Scale::log(), |predictor| predictor.model.scale());
        let constants = predictor.map_or(&TestConstants::SHIPPED, |predictor| predictor.constants);
        let turns = self.vetted.chosen.sides.iter().flat_map(|side| &side.turns);
        let played = turns.map(|turn| MoveValue::of_all(turn.spread(), scale, constants)[turn.played]);
        let score = test.value_score()?;
        Some(TestResult::counted(played.map(|value| score(&value, constants)).sum()))
    }

    fn second_engine(&self, engine: &str) -> SecondEngineResult {
        let turns = Vec::from_iter(self.vetted.chosen.sides.iter().flat_map(|side| &side.turns));
        let matched =
            Vec::from_iter(turns.iter().filter_map(|turn| Some(turn.move_of(engine)? == turn.played)));
        SecondEngineResult {
            engine: engine.to_owned(),
            turns: matched.len(),
            lacking: turns.len() - matched.len(),
            matches: TestResult::counted(matched.iter().copied().map(f64::from).sum()),
        }
    }

    fn by_game(&self) -> Vec<GameResult> {
        let sides = &self.vetted.chosen.sides;
        let mut as_played = Vec::from_iter(0..sides.len());
        sort_as_played(&mut as_played, |&index| sides[index]);
        let mut places = vec![0; sides.len()];
        as_played.into_iter().zip(0..).for_each(|(index, place)| places[index] = place);
        sides.iter().zip(places).map(|(side, place)| GameResult::counted(side, place)).collect()
    }

    fn sum_up(self) -> Evidence {
        let Vetted {
            chosen: Chosen { basis, ref assumptions, all, ref sides, turns, .. },
            judge,
            ref warnings,
            fit,
        } = self.vetted;
        let own_strength = basis.fit().zip(self.at_own_strength.as_ref());
        let intrinsic = self.intrinsic;
        let ratings = all.iter().filter_map(|side| Some(assumptions.case(side.seat()).nominal?.0));
        let second_engines = second::names(sides.iter().copied());
        let found = Assessment {
            player: all.first().map_or("?", |side| &side.player).to_owned(),
            fide_id: all.first().and_then(|side| side.fide_id),
            rating: middle_by(ratings, |&rating| rating).map(|rating| rating.round() as u16),
            stated_rating: assumptions.rating.range(),
            rating_sources: UsedRating::all(sides.iter().map(|side| side.seat()), assumptions),
            listed_rating: span(all.iter().filter_map(Side::rating))
                .map(|span| span.map(|rating| rating as u16)),
            offset: assumptions.offset.unwrap_or_default(),
            field_effect: None,
            conversion: fit.and_then(|fit| usual_conversion(fit, sides, assumptions)),
            games: sides.len(),
            turns,
            z: None,
            classic_z: None,
            rating_free_z: own_strength.and_then(|(_, own)| own.rating_free_z),
            given_results: None,
            time_use: own_strength.and_then(|(fit, own)| TimeUse::of(fit, own)),
            intrinsic,
            intrinsic_is_extrapolated: basis
                .fit()
                .zip(intrinsic)
                .is_some_and(|(fit, own)| !fit.covers(own.rating)),
            checked: None,
            confidence: assumptions.confidence,
            tests: Tests::new(|test| self.counted_test(test)),
            figures: Figures::of(sides, &self.sides),
            second_engines: second_engines.iter().map(|engine| self.second_engine(engine)).collect(),
            resemblance: None,
            excluded: Exclusions::total(all),
            by_game: self.by_game(),
            by_round: Vec::new(),
            by_event: Vec::new(),
            by_month: Vec::new(),
            most_unusual: None,
            judge: judge.clone(),
            fit: fit.map(|fit| fit.name.clone()),
            model: match basis {
                Basis::Stated(model) => Some(model.definition.to_string()),
                Basis::Fit(..) => fit.map(|fit| fit.trained.definition().to_string()),
            },
            warnings: warnings.clone(),
            assumptions: assumptions.clone(),
            player_index: None,
        };
        let is_chosen = |&index: &usize| sides.iter().any(|side| side.index() == all[index].index());
        Evidence {
            found,
            chosen: (0..all.len()).filter(is_chosen).collect(),
            games: self.sides.iter().map(GameSums::of).collect(),
            figure_slopes: self.sides.iter().map(Figures::slopes).collect(),
            second_chances: second_engines.iter().map(|engine| fit?.chances(&self.sides, engine)).collect(),
        }
    }
}

/// The conversion of the player's rating in the game where it comes out in the middle.
fn usual_conversion(fit: &Fit, sides: &[&Side], assumptions: &Assumptions) -> Option<Conversion> {
    middle_by(sides.iter().filter_map(|side| fit.conversion(assumptions.case(side.seat()))), |own| {
        own.rating()
    })
}
