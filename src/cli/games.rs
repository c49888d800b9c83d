//! `touchstone games`

use super::{
    Console,
    input_args::{self, InputArgs},
};

use crate::report::games::Inventory;

const MOST_ROWS: usize = 30;

/// Show what the inputs hold and what cannot be read, without an engine
#[derive(clap::Args)]
pub(super) struct Args {
    /// List every player and every skipped game, not only the first 30
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let mut corpus = self.input.read()?;
        // With no game to select from, the reasons for that are the result.
        if corpus.games().len() > 0 || corpus.notices().is_empty() {
            self.input.select(&mut corpus)?;
        }
        if console.json {
            input_args::warn_of_notices(&corpus);
        }
        let inventory = Inventory::of(&corpus);
        console.print(&inventory, || inventory.text(if self.all { usize::MAX } else { MOST_ROWS }))
    }
}
