//! What a page shows of one game, and of one position.

use minijinja::{Value, context, value::Serde};
use shakmaty::{CastlingMode, Chess, File, Move, Position, Rank, Square, uci::UciMove};

use super::inline::inline;
use crate::assess::review::{Choice, Review, ReviewedMove};
use crate::assess::surprises::Surprise;
use crate::games::{Color, notation};
use crate::report::{moves, plot};

/// An engine's move is marked as rare if fewer people than this play it.
const RARE: f64 = 0.15;

/// The 64 squares as this side sees them, from the top left.
fn squares(side: Color) -> Vec<Square> {
    let mut squares = Vec::from_iter(
        Rank::ALL.iter().rev().flat_map(|&rank| File::ALL.map(|file| Square::from_coords(file, rank))),
    );
    if side == Color::Black {
        squares.reverse();
    }
    squares
}

/// The squares that a move is from and to, as in `e1 g1`.
pub(super) fn ends(played: Move) -> String {
    match played.to_uci(CastlingMode::Standard) {
        UciMove::Normal { from, to, .. } => format!("{from} {to}"),
        _ => String::new(),
    }
}

pub(super) fn board(position: &Chess, side: Color, marked: &str) -> Vec<Value> {
    let square = |square: Square| {
        let piece = position.board().piece_at(square);
        context! {
            name => square.to_string(),
            dark => square.is_dark(),
            moved => marked.contains(&square.to_string()),
            white => piece.is_some_and(|piece| piece.color.is_white()),
            piece => piece.map_or("", |piece| ["♟", "♞", "♝", "♜", "♛", "♚"][piece.role as usize - 1]),
        }
    };
    squares(side).into_iter().map(square).collect()
}

/// The `reviews` say which of its moves are mates.
pub(super) fn surprise(found: &Surprise, reviews: &[Review]) -> Value {
    let (side, ply) = found.turn;
    let review =
        reviews.iter().find(|review| review.result.as_ref().is_some_and(|result| result.side == side));
    let shown = found.moves.iter().map(|own| {
        let choice = review.and_then(|review| review.moves[ply].choices.iter().find(|choice| choice.san == own.san));
        context! { san => &own.san, value => moves::value(own.value, choice.and_then(|own| own.mate)), probability => own.probability }
    });
    let board = board(&found.position, found.color, &ends(found.played));
    context! { board, game => &found.game, number => &found.number, moves => Vec::from_iter(shown) }
}

/// A move as a list of moves has it.
fn listed(review: &Review, ply: usize) -> Value {
    let (reviewed, mover) = (&review.moves[ply], review.game.mover(ply));
    let counts = reviewed.counted == Some(Ok(()));
    let people = reviewed.played().and_then(|played| played.probability);
    context! {
        number => notation::move_number(&reviewed.position),
        san => &reviewed.san,
        is_white => mover == Color::White,
        is_own => mover == review.color,
        counts,
        is_match => reviewed.is_match(),
        people => people.map(moves::share),
        is_rare => counts && reviewed.is_match() && people.is_some_and(|share| share < RARE),
    }
}

fn heading(Review { game, color, rating, .. }: &Review) -> Value {
    let rating = |side| if side == *color { *rating } else { game.rating(side) };
    let side =
        |side| context! { name => game.name(side), rating => rating(side), fide_id => game.fide_id(side) };
    context! {
        white => side(Color::White),
        black => side(Color::Black),
        color => Serde(color),
        event => game.event(),
        round => game.round_label(),
        date => game.date().map(|date| date.to_string()),
        result => game.result().replace("1/2", "½"),
        start => game.tag("FEN"),
        clock_fault => game.clock_fault(),
    }
}

fn plots(review: &Review) -> anyhow::Result<Value> {
    let is_analysed = review.moves.iter().any(|reviewed| !reviewed.choices.is_empty());
    Ok(context! {
        value_plot => is_analysed.then(|| inline(plot::values(review))).transpose()?,
        time_plot => plot::times(review).map(inline).transpose()?,
    })
}

/// A game as a dossier has it.
pub(super) fn in_print(review: &Review, is_complained: bool) -> anyhow::Result<Value> {
    let moves = Vec::from_iter((0..review.moves.len()).map(|ply| listed(review, ply)));
    Ok(context! { moves, is_complained, plots => plots(review)?, ..heading(review) })
}

/// A game to step through.
pub(crate) fn view(review: &Review) -> anyhow::Result<Value> {
    let (game, positions) = (&review.game, review.game.positions());
    let pieces = |position: &Chess| -> String {
        squares(review.color)
            .into_iter()
            .map(|square| position.board().piece_at(square).map_or('.', |piece| piece.char()))
            .collect()
    };
    let choice = |choice: &Choice| {
        context! { san => &choice.san, value => moves::value(choice.value, choice.mate), is_rough => choice.is_rough, people => choice.probability.map(moves::share), is_played => choice.is_played }
    };
    let step = |(ply, reviewed): (usize, &ReviewedMove)| {
        context! {
            mover => game.name(game.mover(ply)),
            pieces => pieces(&positions[ply + 1]),
            ends => ends(game.moves[ply]),
            engines_ends => reviewed.engines_choice().filter(|best| !best.is_played).map(|best| ends(best.chosen)),
            choices => Vec::from_iter(reviewed.choices.iter().filter(|_| reviewed.engines_choice().is_some()).map(choice)),
            text => moves::describe(reviewed),
            spent => game.clocks.spent(ply).map(moves::duration),
            left => game.clocks.left(ply).map(moves::duration),
            ..listed(review, ply)
        }
    };
    Ok(context! {
        board => board(&positions[0], review.color, ""),
        pieces => pieces(&positions[0]),
        moves => Vec::from_iter(review.moves.iter().enumerate().map(step)),
        plots => plots(review)?,
        summary => moves::summary(review),
        axis => plot::GAME_AXIS,
        problems => Vec::from_iter(game.problems().iter().map(super::remedy::view)),
        ..heading(review)
    })
}
