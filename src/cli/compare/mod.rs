//! `touchstone compare`

mod book_args;
mod books;
mod entrant_args;
mod judges;
mod ladder;
mod plans;
mod position_args;
mod positions;
mod rankings;
mod results;
mod similarity;
mod suite;

use std::path::PathBuf;

use super::{Console, plots::PlotFolder};
use crate::report::plot::Svg;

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

#[derive(clap::Args)]
struct PlotArgs {
    /// Write the plots into this folder, as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
}

impl PlotArgs {
    /// Makes the folder before any engine time is spent.
    fn check(&self) -> anyhow::Result<Option<PlotFolder>> {
        self.plots.as_deref().map(PlotFolder::create).transpose()
    }

    fn save(&self, plots: impl FnOnce() -> Vec<(&'static str, Svg)>) -> anyhow::Result<()> {
        self.check()?
            .map_or(Ok(()), |folder| plots().into_iter().try_for_each(|(name, svg)| folder.save(name, svg)))
    }
}
