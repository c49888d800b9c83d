//! `touchstone export`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::fit_args::{self, BasisArgs};
use super::{Console, file, listener, output::OutputKind};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs};
use crate::plural::count;
use crate::problem::Problem;
use crate::report::export::{self, Format};
use crate::workflow::{Export, Rows};

/// Write the moves, turns or games, with values, probabilities and scores, as a table for pandas or R
#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to write: .csv, .json or .jsonl, perhaps followed by .gz, .zst or .bz2
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What has a row
    #[arg(long, default_value = "moves")]
    rows: RowsArg,
    /// Predict at this rating [default: as listed in each game]
    #[arg(long, value_name = "ELO", value_parser = fit_args::rating)]
    rating: Option<u16>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    basis: BasisArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RowsArg {
    /// Each legal move of each turn that counts
    Moves,
    /// Each turn, with the move played, or why it does not count
    Turns,
    /// Each player's side of each game, with its part in the overall z
    Games,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let format = format(&self.output)?;
        let request = Export {
            games: self.rules.with_books(self.input.games()),
            rating: self.rating,
            expectation: self.basis.expectation()?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        OutputKind::Export.check(&self.output, request.games.files().chain(self.basis.file()))?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let found = &outcome.result;
        let (turns, mut rows) = (found.turns().count(), 0);
        let (unit, each) = match self.rows {
            RowsArg::Moves => (Rows::Moves, format!("legal move in {}", count(turns, "turn"))),
            RowsArg::Turns => (Rows::Turns, format!("turn, of which {turns} count")),
            RowsArg::Games => (Rows::Games, "player in each game".to_owned()),
        };
        file::write(&self.output, |out| {
            export::write(found, unit, format, out).map(|written| rows = written)
        })?;
        console.print_with(&outcome.warnings, &json!({ "turns": turns, "rows": rows }), || {
            format!("Wrote {}, one for each {each}, to {}.\n", count(rows, "row"), self.output.display())
        })
    }
}

fn format(path: &Path) -> Result<Format, Problem> {
    match file::format(path).as_str() {
        "csv" => Ok(Format::Csv),
        "json" => Ok(Format::Json),
        "jsonl" | "ndjson" => Ok(Format::JsonLines),
        _ => Err(Problem::bad_request("give --output a name that ends in .csv, .json or .jsonl")),
    }
}
