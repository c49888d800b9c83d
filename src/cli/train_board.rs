//! `touchstone train-board`

use std::path::PathBuf;

use super::{Console, file, input_args::InputArgs, listener, output::OutputKind};
use crate::fit::board::{GameCounts, TrainedBoard};
use crate::plural::count;
use crate::workflow::tools::train_board::TrainBoard;

/// Train a board network on games, without an engine
#[derive(clap::Args)]
pub(super) struct Args {
    /// The network file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Games not to learn from, even if the input has them too; may be repeated
    #[arg(long, value_name = "FILE")]
    set_aside: Vec<PathBuf>,
    /// How many times to go through the games
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    epochs: u8,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request =
            TrainBoard { games: self.input.games(), set_aside: self.set_aside, epochs: self.epochs.into() };
        let inputs = request.games.files().chain(request.set_aside.iter().map(PathBuf::as_path));
        OutputKind::BoardNetwork.check(&self.output, inputs)?;
        let outcome = listener::run_tool(move |job| request.work(job))?;
        let TrainedBoard { file, counts: GameCounts { games, set_aside, unusable, .. }, log_losses } =
            &outcome.result;
        file::write(&self.output, |out| out.write_all(file))?;
        console.print_with(&outcome.warnings, &outcome.result, || {
            let log_losses = Vec::from_iter(log_losses.iter().map(|log_loss| format!("{log_loss:.3}")));
            format!(
                "Wrote {}.\nIt learnt from {}. {set_aside} more were set aside, and {unusable} were too short, repeated, or \
                 from another start.\nLog-loss in each epoch: {}\n",
                self.output.display(),
                count(*games, "game"),
                log_losses.join(", ")
            )
        })
    }
}
