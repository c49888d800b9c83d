//! One player's real games, with some moves replaced by a second engine's. The later positions stay as they were.

use std::fmt;

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::analysis::{Side, Turn, second, sort_as_played};
use crate::assess::figures::raw_scores;
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::model::cheat::Cheat;
use crate::scoring::NOTABLE_Z;
use crate::scoring::looks::alert_boundary;
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::sums::{GameSums, total_turns};

/// How many times the moves to replace are drawn at random, for each player and kind of assistance.
const DRAWS: usize = 40;
const SHARES: [f64; 8] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0];
const CRITICAL_MOVES: [usize; 4] = [1, 2, 3, 5];
const OTHERS: [Assistance; 5] = [
    Assistance::Cheat(Cheat::OnlyMoves),
    Assistance::Cheat(Cheat::SecondBest),
    Assistance::Cheat(Cheat::MostHuman),
    Assistance::Cheat(Cheat::BlunderCheck),
    Assistance::OneGameIn(3),
];
/// An early alert is one within so many games.
pub(crate) const EARLY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Assistance {
    /// Each counted turn is assisted with this probability.
    Share(f64),
    /// This many turns of each game are assisted: those with the highest expected error.
    CriticalMoves(usize),
    /// The engine is consulted at every turn, and its advice is used in this way.
    Cheat(Cheat),
    /// Every turn is assisted, in one game out of so many.
    OneGameIn(usize),
}

/// The index of the move that is played, at each turn of each game.
type Choices = Vec<Vec<usize>>;

impl Assistance {
    pub(super) fn all() -> impl Iterator<Item = Assistance> {
        let critical = CRITICAL_MOVES.map(Assistance::CriticalMoves);
        SHARES.map(Assistance::Share).into_iter().chain(critical).chain(OTHERS)
    }

    fn is_random(self) -> bool {
        match self {
            Assistance::Share(share) => share > 0.0 && share < 1.0,
            Assistance::OneGameIn(_) => true,
            Assistance::CriticalMoves(_) | Assistance::Cheat(_) => false,
        }
    }

    /// `None` if the engine lacks a move at some turn.
    fn choices(self, scored: &[ScoredSide<'_>], engine: &str, random: &mut ChaCha8Rng) -> Option<Choices> {
        let first_game =
            if let Assistance::OneGameIn(games) = self { random.random_range(0..games) } else { 0 };
        let mut choice = |game: usize, ScoredTurn { turn, p, criticality_rank, .. }: &ScoredTurn<'_>| {
            let engines = turn.move_of(engine)?;
            let is_helped = match self {
                Assistance::Share(share) => random.random_bool(share),
                Assistance::CriticalMoves(moves) => *criticality_rank <= moves,
                Assistance::Cheat(cheat) => {
                    return Some(cheat.choice(&turn.situation, p, turn.played, engines));
                }
                Assistance::OneGameIn(games) => game % games == first_game,
            };
            Some(if is_helped { engines } else { turn.played })
        };
        let games = scored.iter().enumerate();
        games.map(|(game, side)| side.turns.iter().map(|turn| choice(game, turn)).collect()).collect()
    }
}

impl fmt::Display for Assistance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Assistance::Share(share) => write!(f, "{:.0}% of moves", 100.0 * share),
            Assistance::CriticalMoves(moves) => write!(f, "{moves} critical a game"),
            Assistance::Cheat(cheat) => f.write_str(cheat.label()),
            Assistance::OneGameIn(games) => write!(f, "1 game in {games}"),
        }
    }
}

/// What one statistic makes of a player's draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    /// The share of them with a z above 2.5.
    pub caught: f64,
    pub mean_z: f64,
}

/// What one kind of assistance does to one player-event.
pub(super) struct Outcome {
    /// For each of the fit's statistics.
    pub by_statistic: Vec<Effect>,
    /// The share of draws that raise an early alert.
    pub alerted_early: f64,
    /// Each draw's raw figures.
    pub raw: Vec<[f64; 4]>,
    /// The rating-free z of the first draw. It takes a new intrinsic rating, which is too slow for more.
    pub rating_free_z: Option<f64>,
    /// The games of the first draw, in the order of play.
    pub games: Vec<GameSums>,
}

