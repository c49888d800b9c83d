//! The course of one player's z: round by round, by event and month, and its most unusual stretch.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::analysis::{Side, sort_as_played};
use crate::games::Game;
use crate::scoring::calibrated::CalibratedStatistic;
use crate::scoring::looks::{self, MostUnusual, alert_boundary};
use crate::scoring::sums::{GameSums, total_turns};

/// The evidence after one round, from all the games so far.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RoundResult {
    /// The round's event.
    pub event: String,
    /// Its number or, if the games have none, the game's place among the player's.
    pub round: u32,
    /// The turns so far that count.
    pub turns: usize,
    /// The overall z so far, once there are enough turns.
    pub z: Option<f64>,
    /// The z that raises an alert after so many turns.
    pub boundary: f64,
    /// Whether z has passed the boundary, in this round or an earlier one. Fewer than 1% of ordinary players
    /// ever do, however often they are looked at. It is no verdict.
    pub alert: bool,
}

/// Some of the player's games, on their own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// Their event, if they are all of one.
    pub event: Option<String>,
    /// Their month, as `2025-04`, if they are all of one.
    pub month: Option<String>,
    /// The title of the first game.
    pub first_game: String,
    /// The title of the last.
    pub last_game: String,
    /// The event and the round of those two.
    #[serde(skip)]
    pub(crate) ends: [(String, Option<u32>); 2],
    /// How many games.
    pub games: usize,
    /// The turns that count.
    pub turns: usize,
    /// Their overall z, if there are enough turns.
    pub z: Option<f64>,
}

/// The stretch that is hardest to put down to chance.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnusualStretch {
    /// Its games.
    #[serde(flatten)]
    pub stretch: Stretch,
    /// How many stretches were searched.
    pub searched: usize,
    /// Its z with the allowance for that search; at least 0.
    pub adjusted_z: f64,
}

/// When and where a game was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Played {
    pub event: String,
    pub round: Option<u32>,
    pub month: Option<String>,
    pub title: String,
}

impl Played {
    pub fn of(game: &Game) -> Played {
        let month = game.date().map(|date| (date.first_day(), date.last_day())).and_then(
            |([year, month, _], last)| (last[..2] == [year, month]).then(|| format!("{year}-{month:02}")),
        );
        Played { event: game.event().to_owned(), round: game.occasion.round, month, title: game.title() }
    }
}

/// One player's games in the order of play, and the statistic that gives their z.
pub(crate) struct Timeline<'a> {
    pub games: Vec<(Played, &'a GameSums)>,
    /// `None` if no z can be given.
    pub overall: Option<CalibratedStatistic<'a>>,
}

impl<'a> Timeline<'a> {
    pub fn new(
        sides: &[&Side],
        sums: &'a [GameSums],
        overall: Option<CalibratedStatistic<'a>>,
    ) -> Timeline<'a> {
        let mut games = Vec::from_iter(sides.iter().copied().zip(sums));
        sort_as_played(&mut games, |&(side, _)| side);
        Timeline {
            games: games.into_iter().map(|(side, sums)| (Played::of(&side.game), sums)).collect(),
            overall,
        }
    }

    fn z(&self, sums: &[GameSums]) -> Option<f64> {
        self.overall?.z_if_enough(sums)
    }

    pub fn by_round(&self) -> Vec<RoundResult> {
        let is_same_round = |(a, _): &(Played, _), (b, _): &(Played, _)| {
            a.round.is_some() && (&a.event, a.round) == (&b.event, b.round)
        };
        let (mut so_far, mut alert) = (Vec::new(), false);
        let after = |round: &[(Played, &GameSums)]| {
            so_far.extend(round.iter().map(|&(_, sums)| sums.clone()));
            let (game, turns, z) = (&round[0].0, total_turns(&so_far), self.z(&so_far));
            let (round, boundary) = (game.round.unwrap_or(so_far.len() as u32), alert_boundary(turns));
            alert |= z.is_some_and(|z| z > boundary);
            RoundResult { event: game.event.clone(), round, turns, z, boundary, alert }
        };
        self.games.chunk_by(is_same_round).map(after).collect()
    }

    /// Of the games with these indices, of which there must be some.
    fn stretch(&self, indices: &[usize]) -> Stretch {
        let (games, sums): (Vec<&Played>, Vec<GameSums>) =
            indices.iter().map(|&index| (&self.games[index].0, self.games[index].1.clone())).unzip();
        let (first, last) = (games[0], games[games.len() - 1]);
        Stretch {
            event: Some(first.event.clone()).filter(|event| games.iter().all(|game| game.event == *event)),
            month: first.month.clone().filter(|_| games.iter().all(|game| game.month == first.month)),
            first_game: first.title.clone(),
            last_game: last.title.clone(),
            ends: [first, last].map(|game| (game.event.clone(), game.round)),
            games: games.len(),
            turns: total_turns(&sums),
            z: self.z(&sums),
        }
    }

    fn grouped(&self, key: fn(&Played) -> Option<&String>) -> Vec<Stretch> {
        let mut groups: IndexMap<&String, Vec<usize>> = IndexMap::new();
        for (key, index) in
            self.games.iter().zip(0..).filter_map(|((game, _), index)| Some((key(game)?, index)))
        {
            groups.entry(key).or_default().push(index);
        }
        groups.values().map(|games| self.stretch(games)).collect()
    }

    pub fn by_event(&self) -> Vec<Stretch> {
        self.grouped(|game| Some(&game.event))
    }

    /// Games whose month is unknown are in none.
    pub fn by_month(&self) -> Vec<Stretch> {
        self.grouped(|game| game.month.as_ref())
    }

    pub fn most_unusual(&self) -> Option<UnusualStretch> {
        let sums = Vec::from_iter(self.games.iter().map(|&(_, sums)| sums.clone()));
        let MostUnusual { games, adjusted_z, searched } = looks::most_unusual(self.overall?, &sums)?;
        Some(UnusualStretch { stretch: self.stretch(&games), searched, adjusted_z })
    }
}
