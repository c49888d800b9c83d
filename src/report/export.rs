//! One flat row for each legal move of each turn that counts. See `docs/formats.md`.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;
use shakmaty::{EnPassantMode, fen::Fen};

use super::spreadsheet::{self, Row};
use crate::analysis::{Side, Turn};
use crate::fit::{Fit, predictor::Predictor};
use crate::model::{Scale, scores::MAX_SWING, scores::swings};

const SIDES_AT_ONCE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Csv,
    /// One array of objects.
    Json,
    JsonLines,
}

impl Format {
    pub fn of(path: &Path) -> Option<Format> {
        match super::file::format(path).as_str() {
            "csv" => Some(Format::Csv),
            "json" => Some(Format::Json),
            "jsonl" | "ndjson" => Some(Format::JsonLines),
            _ => None,
        }
    }
}

pub(crate) struct Export<'a> {
    pub sides: &'a [Side],
    /// Without one, probabilities are left empty.
    pub basis: Option<(&'a Predictor, Option<&'a Fit>)>,
    pub rating: Option<u16>,
}

impl Export<'_> {
    fn rating(&self, side: &Side) -> Option<f64> {
        self.rating.map(f64::from).or(side.rating)
    }

    fn scaled_rating(&self, side: &Side) -> Option<f64> {
        self.rating(side).map(|rating| side.scaled(rating))
    }

    /// The predictor, if it speaks for this side's rating.
    pub fn predictor(&self, side: &Side) -> Option<&Predictor> {
        let (predictor, fit) = self.basis?;
        fit.is_none_or(|fit| self.scaled_rating(side).is_some_and(|rating| fit.covers(rating)))
            .then_some(predictor)
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let mut first = true;
        for batch in self.sides.chunks(SIDES_AT_ONCE) {
            let rows: Vec<Row> = batch
                .par_iter()
                .flat_map_iter(|side| side.turns.iter().flat_map(|turn| self.rows(side, turn)))
                .collect();
            if format == Format::Csv {
                spreadsheet::write(&rows, first, out)?;
                first &= rows.is_empty();
                continue;
            }
            for row in &rows {
                let opening = if std::mem::take(&mut first) { "[" } else { "," };
                writeln!(
                    out,
                    "{}{}",
                    if format == Format::Json { opening } else { "" },
                    serde_json::to_string(row)?
                )?;
            }
        }
        if format == Format::Json { writeln!(out, "]") } else { Ok(()) }
    }

    fn rows(&self, side: &Side, turn: &Turn) -> Vec<Row> {
        let (situation, spread, rating) = (&turn.situation, turn.spread(), self.rating(side));
        let scale = self.basis.map_or(Scale::log(), |(predictor, _)| predictor.scale());
        let scaled = self.scaled_rating(side).unwrap_or_default();
        let p = self.predictor(side).map(|predictor| predictor.forecast(situation).at(scaled));
        let (swings, fen) = (
            swings(spread, scale, MAX_SWING),
            Fen::from_position(&situation.position, EnPassantMode::Legal).to_string(),
        );
        let row = |(index, (uci, san)): (usize, (String, String))| {
            let cells = [
                ("game", json!(side.game_index + 1)),
                ("event", json!(side.game.event())),
                ("round", json!(side.game.round_label())),
                ("player", json!(side.player)),
                ("rating", json!(rating.map(|rating| rating as u16))),
                ("color", json!(side.color)),
                ("ply", json!(turn.ply)),
                ("move_number", json!(situation.move_number())),
                ("fen", json!(fen)),
                ("rank", json!(index + 1)),
                ("move", json!(uci)),
                ("san", json!(san)),
                ("played", json!(u8::from(index == turn.played))),
                ("value", json!(spread.values()[index])),
                ("delta", json!(scale.loss(spread.best(), spread.values()[index]))),
                ("swing", json!(swings[index])),
                ("probability", json!(p.as_ref().map(|p| p[index]))),
            ];
            let by_depth = (1..=spread.deep_depth())
                .map(|depth| (format!("value_{depth}"), json!(spread.at_depth(depth)[index])));
            let clocks = [
                ("time_left", side.game.time_left(turn.ply)),
                ("time_spent", side.game.time_spent(turn.ply)),
            ];
            let clocks =
                clocks.map(|(name, time)| (name.to_owned(), json!(time.map(|time| time.as_secs_f64()))));
            cells
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .chain(by_depth)
                .chain(clocks)
                .collect()
        };
        situation.uci().into_iter().zip(situation.san()).enumerate().map(row).collect()
    }
}
