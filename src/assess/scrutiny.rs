//! A closer look at one assessment: what it rests on, and what it could have shown.

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Chess;

use super::Premises;
use super::assessment::LEAST_TURNS;
use super::null::NOTABLE_Z;
use crate::analysis::{Side, Turn};
use crate::fit::Fit;
use crate::fit::evidence::{Evidence, Sums, mean};
use crate::fit::sheet::{Row, Sheet};
use crate::games::{Color, notation};

const SURPRISES: usize = 6;
const RIVALS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Scrutiny {
    /// z, had the player been rated 100 and 200 points higher; `None` beyond the fit.
    pub z_plus_100: Option<f64>,
    pub z_plus_200: Option<f64>,
    /// z without the game that raises it most; `None` if too few turns would be left.
    pub z_without_best_game: Option<f64>,
    pub best_game: Option<String>,
    /// The share of moves that an ordinary player would have to take from an engine to pass the
    /// threshold half the time. Above 1, even every move would not do.
    pub least_visible_share: f64,
    /// The engine that this supposes. Without one it is the judge itself, and any other would show less.
    pub assistant: Option<String>,
    /// The engine's moves that were played although people seldom play them.
    pub surprises: Vec<Surprise>,
}

#[derive(Serialize)]
pub(crate) struct Surprise {
    pub game: String,
    pub color: Color,
    pub number: String,
    /// The move played, then the likeliest others.
    pub moves: Vec<Candidate>,
    #[serde(skip)]
    pub position: Chess,
    #[serde(skip)]
    pub played: shakmaty::Move,
}

#[derive(Serialize)]
pub(crate) struct Candidate {
    pub san: String,
    pub value: i16,
    pub probability: f64,
}

impl Scrutiny {
    /// For sides whose assessment under these premises has a z.
    pub fn of(fit: &Fit, sides: &[Side], premises: Premises) -> Scrutiny {
        let premises = premises.with_age(sides.iter().map(Side::seat));
        let rated: Vec<(&Side, f64)> = sides
            .iter()
            .filter(|side| !side.turns.is_empty())
            .filter_map(|side| Some((side, premises.rating_of(side.seat())?)))
            .collect();
        let sheets = |bonus: f64| -> Vec<Sheet<'_>> {
            rated.par_iter().map(|(side, rating)| Sheet::new(&fit.predictor, side, rating + bonus)).collect()
        };
        let evidence = |sheets: &[Sheet<'_>]| sheets.iter().map(Sheet::evidence).collect::<Vec<_>>();
        let (headline, noise) = (fit.headline(), fit.noise(fit.headline()).widened(premises.extra_doubt()));
        let z = |games: &[Evidence]| noise.z(&headline.terms(games));
        let z_plus = |bonus: f64| {
            rated.iter().all(|(_, rating)| fit.covers(rating + bonus)).then(|| z(&evidence(&sheets(bonus))))
        };

        let sheets = sheets(0.0);
        let games = evidence(&sheets);
        let without = |index: usize| {
            let rest = [&games[..index], &games[index + 1..]].concat();
            (rest.iter().map(|game| game.turns).sum::<usize>() >= LEAST_TURNS)
                .then(|| (z(&rest), rated[index].0.game.title()))
        };
        let lowest = (0..games.len())
            .map(without)
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)));
        let (z_without_best_game, best_game) = lowest.unzip();

        // The sum is linear in the share of moves replaced, so replacing all fixes the whole line.
        let gain = |row: &Row| {
            row.q.as_ref().map_or(Sums::from(row.scores[0]), |q| mean(q, &row.scores))
                - mean(&row.p, &row.scores)
        };
        let gain: Sums = sheets.iter().flat_map(|sheet| &sheet.rows).map(gain).sum();
        let scatter = noise.scatter(&headline.terms(&games));
        Scrutiny {
            z_plus_100: z_plus(100.0),
            z_plus_200: z_plus(200.0),
            z_without_best_game,
            best_game,
            least_visible_share: (scatter.excess(NOTABLE_Z) - scatter.mean)
                / headline.weights(&games).dot(&gain),
            assistant: fit.predictor.assistant.as_ref().map(|assistant| assistant.engine.clone()),
            surprises: surprises(&sheets),
        }
    }
}

fn surprises(sheets: &[Sheet<'_>]) -> Vec<Surprise> {
    let turns = sheets.iter().flat_map(|Sheet { side, rows, .. }| {
        rows.iter().zip(&side.turns).map(|(row, turn)| (&row.p, *side, turn))
    });
    let mut matched: Vec<_> = turns.filter(|(.., turn)| turn.played == 0).collect();
    matched.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let surprise = |(p, side, turn): &(&Vec<f64>, &Side, &Turn)| {
        let (situation, san) = (&turn.situation, turn.situation.san());
        let mut order: Vec<usize> = (0..p.len()).collect();
        order[1..].sort_by(|&a, &b| p[b].total_cmp(&p[a]));
        let option = |&index: &usize| Candidate {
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
