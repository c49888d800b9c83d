//! `touchstone simulate`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, engine_args::EngineArgs, file, fit_args, listener, output::OutputKind};
use crate::games::write::to_pgn;
use crate::model::cheat::Cheat;
use crate::plural::count;
use crate::workflow::tools::simulate::{Simulate, Simulated};

/// Play games between modelled players at stated ratings, with known assistance
#[derive(clap::Args)]
pub(super) struct Args {
    /// The PGN file to write
    #[arg(long, short, value_name = "FILE.pgn")]
    output: PathBuf,
    /// The players' ratings; they all play each other, and one alone plays an equal
    #[arg(long, visible_alias = "rating", value_name = "ELO,…", value_delimiter = ',', default_value = "2000,2200", value_parser = fit_args::rating)]
    ratings: Vec<u16>,
    /// The number of games [default: two for each pair of players]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    /// Instead, play this many rounds of an all-play-all
    #[arg(long, value_name = "N", conflicts_with = "games", value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: Option<u16>,
    /// The chance, from move 9, that the first player consults an engine
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    assist: f64,
    /// What they do with its advice
    #[arg(long, value_name = "HOW", default_value = "best", requires = "assist")]
    cheat: CheatArg,
    /// The chance that they have any help in a game
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, requires = "assist")]
    assisted_games: f64,
    /// The assisting engine [default: the judging engine]
    #[arg(long, value_name = "PATH", requires = "assist")]
    assistant: Option<PathBuf>,
    /// The depth of the assisting engine's search
    #[arg(long, value_name = "DEPTH", default_value_t = 14, requires = "assist", value_parser = clap::value_parser!(u8).range(1..=60))]
    assistant_depth: u8,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The fit that plays [default: the shipped fit for the engine]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheatArg {
    /// Plays the engine's move
    Best,
    /// Plays the second-best move if it is within 30 centipawns, and otherwise the engine's
    SecondBest,
    /// Plays the move that people like most, of those within 30 centipawns of the best
    MostHuman,
    /// Plays the engine's move only in place of one that loses a pawn's worth or more
    BlunderCheck,
    /// Plays the engine's move only where a quiet move is 50 centipawns better than any other
    OnlyMoves,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        OutputKind::Games.check(&self.output, std::iter::empty())?;
        let request = Simulate {
            ratings: self.ratings,
            games: self.games.map(|games| games as usize),
            rounds: self.rounds.map(usize::from),
            assist: self.assist,
            cheat: match self.cheat {
                CheatArg::Best => Cheat::Best,
                CheatArg::SecondBest => Cheat::SecondBest,
                CheatArg::MostHuman => Cheat::MostHuman,
                CheatArg::BlunderCheck => Cheat::BlunderCheck,
                CheatArg::OnlyMoves => Cheat::OnlyMoves,
            },
            assisted_games: self.assisted_games,
            assistant: self.assistant,
            assistant_depth: self.assistant_depth,
            seed: self.seed,
            fit: fit_args::load(self.fit.as_deref())?,
            engine: self.engine.settings(),
        };
        let Simulated { games, players, fit } = listener::run_tool(|job| request.work(job))?.result;
        file::write_text(&self.output, &games.iter().map(to_pgn).collect::<String>())?;
        console.print(&json!({ "games": games.len(), "players": players, "fit": fit }), || {
            format!(
                "Wrote {} to {}. The players are: {}.\n",
                count(games.len(), "simulated game"),
                self.output.display(),
                players.join("; ")
            )
        })
    }
}
