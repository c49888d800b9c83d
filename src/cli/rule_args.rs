//! The arguments that say which turns count.

use std::path::PathBuf;

use crate::workflow::{Games, RuleChanges};

#[derive(clap::Args)]
#[command(next_help_heading = "Turns that count")]
pub(super) struct RuleArgs {
    /// The first move that counts, from 9 [default: 9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(9..))]
    first_move: Option<u32>,
    /// The last move that counts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(9..))]
    last_move: Option<u32>,
    /// Leave out turns where either side is further ahead, in centipawns [default: the fit's]
    #[arg(long, value_name = "CP")]
    max_advantage: Option<u16>,
    /// Count positions that occurred earlier in the game
    #[arg(long)]
    repetitions: bool,
    /// Count what may be memory: short draws, known positions, prepared moves, and positions from earlier games
    #[arg(long)]
    memory: bool,
    /// Leave out the positions of this book too: PGN, or a Polyglot .bin; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "memory")]
    book: Vec<PathBuf>,
}

impl RuleArgs {
    pub fn with_books(&self, games: Games) -> Games {
        Games { books: self.book.clone(), ..games }
    }

    pub fn changes(&self) -> RuleChanges {
        let RuleArgs { first_move, last_move, max_advantage, repetitions, memory, .. } = *self;
        RuleChanges { first_move, last_move, max_advantage, repetitions, memory }
    }
}
