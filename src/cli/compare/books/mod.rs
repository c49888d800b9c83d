//! `touchstone compare books`

pub(crate) mod book;
pub(super) mod building;
mod comparison;
mod plot;
mod text;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use shakmaty::Chess;

use super::{plots::PlotArgs, positions::set::PositionArgs};
use crate::cli::Console;
use crate::games::{Period, Selection, notation};
use crate::problem::Problem;
use crate::workflow::Job;
use book::common_positions;
use building::{BookArgs, file_name};
use comparison::Comparison;

const DEFAULT_POSITIONS: usize = 100;

/// Compare two opening books: of two collections, players or eras
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games (a file or folder), or a Polyglot .bin
    first: PathBuf,
    /// The second book, in either form [default: the first again, for --players or --dates]
    second: Option<PathBuf>,
    /// Build each book from one player's own moves
    #[arg(long, value_names = ["FIRST", "SECOND"], num_args = 2, action = clap::ArgAction::Set)]
    players: Vec<String>,
    /// Build each book from one period, such as 2013 or 1970..1979
    #[arg(long, value_names = ["FIRST", "SECOND"], num_args = 2, action = clap::ArgAction::Set, value_parser = period)]
    dates: Vec<[Period; 2]>,
    #[command(flatten)]
    plots: PlotArgs,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    books: BookArgs,
}

fn period(text: &str) -> Result<[Period; 2], crate::games::SelectionError> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    Ok([from.parse()?, to.parse()?])
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = self.plots.clone().run(plot::all, |job| self.work(job))?.result;
        console.print(&found, || text::of(&found))
    }

    fn work(self, job: &Job) -> anyhow::Result<Comparison> {
        ensure!(
            self.second.is_some() || !self.players.is_empty() || !self.dates.is_empty(),
            Problem::bad_request("give a second book, or two --players or --dates")
        );

        let given = self.positions.file.as_ref().map(|_| self.positions.load(job)).transpose()?;
        let build = |index: usize, path: &PathBuf| {
            let (player, dates) = (self.players.get(index).cloned(), self.dates.get(index));
            let period =
                dates.map(|[from, to]| if from == to { from.to_string() } else { format!("{from} to {to}") });
            let parts: Vec<String> = player.iter().cloned().chain(period).collect();
            let name = if parts.is_empty() { file_name(path) } else { parts.join(", ") };
            let selection = Selection {
                player,
                from: dates.map(|dates| dates[0]),
                to: dates.map(|dates| dates[1]),
                ..Selection::default()
            };
            anyhow::Ok((name, self.books.build(path, selection, job)?))
        };
        let (first, second) =
            rayon::join(|| build(0, &self.first), || build(1, self.second.as_ref().unwrap_or(&self.first)));
        let (first, second) = (first?, second?);
        let positions: Vec<(String, Chess)> = match given {
            Some(given) => given.into_iter().map(|test| (test.place, test.query.position)).collect(),
            None => common_positions(
                &[&first.1, &second.1],
                self.books.min_games,
                self.positions.count.unwrap_or(DEFAULT_POSITIONS),
            )
            .into_iter()
            .map(|(position, line)| (notation::line(&line), position))
            .collect(),
        };
        Comparison::of([(&first.0, &first.1), (&second.0, &second.1)], &positions, self.books.min_games)
            .context(
                "no position is in both books; lower --min-games, raise --plies, or give other --positions",
            )
    }
}
