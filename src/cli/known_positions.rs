//! `touchstone known-positions`

use std::path::PathBuf;

use super::{Console, file, listener, output::OutputKind};
use crate::analysis::known::gather::Gathered;
use crate::workflow::Games;

/// Make a set of known positions from games, without an engine
#[derive(clap::Args)]
pub(super) struct Args {
    /// PGN files or folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Games that people study, whatever their ratings; may be repeated
    #[arg(long, value_name = "FILE")]
    studied: Vec<PathBuf>,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let (ordinary, studied) = (Games::new(self.inputs), Games::new(self.studied));
        OutputKind::KnownPositions.check(&self.output, ordinary.files().chain(studied.files()))?;
        let outcome = listener::run_tool(move |job| {
            let (ordinary, studied) = (ordinary.read(job)?, studied.read(job)?);
            let ordinary = ordinary.corpus().games().map(|game| (game, false));
            Ok(Gathered::of(ordinary.chain(studied.corpus().games().map(|game| (game, true)))))
        })?;
        let Gathered { shared, studied, last_studied_move, .. } = &outcome.result;
        let content = outcome.result.file()?;
        file::write(&self.output, |out| out.write_all(&content))?;
        console.print_with(&outcome.warnings, &outcome.result, || {
            format!(
                "Wrote {}: {shared} positions that two games had, and {studied} of single games, up to move \
                 {last_studied_move}.\n",
                self.output.display()
            )
        })
    }
}
