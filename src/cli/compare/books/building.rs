//! How a book is built.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::book::Book;
use crate::games::{Selection, polyglot};
use crate::problem::Problem;
use crate::workflow::{Games, Job};

#[derive(clap::Args)]
#[command(next_help_heading = "Books")]
pub(crate) struct BookArgs {
    /// Ignore positions with fewer games than this, and leave rarer moves out of distributions and scores
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub min_games: u32,
    /// Take this many plies from each game
    #[arg(long, value_name = "N", default_value_t = 40)]
    plies: usize,
    /// A CSV of players that joins the spellings of their names
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
}

impl BookArgs {
    /// From a Polyglot file, whose name ends in `.bin`, or else from games.
    pub(crate) fn build(&self, path: &Path, selection: Selection, job: &Job) -> anyhow::Result<Book> {
        let selects = selection.player.is_some() || selection.from.is_some() || selection.to.is_some();
        if polyglot::is_named(path) {
            ensure!(
                !selects,
                Problem::bad_request(format!(
                    "{} is a Polyglot book, which has no players or dates to select",
                    path.display()
                ))
            );
            return File::open(path)
                .and_then(Book::of_polyglot)
                .with_context(|| format!("cannot read {}", path.display()));
        }
        let games = Games { selection, rosters: Vec::from_iter(self.roster.clone()), ..Games::new([path]) };
        let games = if selects { games.load(job)? } else { games.read(job)?.all() };
        let corpus = games.corpus();
        ensure!(corpus.games().len() > 0, "{} holds no game that could be read", path.display());
        Ok(Book::of_games(corpus.selected(), self.plies))
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
