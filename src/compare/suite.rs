//! An engine's score on an EPD test suite, by theme.

use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::{Move, uci::UciMove};

use super::entrant::Failure;
use super::positions::Test;
use super::sampling::{finite, intervals, resample};
use crate::games::notation::parse_move;

/// What each move earns in one position.
pub(crate) struct Key {
    theme: String,
    listed: Vec<(Move, u32)>,
    /// For any other move.
    otherwise: u32,
}

impl Key {
    /// From the points in `c0` (`f5=10, Bf2=3`), as the Strategic Test Suite gives them, or else from `bm` or `am`.
    pub fn of(test: &Test) -> Result<Key, String> {
        let (position, operation) = (&test.query.position, |code: &str| test.operations.get(code));
        let parse = |text: &str| {
            parse_move(position, text.trim()).map_err(|error| format!("the move \"{}\" {error}", text.trim()))
        };
        let points = |part: &'_ str| {
            part.rsplit_once('=')
                .and_then(|(text, points)| Some((text.to_owned(), points.trim().parse().ok()?)))
        };
        let graded: Option<Vec<(String, u32)>> =
            operation("c0").and_then(|list| list.split(',').map(points).collect());
        let flat = |list: &String, points: u32| {
            list.split([' ', ','])
                .filter(|text| !text.is_empty())
                .map(|text| (text.to_owned(), points))
                .collect()
        };
        let (listed, otherwise): (Vec<_>, _) = match (graded, operation("bm"), operation("am")) {
            (Some(graded), ..) => (graded, 0),
            (_, Some(best), _) => (flat(best, 1), 0),
            (_, _, Some(avoid)) => (flat(avoid, 0), 1),
            _ => return Err("it has no bm, am, or points in c0".to_owned()),
        };
        let listed =
            listed.iter().map(|(text, points)| Ok((parse(text)?, *points))).collect::<Result<_, String>>()?;
        Ok(Key { theme: theme(operation("id").map_or("", String::as_str)), listed, otherwise })
    }

    fn most(&self) -> u32 {
        self.listed.iter().map(|(_, points)| *points).fold(self.otherwise, u32::max)
    }
}

/// `STS(v2.2) Open Files.017` is of the theme `Open Files`, and `WAC.001` of `WAC`.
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
pub(crate) struct Score {
    /// Those that the engine answered.
    pub positions: usize,
    pub best_moves: usize,
    pub points: u64,
    pub most: u64,
    pub share: Option<f64>,
    /// From drawing positions.
    pub interval: Option<[f64; 2]>,
}

impl Score {
    /// From the points earned and the most possible, in each position.
    fn of(earned: &[(u32, u32)]) -> Score {
        let totals = |earned: &[(u32, u32)]| {
            earned.iter().fold((0, 0), |sum, part| (sum.0 + u64::from(part.0), sum.1 + u64::from(part.1)))
        };
        let share = |(points, most): (u64, u64)| points as f64 / most as f64;
        let (points, most) = totals(earned);
        Score {
            positions: earned.len(),
            best_moves: earned.iter().filter(|(points, most)| points == most).count(),
            points,
            most,
            share: finite(share((points, most))),
            interval: intervals(|random| [share(totals(&resample(earned, random)))])[0],
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Scored {
    pub name: String,
    pub limit: String,
    #[serde(flatten)]
    pub total: Score,
    pub themes: IndexMap<String, Score>,
}

impl Scored {
    pub fn of(name: String, limit: String, tests: &[(&Test, Key)], moves: &[Option<UciMove>]) -> Scored {
        let mut themes: IndexMap<String, Vec<(u32, u32)>> = IndexMap::new();
        for ((test, key), chosen) in tests.iter().zip(moves) {
            let chosen = chosen.and_then(|uci| uci.to_move(&test.query.position).ok());
            let points = |chosen| {
                key.listed
                    .iter()
                    .find(|(listed, _)| *listed == chosen)
                    .map_or(key.otherwise, |(_, points)| *points)
            };
            themes
                .entry(key.theme.clone())
                .or_default()
                .extend(chosen.map(|chosen| (points(chosen), key.most())));
        }
        let total = Score::of(&themes.values().flatten().copied().collect::<Vec<_>>());
        Scored {
            name,
            limit,
            total,
            themes: themes.into_iter().map(|(theme, earned)| (theme, Score::of(&earned))).collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Suite {
    pub positions: usize,
    pub engines: Vec<Scored>,
    pub skipped: Vec<String>,
    pub failures: Vec<Failure>,
}
