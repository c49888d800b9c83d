//! What a page shows of intrinsic ratings.

use minijinja::{Value, context, value::Serde};

use super::game::{board, ends};
use super::inline::inline;
use crate::rate::{Mistake, Portrait, Ratings};
use crate::report::answers::ratings as answers;
use crate::report::{plot, portrait, ratings};

fn mistake(found: &Mistake) -> Value {
    let (position, color, played) = &found.on_board;
    context! { board => board(position, *color, &ends(*played)), text => answers::mistake(found), ..Value::from(Serde(found)) }
}

/// What the template `ratings-body.html` needs.
pub(crate) fn view(found: &Ratings, with_regan: bool) -> anyhow::Result<Value> {
    let (header, alignment, rows) = ratings::cells(found, with_regan);
    let figure = |plot::Figure { name, portrait, svg }| Ok(context! { name, portrait, svg => inline(svg)? });
    let portrait = |own: &Portrait| {
        context! {
            player => &own.player,
            weakness => answers::weakness(own),
            tables => Serde(portrait::of_parts(own, found.head_to_head.is_none())),
            mistakes => Vec::from_iter(own.mistakes.iter().map(mistake)),
        }
    };
    Ok(context! {
        title => answers::title(found),
        headline => answers::headline(found),
        answers => answers::answers(found),
        header,
        alignment,
        rows,
        notes => ratings::notes(found, with_regan, ToString::to_string),
        figures => plot::ratings(found).into_iter().map(figure).collect::<anyhow::Result<Vec<_>>>()?,
        games => Serde(found.head_to_head.as_ref().map(portrait::of_match)),
        portraits => Vec::from_iter(found.portraits.iter().filter(|_| found.is_by_player()).map(portrait)),
        pooled => portrait::POOLED,
        limits => ratings::LIMITS,
    })
}
