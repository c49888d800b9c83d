//! A closer look at one assessment: what it rests on, and what it could have shown. It makes the changes that a
//! player's defence would try.

use serde::Serialize;

use super::Assessment;
use super::surprises::{self, Surprise};
use crate::analysis::Side;
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::scoring::NOTABLE_Z;
use crate::scoring::definitions::Scores;
use crate::scoring::predictor::SideForecast;
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;
use crate::stats::moments::weighted_sum;

pub(crate) const TELLING_MOVES: usize = 3;
/// Where the opening is cut later, this is the first move that counts.
pub(crate) const LATER_FIRST_MOVE: u32 = 16;

/// How firm an overall z is, and how much assistance these games could have revealed. A z is `None` if too few turns
/// would be left for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sensitivity {
    /// z, had the player been rated 100 points higher; `None` if that is outside the fit's ratings.
    pub z_plus_100: Option<f64>,
    /// z, had the player been rated 200 points higher; `None` if that is outside the fit's ratings.
    pub z_plus_200: Option<f64>,
    /// How many more rating points would bring z down to 2.5: 0 if it is no higher, and `None` if no person's rating would.
    pub points_to_explain: Option<f64>,
    /// z without the game that raises it most.
    pub z_without_best_game: Option<f64>,
    /// The title of that game.
    pub best_game: Option<String>,
    /// z without the game that lowers it most.
    pub z_without_worst_game: Option<f64>,
    /// The title of that game.
    pub worst_game: Option<String>,
    /// z without the three moves that raise it most.
    pub z_without_telling_moves: Option<f64>,
    /// z of the turns from move 16 on.
    pub z_from_move_16: Option<f64>,
    /// The z under another engine, if its values are at hand.
    pub other_engine: Option<OtherEngine>,
    /// The games that were complained of and the others, if any are marked.
    pub complaint: Option<Complaint>,
    /// The share of moves that an ordinary player would have to take from an engine to pass the
    /// threshold half the time. Above 1, even every move would not do.
    pub least_visible_share: f64,
    /// The assisting engine that `least_visible_share` assumes. `None` means the judge itself, which is
    /// easier to detect than any other engine.
    pub assistant: Option<String>,
    pub(crate) surprises: Vec<Surprise>,
}

/// The z of the same games under another engine.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OtherEngine {
    /// That engine and its plan.
    pub judge: String,
    /// The overall z.
    pub z: f64,
}

/// The games that were complained of, tested apart from the others. Only the others were not picked for looking odd.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Complaint {
    /// How many were complained of.
    pub games: usize,
    /// Their z.
    pub z: Option<f64>,
    /// How many were not.
    pub other_games: usize,
    /// Their z.
    pub other_z: Option<f64>,
    /// How firm that is, if there is one.
    #[serde(rename = "other_scrutiny")]
    pub other_sensitivity: Option<Box<Sensitivity>>,
}

/// A player's games that have turns, ready to be scored at any rating.
struct Games<'a> {
    fit: &'a Fit,
    forecasts: Vec<(&'a Side, SideForecast<'a>)>,
    standards: Vec<Standard>,
}

fn sums(scored: &[ScoredSide<'_>]) -> Vec<GameSums> {
    scored.iter().map(GameSums::of).collect()
}

impl<'a> Games<'a> {
    /// For a player who is stronger by these points.
    fn scored(&self, bonus: f64) -> Vec<ScoredSide<'a>> {
        let score = |((_, forecast), standard): (&(_, SideForecast<'a>), &Standard)| {
            ScoredSide::new(self.fit.predictor(), forecast, self.fit.scorable(standard.raised(bonus)))
        };
        self.forecasts.iter().zip(&self.standards).par_map(score).collect()
    }

    fn z(&self, bonus: f64) -> Option<f64> {
        self.fit.overall().z_if_enough(&sums(&self.scored(bonus)))
    }

    fn z_plus(&self, bonus: f64) -> Option<f64> {
        let is_covered = self.standards.iter().all(|standard| self.fit.covers(standard.centre().0 + bonus));
        is_covered.then(|| self.z(bonus))?
    }

    /// Goes up in steps of 100 points, and takes z to be linear within each.
    fn points_to_explain(&self, mut z: f64) -> Option<f64> {
        let highest = self.standards.iter().map(|standard| standard.centre().0).fold(f64::MIN, f64::max);
        let (room, mut bonus) = (ModelRating(f64::MAX).among_people().0 - highest, 0.0);
        while z > NOTABLE_Z {
            let next = Some(room.min(bonus + 100.0)).filter(|&next| next > bonus)?;
            let lower = self.z(next)?;
            if lower <= NOTABLE_Z {
                return Some(bonus + (next - bonus) * (z - NOTABLE_Z) / (z - lower));
            }
            (bonus, z) = (next, lower);
        }
        Some(0.0)
    }
}

fn without_telling_moves(scored: &[ScoredSide<'_>], weights: &Scores) -> Vec<GameSums> {
    let excess = |ScoredTurn { turn, p, scores, .. }: &ScoredTurn<'_>| {
        weights.dot(&(scores[turn.played] - weighted_sum(p, scores)))
    };
    let mut telling = Vec::from_iter(scored.iter().flat_map(|side| &side.turns));
    telling.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    let is_kept = |own: &&ScoredTurn<'_>| {
        telling.iter().take(TELLING_MOVES).all(|other| !std::ptr::eq(own.turn, other.turn))
    };
    scored.iter().map(|side| GameSums::of_turns(side, side.turns.iter().filter(is_kept))).collect()
}

