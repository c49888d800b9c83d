//! One player's play in detail: its parts, its course through time, and its mistakes.

use indexmap::IndexMap;
use serde::Serialize;

use super::career::{self, Career, Dated, Stretch};
use super::facet::NO_CLOCK;
use super::mistakes::{self, Mistake};
use super::strength::Strength;
use super::{Facet, Filter};
use crate::analysis::{Side, sort_as_played};
use crate::fit::Fit;
use crate::fit::intrinsic::{RatingLikelihood, scored_for_strength};
use crate::parallel::Parallel;
use crate::rating::RatingEstimate;
use crate::scoring::LEAST_TURNS;
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::statistic::Statistic;
use crate::scoring::sums::GameSums;

/// The facets that a player's play is divided by, each with the standard deviation of a part's true distance from the
/// whole. See "Pooled ratings" in `docs/ratings.md`.
const SPREADS: [(Facet, f64); 4] =
    [(Facet::Phase, 70.0), (Facet::Opening, 70.0), (Facet::TimeLeft, 150.0), (Facet::Game, 70.0)];
/// How often a career's games are scored again, each at the rating of its time.
const RESCORINGS: usize = 2;
/// That rating is held within so many points of the whole career's.
const REACH: f64 = 1000.0;

/// The turns of one player that share a value of one facet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The facet.
    pub facet: Facet,
    /// Its value.
    pub value: String,
    /// The number of counted turns.
    pub turns: usize,
    /// Its rating, drawn towards the player's own as far as its few moves call for.
    pub pooled: RatingEstimate,
    /// How far that lies above the player's own rating at the time.
    pub above_own: RatingEstimate,
    /// The points that its moves cost.
    pub points_lost: f64,
    /// The points that others of the player's strength lose in the same positions.
    pub usual_points_lost: f64,
    #[serde(skip)]
    pub(super) strength: Strength,
}

/// One player's play in detail.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Portrait {
    /// The player.
    pub player: String,
    /// The rating of all their play.
    pub rating: RatingEstimate,
    /// By phase, opening, time left and game.
    pub parts: Vec<Part>,
    /// Their rating through time, if their games span half a year or more.
    pub career: Option<Career>,
    /// Their costliest mistakes.
    pub mistakes: Vec<Mistake>,
}

/// Some turns' strength, the points that they lost, and the usual loss.
type Share = (Strength, [f64; 2]);

fn strength(fit: &Fit, sums: &GameSums) -> Strength {
    let terms = Statistic::STRENGTH.terms(std::slice::from_ref(sums));
    let of_term = terms.iter().map(|term| Strength {
        turns: sums.turns,
        information: term.per_point,
        scored_at: term.per_point * term.rating.0,
        score: term.excess,
        variance: fit.variances.strength.parts(term).variance,
    });
    of_term.sum()
}

/// One game's share in each of its parts. `side` has the clocks that the `scored` turns lack.
fn shares(fit: &Fit, side: &Side, scored: &ScoredSide<'_>) -> Vec<((Facet, String), Share)> {
    let mut parts = IndexMap::<_, Vec<_>>::new();
    for (facet, _) in SPREADS {
        for (turn, own) in side.turns.iter().zip(&scored.turns) {
            parts.entry((facet, facet.of_turn(side, turn))).or_default().push(own);
        }
    }
    let share = |(key, turns): (_, Vec<&ScoredTurn<'_>>)| {
        let lost = turns.iter().fold([0.0; 2], |[lost, usual], own| {
            let costs = mistakes::costs(own);
            [
                lost + costs[own.turn.played],
                usual + costs.iter().zip(&own.p).map(|(cost, p)| cost * p).sum::<f64>(),
            ]
        });
        (key, (strength(fit, &GameSums::of_turns(scored, turns)), lost))
    };
    parts.into_iter().map(share).collect()
}

