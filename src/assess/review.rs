//! One game, move by move: the engine's choice, how likely people are to play it, and whether the move counted.

use shakmaty::{Chess, Move, san::SanPlus};

use super::{Assessment, GameResult};
use crate::analysis::{Analysed, Exclusion, Side, Spread, sort_as_played};
use crate::fit::Fit;
use crate::games::{Color, Game};
use crate::turn::CLIP;

/// Besides the engine's move and the one played, so many of the likeliest are shown.
const LIKELIEST: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub game: Game,
    /// The side of the player who is assessed.
    pub color: Color,
    /// Their rating, which may be from another of their games.
    pub rating: Option<u16>,
    /// The game's part in the assessment, unless it is left out of that.
    pub result: Option<GameResult>,
    /// One for each ply.
    pub moves: Vec<ReviewedMove>,
}

#[derive(Clone, Debug)]
pub(crate) struct ReviewedMove {
    /// The position before it.
    pub position: Chess,
    pub san: String,
    /// The engine's move, and then some others in its order. It is empty if the turn is not analysed.
    pub choices: Vec<Choice>,
    /// `None` for a side that is not reviewed.
    pub counted: Option<Result<(), Exclusion>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub chosen: Move,
    pub san: String,
    /// In centipawns for the mover.
    pub value: i16,
    /// The moves to mate, which are negative if the mover is mated.
    pub mate: Option<i16>,
    /// Whether the deep pass left the move out, so that its value rests on the wide one. A mate is sure at any depth.
    pub is_rough: bool,
    /// For people of the mover's rating. Only turns that count have one.
    pub probability: Option<f64>,
    pub is_played: bool,
}

fn choices(
    position: &Chess,
    played: Move,
    (moves, spread): &(Vec<Move>, Spread),
    p: Option<&[f64]>,
    mate: impl Fn(Move) -> Option<i16>,
) -> Vec<Choice> {
    let mut likeliest = Vec::from_iter(0..moves.len());
    p.inspect(|p| likeliest.sort_by(|&a, &b| p[b].total_cmp(&p[a])));
    likeliest.truncate(LIKELIEST);
    let shown =
        (0..moves.len()).filter(|index| *index == 0 || moves[*index] == played || likeliest.contains(index));
    let mate = |index: usize| mate(moves[index]).filter(|_| spread.values()[index].abs() == CLIP);
    let choice = |index: usize| Choice {
        chosen: moves[index],
        san: SanPlus::from_move(position.clone(), moves[index]).to_string(),
        value: spread.values()[index],
        mate: mate(index),
        is_rough: moves.len() > 1
            && mate(index).is_none()
            && usize::from(spread.deeper(index).deep_rank) >= spread.listed()
            && spread.deeper(index).candidate.is_none(),
        probability: p.map(|p| p[index]),
        is_played: moves[index] == played,
    };
    shown.map(choice).collect()
}

impl Review {
    /// Reviews one of the sides of an assessment, which `fit` made.
    pub fn of(games: &Analysed, side: &Side, found: &Assessment, fit: Option<&Fit>) -> Review {
        let fit = fit.filter(|_| found.fit.is_some());
        let standard = fit.and_then(|fit| found.assumptions.standard(fit, side));
        // Beside games with a rating, one without is not scored.
        let is_scored = found.fit.is_none() || standard.is_some();
        let review = |(ply, (position, offer)): (usize, (Chess, Option<_>))| {
            let (played, turn) = (side.game.moves[ply], side.turns.iter().find(|turn| turn.ply == ply));
            let p = turn.zip(fit.zip(standard)).map(|(turn, (fit, standard))| {
                fit.predictor().predict(&turn.situation, fit.scorable(standard.centre().into()).rating)
            });
            let reason = side.left_out.iter().find(|(own, _)| *own == ply).map(|&(_, reason)| Err(reason));
            ReviewedMove {
                san: SanPlus::from_move(position.clone(), played).to_string(),
                choices: offer
                    .map(|offer| {
                        choices(&position, played, &offer, p.as_deref(), |chosen| {
                            games.mate(side.game_index, ply, chosen)
                        })
                    })
                    .unwrap_or_default(),
                counted: turn.filter(|_| is_scored).map(|_| Ok(())).or(reason),
                position,
            }
        };
        let plies = side.game.positions().into_iter().zip(games.spreads(side.game_index));
        let result = found.by_game.iter().find(|game| game.side == side.index());
        Review {
            game: side.game.clone(),
            color: side.color,
            rating: side.rating().map(|rating| rating as u16),
            result: result.cloned(),
            moves: plies.enumerate().map(review).collect(),
        }
    }

    /// Reviews all the sides of an assessment, in the order of play.
    pub fn of_all(games: &Analysed, sides: &[Side], found: &Assessment, fit: Option<&Fit>) -> Vec<Review> {
        let mut sides = Vec::from_iter(sides);
        sort_as_played(&mut sides, |&side| side);
        sides.into_iter().map(|side| Review::of(games, side, found, fit)).collect()
    }

    /// Adds what a review of the other side has of its moves.
    pub fn add(&mut self, opponent: Review) {
        let theirs = self.moves.iter_mut().zip(opponent.moves).filter(|(_, other)| other.counted.is_some());
        theirs.for_each(|(own, other)| *own = other);
    }

    /// The value of the position after a ply, in centipawns for White. The next turn's search is the better guide, if
    /// it was deep.
    pub fn value_after(&self, ply: usize) -> Option<i16> {
        let for_white = |choice: &Choice, ply: usize| choice.value * self.game.mover(ply).pick(1, -1);
        let reply = self.moves.get(ply + 1).and_then(ReviewedMove::engines_choice);
        reply.map(|best| for_white(best, ply + 1)).or_else(|| Some(for_white(self.moves[ply].played()?, ply)))
    }

    /// The same as moves to mate, which are negative if Black mates, and 0 after the mate itself.
    pub fn mate_after(&self, ply: usize) -> Option<i16> {
        match self.moves.get(ply + 1).and_then(ReviewedMove::engines_choice) {
            Some(best) => Some(best.mate? * self.game.mover(ply + 1).pick(1, -1)),
            None => self.moves[ply]
                .played()?
                .mate
                .map(|own| (own - i16::from(own > 0)) * self.game.mover(ply).pick(1, -1)),
        }
    }
}

impl ReviewedMove {
    pub fn played(&self) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.is_played)
    }

    /// The engine's move, unless there was no deep pass. The wide one alone can be wrong by several pawns.
    pub fn engines_choice(&self) -> Option<&Choice> {
        self.choices.first().filter(|best| !best.is_rough)
    }

    pub fn is_match(&self) -> bool {
        self.engines_choice().is_some_and(|best| best.is_played)
    }
}
