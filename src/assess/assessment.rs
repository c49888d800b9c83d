//! The main job: one player's engine matches, found and expected.

use rayon::prelude::*;
use serde::Serialize;

use statrs::distribution::{ContinuousCDF, Normal};

use super::Warning;
use super::premises::{Premises, span};
use crate::analysis::{Exclusions, Judge, Rules, Side};
use crate::fit::Fit;
use crate::fit::evidence::{Evidence, Statistic, Sums};
use crate::fit::predictor::Predictor;
use crate::games::Color;
use crate::model::Scale;
use crate::model::scores::{Test, scores};

/// Below this a sum is too far from normal for its z to mean what it says.
pub(super) const LEAST_TURNS: usize = 40;

/// One test. Counts are in moves. What cannot honestly be given is `None`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The player's sum.
    pub actual: f64,
    /// The mean for players of that rating, in these positions.
    pub expected: Option<f64>,
    /// The textbook deviation, which treats turns as independent and is too small.
    pub independent_sd: Option<f64>,
    /// The deviation among real players.
    pub sd: Option<f64>,
    /// The range in which the stated share of such players falls.
    pub interval: Option<[f64; 2]>,
    /// How many deviations the play is stronger than expected.
    pub z: Option<f64>,
}

/// Every test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tests {
    /// Moves that were the engine's first choice.
    pub move_match: TestResult,
    /// Moves that the engine values as highly as its first choice.
    pub equal_value: TestResult,
    /// The value lost, on the model's scale, at most 1.5 a move.
    pub scaled_error: TestResult,
    /// The talk's credit for finding moves that gain with depth, and avoiding those that lose.
    /// It is not part of the overall z.
    pub swing_credit: TestResult,
}

impl Tests {
    pub(crate) fn all(&self) -> impl Iterator<Item = (Test, &TestResult)> {
        Test::ALL.into_iter().zip([
            &self.move_match,
            &self.equal_value,
            &self.scaled_error,
            &self.swing_credit,
        ])
    }
}

/// One game's engine matches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameResult {
    /// The event.
    pub event: String,
    /// The round.
    pub round: Option<String>,
    /// The opponent.
    pub opponent: String,
    /// The player's colour.
    pub color: Color,
    /// The player's listed rating.
    pub rating: Option<u16>,
    /// The turns that count.
    pub turns: usize,
    /// The engine matches found.
    pub actual: usize,
    /// The engine matches expected.
    pub expected: Option<f64>,
}

/// How one player's moves compare with those of others of that rating. It is no verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The player's name.
    pub player: String,
    /// The player's FIDE id.
    pub fide_id: Option<u64>,
    /// The rating that was given or, without one, the median of those listed.
    pub rating: Option<u16>,
    /// The range of ratings that was stated, if any.
    pub stated_rating: Option<[u16; 2]>,
    /// The least and the most that the games list.
    pub listed_rating: Option<[u16; 2]>,
    /// The points that were added to the rating, to bring it to the fit's scale.
    pub offset: f64,
    /// The player's games, without any whose side an analysis file leaves out.
    pub games: usize,
    /// The turns that count.
    pub turns: usize,
    /// The first three tests together, standardised on real players. Positive is stronger than expected.
    pub z: Option<f64>,
    /// The share of players that the intervals cover.
    pub confidence: f64,
    /// Each test.
    pub tests: Tests,
    /// The turns that do not count.
    pub excluded: Exclusions,
    /// Each game.
    pub by_game: Vec<GameResult>,
    /// The engine and plan.
    pub judge: Judge,
    /// The name of the fit, if one was used.
    pub fit: Option<String>,
    /// The model, if one was used.
    pub model: Option<String>,
    /// What limits the result.
    pub warnings: Vec<Warning>,
    /// How many points above the rating the play was, to first order.
    #[serde(skip)]
    pub(crate) surplus: Option<f64>,
}

/// How many deviations either way cover this share of players.
pub(crate) fn reach(confidence: f64) -> f64 {
    Normal::standard().inverse_cdf(0.5 + confidence / 2.0)
}

/// Where expectations come from.
pub(crate) enum Basis<'a> {
    /// A fit, and the rules by which the turns were selected.
    Fit(&'a Fit, &'a Rules),
    Stated(&'a Predictor),
}

impl Assessment {
    /// Assesses one player's `sides`, which `judge` analysed and the fit's rules selected, at
    /// `rating` or else at the listed ratings. The intervals are 95%.
    pub fn new(sides: &[Side], judge: &Judge, fit: &Fit, rating: Option<u16>) -> Assessment {
        Assessment::on(
            &Basis::Fit(fit, &fit.rules),
            sides,
            judge,
            Premises { rating: rating.map(|rating| [rating; 2]), ..Premises::default() },
        )
    }

