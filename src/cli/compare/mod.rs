//! `touchstone compare`: engines, books and people side by side. See `docs/comparing.md`.
//!
//! Each comparison has a folder. Its `mod.rs` is the command, `text.rs` and `plot.rs` show the result, and the other
//! files measure.

pub(crate) mod books;
pub(crate) mod entrant;
mod entrants;
mod judge;
mod judges;
mod ladder;
mod lists;
mod plans;
mod plots;
pub(crate) mod positions;
mod rankings;
mod results;
pub(crate) mod similarity;
mod suite;
mod text;

use super::Console;

/// Set engines, books and people side by side
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Similarity(similarity::Args),
    Rankings(rankings::Args),
    Books(books::Args),
    Results(results::Args),
    Suite(suite::Args),
    Ladder(ladder::Args),
    Positions(positions::Args),
    Plans(plans::Args),
    Judges(judges::Args),
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        match self.command {
            Command::Similarity(args) => args.run(console),
            Command::Rankings(args) => args.run(console),
            Command::Books(args) => args.run(console),
            Command::Results(args) => args.run(console),
            Command::Suite(args) => args.run(console),
            Command::Ladder(args) => args.run(console),
            Command::Positions(args) => args.run(console),
            Command::Plans(args) => args.run(console),
            Command::Judges(args) => args.run(console),
        }
    }
}
