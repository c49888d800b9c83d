//! How often people play a second engine's move. See "Matches with a named engine" in `docs/method.md`.
//!
//! The sum of the model's probabilities for those moves is too low, since a move that another
//! search also likes is better than the judge's values say. A logit fitted on real players makes that up.

use serde::{Deserialize, Serialize};

use super::side::{ScoredSide, ScoredTurn};
use super::statistic::GameTerm;
use super::sums::GameSums;
use super::variance::VarianceModel;
use crate::rating::ModelRating;

/// The agreement with q at which an engine's choices tell half of what a strong one's do, and the width of that rise.
const HALF_TELLING: [f64; 2] = [-0.12, 0.04];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SecondEngineModel {
    /// How many players it was fitted on.
    pub players: usize,
    /// The [features](Raise::features) by these weights are added to the log-odds of the engine's move.
    pub weights: [f64; 4],
    #[serde(rename = "noise")]
    pub variance: VarianceModel,
}

/// What a model is for, and so what its weights multiply.
#[derive(Clone, Copy)]
pub(crate) enum Raise {
    /// The one engine and depth that it was fitted on.
    OfNamed,
    /// Any engine, which is known only by how it chooses.
    OfAny(Manner),
}

/// How an engine chooses, as means over some turns. The moves played have no part in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manner {
    /// j: how often it has the judge's move.
    with_judge: f64,
    /// a: q for its moves, less what q expects of itself.
    with_q: f64,
    /// h: likewise, how much more its moves are people's than they are the judge's at shallow depths.
    with_people: f64,
}

/// One turn at which the second engine has a move.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    scored: &'a ScoredTurn<'a>,
    rating: ModelRating,
    /// The move's place in the spread.
    place: usize,
}

impl<'a> Choice<'a> {
    pub fn all(side: &'a ScoredSide<'a>, engine: &str) -> impl Iterator<Item = Choice<'a>> {
        let choice = move |scored: &'a ScoredTurn<'a>| {
            Some(Choice { scored, rating: side.rating, place: scored.turn.move_of(engine)? })
        };
        side.turns.iter().filter_map(choice)
    }

    pub fn is_matched(&self) -> bool {
        self.scored.turn.played == self.place
    }

    /// The model's own log-odds for the move, and their derivative by the rating.
    pub fn log_odds(&self) -> (f64, f64) {
        let p = self.scored.p[self.place].clamp(1e-9, 1.0 - 1e-9);
        ((p / (1.0 - p)).ln(), self.scored.gradient[self.place] / (p * (1.0 - p)))
    }

    fn manner(&self) -> Option<[f64; 3]> {
        let (ScoredTurn { p, q, turn, .. }, place) = (self.scored, self.place);
        let (q, spread) = (q.as_ref()?, turn.spread());
        let mut with_people = p.clone();
        for values in (1..=spread.wide_depth()).map(|depth| spread.at_depth(depth)) {
            let best = values.iter().max();
            let leaders = with_people.iter_mut().zip(values).filter(|(_, value)| Some(*value) == best);
            leaders.for_each(|(share, _)| *share -= 1.0 / spread.wide_depth() as f64);
        }
        let beyond_q = |all: &[f64]| all[place] - all.iter().zip(q).map(|(own, q)| own * q).sum::<f64>();
        Some([f64::from(place == 0), beyond_q(q), beyond_q(&with_people)])
    }
}

impl Manner {
    /// `None` if there is no choice, or no q.
    pub fn of<'a>(choices: impl Iterator<Item = Choice<'a>>) -> Option<Manner> {
        let all: Vec<[f64; 3]> = choices.map(|choice| choice.manner()).collect::<Option<_>>()?;
        let [with_judge, with_q, with_people] =
            [0, 1, 2].map(|part| all.iter().map(|own| own[part]).sum::<f64>() / all.len() as f64);
        (!all.is_empty()).then_some(Manner { with_judge, with_q, with_people })
    }

    /// s: how much its choices add to the judge's. That is nothing for a weak engine, and nothing for the judge itself.
    fn news(&self) -> f64 {
        (1.0 - self.with_judge) / (1.0 + ((HALF_TELLING[0] - self.with_q) / HALF_TELLING[1]).exp())
    }
}

impl Raise {
    pub fn features(self, choice: &Choice<'_>) -> [f64; 4] {
        let standardised = choice.rating.standardised();
        match self {
            Raise::OfNamed if choice.place == 0 => [1.0, standardised, 0.0, 0.0],
            Raise::OfNamed => [0.0, 0.0, 1.0, standardised],
            Raise::OfAny(manner) => {
                let surprise = choice.scored.q.as_ref().map_or(0.0, |q| 1.0 - q[choice.place]);
                [1.0, standardised, surprise, 10.0 * surprise * manner.with_people]
                    .map(|own| manner.news() * own)
            }
        }
    }
}

/// What is expected of one [`Choice`].
#[derive(Clone, Copy, Debug)]
struct Chance {
    ply: usize,
    place: usize,
    is_matched: bool,
    expected: f64,
    /// The derivative of that by the rating.
    per_point: f64,
}

impl Chance {
    /// Its excess, its variance, and the derivative of its mean.
    fn parts(&self) -> [f64; 3] {
        [f64::from(self.is_matched) - self.expected, self.expected * (1.0 - self.expected), self.per_point]
    }
}

/// The chances of matching one engine, for each of a player's games.
#[derive(Clone, Debug)]
pub(crate) struct Chances(Vec<Vec<Chance>>);

