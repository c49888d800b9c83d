//! The parts of an assessment: each test and each game.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::Assumptions;
use crate::analysis::{Side, SideIndex};
use crate::fit::track_record::Context;
use crate::fit::{Fit, own_strength::AtOwnStrength};
use crate::games::Color;
use crate::scoring::constants::TestConstants;
use crate::scoring::definitions::Test;
use crate::scoring::null::NullDistribution;
use crate::scoring::overall_sums::OverallSums;
use crate::scoring::statistic::{GameTerm, independent_sd, total_excess};
use crate::scoring::sums::GameSums;
use crate::stats::summary::middle_by;
use crate::stats::{finite, normal::critical_z};

/// One test. Counts are in moves. What cannot honestly be given is `None`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The player's sum.
    pub actual: f64,
    /// The mean for players of that rating, in these positions.
    pub expected: Option<f64>,
    /// The textbook standard deviation, which treats turns as independent and is too small.
    pub independent_sd: Option<f64>,
    /// The standard deviation among real players.
    pub sd: Option<f64>,
    /// The range in which the stated share of such players falls.
    pub interval: Option<[f64; 2]>,
    /// By how many standard deviations the play is stronger than expected.
    pub z: Option<f64>,
}

impl TestResult {
    pub(super) fn counted(actual: f64) -> TestResult {
        // An empty sum is -0, which would be printed with its sign.
        let actual = actual + 0.0;
        TestResult { actual, expected: None, independent_sd: None, sd: None, interval: None, z: None }
    }

    /// The sum of a test against its `terms`. Without a null distribution, turns are taken to be independent.
    pub(super) fn compared(
        test: Test,
        actual: f64,
        terms: &[GameTerm<'_>],
        null: Option<NullDistribution>,
        confidence: f64,
        constants: &TestConstants,
    ) -> TestResult {
        let (independent_sd, sd) = (independent_sd(terms), null.as_ref().map(|null| null.sd));
        let null = null.unwrap_or(NullDistribution::normal(independent_sd));
        let sum_at = |excess: f64| actual + test.direction() * (excess - total_excess(terms));
        let [least, most] = test.bounds(terms.iter().map(|term| term.turns as usize).sum(), constants);
        let end = |side: f64| {
            sum_at(null.excess(side * test.direction() * critical_z(confidence))).clamp(least, most)
        };
        TestResult {
            actual,
            expected: Some(sum_at(null.mean)),
            independent_sd: Some(independent_sd),
            sd,
            interval: Some([-1.0, 1.0].map(end)),
            z: finite(null.z(total_excess(terms))),
        }
    }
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
    /// Regan's credit for finding moves that gain with depth, and avoiding those that lose.
    pub swing_credit: TestResult,
    /// The log-likelihood ratio for taking some moves from an engine. It needs a fit of the trait model.
    pub occasional: Option<TestResult>,
    /// The same for taking them at a game's hardest turns.
    pub critical: Option<TestResult>,
    /// Any test that has no field of its own.
    #[serde(flatten)]
    others: IndexMap<Test, Option<TestResult>>,
}

impl Tests {
    pub(super) fn new(result: impl Fn(Test) -> Option<TestResult>) -> Tests {
        let mut others: IndexMap<_, _> = Test::listed().map(|test| (test, result(test))).collect();
        let mut take = |test: Test| others.shift_remove(&test).flatten();
        let [move_match, equal_value, scaled_error, swing_credit] =
            [Test::MoveMatch, Test::EqualValue, Test::ScaledError, Test::SwingCredit]
                .map(|test| take(test).expect("a count needs no fit"));
        let (occasional, critical) = (take(Test::Occasional), take(Test::Critical));
        Tests { move_match, equal_value, scaled_error, swing_credit, occasional, critical, others }
    }

    /// Every test, whether or not it has a result.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (Test, Option<&TestResult>)> {
        let named = [
            (Test::MoveMatch, Some(&self.move_match)),
            (Test::EqualValue, Some(&self.equal_value)),
            (Test::ScaledError, Some(&self.scaled_error)),
            (Test::SwingCredit, Some(&self.swing_credit)),
            (Test::Occasional, self.occasional.as_ref()),
            (Test::Critical, self.critical.as_ref()),
        ];
        named.into_iter().chain(self.others.iter().map(|(&test, result)| (test, result.as_ref())))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Test, &TestResult)> {
        self.slots().filter_map(|(test, result)| Some((test, result?)))
    }
}

/// Whether the player thinks longer where the choice is harder, as others do. It is no part of the overall z.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TimeUse {
    /// The turns that count and whose time is known.
    pub turns: usize,
    /// The correlation of thinking time with difficulty, within games.
    pub correlation: f64,
    /// That of a usual player, if the fit knows this speed and pool.
    pub expected: Option<f64>,
    /// Positive if the time follows the difficulty less than it does for others.
    pub z: Option<f64>,
}

