//! The command line. Each command parses its arguments, calls the library and prints.

mod analysis_file;
mod analyze;
mod assess;
mod background_args;
mod calibrate;
mod compare;
mod config;
mod console;
mod engine;
mod engine_args;
mod export;
mod facet_args;
mod fit;
mod fit_args;
mod games;
mod input_args;
mod manual;
mod merge;
mod model_args;
mod output;
mod predict;
mod rank;
mod rate;
mod report_args;
mod rule_args;
mod run_args;
mod screen;
mod second_args;
mod simulate;
mod slurm;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use console::{Console, WrongCall};

/// Hides an argument that a command shares with others and cannot use, and says why when it is given.
fn refused(reason: &'static str) -> impl FnOnce(clap::Arg) -> clap::Arg {
    move |argument| argument.hide(true).value_parser(move |_: &str| Err::<String, _>(reason))
}

/// Measures chess skill from the moves themselves, and says how many engine matches a player should have had.
#[derive(Parser)]
#[command(name = "touchstone", version, max_term_width = 100)]
struct Cli {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Assess(assess::Args),
    Screen(screen::Args),
    Rate(rate::Args),
    Compare(compare::Args),
    Games(games::Args),
    Analyze(analyze::Args),
    Merge(merge::Args),
    Predict(predict::Args),
    Fit(fit::Args),
    Rank(rank::Args),
    Calibrate(calibrate::Args),
    Validate(validate::Args),
    Export(export::Args),
    Simulate(simulate::Args),
    Engine(engine::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // Windows leaves it to the program to expand `*.pgn`.
    let matches = Cli::command().get_matches_from(wild::args_os());
    let cli = rule_args::check(&matches)
        .and_then(|()| Cli::from_arg_matches(&matches))
        .unwrap_or_else(|error| error.exit());
    let console = Console { json: cli.json };
    let outcome = match cli.command {
        Command::Assess(args) => args.run(console),
        Command::Screen(args) => args.run(console),
        Command::Rate(args) => args.run(console),
        Command::Compare(args) => args.run(console),
        Command::Games(args) => args.run(console),
        Command::Analyze(args) => args.run(console),
        Command::Merge(args) => args.run(console),
        Command::Predict(args) => args.run(console),
        Command::Fit(args) => args.run(console),
        Command::Rank(args) => args.run(console),
        Command::Calibrate(args) => args.run(console),
        Command::Validate(args) => args.run(console),
        Command::Export(args) => args.run(console),
        Command::Simulate(args) => args.run(console),
        Command::Engine(args) => args.run(console),
        Command::Completions(args) => args.run(console),
        Command::Man(args) => args.run(console),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    console::say("error", &format!("{error:#}"));
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}
