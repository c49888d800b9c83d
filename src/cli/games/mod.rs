//! `touchstone games`

mod text;

use super::{Console, fit_args, input_args::InputArgs, listener::Listener};

use crate::workflow::Check;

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
        let request = Check { games: self.input.games(), fit: fit_args::load(self.fit.as_deref())? };
        let found =
            Listener::new(!console.json).run(|cancel, listener| request.run(cancel, listener))?.result;
        console.print(&found, || text::text(&found, if self.all { usize::MAX } else { MOST_ROWS }))
    }
}
