//! A cross table with ratings, as in the review by Singh, Negi and Chandra.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

use super::strengths::{Meeting, Strengths};
use crate::analysis::Corpus;
use crate::games::Player;
use crate::rating::RatingEstimate;
use crate::stats::finite;

/// The limit on players, since the running time grows with the cube of their number.
const MOST_PLAYERS: usize = 1500;

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Scoreline {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub points: f64,
    pub score: f64,
    pub win_rate: f64,
    pub draw_rate: f64,
}

impl Scoreline {
    fn of([wins, draws, losses]: [u32; 3]) -> Scoreline {
        let (games, points) = (wins + draws + losses, f64::from(wins) + f64::from(draws) / 2.0);
        let [score, win_rate, draw_rate] =
            [points, wins.into(), draws.into()].map(|sum| sum / f64::from(games));
        Scoreline { games, wins, draws, losses, points, score, win_rate, draw_rate }
    }
}

#[derive(Serialize)]
pub(crate) struct Standing {
    pub name: String,
    #[serde(flatten)]
    pub record: Scoreline,
    pub elo: f64,
    /// The interval of `elo`, relative to the mean of the player's group. A perfect or zero score has none.
    pub interval: Option<[f64; 2]>,
    /// The player's group, from 1. No chain of games joins different groups, so they cannot be compared.
    pub group: usize,
    /// The likelihood of being stronger than the next player of the group.
    pub los_next: Option<f64>,
}

/// The results between two players, from the first player's point of view.
#[derive(Serialize)]
pub(crate) struct Pair {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub record: Scoreline,
    pub los: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Results {
    pub games: u32,
    /// Games without a result, or without two different named players.
    pub unusable: usize,
    pub groups: usize,
    /// By group, and then strongest first.
    pub players: Vec<Standing>,
    /// Every pair of players who met, in both orders.
    pub pairs: Vec<Pair>,
    pub first_move: RatingEstimate,
    pub draw_rate_between_equals: f64,
}

/// The connected components of the graph of who played whom, largest first.
fn groups(opponents: &[BTreeMap<usize, [u32; 3]>]) -> Vec<Vec<usize>> {
    let (mut groups, mut placed) = (Vec::new(), vec![false; opponents.len()]);
    for first in (0..opponents.len()).filter(|&player| !opponents[player].is_empty()) {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut placed[player], true) {
                group.push(player);
                waiting.extend(opponents[player].keys());
            }
        }
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

impl Results {
    /// Rates the players. Each group's mean rating is `average` or, without one, is set so that its rated
    /// players keep their mean listed rating.
    pub fn of(corpus: &Corpus, average: Option<f64>) -> Result<Results, String> {
        let (players, games): (_, Vec<_>) = (corpus.players(), corpus.games().collect());
        let players = players.all();
        if players.len() > MOST_PLAYERS {
            return Err(format!(
                "there are {} players, and the limit is {MOST_PLAYERS}; select with --event or --date",
                players.len()
            ));
        }
        let seated = Player::seating(players, games.len());
        let (mut opponents, mut meetings) = (vec![BTreeMap::new(); players.len()], BTreeMap::new());
        for (game, seats) in games.iter().zip(seated) {
            if let ([Some(white), Some(black)], Some(half_points)) = (seats, game.white_half_points())
                && white != black
            {
                let outcome = 2 - half_points as usize;
                meetings.entry((white, black)).or_insert([0.0; 3])[outcome] += 1.0;
                opponents[white].entry(black).or_insert([0; 3])[outcome] += 1;
                opponents[black].entry(white).or_insert([0; 3])[2 - outcome] += 1;
            }
        }
        let meetings: Vec<_> =
            meetings.into_iter().map(|((white, black), results)| Meeting { white, black, results }).collect();
        if meetings.is_empty() {
            return Err("no game has a result and two named players".to_owned());
        }
        let (fitted, groups) = (
            Strengths::fit(players.len(), &meetings).map_err(|failure| failure.to_string())?,
            groups(&opponents),
        );
        let los = |a: usize, b: usize| {
            finite((fitted.elo[a] - fitted.elo[b]) / fitted.error_between(a, b))
                .map(|z| Normal::standard().cdf(z))
        };
        let name = |player: usize| players[player].name().to_owned();
        let (mut standings, mut pairs) = (Vec::new(), Vec::new());
        for (mut members, group) in groups.iter().cloned().zip(1..) {
            members.sort_by(|&a, &b| fitted.elo[b].total_cmp(&fitted.elo[a]));
            let listed = members
                .iter()
                .filter_map(|&player| Some(f64::from(players[player].rating()?) - fitted.elo[player]));
            let offset = average.or(finite(listed.mean())).unwrap_or_default();
            for (place, (&player, error)) in members.iter().zip(fitted.errors_within(&members)).enumerate() {
                let record = Scoreline::of(
                    [0, 1, 2].map(|outcome| opponents[player].values().map(|results| results[outcome]).sum()),
                );
                let elo = RatingEstimate::new(fitted.elo[player] + offset, error);
                let interval = (record.wins.max(record.losses) < record.games).then_some(elo.interval);
                let los_next = members.get(place + 1).and_then(|&next| los(player, next));
                standings.push(Standing {
                    name: name(player),
                    record,
                    elo: elo.rating,
                    interval,
                    group,
                    los_next,
                });
                pairs.extend(opponents[player].iter().map(|(&other, &results)| Pair {
                    first: name(player),
                    second: name(other),
                    record: Scoreline::of(results),
                    los: los(player, other),
                }));
            }
        }
        let counted = standings.iter().map(|standing| standing.record.games).sum::<u32>() / 2;
        Ok(Results {
            games: counted,
            unusable: games.len() - counted as usize,
            groups: groups.len(),
            players: standings,
            pairs,
            first_move: RatingEstimate::new(fitted.first_move, fitted.first_move_se()),
            draw_rate_between_equals: fitted.draw_rate,
        })
    }
}
