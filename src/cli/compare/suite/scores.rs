//! An engine's score on an EPD test suite, by theme.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::{Move, uci::UciMove};

use crate::cli::compare::entrant::Failure;
use crate::cli::compare::positions::reading::TestPosition;
use crate::games::{name, notation::parse_move};
use crate::stats::{binomial::bootstrap_interval, bootstrap::intervals, bootstrap::resample, finite};

/// The answer key for one position: the points that each move earns.
pub(crate) struct Key {
    theme: String,
    listed: Vec<(Move, u32)>,
    /// The points for a move that is not listed.
    otherwise: u32,
}

impl Key {
    /// Reads the key from the points in `c0` (`f5=10, Bf2=3`), as the Strategic Test Suite gives them,
    /// or else from `bm` or `am`.
    pub fn of(test: &TestPosition) -> Result<Key, String> {
        let (position, operation) = (&test.query.position, |code: &str| test.operations.get(code));
        let parse = |text: &str| {
            parse_move(position, text.trim()).map_err(|error| format!("the move \"{}\" {error}", text.trim()))
        };
        let points = |part: &'_ str| {
            part.rsplit_once('=')
                .and_then(|(text, points)| Some((text.to_owned(), points.trim().parse().ok()?)))
        };
        let graded = operation("c0").and_then(|list| {
            list.split(',')
                .map(|part| points(part).and_then(|(text, points)| Some((parse(&text).ok()?, points))))
                .collect::<Option<Vec<_>>>()
        });
        let flat = |code: &str, points: u32| {
            let texts = operation(code)
                .into_iter()
                .flat_map(|list| list.split([' ', ',']))
                .filter(|text| !text.is_empty());
            texts.map(|text| Ok((parse(text)?, points))).collect::<Result<Vec<_>, String>>()
        };
        let (best, avoid) = (flat("bm", 1)?, flat("am", 0)?);
        // `c0` is a free comment, so it is read as points only if it lists every `bm` move.
        let has_best = |graded: &Vec<(Move, u32)>| {
            best.iter().all(|(best, _)| graded.iter().any(|(listed, _)| listed == best))
        };
        let (listed, otherwise) = match graded.filter(has_best) {
            Some(graded) => (graded, 0),
            None if !best.is_empty() => (best, 0),
            None if !avoid.is_empty() => (avoid, 1),
            None => return Err("it has no move in bm or am, and no points in c0".to_owned()),
        };
        Ok(Key { theme: theme(operation("id").map_or("", String::as_str)), listed, otherwise })
    }

    fn most(&self) -> u32 {
        self.listed.iter().map(|(_, points)| *points).fold(self.otherwise, u32::max)
    }
}

/// The theme in a position's `id`: `Open Files` for `STS(v2.2) Open Files.017`, and `WAC` for `WAC.001`.
fn theme(id: &str) -> String {
    let name = id.trim_end_matches(|c: char| c.is_ascii_digit() || " ._-#".contains(c));
    let name = name
        .strip_prefix("STS")
        .and_then(|rest| rest.split_once([')', ':']))
        .map_or(name, |(_, name)| name)
        .trim();
    if name.is_empty() { "unnamed" } else { name }.to_owned()
}

#[derive(Serialize)]
pub(crate) struct Points {
    /// The number of positions that the engine answered.
    pub positions: usize,
    pub best_moves: usize,
    pub points: u64,
    pub most: u64,
    pub share: Option<f64>,
    /// The 95% interval of `share`, by a bootstrap over positions.
    pub interval: Option<[f64; 2]>,
}

impl Points {
    /// Totals `earned`, which holds each position's points earned and most points possible.
    fn of(earned: &[(u32, u32)]) -> Points {
        let totals = |earned: &[(u32, u32)]| {
            earned.iter().fold((0, 0), |sum, part| (sum.0 + u64::from(part.0), sum.1 + u64::from(part.1)))
        };
        let share = |(points, most): (u64, u64)| points as f64 / most as f64;
        let (points, most) = totals(earned);
        Points {
            positions: earned.len(),
            best_moves: earned.iter().filter(|(points, most)| points == most).count(),
            points,
            most,
            share: finite(share((points, most))),
            // At 0% or 100% a bootstrap interval has no width, so the exact binomial one is used.
            interval: if points == 0 || points == most {
                bootstrap_interval(if points == 0 { 0 } else { earned.len() }, earned.len())
            } else {
                intervals(|random| [share(totals(&resample(earned, random)))])[0]
            },
        }
    }
}

#[derive(Serialize)]
pub(crate) struct EngineResult {
    pub name: String,
    pub limit: String,
    #[serde(flatten)]
    pub total: Points,
    pub themes: IndexMap<String, Points>,
}

impl EngineResult {
    pub fn of(
        name: String,
        limit: String,
        tests: &[(&TestPosition, Key)],
        moves: &[Option<UciMove>],
    ) -> EngineResult {
        let mut themes: IndexMap<String, Vec<(u32, u32)>> = IndexMap::new();
        for ((test, key), chosen) in tests.iter().zip(moves) {
            let chosen = chosen.and_then(|uci| uci.to_move(&test.query.position).ok());
            let points = |chosen| {
                key.listed
                    .iter()
                    .find(|(listed, _)| *listed == chosen)
                    .map_or(key.otherwise, |(_, points)| *points)
            };
            // One theme of the Strategic Test Suite has its words in two orders.
            let words = |theme: &str| BTreeSet::from_iter(name::words(theme));
            let theme =
                themes.keys().find(|theme| words(theme) == words(&key.theme)).unwrap_or(&key.theme).clone();
            themes.entry(theme).or_default().extend(chosen.map(|chosen| (points(chosen), key.most())));
        }
        let total = Points::of(&themes.values().flatten().copied().collect::<Vec<_>>());
        EngineResult {
            name,
            limit,
            total,
            themes: themes.into_iter().map(|(theme, earned)| (theme, Points::of(&earned))).collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Suite {
    pub positions: usize,
    pub engines: Vec<EngineResult>,
    pub skipped: Vec<String>,
    pub failures: Vec<Failure>,
}
