//! Two opening books side by side, after Levene and Bar-Ilan.

use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::{Chess, Move, san::SanPlus};

use super::book::Book;
use crate::cli::compare::lists::{Measures, jensen_shannon_similarity};
use crate::cli::compare::positions::reading::TestPosition;
use crate::stats::regression::Regression;
use crate::stats::summary::Summary;
use crate::stats::{bootstrap::intervals, bootstrap::resample, finite};

const LEAST_FOR_CORRELATION: usize = 5;

/// One position in both books. Each two-element array holds the first book's value, then the second's.
#[derive(Serialize)]
pub(crate) struct Row {
    pub name: String,
    pub fen: String,
    pub games: [u64; 2],
    /// The moves with their numbers of games, most popular first.
    pub moves: [IndexMap<String, u32>; 2],
    pub overlap: f64,
    pub m: f64,
    pub max_m: f64,
    /// Jensen–Shannon similarity. Like the scores, it leaves out moves with too few games.
    pub jsd: Option<f64>,
    /// White's expected score.
    pub expected_score: [Option<f64>; 2],
}

/// ln(share) = intercept − rate · rank, from rank 1.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Exponential {
    pub intercept: f64,
    pub rate: f64,
    pub r_squared: f64,
}

#[derive(Serialize)]
pub(crate) struct Described {
    pub name: String,
    pub games: Option<usize>,
    pub positions: usize,
    pub expected_score: Summary,
    /// How the moves' popularity falls with rank, in the position with the most games.
    pub popularity: Option<Exponential>,
}

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub books: [Described; 2],
    pub least_games: u32,
    pub overlap: Summary,
    pub m: Summary,
    pub jsd: Summary,
    /// The correlation of M with the Jensen–Shannon similarity. Its interval is from a
    /// bootstrap of positions.
    pub correlation: Option<f64>,
    pub correlation_interval: Option<[f64; 2]>,
    /// The index of the position with the most games.
    pub commonest: usize,
    pub positions: Vec<Row>,
    /// The given positions that one of the books lacks.
    pub missing: Vec<String>,
}

impl Row {
    fn of(books: [&Book; 2], name: &str, position: &Chess, least: u32) -> Option<Row> {
        let moves = books.map(|book| book.moves(position, least));
        let ranked =
            moves.each_ref().map(|moves| moves.iter().map(|(played, _)| *played).collect::<Vec<Move>>());
        let Measures { m, max_m, overlap_share, .. } = Measures::of(&ranked[0], &ranked[1])?;
        let frequent = |book: usize| {
            moves[book].iter().filter(move |(_, entry)| books[book].suffices(entry.games, least))
        };
        let counts = [0, 1].map(|book| {
            frequent(book).map(|(played, entry)| (*played, entry.games.into())).collect::<Vec<_>>()
        });
        let score = |book: usize| {
            let (half_points, games) = frequent(book)
                .fold((0, 0), |sum, (_, entry)| (sum.0 + entry.half_points, sum.1 + entry.finished));
            finite(f64::from(half_points) / f64::from(2 * games))
        };
        let san = |played: Move| SanPlus::from_move(position.clone(), played).to_string();
        Some(Row {
            name: name.to_owned(),
            fen: TestPosition::of(position).fen(),
            games: moves.each_ref().map(|moves| moves.iter().map(|(_, entry)| u64::from(entry.games)).sum()),
            moves: moves
                .each_ref()
                .map(|moves| moves.iter().map(|(played, entry)| (san(*played), entry.games)).collect()),
            overlap: overlap_share,
            m,
            max_m,
            jsd: jensen_shannon_similarity(&counts[0], &counts[1]),
            expected_score: [0, 1].map(score),
        })
    }

    /// Each move's rank, from 1, and its share.
    pub fn shares(&self, book: usize) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.moves[book]
            .values()
            .zip(1..)
            .map(move |(&games, rank)| (f64::from(rank), f64::from(games) / self.games[book] as f64))
    }

    fn exponential(&self, book: usize) -> Option<Exponential> {
        let points: Vec<(f64, f64)> = self.shares(book).map(|(rank, share)| (rank, share.ln())).collect();
        let Regression { intercept, slope, correlation, .. } = Regression::of(&points);
        let r_squared = finite(correlation.powi(2)).filter(|_| points.len() > 2)?;
        Some(Exponential { intercept, rate: -slope, r_squared })
    }
}

impl Comparison {
    /// `None` if no position is in both books.
    pub fn of(
        named: [(&str, &Book); 2],
        positions: &[(String, Chess)],
        least_games: u32,
    ) -> Option<Comparison> {
        let (books, mut missing) = (named.map(|(_, book)| book), Vec::new());
        let row = |(name, position): &(String, Chess)| {
            let row = Row::of(books, name, position, least_games);
            missing.extend(row.is_none().then(|| name.clone()));
            row
        };
        let rows: Vec<Row> = positions.iter().filter_map(row).collect();
        let commonest = (0..rows.len()).rev().max_by_key(|&index| rows[index].games[0])?;
        let pairs: Vec<(f64, f64)> = rows.iter().filter_map(|row| Some((row.m, row.jsd?))).collect();
        let value =
            finite(Regression::of(&pairs).correlation).filter(|_| pairs.len() >= LEAST_FOR_CORRELATION);
        let describe = |book: usize| Described {
            name: named[book].0.to_owned(),
            games: books[book].games,
            positions: books[book].size(),
            expected_score: Summary::of(rows.iter().filter_map(|row| row.expected_score[book])),
            popularity: rows[commonest].exponential(book),
        };
        Some(Comparison {
            books: [0, 1].map(describe),
            least_games,
            overlap: Summary::of(rows.iter().map(|row| row.overlap)),
            m: Summary::of(rows.iter().map(|row| row.m)),
            jsd: Summary::of(rows.iter().filter_map(|row| row.jsd)),
            correlation: value,
            correlation_interval: value
                .and_then(|_| intervals(|random| [Regression::of(&resample(&pairs, random)).correlation])[0]),
            commonest,
            positions: rows,
            missing,
        })
    }
}
