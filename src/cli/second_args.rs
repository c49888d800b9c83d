//! The arguments that name a second engine.

use std::path::PathBuf;

use crate::workflow::SecondEngine;

#[derive(clap::Args)]
#[command(next_help_heading = "Second engine")]
pub(super) struct SecondArgs {
    /// Also record this UCI engine's move at each turn; it does not change the values or the overall z
    #[arg(long, value_name = "PATH")]
    second_engine: Option<PathBuf>,
    /// The depth of its search
    #[arg(long, value_name = "DEPTH", default_value_t = SecondEngine::DEPTH, requires = "second_engine", value_parser = clap::value_parser!(u8).range(1..=60))]
    second_depth: u8,
    /// The nodes of its search, in place of a depth, as Lc0 needs
    #[arg(long, value_name = "NODES", requires = "second_engine", conflicts_with = "second_depth", value_parser = clap::value_parser!(u64).range(1..))]
    second_nodes: Option<u64>,
    /// A command-line argument for it; may be repeated
    #[arg(long, value_name = "ARG", requires = "second_engine", allow_hyphen_values = true)]
    second_arg: Vec<String>,
}

impl SecondArgs {
    pub fn engine(self) -> Option<SecondEngine> {
        self.second_engine.map(|path| SecondEngine {
            path,
            arguments: self.second_arg,
            depth: self.second_depth,
            nodes: self.second_nodes,
        })
    }
}
