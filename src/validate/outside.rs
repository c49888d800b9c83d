//! The move probabilities of a model from elsewhere, given as a table. See "Outside models" in `docs/research.md`.

use std::collections::HashMap;
use std::io::Read;

use serde::Serialize;

use super::accuracy::Figure;
use super::prediction::{TurnKey, TurnScore, key};
use crate::analysis::{Side, Turn};

const COLUMNS: [&str; 4] = ["game", "ply", "move", "probability"];
/// No move is taken to be less likely than this, so that one surprise cannot make the log-loss infinite.
const FLOOR: f64 = 1e-6;
/// How far rounding may take a turn's total from 1.
const ROUNDING: f64 = 0.02;

pub(crate) struct OutsideModel {
    pub name: String,
    /// In the order of each turn's spread.
    probabilities: HashMap<TurnKey, Vec<f64>>,
}

/// An outside model beside the one that is validated, on the turns that both have.
#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub model: String,
    pub turns: usize,
    pub log_loss: Figure,
    pub top1: Figure,
    pub own_log_loss: Figure,
    pub own_top1: Figure,
    /// The outside model's figure less our own.
    pub log_loss_change: Figure,
    pub top1_change: Figure,
}

/// Shares what is left of 1 among the moves that are not listed.
fn complete(listed: Vec<Option<f64>>) -> Result<Vec<f64>, f64> {
    let (total, unlisted) =
        (listed.iter().flatten().sum::<f64>(), listed.iter().filter(|p| p.is_none()).count());
    if total > 1.0 + ROUNDING || unlisted == 0 && total < 1.0 - ROUNDING {
        return Err(total);
    }
    let p = Vec::from_iter(listed.iter().map(|p| p.unwrap_or((1.0 - total) / unlisted as f64).max(FLOOR)));
    let total: f64 = p.iter().sum();
    Ok(p.iter().map(|p| p / total).collect())
}

impl OutsideModel {
    /// Reads the rows for the turns of these sides. Rows for other turns, and those without a probability, are not used.
    pub fn read(name: String, csv: impl Read, sides: &[Side]) -> Result<OutsideModel, String> {
        let turns: HashMap<TurnKey, &Turn> = sides
            .iter()
            .flat_map(|side| side.turns.iter().map(move |turn| (key(side, turn), turn)))
            .collect();
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(csv);
        let headings = reader.byte_headers().map_err(|error| error.to_string())?.clone();
        let column =
            |name: &str| headings.iter().position(|heading| heading.eq_ignore_ascii_case(name.as_bytes()));
        let [Some(game), Some(ply), Some(uci), Some(probability)] = COLUMNS.map(column) else {
            return Err(format!(
                "its first row must have the headings {}, with commas between them",
                COLUMNS.join(", ")
            ));
        };
        let (mut listed, mut last) = (HashMap::<TurnKey, Vec<Option<f64>>>::new(), (None, Vec::new()));
        for row in reader.byte_records() {
            let row = row.map_err(|error| error.to_string())?;
            let fault =
                |what: String| format!("line {}: {what}", row.position().map_or(0, csv::Position::line));
            let cell = |column: usize| String::from_utf8_lossy(&row[column]);
            let number = |column: usize, what: &str, holds: fn(&f64) -> bool| {
                cell(column)
                    .parse()
                    .ok()
                    .filter(holds)
                    .ok_or_else(|| fault(format!("\"{:.30}\" is no {what}", cell(column))))
            };
            if ["", "NA"].contains(&&*cell(probability)) {
                continue;
            }
            let whole =
                |column| number(column, "whole number", |number| *number >= 0.0 && number.fract() == 0.0);
            let at = (whole(game)? as usize, whole(ply)? as usize);
            let p = number(probability, "probability from 0 to 1, with a decimal point", |p| {
                (0.0..=1.0).contains(p)
            })?;
            let Some(turn) = turns.get(&at) else { continue };
            if last.0 != Some(at) {
                last = (Some(at), turn.situation.uci());
            }
            let index = last.1.iter().position(|legal| *legal == cell(uci)).ok_or_else(|| {
                fault(format!(
                    "\"{:.30}\" is no legal move there. Write moves as e2e4, and give the inputs and filters that `export` had",
                    cell(uci)
                ))
            })?;
            if listed.entry(at).or_insert_with(|| vec![None; last.1.len()])[index].replace(p).is_some() {
                return Err(fault("that move of that turn has a row already".to_owned()));
            }
        }
        if listed.is_empty() {
            return Err(
                "it has none of the turns that count here; give the inputs and filters that `export` had"
                    .to_owned(),
            );
        }
        let mut listed = Vec::from_iter(listed);
        listed.sort_by_key(|(at, _)| *at);
        let completed = listed.into_iter().map(|(at @ (game, ply), listed)| {
            let p = complete(listed).map_err(|total| {
                format!("game {game}, ply {ply}: the probabilities add up to {total:.3}, not 1")
            });
            Ok((at, p?))
        });
        Ok(OutsideModel { name, probabilities: completed.collect::<Result<_, String>>()? })
    }

    /// How many turns it has.
    pub fn turns(&self) -> usize {
        self.probabilities.len()
    }

    pub(super) fn predict(&self, side: &Side, turn: &Turn) -> Option<&Vec<f64>> {
        self.probabilities.get(&key(side, turn))
    }

    pub(super) fn compare(&self, sides: &[Side], own: &HashMap<TurnKey, TurnScore>) -> Comparison {
        let of_side = |side: &Side| {
            let both = |turn: &Turn| {
                Some([TurnScore::of(turn, self.predict(side, turn)?), *own.get(&key(side, turn))?])
            };
            (side.event_key(), Vec::from_iter(side.turns.iter().filter_map(both)))
        };
        let paired = Vec::from_iter(sides.iter().map(of_side).filter(|(_, turns)| !turns.is_empty()));
        let mean = |value: fn(&[TurnScore; 2]) -> f64| {
            let sums = paired
                .iter()
                .map(|(event, turns)| (event, (turns.iter().map(value).sum(), turns.len() as f64)));
            Figure::ratio(&Vec::from_iter(sums))
        };
        Comparison {
            model: self.name.clone(),
            turns: paired.iter().map(|(_, turns)| turns.len()).sum(),
            log_loss: mean(|[outside, _]| outside.log_loss),
            top1: mean(|[outside, _]| outside.is_top1.into()),
            own_log_loss: mean(|[_, own]| own.log_loss),
            own_top1: mean(|[_, own]| own.is_top1.into()),
            log_loss_change: mean(|[outside, own]| outside.log_loss - own.log_loss),
            top1_change: mean(|[outside, own]| f64::from(outside.is_top1) - f64::from(own.is_top1)),
        }
    }
}