    pub(crate) fn on(basis: &Basis<'_>, all: &[Side], judge: &Judge, premises: Premises) -> Assessment {
        let sides: Vec<&Side> =
            all.iter().filter(|side| !side.turns.is_empty() || side.excluded.unanalysed == 0).collect();
        let rating_of = |side: &Side| premises.rating_of(side);
        let mut listed: Vec<f64> = all.iter().filter_map(rating_of).collect();
        listed.sort_by(f64::total_cmp);
        let (turns, excluded) = (sides.iter().map(|side| side.turns.len()).sum(), Exclusions::total(all));

        let mut warnings = Vec::new();
        let (predictor, fit) = match *basis {
            Basis::Stated(predictor) => {
                warnings.push(Warning::Uncalibrated);
                (Some(predictor), None)
            }
            Basis::Fit(fit, rules) => {
                warnings.extend(premises.obstacles(fit, judge, all));
                let usable = warnings.is_empty().then_some(fit);
                warnings.extend(usable.into_iter().flat_map(|fit| premises.cautions(fit, rules, &sides)));
                (usable.map(|fit| &fit.predictor), usable)
            }
        };
        warnings.extend((turns < LEAST_TURNS).then_some(Warning::FewTurns(turns, LEAST_TURNS)));
        warnings.extend((excluded.unanalysed > 0).then_some(Warning::Unanalysed(excluded.unanalysed)));
        let withheld = |overall: bool| {
            warnings
                .iter()
                .any(|warning| warning.withholds_z() && (overall || *warning != Warning::Uncalibrated))
        };

        // Stated parameters take no notice of the rating.
        let evidence: Option<Vec<Evidence>> = predictor.map(|predictor| {
            sides
                .par_iter()
                .map(|side| Evidence::of(predictor, side, rating_of(side).unwrap_or_default()))
                .collect()
        });
        let scale = predictor.map_or(Scale::log(), Predictor::scale);
        let actual: Sums = sides
            .iter()
            .flat_map(|side| &side.turns)
            .map(|turn| Sums::from(scores(turn.spread(), scale)[turn.played]))
            .sum();
        let reach = reach(premises.confidence);
        let [move_match, equal_value, scaled_error, swing_credit] = Test::ALL.map(|test| {
            let found = TestResult {
                actual: actual[test as usize],
                expected: None,
                independent_sd: None,
                sd: None,
                interval: None,
                z: None,
            };
            let Some(games) = evidence
                .as_ref()
                .filter(|_| turns > 0 && predictor.is_some_and(|model| model.tests().contains(&test)))
            else {
                return found;
            };
            let terms = Statistic::Test(test).terms(games);
            let expected: f64 = games.iter().map(|game| game.expected[test as usize]).sum();
            let independent_sd = terms.iter().map(|term| term.variance).sum::<f64>().sqrt();
            let sd = fit.map(|fit| {
                fit.noise(Statistic::Test(test)).widened(premises.extra_doubt()).deviation(&terms)
            });
            let deviation = sd.unwrap_or(independent_sd);
            let [least, most] = test.bounds(turns);
            let z = test.direction() * (found.actual - expected) / deviation;
            TestResult {
                expected: Some(expected),
                independent_sd: Some(independent_sd),
                sd,
                interval: Some([-reach, reach].map(|z| (expected + z * deviation).clamp(least, most))),
                z: Some(z).filter(|z| z.is_finite() && !withheld(false)),
                ..found
            }
        });
        let headline = evidence.as_ref().map(|games| Statistic::Headline.terms(games));
        let overall = fit
            .zip(headline.as_ref())
            .map(|(fit, terms)| fit.noise(Statistic::Headline).widened(premises.extra_doubt()).z(terms));
        let surplus = headline.map(|terms| {
            terms.iter().map(|term| term.excess).sum::<f64>()
                / terms.iter().map(|term| term.slope).sum::<f64>()
        });
        let by_game = sides
            .iter()
            .enumerate()
            .map(|(index, side)| GameResult::of(side, evidence.as_ref().map(|games| &games[index])));
        Assessment {
            player: all.first().map_or("?", |side| &side.player).to_owned(),
            fide_id: all.first().and_then(|side| side.fide_id),
            rating: listed.get(listed.len() / 2).map(|rating| (rating - premises.offset).round() as u16),
            games: sides.len(),
            turns,
            z: overall.filter(|z| z.is_finite() && !withheld(true)),
            confidence: premises.confidence,
            offset: premises.offset,
            stated_rating: premises.rating,
            listed_rating: span(all.iter().filter_map(|side| side.rating))
                .map(|span| span.map(|rating| rating as u16)),
            surplus,
            tests: Tests { move_match, equal_value, scaled_error, swing_credit },
            excluded,
            by_game: by_game.collect(),
            judge: judge.clone(),
            fit: fit.map(|fit| fit.name.clone()),
            model: predictor.map(|predictor| predictor.definition().to_string()),
            warnings,
        }
    }
}

impl GameResult {
    fn of(side: &Side, evidence: Option<&Evidence>) -> GameResult {
        GameResult {
            event: side.game.event().to_owned(),
            round: side.game.tag("Round").map(str::to_owned),
            opponent: side.game.name(side.color.other()).to_owned(),
            color: side.color,
            rating: side.rating.map(|rating| rating as u16),
            turns: side.turns.len(),
            actual: side.turns.iter().filter(|turn| turn.played == 0).count(),
            expected: evidence.map(|evidence| evidence.expected[Test::MoveMatch as usize]),
        }
    }
}