impl TimeUse {
    pub(super) fn of(fit: &Fit, own: &AtOwnStrength) -> Option<TimeUse> {
        let ((_, found), expected) = (own.time?, own.time_use_null(fit).map(|null| null.mean.tanh()));
        Some(TimeUse { turns: found.turns, correlation: found.value, expected, z: own.time_use_z(fit) })
    }
}

/// What the fit's validation saw among ordinary players, which bounds the odds that it can vouch for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// How many were scored, once for each event.
    pub player_events: u64,
    /// How many of them had an overall z above 2.5.
    pub above_2_5: u64,
    /// The highest overall z.
    pub highest_z: f64,
}

impl Checked {
    /// Counts the players of these [pools](Fit::validated_pool) alone, since one pool's false alarms say
    /// little of another's.
    pub(super) fn of(fit: &Fit, pools: &BTreeSet<usize>) -> Option<Checked> {
        let nulls = fit.checked_nulls(pools.iter().copied());
        Some(Checked {
            player_events: nulls.iter().map(|null| null.players as u64).sum(),
            above_2_5: nulls.iter().map(|null| null.above_2_5 as u64).sum(),
            highest_z: nulls.iter().filter_map(|null| null.highest).reduce(f64::max)?,
        })
    }
}

/// How far the other players of the event played above their ratings. The player's rating is moved by as much.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct FieldEffect {
    /// The rating points. They are shrunk towards 0, the more so the fewer the players.
    pub points: f64,
    /// Their standard error, for which the error bars allow.
    pub se: f64,
    /// How many players it was measured on.
    pub players: usize,
}

impl FieldEffect {
    /// The median over one player's games, if any has a field.
    pub(super) fn of(games: &[GameSums], assumptions: &Assumptions) -> Option<FieldEffect> {
        let effect = |game: &GameSums| {
            let own = assumptions.field_strengths.get(&game.event)?;
            Some(FieldEffect { points: own.belief.mean, se: own.belief.sd, players: own.players })
        };
        FieldEffect::median(games.iter().filter_map(effect))
    }

    pub(super) fn median(all: impl Iterator<Item = FieldEffect>) -> Option<FieldEffect> {
        middle_by(all, |own| own.points)
    }
}

/// One game's engine matches and error.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameResult {
    /// The event.
    pub event: String,
    /// The round.
    pub round: Option<String>,
    /// The opponent.
    pub opponent: String,
    /// Their listed rating.
    pub opponent_rating: Option<u16>,
    /// Their FIDE id.
    pub opponent_fide_id: Option<u64>,
    /// When the game was played.
    pub date: Option<String>,
    /// `1-0`, `0-1`, `1/2-1/2`, or `*` for none.
    pub result: &'static str,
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
    /// The total error found.
    pub error: Option<f64>,
    /// The total error expected.
    pub expected_error: Option<f64>,
    /// The overall z of this game alone. One game is too short for the normal curve to say how rare that is.
    pub z: Option<f64>,
    /// How much it counts in the overall z: about 1, unless it was played far below the player's other games.
    pub weight: Option<f64>,
    /// How many of a hundred real games have a lower z, from 0 to 99, if the fit's validation tells.
    pub percentile: Option<usize>,
    /// Its place among the player's games in the order of play.
    #[serde(skip)]
    pub(crate) place: usize,
    #[serde(skip)]
    pub(crate) side: SideIndex,
    /// The id by which corrections name it.
    #[serde(skip)]
    pub(crate) id: Option<String>,
    /// What it is known by in another input.
    #[serde(skip)]
    pub(crate) mark: u64,
    /// `None` if the player can have no z.
    #[serde(skip)]
    pub(crate) sums: Option<OverallSums>,
}

impl GameResult {
    /// With nothing expected yet.
    pub(super) fn counted(side: &Side, place: usize) -> GameResult {
        GameResult {
            event: side.game.event().to_owned(),
            round: side.game.round_label(),
            opponent: side.game.name(side.color.other()).to_owned(),
            opponent_rating: side.game.rating(side.color.other()),
            opponent_fide_id: side.game.fide_id(side.color.other()),
            date: side.game.date().map(|date| date.to_string()),
            result: side.game.result(),
            place,
            side: side.index(),
            id: side.game.listings.first().cloned(),
            mark: side.mark(usize::MAX),
            sums: None,
            color: side.color,
            rating: side.rating().map(|rating| rating as u16),
            turns: side.turns.len(),
            actual: side.turns.iter().filter(|turn| turn.played == 0).count(),
            expected: None,
            error: None,
            expected_error: None,
            z: None,
            weight: None,
            percentile: None,
        }
    }

    pub(super) fn expect(
        &mut self,
        sums: &GameSums,
        z: Option<f64>,
        weight: Option<f64>,
        context: Option<&Context>,
    ) {
        [self.expected, self.error, self.expected_error] =
            [sums.mean(Test::MoveMatch), sums.actual[Test::ScaledError], sums.mean(Test::ScaledError)]
                .map(Some);
        (self.z, self.weight, self.percentile) =
            (z, weight, context.zip(z).map(|(context, z)| context.percentile(z)));
    }
}
