//! The arguments that name second engines.

use std::path::PathBuf;

use clap::{ArgMatches, Command, FromArgMatches};

use crate::workflow::SecondEngine;

#[derive(clap::Args)]
#[command(next_help_heading = "Second engines")]
struct Flags {
    /// Also record this UCI engine's move at each turn, which changes no value and no overall z; may be repeated
    #[arg(long, value_name = "PATH")]
    second_engine: Vec<PathBuf>,
    /// The depth of its search. One depth is for all second engines; of several, each is for the engine before it [default: 14]
    #[arg(long, value_name = "DEPTH", requires = "second_engine", value_parser = clap::value_parser!(u8).range(1..=60))]
    second_depth: Vec<u8>,
    /// The nodes of its search, in place of a depth, as Lc0 needs
    #[arg(long, value_name = "NODES", requires = "second_engine", value_parser = clap::value_parser!(u64).range(1..))]
    second_nodes: Vec<u64>,
    /// A command-line argument for the second engine before it; may be repeated
    #[arg(long, value_name = "ARG", requires = "second_engine", allow_hyphen_values = true)]
    second_arg: Vec<String>,
}

/// The [`Flags`], each given to its engine by its place on the command line.
pub(super) struct SecondArgs(pub Vec<SecondEngine>);

impl FromArgMatches for SecondArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<SecondArgs, clap::Error> {
        let flags = Flags::from_arg_matches(matches)?;
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let owners =
            |flag| places(flag).map(|own| places("second_engine").filter(|&at| at < own).count().max(1) - 1);
        let mut engines = Vec::from_iter(flags.second_engine.into_iter().map(SecondEngine::new));
        owners("second_arg")
            .zip(flags.second_arg)
            .for_each(|(owner, word)| engines[owner].arguments.push(word));

        let depths = owners("second_depth").zip(flags.second_depth.into_iter().map(|depth| (depth, None)));
        let nodes = flags.second_nodes.into_iter().map(|nodes| (SecondEngine::DEPTH, Some(nodes)));
        let limits = Vec::from_iter(depths.chain(owners("second_nodes").zip(nodes)));
        for (index, engine) in engines.iter_mut().enumerate() {
            let mut own = limits.iter().filter(|(owner, _)| *owner == index || limits.len() == 1);
            (engine.depth, engine.nodes) =
                own.next().map_or((SecondEngine::DEPTH, None), |(_, limit)| *limit);
            if own.next().is_some() {
                let advice = "write each --second-depth or --second-nodes after its own --second-engine\n";
                return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, advice));
            }
        }
        Ok(SecondArgs(engines))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        SecondArgs::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl clap::Args for SecondArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
