//! The course of one player's z: round by round, by event and month, and its most unusual stretch.

use indexmap::IndexMap;
use serde::Serialize;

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
    /// The rounds of those two.
    #[serde(skip)]
    pub(crate) rounds: Option<[u32; 2]>,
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

/// One player's games in the order of play, and the statistic that gives their z.
pub(crate) struct Timeline<'a> {
    games: Vec<(&'a Side, &'a GameSums)>,
    /// `None` if no z can be given.
    overall: Option<CalibratedStatistic<'a>>,
}

fn month(game: &Game) -> Option<String> {
    let ([year, month, _], last) = game.date().map(|date| (date.first_day(), date.last_day()))?;
    (last[..2] == [year, month]).then(|| format!("{year}-{month:02}"))
}

impl<'a> Timeline<'a> {
    pub fn new(
        sides: &[&'a Side],
        sums: &'a [GameSums],
        overall: Option<CalibratedStatistic<'a>>,
    ) -> Timeline<'a> {
        let mut games = Vec::from_iter(sides.iter().copied().zip(sums));
        sort_as_played(&mut games, |&(side, _)| side);
        Timeline { games, overall }
    }

    fn z(&self, sums: &[GameSums]) -> Option<f64> {
        self.overall?.z_if_enough(sums)
    }

    pub fn by_round(&self) -> Vec<RoundResult> {
        let is_same_round = |(a, _): &(&Side, _), (b, _): &(&Side, _)| {
            a.game.occasion.round.is_some()
                && (a.game.event(), a.game.occasion.round) == (b.game.event(), b.game.occasion.round)
        };
        let (mut so_far, mut alert) = (Vec::new(), false);
        let after = |round: &[(&Side, &GameSums)]| {
            so_far.extend(round.iter().map(|&(_, sums)| sums.clone()));
            let (game, turns, z) = (&round[0].0.game, total_turns(&so_far), self.z(&so_far));
            let (round, boundary) =
                (game.occasion.round.unwrap_or(so_far.len() as u32), alert_boundary(turns));
            alert |= z.is_some_and(|z| z > boundary);
            RoundResult { event: game.event().to_owned(), round, turns, z, boundary, alert }
        };
        self.games.chunk_by(is_same_round).map(after).collect()
    }

    /// `games` must not be empty.
    fn stretch(&self, games: &[(&Side, &GameSums)]) -> Stretch {
        let shared = |part: &dyn Fn(&Game) -> Option<String>| {
            part(&games[0].0.game)
                .filter(|first| games.iter().all(|(side, _)| part(&side.game).as_ref() == Some(first)))
        };
        let sums = Vec::from_iter(games.iter().map(|&(_, sums)| sums.clone()));
        Stretch {
            event: shared(&|game| Some(game.event().to_owned())),
            month: shared(&month),
            first_game: games[0].0.game.title(),
            last_game: games[games.len() - 1].0.game.title(),
            rounds: games[0]
                .0
                .game
                .occasion
                .round
                .zip(games[games.len() - 1].0.game.occasion.round)
                .map(Into::into),
            games: games.len(),
            turns: total_turns(&sums),
            z: self.z(&sums),
        }
    }

    fn grouped(&self, key: impl Fn(&Game) -> Option<String>) -> Vec<Stretch> {
        let mut groups: IndexMap<String, Vec<_>> = IndexMap::new();
        for (key, game) in self.games.iter().filter_map(|&game| Some((key(&game.0.game)?, game))) {
            groups.entry(key).or_default().push(game);
        }
        groups.values().map(|games| self.stretch(games)).collect()
    }

    pub fn by_event(&self) -> Vec<Stretch> {
        self.grouped(|game| Some(game.event().to_owned()))
    }

    /// Games whose month is unknown are in none.
    pub fn by_month(&self) -> Vec<Stretch> {
        self.grouped(month)
    }

    pub fn most_unusual(&self) -> Option<UnusualStretch> {
        let sums = Vec::from_iter(self.games.iter().map(|&(_, sums)| sums.clone()));
        let MostUnusual { games, adjusted_z, searched } = looks::most_unusual(self.overall?, &sums)?;
        let stretch = self.stretch(&Vec::from_iter(games.into_iter().map(|index| self.games[index])));
        Some(UnusualStretch { stretch, searched, adjusted_z })
    }
}
