//! `touchstone games`

use super::{
    Console,
    input_args::{self, InputArgs},
};

use super::fit_args::Fits;
use crate::report::games::Inventory;

const MOST_ROWS: usize = 30;

/// Check the games before an engine runs: events, players, what cannot be read, and who would get no z
#[derive(clap::Args)]
pub(super) struct Args {
    /// List every event, player and note, not only the first 30
    #[arg(long)]
    all: bool,
    /// The fit to check against: a shipped one or a file from `calibrate` [default: a shipped one]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let fits = Fits::named_or_shipped(self.fit.as_deref())?;
        let mut corpus = self.input.read()?;
        // With no game to select from, the reasons for that are the result.
        if corpus.games().len() > 0 || corpus.notices().is_empty() {
            self.input.select(&mut corpus)?;
        }
        if console.json {
            input_args::warn_of_notices(&corpus);
        }
        let (players, fit) = (corpus.players(), fits.best_for_any(corpus.judge().ok().flatten()));
        let inventory = Inventory::of(&corpus, &players, &fit);
        console.print(&inventory, || inventory.text(if self.all { usize::MAX } else { MOST_ROWS }))?;
        // The program ends here, and freeing a large collection game by game takes a tenth of its time.
        std::mem::forget(corpus);
        Ok(())
    }
}
