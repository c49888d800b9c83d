//! The arguments that say how a book is built.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::cli::console::{self, WrongCall};
use crate::cli::input_args::{read_with_roster, warn_of_notices};
use crate::compare::books::Book;
use crate::games::Selection;

#[derive(clap::Args)]
#[command(next_help_heading = "Books")]
pub(super) struct BookArgs {
    /// The fewest games that make a position count, and a move count in distributions and scores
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
    pub fn build(&self, path: &Path, selection: &Selection) -> anyhow::Result<Book> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
            let selects = selection.player.is_some() || selection.from.is_some() || selection.to.is_some();
            ensure!(
                !selects,
                WrongCall(format!(
                    "{} is a Polyglot book, which has no players or dates to select",
                    path.display()
                ))
            );
            return File::open(path)
                .and_then(Book::of_polyglot)
                .with_context(|| format!("cannot read {}", path.display()));
        }
        let mut corpus = read_with_roster(&[path], self.roster.as_deref())?;
        warn_of_notices(&corpus);
        if selection.player.is_some() || selection.from.is_some() || selection.to.is_some() {
            console::warn_of(&corpus.select(selection)?, "select a player to see theirs");
        }
        ensure!(corpus.games().len() > 0, "{} holds no game that could be read", path.display());
        Ok(Book::of_games(corpus.selected(), self.plies))
    }
}

pub(super) fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
