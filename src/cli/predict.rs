//! `touchstone predict`

use shakmaty::Position;

use super::fit_args::{self, BasisArgs};
use super::{Console, engine_args::EngineArgs, listener};
use crate::games::{Game, Tags, notation, start};
use crate::problem::Problem;
use crate::report;
use crate::workflow::tools::predict::Predict;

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
    fn game(&self) -> Result<Game, String> {
        let start = if self.fen == "startpos" {
            Ok(shakmaty::Chess::default())
        } else {
            start::from_fen(&self.fen, false)
        };
        let mut game = Game::new(Tags::default(), start.map_err(|error| error.to_string())?, Vec::new());
        let mut position = game.start.clone();
        for word in self.moves.split_whitespace() {
            let text = match notation::classify(word).1 {
                notation::Word::Annotation => continue,
                notation::Word::Move(text) => text,
                _ => word,
            };
            let played = notation::parse_move(&position, text)
                .map_err(|error| format!("in --moves, \"{word}\" {error}"))?;
            position.play_unchecked(played);
            game.moves.push(played);
        }
        Ok(game)
    }

    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Predict {
            game: self.game().map_err(Problem::bad_request)?,
            rating: self.rating,
            expectation: self.basis.expectation()?,
            engine: self.engine.settings(),
        };
        let prediction = listener::run_tool(|job| request.work(job))?.result;
        console.print(&prediction, || report::prediction::text(&prediction))
    }
}
