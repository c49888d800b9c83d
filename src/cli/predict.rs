//! `touchstone predict`

use super::fit_args::{self, BasisArgs};
use super::{Console, engine_args::EngineArgs, listener};
use crate::report;
use crate::workflow::Predict;

/// Say how likely each legal move is in a position, at a rating, and why
#[derive(clap::Args)]
pub(super) struct Args {
    /// The position as a FEN, in quotes, or `startpos`
    fen: String,
    /// The rating of the player to move
    #[arg(long, value_name = "ELO", value_parser = fit_args::rating, required_unless_present = "sigma")]
    rating: Option<u16>,
    /// Moves played from that position, such as "e4 e5 Nf3"; the last moves sharpen the prediction
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    #[command(flatten)]
    basis: BasisArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Predict {
            fen: self.fen,
            moves: self.moves,
            rating: self.rating,
            expectation: self.basis.expectation()?,
            engine: self.engine.settings(),
        };
        let prediction = listener::run(|cancel, listener| request.run(cancel, listener))?.result;
        console.print(&prediction, || report::prediction::text(&prediction))
    }
}