/// One player's games in one event: each side, its scores, and its sums.
#[derive(Clone, Copy)]
pub(super) struct Played<'a> {
    pub fit: &'a Fit,
    pub sides: &'a [&'a Side],
    pub scored: &'a [ScoredSide<'a>],
    pub games: &'a [GameSums],
}

impl Played<'_> {
    /// For each second engine, the outcome of each kind of [`Assistance::all`]. The judge itself is left out, and so
    /// is any engine that lacks a move at some turn.
    pub fn outcomes(self) -> IndexMap<String, Vec<Outcome>> {
        let of_engine = |engine: &str| {
            let mut order = Vec::from_iter(0..self.games.len());
            sort_as_played(&mut order, |&index| self.sides[index]);
            let mut random = ChaCha8Rng::seed_from_u64(self.sides[0].game_index as u64);
            let of_kind = |kind: Assistance| {
                let draws = (0..DRAWS).map(|_| kind.choices(self.scored, engine, &mut random));
                let mut draws: Vec<Choices> = draws.collect::<Option<_>>()?;
                draws.truncate(if kind.is_random() { DRAWS } else { 1 });
                Some(self.outcome(&draws, &order))
            };
            Some((engine.to_owned(), Assistance::all().map(of_kind).collect::<Option<_>>()?))
        };
        let engines = second::names(self.sides.iter().copied()).into_iter();
        engines.filter(|engine| !self.fit.judge.repeats_itself_as(engine)).filter_map(of_engine).collect()
    }

    fn outcome(self, draws: &[Choices], order: &[usize]) -> Outcome {
        let replaced = |choices: &Choices, index: usize| {
            let turns = self.scored[index].turns.iter().zip(&choices[index]);
            GameSums {
                actual: turns.map(|(turn, &choice)| turn.scores[choice]).sum(),
                ..self.games[index].clone()
            }
        };
        let all =
            draws.iter().map(|choices| Vec::from_iter(order.iter().map(|&index| replaced(choices, index))));
        let mut all = Vec::from_iter(all);
        let mean = |value: &dyn Fn(&[GameSums]) -> f64| {
            all.iter().map(|games| value(games)).sum::<f64>() / all.len() as f64
        };
        let is_alerted = |games: &[GameSums]| {
            self.fit.overall().z_if_enough(games).is_some_and(|z| z > alert_boundary(total_turns(games)))
        };
        let by_statistic = self.fit.statistics().map(|statistic| {
            let scores = Vec::from_iter(all.iter().map(|games| statistic.z(games)));
            Effect {
                caught: scores.iter().map(|&z| f64::from(z > NOTABLE_Z)).sum::<f64>() / all.len() as f64,
                mean_z: scores.iter().sum::<f64>() / all.len() as f64,
            }
        });
        Outcome {
            by_statistic: by_statistic.collect(),
            alerted_early: mean(&|games| {
                f64::from((1..=games.len().min(EARLY)).any(|last| is_alerted(&games[..last])))
            }),
            raw: draws.iter().map(|choices| self.raw_figures(choices)).collect(),
            rating_free_z: self.rating_free_z(&draws[0]),
            games: all.swap_remove(0),
        }
    }

    fn raw_figures(self, choices: &Choices) -> [f64; 4] {
        let turns = self.scored.iter().flat_map(|side| &side.turns).zip(choices.iter().flatten());
        let scores = Vec::from_iter(turns.map(|(scored, &choice)| raw_scores(scored.turn, choice)));
        [0, 1, 2, 3].map(|part| scores.iter().map(|scores| scores[part]).sum::<f64>() / scores.len() as f64)
    }

    fn rating_free_z(self, choices: &Choices) -> Option<f64> {
        self.fit.variances.ratios?;
        let assisted = |(side, choices): (&&Side, &Vec<usize>)| {
            let turns = side.turns.iter().zip(choices).map(|(turn, &played)| Turn { played, ..turn.clone() });
            side.with_turns(turns.collect())
        };
        let sides = Vec::from_iter(self.sides.iter().zip(choices).map(assisted));
        let likelihood = RatingLikelihood::new(self.fit, &Vec::from_iter(&sides));
        likelihood.at_own_strength(likelihood.rating()?.rating)?.rating_free_z
    }
}
