//! A match: two players who met in every game, set beside each other game by game.

use serde::Serialize;

use super::strength::Strength;
use super::{Facet, Portrait};
use crate::analysis::{Side, sort_as_played};
use crate::games::Color;
use crate::rating::RatingEstimate;
use crate::scoring::LEAST_TURNS;

/// One game of a match. Pairs are in the order of [`Match::players`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchGame {
    /// Its round, as the game gives it.
    pub round: Option<String>,
    /// Its date.
    pub date: Option<String>,
    /// The first player's colour.
    pub color: Color,
    /// The first player's points, if it has a result.
    pub points: Option<f64>,
    /// The points that each player's moves cost, if any of those count.
    pub points_lost: [Option<f64>; 2],
    /// Each player's rating in all the games so far. One game alone says almost nothing of it.
    pub so_far: [Option<RatingEstimate>; 2],
    /// The first of those minus the second.
    pub difference: Option<RatingEstimate>,
}

/// Two players, game by game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The one with the higher rating comes first.
    pub players: [String; 2],
    /// Their points.
    pub points: [f64; 2],
    /// The games, as they were played.
    pub games: Vec<MatchGame>,
}

impl Match {
    /// `None` unless the `sides` are those of the two `portraits`, against each other.
    pub(super) fn of(portraits: &[Portrait], sides: &[Side]) -> Option<Match> {
        let [first, second] = portraits else { return None };
        let games = sides.chunk_by(|a, b| a.game_index == b.game_index).map(|both| {
            let side = |of: &Portrait| both.iter().find(|side| side.label() == of.player);
            Some([side(first)?, side(second)?])
        });
        let mut pairs: Vec<[&Side; 2]> = games.collect::<Option<_>>()?;
        sort_as_played(&mut pairs, |[side, _]| side);

        let mut totals = [Strength::default(); 2];
        let of_game = |[own, other]: [&Side; 2]| {
            let parts = [(first, own), (second, other)].map(|(portrait, side)| {
                portrait.by(Facet::Game).find(|part| Some(&part.value) == Facet::Game.of_side(side).as_ref())
            });
            totals =
                [0, 1].map(|who| [totals[who]].into_iter().chain(parts[who].map(|part| part.strength)).sum());
            let so_far = totals.map(|total| (total.turns >= LEAST_TURNS).then(|| total.rating()));
            MatchGame {
                round: own.game.round_label(),
                date: own.game.era().map(|date| date.to_string()),
                color: own.color,
                points: own
                    .game
                    .white_half_points()
                    .map(|white| f64::from(own.color.pick(white, 2 - white)) / 2.0),
                points_lost: parts.map(|part| Some(part?.points_lost)),
                so_far,
                difference: so_far[0].zip(so_far[1]).map(|(own, other)| own.minus(&other)),
            }
        };
        let games = Vec::from_iter(pairs.into_iter().map(of_game));
        let results = || games.iter().filter_map(|game| game.points);
        let points = [results().sum::<f64>() + 0.0, results().map(|own| 1.0 - own).sum::<f64>() + 0.0];
        Some(Match { players: [first, second].map(|own| own.player.clone()), points, games })
    }
}
