//! The engine's moves that were played although people seldom play them.

use serde::Serialize;
use shakmaty::Chess;

use crate::analysis::{Side, SideIndex};
use crate::games::{Color, notation};
use crate::scoring::side::{ScoredSide, ScoredTurn};

const SURPRISES: usize = 6;
const RIVALS: usize = 4;
/// In centipawns: the least lead over the likeliest other move, and the most advantage for either side.
const LEAST_LEAD: i16 = 10;
const MOST_ADVANTAGE: i16 = 300;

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
    #[serde(skip)]
    pub turn: (SideIndex, usize),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ShownMove {
    pub san: String,
    pub value: i16,
    pub probability: f64,
}

pub(super) fn of(sides: &[&Side], scored: &[ScoredSide<'_>]) -> Vec<Surprise> {
    let turns = sides
        .iter()
        .zip(scored)
        .flat_map(|(&side, scored)| scored.turns.iter().map(move |turn| (side, turn)));
    // It is no feat to pick one of several moves that are about as good as each other, or that all win.
    let is_feat = |ScoredTurn { turn, p, .. }: &ScoredTurn<'_>| {
        let rival = (1..p.len()).max_by(|&a, &b| p[a].total_cmp(&p[b]));
        let (values, best) = (turn.spread().values(), turn.spread().best());
        turn.played == 0
            && best.abs() <= MOST_ADVANTAGE
            && rival.is_some_and(|rival| values[rival] <= best - LEAST_LEAD)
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
            turn: (side.index(), turn.ply),
        }
    };
    matched.iter().take(SURPRISES).map(surprise).collect()
}