impl Sensitivity {
    /// The sensitivity of an assessment that has a z, given all its sides.
    pub(crate) fn of(
        fit: &Fit,
        all: &[&Side],
        found: &Assessment,
        is_complained: &dyn Fn(&Side) -> bool,
    ) -> Sensitivity {
        let (sides, standards): (Vec<&Side>, Vec<Standard>) = all
            .iter()
            .copied()
            .filter(|side| !side.turns.is_empty())
            .filter_map(|side| Some((side, found.assumptions.standard(fit, side)?)))
            .unzip();
        let mut own = Games { fit, forecasts: RatingLikelihood::new(fit, &sides).games, standards };
        let (overall, scored) = (fit.overall(), own.scored(0.0));
        let games = sums(&scored);
        let z_of = |is_kept: &dyn Fn(usize) -> bool| {
            overall.z_if_enough(&Vec::from_iter(
                (0..games.len()).filter(|&index| is_kept(index)).map(|index| games[index].clone()),
            ))
        };
        let without =
            (0..games.len()).map(|game| Some((z_of(&|index| index != game)?, sides[game].game.title())));
        let mut without = Option::<Vec<_>>::from_iter(without).unwrap_or_default();
        without.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(z_without_best_game, best_game), (z_without_worst_game, worst_game)] =
            [without.first(), without.last()].map(|found| found.cloned().unzip());
        let others = Vec::from_iter(all.iter().copied().filter(|side| !is_complained(side)));
        let complaint = (others.len() < all.len()).then(|| {
            let other_z = z_of(&|index| !is_complained(sides[index]));
            Complaint {
                games: all.len() - others.len(),
                z: z_of(&|index| is_complained(sides[index])),
                other_games: others.len(),
                other_z,
                other_sensitivity: other_z.map(|_| Sensitivity::of(fit, &others, found, &|_| false).into()),
            }
        });

        // The expected sum is linear in the share of moves replaced, so the gain from replacing
        // all gives its slope.
        let gain = |ScoredTurn { p, q, scores, .. }: &ScoredTurn<'_>| {
            q.as_ref().map_or(scores[0], |q| weighted_sum(q, scores)) - weighted_sum(p, scores)
        };
        let gain: Scores = scored.iter().flat_map(|side| &side.turns).map(gain).sum();
        let (null, weights) = (overall.null_distribution(&games), overall.weights(&games));
        let ([z_plus_100, z_plus_200], points_to_explain) =
            ([100.0, 200.0].map(|bonus| own.z_plus(bonus)), own.points_to_explain(overall.z(&games)));
        for (_, side) in &mut own.forecasts {
            side.turns.retain(|(turn, _)| turn.situation.move_number() >= LATER_FIRST_MOVE);
        }
        Sensitivity {
            z_plus_100,
            z_plus_200,
            points_to_explain,
            z_without_best_game,
            best_game,
            z_without_worst_game,
            worst_game,
            z_without_telling_moves: overall.z_if_enough(&without_telling_moves(&scored, &weights)),
            z_from_move_16: own.z(0.0),
            other_engine: None,
            complaint,
            least_visible_share: (null.excess(NOTABLE_Z) - null.mean) / weights.dot(&gain),
            assistant: fit.engine_moves.as_ref().map(|model| model.engine.clone()),
            surprises: surprises::of(&sides, &scored),
        }
    }
}
