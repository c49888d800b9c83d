//! `touchstone draw`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, file, listener, output::OutputKind};
use super::{facet_args::FacetArgs, input_args::InputArgs, sample_args::SampleArgs};
use crate::games::write::to_pgn;
use crate::plural::count;
use crate::workflow::Analyse;

/// Write as PGN the games that `analyze` would take, without an engine
#[derive(clap::Args)]
pub(super) struct Args {
    /// The PGN file to write: tags, moves and clocks, without other comments
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Take only every Nth selected game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    facets: FacetArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let mut request = Analyse::new(self.input.games());
        (request.filter, request.sample) = (self.facets.filter(), self.sample.sample());
        request.unseen_by = self.sample.unseen_by()?;
        request.every = self.every.map(|step| step as usize);
        OutputKind::Games.check(&self.output, request.games.files())?;
        let outcome = listener::run_tool(move |job| request.select(job))?;
        let corpus = outcome.result.corpus();
        file::write(&self.output, |out| {
            corpus.games().try_for_each(|game| out.write_all(to_pgn(game).as_bytes()))
        })?;
        let games = corpus.games().len();
        console.print_with(&outcome.warnings, &json!({ "games": games }), || {
            format!("Wrote {} to {}.\n", count(games, "game"), self.output.display())
        })
    }
}
