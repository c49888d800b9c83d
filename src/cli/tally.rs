//! `touchstone tally`

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::{
    Console, engine_args::EngineArgs, file, fit_args, input_args::InputArgs, listener, output::OutputKind,
};
use crate::fit::Fit;
use crate::problem::Problem;
use crate::report;
use crate::workflow::tools::tally::Tallying;

/// Keep a fit's validation as a table of anonymous sums: add games to it, or sum it up without them
#[derive(clap::Args)]
#[command(mut_arg("inputs", |inputs| inputs.required(false).requires("label")))]
pub(super) struct Args {
    /// The table, a CSV file. It is begun if it does not exist
    #[arg(long, value_name = "FILE")]
    table: PathBuf,
    /// The name of the sample that is added or, without games, of the one to sum up
    #[arg(long, value_name = "NAME", value_parser = label)]
    label: Option<String>,
    /// A shipped fit or a file from `calibrate` [default: the shipped fit that the table names]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// Also record how the fit's predictions compare with this one's, on the turns that this one counts
    #[arg(long, value_name = "NAME|FILE", requires = "inputs")]
    baseline: Option<String>,
    /// Write the whole table's figures into the file of --fit, where reports quote them from
    #[arg(long, requires = "fit")]
    store: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn label(text: &str) -> Result<String, &'static str> {
    let is_plain =
        text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || c == '-');
    is_plain.then(|| text.to_owned()).ok_or("use letters, digits and hyphens, as in held-out")
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let fit_file = self.fit.as_deref().filter(|_| self.store).map(Path::new);
        ensure!(
            fit_file.is_none_or(Path::is_file),
            Problem::bad_request("--store writes into the fit's file, so give --fit that file")
        );
        let games = Some(self.input.games()).filter(|games| !games.inputs.is_empty());
        let is_adding = games.is_some();
        games.iter().try_for_each(|games| OutputKind::Table.check(&self.table, games.files()))?;
        let request = Tallying {
            table: self.table.clone(),
            fit: fit_args::load(self.fit.as_deref())?,
            added: games.zip(self.label.clone()),
            baseline: fit_args::load(self.baseline.as_deref())?,
            engine: self.engine.settings(),
        };
        let outcome = listener::run_tool(move |job| request.work(job))?;
        let (tally, fit) = &outcome.result;
        if is_adding {
            file::write(&self.table, |out| tally.write(out))?;
        }
        ensure!(
            fit_file.is_none() || fit.is_some(),
            "the figures of a table of version 1 cannot be stored; begin a new table"
        );
        if let Some((path, fit)) = fit_file.zip(fit.as_ref()) {
            let validation = Some(tally.summary(Some(fit), None).track_record(fit));
            file::write_text(path, &Fit { validation, ..fit.clone() }.to_json())?;
        }
        let summary = tally.summary(fit.as_ref(), self.label.as_deref().filter(|_| !is_adding));
        ensure!(is_adding || !summary.pools.is_empty(), "the table has no rows, or none with that --label");
        console.print_with(&outcome.warnings, &summary, || report::validation::tally(&summary))
    }
}