impl Chances {
    pub fn of(raise: Raise, weights: [f64; 4], sides: &[ScoredSide<'_>], engine: &str) -> Chances {
        let added = |choice: &Choice<'_>| -> f64 {
            raise.features(choice).iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
        };
        let chance = |choice: Choice<'_>| {
            let (log_odds, slope) = choice.log_odds();
            let expected = 1.0 / (1.0 + (-log_odds - added(&choice)).exp());
            let own_slope = added(&Choice { rating: choice.rating + 1.0, ..choice }) - added(&choice);
            Chance {
                ply: choice.scored.turn.ply,
                place: choice.place,
                is_matched: choice.is_matched(),
                expected,
                per_point: expected * (1.0 - expected) * (slope + own_slope),
            }
        };
        Chances(sides.iter().map(|side| Choice::all(side, engine).map(chance).collect()).collect())
    }

    /// For each of the `games` that has any of the engine's moves: the matches, against those expected.
    pub fn terms<'a>(&self, games: &'a [GameSums]) -> Vec<GameTerm<'a>> {
        self.0.iter().zip(games).filter_map(|(own, game)| term(game, own.iter().map(Chance::parts))).collect()
    }

    /// The same for these matches less the `other` engine's, at the turns where both have a move.
    pub fn terms_beyond<'a>(&self, other: &Chances, games: &'a [GameSums]) -> Vec<GameTerm<'a>> {
        let difference = |own: &Chance, others: &[Chance]| {
            let other = others.iter().find(|other| other.ply == own.ply)?;
            let both = if own.place == other.place { own.expected.min(other.expected) } else { 0.0 };
            let (a, b, covariance) = (own.parts(), other.parts(), both - own.expected * other.expected);
            Some([a[0] - b[0], a[1] + b[1] - 2.0 * covariance, a[2] - b[2]])
        };
        let of_game = |((own, others), game): ((&Vec<Chance>, &Vec<Chance>), &'a GameSums)| {
            term(game, own.iter().filter_map(|own| difference(own, others)))
        };
        self.0.iter().zip(&other.0).zip(games).filter_map(of_game).collect()
    }
}

/// The sum of some turns' [parts](Chance::parts). `None` if there are none.
fn term(game: &GameSums, turns: impl Iterator<Item = [f64; 3]>) -> Option<GameTerm<'_>> {
    let term = |[excess, variance, per_point]: [f64; 3]| GameTerm {
        turns: 1.0,
        rating: game.rating,
        adjustment: game.adjustment.without_style(),
        event: &game.event,
        excess,
        variance: variance.max(0.0),
        third_moment: 0.0,
        per_point,
        weight: 1.0,
    };
    turns.map(term).reduce(|sum, own| GameTerm {
        turns: sum.turns + own.turns,
        excess: sum.excess + own.excess,
        variance: sum.variance + own.variance,
        per_point: sum.per_point + own.per_point,
        ..sum
    })
}

#[cfg(test)]
mod tests {
    //! The reference numbers were worked out apart from this code, from the formulas in `docs/method.md`.

    use super::*;
    use crate::scoring::for_tests::{scored, side, turn};
    use crate::turn::{Situation, Spread, Turn};

    /// Two turns, at which the best move is played. One engine has that move only in the first, and one in both.
    fn turns() -> [Turn; 2] {
        let moves = |own| vec![("Other".to_owned(), own), ("Judge".to_owned(), 0)];
        let Situation { position, moves: legal, history, timing, .. } = turn(0).situation;
        let situation = Situation::new(position, (legal, Spread::new(&[50, 0]).unwrap()), history, timing);
        [0, 1].map(|own| Turn { situation: situation.clone(), second_moves: moves(own), ply: own, ..turn(0) })
    }

    fn sides(turns: &[Turn]) -> [ScoredSide<'_>; 1] {
        let with_q =
            |turn| ScoredTurn { q: Some(vec![0.8, 0.2]), ..scored(turn, &[0.6, 0.4], &[2e-4, -2e-4]) };
        [side(2600.0, turns.iter().map(with_q).collect())]
    }

    fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
        assert!(found.iter().zip(expected).all(|(found, own)| (found - own).abs() < 1e-6), "{found:?}");
    }

    #[test]
    fn a_match_and_a_miss_have_their_reference_values() {
        let turns = turns();
        let (sides, weights) = (sides(&turns), [0.216, 0.097, 0.5, 0.129]);
        let games = [GameSums::of(&sides[0])];
        let found = Chances::of(Raise::OfNamed, weights, &sides, "Other").terms(&games)[0];
        assert_near(
            [found.excess, found.variance, 1e3 * found.per_point],
            [-0.2279211, 0.4672262, 0.1109051],
        );
    }

    #[test]
    fn an_engine_is_known_by_its_agreement_and_the_judge_adds_nothing() {
        let turns = turns();
        let sides = sides(&turns);
        let manner = |engine| Manner::of(Choice::all(&sides[0], engine)).unwrap();
        let other = manner("Other");
        assert_near([other.with_judge, other.with_q, other.with_people], [0.5, -0.18, 0.24]);
        assert_near([other.news(), manner("Judge").news()], [0.0912128, 0.0]);
    }

    #[test]
    fn a_difference_varies_only_where_the_two_engines_differ() {
        let turns = turns();
        let sides = sides(&turns);
        let [judge, other] =
            ["Judge", "Other"].map(|name| Chances::of(Raise::OfNamed, [0.0; 4], &sides, name));
        let games = [GameSums::of(&sides[0])];
        let found = judge.terms_beyond(&other, &games)[0];
        assert_near([found.turns, found.excess, found.variance], [2.0, 0.8, 0.96]);
    }
}
