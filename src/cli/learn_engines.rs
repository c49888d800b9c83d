//! `touchstone learn-engines`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, engine_args::EngineArgs, file, input_args::InputArgs, listener, output::OutputKind};
use crate::workflow::load_fit;
use crate::workflow::tools::learn_engines::LearnEngines;

/// Give a fit its expected matches with any engine, from games that have the moves of many second engines
#[derive(clap::Args)]
pub(super) struct Args {
    /// A shipped fit or a file from `calibrate`. Its networks should not have seen these players
    #[arg(long, value_name = "NAME|FILE")]
    fit: String,
    /// The fit file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Do not use the second engines whose names begin with this, so that they can test the result
    #[arg(long, value_name = "NAME")]
    leave_out: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = LearnEngines {
            games: self.input.games(),
            fit: load_fit(&self.fit)?,
            left_out: self.leave_out,
            engine: self.engine.settings(),
        };
        OutputKind::Fit.check(&self.output, request.games.files())?;
        let outcome = listener::run_tool(|job| request.work(job))?;
        let (fit, engines) = &outcome.result;
        file::write_text(&self.output, &fit.to_json())?;
        console.print_with(&outcome.warnings, &json!({ "engines": engines, "model": fit.any_engine }), || {
            format!("Wrote {}, which has learnt from {}.\n", self.output.display(), engines.join("; "))
        })
    }
}
