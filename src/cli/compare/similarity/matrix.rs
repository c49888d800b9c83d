//! Match matrices from earlier experiments: our own JSON, or the output of Dailey's tester.

use serde::{Deserialize, Serialize};

use super::chooser::{Chooser, Share, Table};
use crate::cli::compare::lists::pairs;

pub(super) const FORMAT: &str = "touchstone-similarity";
pub(super) const VERSION: u32 = 1;
const MOST_ENGINES: usize = 1000;

#[derive(Deserialize)]
pub(crate) struct Named {
    pub name: String,
    pub family: Option<String>,
    #[serde(default)]
    pub is_human: bool,
}

#[derive(Deserialize)]
pub(crate) struct Matrix {
    pub positions: Option<usize>,
    #[serde(default)]
    pub are_ponder_hits: bool,
    pub engines: Vec<Named>,
    pub matrix: Vec<Vec<Option<f64>>>,
}

impl Matrix {
    pub fn parse(text: &str) -> Result<Matrix, String> {
        let read = if text.trim_start().starts_with('{') {
            Matrix::from_json(text)?
        } else {
            Matrix::from_tester(text)?
        };
        let (count, cell) = (read.engines.len(), |a: usize, b: usize| read.matrix[a][b]);
        if !(2..=MOST_ENGINES).contains(&count) {
            return Err(format!(
                "it names {count} engines, but must list 2 to {MOST_ENGINES}, on lines such as `1) Name`"
            ));
        }
        if read.matrix.len() != count || read.matrix.iter().any(|row| row.len() != count) {
            return Err(format!(
                "its matrix does not have {count} rows of {count} cells, one for each engine; is it cut short?"
            ));
        }
        for (a, b) in pairs(count) {
            let [first, second] = [a, b].map(|index| &read.engines[index].name);
            if first == second
                || cell(a, b) != cell(b, a)
                || cell(a, b).is_some_and(|share| !(0.0..=1.0).contains(&share))
            {
                return Err(format!(
                    "{first} and {second} need different names, and the same share, from 0 to 100%, in both their cells"
                ));
            }
        }
        Ok(read)
    }

    /// Converts the matrix to a table of shares. They have no intervals, since a matrix does not store any.
    pub fn into_shares(self) -> Table {
        let chooser =
            |Named { name, family, is_human }| Chooser { family, is_human, ..Chooser::named(&name) };
        let row = |(own, row): (usize, &Vec<Option<f64>>)| {
            let cells = row.iter().enumerate().map(|(other, cell)| cell.filter(|_| own != other));
            cells.map(|cell| Some(Share { share: cell?, positions: None, interval: None })).collect()
        };
        let shares = self.matrix.iter().enumerate().map(row).collect();
        Table {
            positions: self.positions,
            are_ponder_hits: self.are_ponder_hits,
            choosers: self.engines.into_iter().map(chooser).collect(),
            shares,
        }
    }

    fn from_json(text: &str) -> Result<Matrix, String> {
        let value: serde_json::Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if value["format"] != FORMAT {
            return Err("it is not the output of `compare similarity --json`".to_owned());
        } else if value["version"].as_u64() > Some(VERSION.into()) {
            return Err("it is from a newer version; upgrade Touchstone".to_owned());
        }
        serde_json::from_value(value).map_err(|error| error.to_string())
    }

    /// Parses the output of Dailey's tester: a key of lines `1) Name`, then rows
    /// `1. ----- 50.16 …` in per cent.
    fn from_tester(text: &str) -> Result<Matrix, String> {
        let mut read =
            Matrix { positions: None, are_ponder_hits: false, engines: Vec::new(), matrix: Vec::new() };
        for line in text.split(['\n', '\r']).map(str::trim) {
            let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
            if rest.len() == line.len() {
                continue;
            } else if let Some(name) = rest.strip_prefix(')') {
                let name = name.split(" (time:").next().unwrap_or(name).trim().to_owned();
                read.engines.push(Named { name, family: None, is_human: false });
            } else if let Some(cells) = rest.strip_prefix('.') {
                let cell = |word: &str| match word.replace(',', ".").parse::<f64>() {
                    Ok(percent) => Ok(Some(percent / 100.0)),
                    Err(_) if word.chars().all(|c| c == '-') => Ok(None),
                    Err(_) => Err(format!("\"{word}\" in row {} is not a percentage", read.matrix.len() + 1)),
                };
                read.matrix.push(cells.split_whitespace().map(cell).collect::<Result<_, _>>()?);
            }
        }
        Ok(read)
    }
}

/// How often two experiments agree on which of two pairs of engines is the more alike.
#[derive(Serialize)]
pub(crate) struct Concordance {
    /// The number of engines that are in both experiments.
    pub engines: usize,
    pub value: f64,
}

impl Concordance {
    /// Compares the `matrix` of these `engines` with an earlier one. `None` with fewer than three engines in common.
    pub fn of(engines: &[Chooser], matrix: &[Vec<Option<f64>>], other: &Matrix) -> Option<Concordance> {
        let place = |name: &String| other.engines.iter().position(|engine| engine.name == *name);
        let shared: Vec<(usize, usize)> = engines
            .iter()
            .enumerate()
            .filter_map(|(index, engine)| Some((index, place(&engine.name)?)))
            .collect();
        let both = |(a, b): (usize, usize)| {
            matrix[shared[a].0][shared[b].0].zip(other.matrix[shared[a].1][shared[b].1])
        };
        let shares: Vec<(f64, f64)> = pairs(shared.len()).filter_map(both).collect();
        let agree =
            |&(a, b): &(usize, usize)| (shares[a].0 - shares[b].0) * (shares[a].1 - shares[b].1) >= 0.0;
        (shares.len() > 1).then(|| Concordance {
            engines: shared.len(),
            value: pairs(shares.len()).filter(agree).count() as f64 / pairs(shares.len()).count() as f64,
        })
    }
}
