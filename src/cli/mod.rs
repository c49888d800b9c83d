//! The command line. Each command parses its arguments into a request, runs that job of `workflow`, and prints.

mod analysis_file;
mod analyze;
mod annotate;
mod assess;
mod calibrate;
pub(crate) mod compare;
mod confirm;
mod console;
mod dossier_args;
mod draw;
mod engine;
mod engine_args;
mod engine_list;
mod export;
mod facet_args;
mod fit;
mod fit_args;
mod games;
mod input_args;
mod known_positions;
mod learn_engines;
mod listener;
mod manual;
mod merge;
mod model_args;
mod offer;
mod output;
mod plots;
mod predict;
mod progress;
mod rank;
mod rate;
mod remedy;
mod report_args;
mod rule_args;
mod run_args;
mod sample_args;
mod screen;
mod season;
mod second_args;
#[cfg(feature = "serve")]
mod serve;
mod simulate;
mod slurm;
mod tally;
mod train_board;
mod validate;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::file;
use crate::problem::Kind;
use crate::workflow::problem_of;
use console::Console;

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

// The hidden commands make the shipped fits and their validation.
#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Assess(assess::Args),
    Screen(screen::Args),
    Season(season::Args),
    Confirm(confirm::Args),
    Rate(rate::Args),
    Compare(compare::Args),
    Games(games::Args),
    Annotate(annotate::Args),
    Analyze(analyze::Args),
    #[command(hide = true)]
    Draw(draw::Args),
    Merge(merge::Args),
    Predict(predict::Args),
    Fit(fit::Args),
    Rank(rank::Args),
    Calibrate(calibrate::Args),
    Validate(validate::Args),
    #[command(hide = true)]
    Tally(tally::Args),
    #[command(hide = true)]
    LearnEngines(learn_engines::Args),
    #[command(hide = true)]
    TrainBoard(train_board::Args),
    #[command(hide = true)]
    KnownPositions(known_positions::Args),
    Export(export::Args),
    Simulate(simulate::Args),
    Engine(engine::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// With no arguments on a desktop, as after a double click, the program opens the application.
fn implied_command() -> Option<&'static str> {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_screen =
        cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(is_set);
    let is_desktop = has_screen && !is_set(&"SSH_CONNECTION");
    (cfg!(feature = "serve") && is_desktop && std::env::args_os().len() == 1).then_some("serve")
}

fn run() -> anyhow::Result<()> {
    // Windows leaves it to the program to expand `*.pgn`.
    let cli = Cli::parse_from(wild::args_os().chain(implied_command().map(Into::into)));
    let console = Console { json: cli.json };
    match cli.command {
        #[cfg(feature = "serve")]
        Command::Serve(args) => args.run(console),
        Command::Annotate(args) => args.run(console),
        Command::Assess(args) => args.run(console),
        Command::Screen(args) => args.run(console),
        Command::Season(args) => args.run(console),
        Command::Confirm(args) => args.run(console),
        Command::Rate(args) => args.run(console),
        Command::Compare(args) => args.run(console),
        Command::Games(args) => args.run(console),
        Command::Analyze(args) => args.run(console),
        Command::Draw(args) => args.run(console),
        Command::Merge(args) => args.run(console),
        Command::Predict(args) => args.run(console),
        Command::Fit(args) => args.run(console),
        Command::Rank(args) => args.run(console),
        Command::Calibrate(args) => args.run(console),
        Command::Validate(args) => args.run(console),
        Command::Tally(args) => args.run(console),
        Command::LearnEngines(args) => args.run(console),
        Command::TrainBoard(args) => args.run(console),
        Command::KnownPositions(args) => args.run(console),
        Command::Export(args) => args.run(console),
        Command::Simulate(args) => args.run(console),
        Command::Engine(args) => args.run(console),
        Command::Completions(args) => args.run(Cli::command(), console),
        Command::Man(args) => args.run(Cli::command(), console),
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let outcome = match run() {
        Err(error) if error.is::<offer::OfferTaken>() => engine::install_as_offered().and_then(|()| run()),
        outcome => outcome,
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let problem = problem_of(&error);
    console::say("error", &remedy::worded(&problem));
    // The window of a double click closes with the program, and the message with it.
    if cfg!(windows) && implied_command().is_some() && io::stdin().is_terminal() {
        console::say("note", "press Enter to close this window");
        io::stdin().lines().next();
    }
    ExitCode::from(if problem.kind == Kind::BadRequest { 2 } else { 1 })
}
