//! How alike the top moves of engines, books and modelled people are, after Levene and Bar-Ilan.

use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::{Position, uci::UciMove};

use crate::analysis::Situation;
use crate::cli::compare::entrant::Failure;
use crate::cli::compare::lists::Measures;
use crate::cli::compare::lists::pairs;
use crate::cli::compare::{books::book::Book, positions::reading::TestPosition};
use crate::engine::{Limit, pass::Block};
use crate::fit::Fit;
use crate::stats::summary::Summary;

/// Something that ranks moves.
pub(crate) struct Ranker {
    pub name: String,
    /// For an engine: its name without the limit, and that limit.
    pub search: Option<(String, String)>,
    /// For each position, its top moves with any values in centipawns. Empty where it has none.
    pub lists: Vec<Vec<(UciMove, Option<i16>)>>,
}

impl Ranker {
    /// Ranks moves by an engine's lines in each position, where it gave any.
    pub fn of_engine(name: &str, limit: Limit, blocks: &[Option<Block>]) -> Ranker {
        let list = |block: &Option<Block>| {
            block.iter().flatten().map(|(uci, score)| (*uci, Some(score.clipped()))).collect()
        };
        let search = Some((name.to_owned(), limit.to_string()));
        Ranker { name: format!("{name}, {limit}"), search, lists: blocks.iter().map(list).collect() }
    }

    /// Ranks moves by their popularity in a book.
    pub fn of_book(
        name: String,
        book: &Book,
        least_games: u32,
        tests: &[TestPosition],
        top: usize,
    ) -> Ranker {
        let list = |test: &TestPosition| {
            let (moves, mode) =
                (book.moves(&test.query.position, least_games), test.query.position.castles().mode());
            moves.iter().take(top).map(|(played, _)| (played.to_uci(mode), None)).collect()
        };
        Ranker { name, search: None, lists: tests.iter().map(list).collect() }
    }

    /// Ranks moves by the fit's probabilities for a player of this rating.
    pub fn of_model(fit: &Fit, rating: u16, situations: &[Situation], top: usize) -> Ranker {
        let list = |situation: &Situation| {
            let mut moves: Vec<_> =
                situation.moves.iter().zip(fit.probabilities(situation, rating.into())).collect();
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            let mode = situation.position.castles().mode();
            moves.iter().take(top).map(|(legal, _)| (legal.to_uci(mode), None)).collect()
        };
        Ranker {
            name: format!("model at {rating}"),
            search: None,
            lists: situations.iter().map(list).collect(),
        }
    }
}

/// Two rankers compared: the mean and standard deviation of each measure over positions.
#[derive(Clone, Serialize)]
pub(crate) struct Pair {
    pub first: String,
    pub second: String,
    pub positions: usize,
    #[serde(flatten)]
    pub means: IndexMap<&'static str, Option<f64>>,
    pub sd: IndexMap<&'static str, Option<f64>>,
}

impl Pair {
    pub fn of(first: &str, second: &str, measured: &[Measures]) -> Pair {
        type Pick = fn(&Measures) -> Option<f64>;
        let picks: [(_, Pick); 6] = [
            ("overlap", |found| Some(found.overlap as f64)),
            ("top1", |found| Some(found.top1 as f64)),
            ("top2", |found| Some(found.top2 as f64)),
            ("f", |found| found.f),
            ("g", |found| Some(found.g)),
            ("m", |found| Some(found.m)),
        ];
        let summaries = picks.map(|(name, pick)| (name, Summary::of(measured.iter().filter_map(pick))));
        Pair {
            first: first.to_owned(),
            second: second.to_owned(),
            positions: measured.len(),
            means: summaries.iter().map(|(name, summary)| (*name, summary.mean)).collect(),
            sd: summaries.iter().map(|(name, summary)| (*name, summary.sd)).collect(),
        }
    }

    fn between(a: &Ranker, b: &Ranker) -> Pair {
        let moves = |list: &[(UciMove, _)]| list.iter().map(|(uci, _)| *uci).collect::<Vec<_>>();
        let measured = a.lists.iter().zip(&b.lists).filter_map(|(a, b)| Measures::of(&moves(a), &moves(b)));
        Pair::of(&a.name, &b.name, &measured.collect::<Vec<_>>())
    }
}

/// One engine against itself, from each limit to the next.
#[derive(Serialize)]
pub(crate) struct Stability {
    pub engine: String,
    pub limits: Vec<String>,
    pub steps: Vec<Pair>,
}

/// Summaries of one engine's values for its top moves, in pawns for the side to move.
#[derive(Serialize)]
pub(crate) struct MeasureSummaries {
    pub engine: String,
    pub by_rank: Vec<Summary>,
    /// The gap in value between the first move and the move of each rank, starting with the second.
    pub gaps: Vec<Summary>,
}

#[derive(Default, Serialize)]
pub(crate) struct Rankings {
    /// The mean measures of the only pair. Empty unless there is exactly one pair.
    #[serde(flatten)]
    pub measures: IndexMap<&'static str, Option<f64>>,
    pub pairs: Vec<Pair>,
    pub stability: Vec<Stability>,
    pub scores: Vec<MeasureSummaries>,
    pub failures: Vec<Failure>,
}

impl Rankings {
    pub fn of_pairs(pairs: Vec<Pair>) -> Rankings {
        let measures = if let [only] = &pairs[..] { only.means.clone() } else { IndexMap::new() };
        Rankings { measures, pairs, ..Rankings::default() }
    }

    pub fn of(rankers: &[Ranker], failures: Vec<Failure>) -> Rankings {
        let mut searches: IndexMap<&String, Vec<(&String, &Ranker)>> = IndexMap::new();
        for ranker in rankers {
            ranker
                .search
                .iter()
                .for_each(|(engine, limit)| searches.entry(engine).or_default().push((limit, ranker)));
        }
        let stability = searches.iter().filter(|(_, runs)| runs.len() > 1).map(|(engine, runs)| Stability {
            engine: (*engine).clone(),
            limits: runs.iter().map(|(limit, _)| (*limit).clone()).collect(),
            steps: runs.windows(2).map(|step| Pair::between(step[0].1, step[1].1)).collect(),
        });
        let scores = rankers.iter().filter(|ranker| ranker.search.is_some()).map(|ranker| {
            let ranks = ranker.lists.iter().map(Vec::len).max().unwrap_or(0);
            let pawns =
                |list: &Vec<(UciMove, Option<i16>)>, rank: usize| Some(f64::from(list.get(rank)?.1?) / 100.0);
            let gap = |rank: usize| {
                Summary::of(ranker.lists.iter().filter_map(|list| Some(pawns(list, 0)? - pawns(list, rank)?)))
            };
            MeasureSummaries {
                engine: ranker.name.clone(),
                by_rank: (0..ranks)
                    .map(|rank| Summary::of(ranker.lists.iter().filter_map(|list| pawns(list, rank))))
                    .collect(),
                gaps: (1..ranks).map(gap).collect(),
            }
        });
        let all = pairs(rankers.len()).map(|(a, b)| Pair::between(&rankers[a], &rankers[b]));
        Rankings {
            stability: stability.collect(),
            scores: scores.collect(),
            failures,
            ..Rankings::of_pairs(all.collect())
        }
    }
}