fn parts(shares: impl Iterator<Item = ((Facet, String), Share)>, whole: RatingEstimate) -> Vec<Part> {
    let mut grouped = IndexMap::<_, Vec<Share>>::new();
    shares.for_each(|(key, share)| grouped.entry(key).or_default().push(share));
    let of_facet = |(facet, spread): (Facet, f64)| {
        let own = grouped.iter().filter(|((own, _), _)| *own == facet);
        let mut parts = Vec::from_iter(own.map(|((_, value), shares)| {
            let strength: Strength = shares.iter().map(|(strength, _)| *strength).sum();
            let [points_lost, usual_points_lost] =
                [0, 1].map(|which| shares.iter().map(|(_, lost)| lost[which]).sum());
            let above_own = strength.pooled(spread);
            let pooled =
                RatingEstimate::new(strength.level() + above_own.rating, above_own.se.hypot(whole.se));
            Part {
                facet,
                value: value.clone(),
                turns: strength.turns,
                pooled,
                above_own,
                points_lost,
                usual_points_lost,
                strength,
            }
        }));
        match facet {
            Facet::Opening => parts.sort_by_key(|part| std::cmp::Reverse(part.turns)),
            _ => parts.sort_by_key(|part| facet.values().iter().position(|value| *value == part.value)),
        }
        parts
    };
    SPREADS.into_iter().flat_map(of_facet).collect()
}

impl Portrait {
    /// That of one player's `sides`. `None` if they have too few turns for a rating.
    pub(super) fn of(fit: &Fit, mut sides: Vec<Side>, filter: &Filter, peak: Stretch) -> Option<Portrait> {
        for side in &mut sides {
            side.turns = std::mem::take(&mut side.turns)
                .into_iter()
                .filter(|turn| filter.admits(side, turn))
                .collect();
        }
        let mut sides = Vec::from_iter(sides.iter().filter(|side| !side.turns.is_empty()));
        sort_as_played(&mut sides, |side| side);
        let untimed = Vec::from_iter(sides.iter().map(|side| fit.untimed(side)));
        let likelihood = RatingLikelihood::new(fit, &Vec::from_iter(&untimed));
        let rating = likelihood.rating()?;
        let scored =
            |game: usize, level: f64| scored_for_strength(fit.predictor(), &likelihood.games[game].1, level);

        let mut in_time =
            Vec::from_iter(sides.iter().zip(0..).filter_map(|(side, game)| Some((side.game.era()?, game))));
        in_time.sort_by(|a, b| a.0.middle().total_cmp(&b.0.middle()));
        let mut levels = vec![rating.rating; sides.len()];
        let dated = |levels: &[f64]| -> Vec<Dated> {
            let of = |&(date, game): &(_, usize)| Dated {
                date,
                strength: strength(fit, &GameSums::of(&scored(game, levels[game]))),
            };
            in_time.iter().par_map(of).collect()
        };
        let mut games = dated(&levels);
        let is_career = career::is_career(&games);
        for _ in (0..RESCORINGS).filter(|_| is_career) {
            for (near, (_, game)) in career::surroundings(&games).zip(&in_time) {
                // A few games far from any others say little of their time.
                let level =
                    Some(near).filter(|near| near.turns >= LEAST_TURNS).map(|near| near.rating().rating);
                levels[*game] = level
                    .map_or(rating.rating, |own| own.clamp(rating.rating - REACH, rating.rating + REACH));
            }
            games = dated(&levels);
        }

        let of_game = |game: usize| {
            let (side, scored) = (sides[game], scored(game, levels[game]));
            let mistakes = Vec::from_iter(scored.turns.iter().filter_map(|turn| Mistake::of(side, turn)));
            (shares(fit, side, &scored), mistakes)
        };
        let (shares, mistakes): (Vec<_>, Vec<_>) = (0..sides.len()).par_map(of_game).unzip();
        Some(Portrait {
            player: sides[0].label(),
            rating,
            parts: parts(shares.into_iter().flatten(), rating),
            career: is_career.then(|| Career::of(&games, sides.len() - games.len(), peak)),
            mistakes: Mistake::costliest(mistakes.concat()),
        })
    }

    pub(crate) fn has_clocks(&self) -> bool {
        self.by(Facet::TimeLeft).any(|part| part.value != NO_CLOCK)
    }

    /// Its parts by one facet.
    pub fn by(&self, facet: Facet) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.facet == facet)
    }
}
