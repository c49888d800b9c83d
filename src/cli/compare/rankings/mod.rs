//! `touchstone compare rankings`

mod plot;
mod rankers;
mod text;

use std::path::PathBuf;

use anyhow::ensure;
use shakmaty::uci::UciMove;

use super::books::book::{Book, common_positions};
use super::books::building::{BookArgs, file_name};
use super::entrants::{EntrantArgs, LimitArgs, require_result};
use super::positions::{reading::TestPosition, set::PositionArgs};
use super::{judge::JudgeArgs, lists::Measures, plots::PlotArgs};
use crate::cli::{Console, fit_args};
use crate::engine::TopMoves;
use crate::games::{Game, Selection, Tags, notation};
use crate::problem::Problem;
use crate::workflow::{Job, Stage};
use rankers::{Pair, Ranker, Rankings};

const DEFAULT_POSITIONS: usize = 100;
const MOST_LISTED: usize = 1000;

/// Compare ranked moves: two lists, or those of engines, books and the model at a rating
#[derive(clap::Args)]
#[command(
    mut_arg("count", |count| count.help(format!("Use only the first N positions [default: {DEFAULT_POSITIONS}, or all of --positions]"))),
    mut_arg("fit", |fit| fit.requires("rating")),
    mut_arg("plan", |plan| plan.requires("rating"))
)]
pub(super) struct Args {
    /// Two lists of moves, best first, such as "e4 d4 Nf3" "d4 c4 e4"
    #[arg(long, value_names = ["FIRST", "SECOND"], num_args = 2, action = clap::ArgAction::Set, conflicts_with_all = ["engine", "engines", "book", "rating", "top", "positions", "count", "limit", "min_games", "plies", "roster", "plan", "fit"])]
    lists: Vec<String>,
    /// Games or a Polyglot .bin, ranked by popularity; may be repeated
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
    /// The model of a player of this rating, ranked by probability; may be repeated
    #[arg(long, value_name = "ELO", value_delimiter = ',', value_parser = fit_args::rating)]
    rating: Vec<u16>,
    /// How many moves each ranks
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    top: u8,
    #[command(flatten)]
    plots: PlotArgs,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    engines: EntrantArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    books: BookArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

/// The moves of a list as people write one, without move numbers, checks or marks.
fn list(text: &str) -> anyhow::Result<Vec<String>> {
    let moves: Vec<String> =
        text.split([' ', ',', ';', '\t', '\n']).filter_map(notation::bare_move).collect();
    ensure!(
        (1..=MOST_LISTED).contains(&moves.len()),
        Problem::bad_request(format!("a list needs 1 to {MOST_LISTED} moves"))
    );
    match (0..moves.len()).find(|&index| moves[..index].contains(&moves[index])) {
        Some(index) => {
            Err(Problem::bad_request(format!("{} is twice in one list, and so has no rank", moves[index]))
                .into())
        }
        None => Ok(moves),
    }
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = self.plots.clone().run(plot::all, |job| self.work(job))?.result;
        console.print(&found, || text::of(&found))
    }

    fn tests(&self, books: &[Book], job: &Job) -> anyhow::Result<Vec<TestPosition>> {
        let count = self.positions.count.unwrap_or(if self.positions.file.is_some() {
            usize::MAX
        } else {
            DEFAULT_POSITIONS
        });
        if books.is_empty() || self.positions.file.is_some() {
            return Ok(self.positions.load(job)?.into_iter().take(count).collect());
        }
        let shared = common_positions(&books.iter().collect::<Vec<_>>(), self.books.min_games, count);
        ensure!(!shared.is_empty(), "no position is in every book; lower --min-games, or give --positions");
        Ok(shared.iter().map(|(position, _)| TestPosition::of(position)).collect())
    }

    fn modelled(&self, tests: &[TestPosition], job: &Job) -> anyhow::Result<Vec<Ranker>> {
        let (analyzer, fit) = self.judge.settings(&self.engines.run).analyzer_with_fit(
            self.judge.fit()?.as_ref(),
            &self.rating,
            job,
        )?;
        let progress = job.stage(Stage::Other("positions by the judge".to_owned()))?;
        let situation = |(test, done): (&TestPosition, usize)| {
            progress(done, tests.len());
            analyzer.confirmed_situation(&Game::new(Tags::default(), test.query.position.clone(), Vec::new()))
        };
        let situations: Vec<_> = tests.iter().zip(0..).map(situation).collect::<Result<_, _>>()?;
        Ok(self
            .rating
            .iter()
            .map(|&rating| Ranker::of_model(&fit, rating, &situations, self.top.into()))
            .collect())
    }

    fn measure(&self, job: &Job) -> anyhow::Result<Rankings> {
        if let [first, second] = &self.lists[..] {
            let (first, second) = (list(first)?, list(second)?);
            let squares = first.iter().chain(&second).filter(|text| text.parse::<UciMove>().is_ok()).count();
            ensure!(
                squares == 0 || squares == first.len() + second.len(),
                Problem::bad_request("write all moves in one notation: either as Nf3, or as g1f3")
            );
            let measures = Measures::of(&first, &second);
            return Ok(Rankings::of_pairs(vec![Pair::of("first list", "second list", measures.as_slice())]));
        }
        let (top, mut failures) = (usize::from(self.top), Vec::new());
        let engines = self.engines.enter(top, &mut failures, job)?;
        let limits = self.limits.of(&engines)?;
        let enough = limits.concat().len() + self.book.len() + self.rating.len() > 1;
        require_result(enough, &failures)?;
        ensure!(
            enough,
            Problem::bad_request(
                "give --lists, or two or more of --engine, --book and --rating; several limits, as in --depth 6,8, count too"
            )
        );
        let books: Vec<Book> = self
            .book
            .iter()
            .map(|path| self.books.build(path, Selection::default(), job))
            .collect::<Result<_, _>>()?;
        let tests = self.tests(&books, job)?;
        let queries: Vec<_> = tests.iter().map(|test| &test.query).collect();
        let modelled = if self.rating.is_empty() { Vec::new() } else { self.modelled(&tests, job)? };
        let mut rankers = Vec::new();
        for (mut engine, limits) in engines.into_iter().zip(limits) {
            for limit in limits {
                let blocks = engine.ask(&TopMoves { lines: top, limit }, &queries, &mut failures, job)?;
                rankers.push(Ranker::of_engine(&engine.name, limit, &blocks));
            }
        }
        for (path, book) in self.book.iter().zip(&books) {
            rankers.push(Ranker::of_book(file_name(path), book, self.books.min_games, &tests, top));
        }
        rankers.extend(modelled);
        Ok(Rankings::of(&rankers, failures))
    }

    fn work(self, job: &Job) -> anyhow::Result<Rankings> {
        let found = self.measure(job)?;
        require_result(found.pairs.iter().any(|pair| pair.positions > 0), &found.failures)?;
        Ok(found)
    }
}
