//! A closer look at one assessment: what it rests on, and what it could have shown.

use serde::Serialize;
use shakmaty::Chess;

use super::Assumptions;
use crate::analysis::Side;
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::games::{Color, notation};
use crate::parallel::Parallel;
use crate::scoring::NOTABLE_Z;
use crate::scoring::definitions::Scores;
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;
use crate::stats::moments::weighted_sum;

const SURPRISES: usize = 6;
const RIVALS: usize = 4;

/// How firm an overall z is, and how much assistance these games could have revealed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sensitivity {
    /// z, had the player been rated 100 points higher; `None` if that is outside the fit's ratings.
    pub z_plus_100: Option<f64>,
    /// z, had the player been rated 200 points higher; `None` if that is outside the fit's ratings.
    pub z_plus_200: Option<f64>,
    /// z without the game that raises it most; `None` if too few turns would be left.
    pub z_without_best_game: Option<f64>,
    /// The title of the game that raises z most.
    pub best_game: Option<String>,
    /// The share of moves that an ordinary player would have to take from an engine to pass the
    /// threshold half the time. Above 1, even every move would not do.
    pub least_visible_share: f64,
    /// The assisting engine that `least_visible_share` assumes. `None` means the judge itself, which is
    /// easier to detect than any other engine.
    pub assistant: Option<String>,
    /// The engine's moves that were played although people seldom play them.
    pub(crate) surprises: Vec<Surprise>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Surprise {
    pub game: String,
    pub color: Color,
    pub number: String,
    /// The move played, then the likeliest others.
    pub moves: Vec<ShownMove>,
    #[serde(skip)]
    pub position: Chess,
    #[serde(skip)]
    pub played: shakmaty::Move,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ShownMove {
    pub san: String,
    pub value: i16,
    pub probability: f64,
}

impl Sensitivity {
    /// The sensitivity of an assessment that has a z, given its sides and assumptions.
    pub(crate) fn of(fit: &Fit, sides: &[Side], assumptions: &Assumptions) -> Sensitivity {
        let (sides, standards): (Vec<&Side>, Vec<Standard>) = sides
            .iter()
            .filter(|side| !side.turns.is_empty())
            .filter_map(|side| Some((side, assumptions.standard(fit, side)?)))
            .unzip();
        let forecasts = RatingLikelihood::new(fit, &sides).games;
        let scored_at = |bonus: f64| -> Vec<ScoredSide<'_>> {
            forecasts
                .iter()
                .zip(&standards)
                .par_map(|((_, forecast), standard)| {
                    ScoredSide::new(fit.predictor(), forecast, standard.raised(bonus))
                })
                .collect()
        };
        let sums = |scored: &[ScoredSide<'_>]| scored.iter().map(GameSums::of).collect::<Vec<_>>();
        let overall = fit.overall();
        let z_plus = |bonus: f64| {
            standards
                .iter()
                .all(|standard| fit.covers(standard.centre().0 + bonus))
                .then(|| overall.z(&sums(&scored_at(bonus))))
        };

        let scored = scored_at(0.0);
        let games = sums(&scored);
        let without = |index: usize| {
            let rest = [&games[..index], &games[index + 1..]].concat();
            Some((overall.z_if_enough(&rest)?, sides[index].game.title()))
        };
        let lowest = (0..games.len())
            .map(without)
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)));
        let (z_without_best_game, best_game) = lowest.unzip();

        // The expected sum is linear in the share of moves replaced, so the gain from replacing
        // all gives its slope.
        let gain = |ScoredTurn { p, q, scores, .. }: &ScoredTurn<'_>| {
            q.as_ref().map_or(scores[0], |q| weighted_sum(q, scores)) - weighted_sum(p, scores)
        };
        let gain: Scores = scored.iter().flat_map(|side| &side.turns).map(gain).sum();
        let null = overall.null_distribution(&games);
        Sensitivity {
            z_plus_100: z_plus(100.0),
            z_plus_200: z_plus(200.0),
            z_without_best_game,
            best_game,
            least_visible_share: (null.excess(NOTABLE_Z) - null.mean) / overall.weights(&games).dot(&gain),
            assistant: fit.engine_moves.as_ref().map(|model| model.engine.clone()),
            surprises: surprises(&sides, &scored),
        }
    }
}

fn surprises(sides: &[&Side], scored: &[ScoredSide<'_>]) -> Vec<Surprise> {
    let turns = sides
        .iter()
        .zip(scored)
        .flat_map(|(&side, scored)| scored.turns.iter().map(move |turn| (side, turn)));
    // It is no feat to pick one of several moves that are as good as each other.
    let is_feat = |ScoredTurn { turn, p, .. }: &ScoredTurn<'_>| {
        let rival = (1..p.len()).max_by(|&a, &b| p[a].total_cmp(&p[b]));
        turn.played == 0 && rival.is_some_and(|rival| turn.spread().values()[rival] < turn.spread().best())
    };
    let mut matched: Vec<_> = turns.filter(|(_, scored)| is_feat(scored)).collect();
    matched.sort_by(|a, b| a.1.p[0].total_cmp(&b.1.p[0]));
    let surprise = |(side, ScoredTurn { p, turn, .. }): &(&Side, &ScoredTurn<'_>)| {
        let (situation, san) = (&turn.situation, turn.situation.san());
        let mut order: Vec<usize> = (0..p.len()).collect();
        order[1..].sort_by(|&a, &b| p[b].total_cmp(&p[a]));
        let option = |&index: &usize| ShownMove {
            san: san[index].clone(),
            value: turn.spread().values()[index],
            probability: p[index],
        };
        Surprise {
            game: side.game.title(),
            color: side.color,
            number: notation::move_number(&situation.position),
            moves: order.iter().take(RIVALS).map(option).collect(),
            position: situation.position.clone(),
            played: situation.moves[0],
        }
    };
    matched.iter().take(SURPRISES).map(surprise).collect()
}
