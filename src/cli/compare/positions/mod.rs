//! `touchstone compare positions`

pub(super) mod drawing;
pub(crate) mod reading;
pub(super) mod set;

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::cli::{Console, file, listener, output::OutputKind, run_args::RunArgs};
use crate::plural::count;
use crate::problem::Kind;
use crate::workflow::{EngineSettings, Games, Job, Stage, settings::ENGINE_VARIABLE};
use drawing::Drawing;
use reading::TestPosition;

/// Make a set of positions in which engines can differ, from games or from an engine's own play
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games to draw from [default: the judge plays its own]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, with one FEN a line
    #[arg(long, short, value_name = "FILE.epd")]
    output: PathBuf,
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same set
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The engine that filters out one-sided positions and those with one clearly best move [default: the Stockfish that is installed]
    #[arg(long, visible_alias = "engine", value_name = "PATH", env = ENGINE_VARIABLE)]
    judge: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let output = self.output.clone();
        OutputKind::Positions.check(&output, self.inputs.iter().map(PathBuf::as_path))?;
        let tests = listener::run_tool(|job| self.work(job))?.result;
        file::write_text(&output, &tests.iter().map(|test| test.fen() + "\n").collect::<String>())?;
        console.print(&json!({ "positions": tests.len() }), || {
            format!("Wrote {} to {}.\n", count(tests.len(), "position"), output.display())
        })
    }

    fn work(self, job: &Job) -> anyhow::Result<Vec<TestPosition>> {
        let games = Games::new(&self.inputs).read(job)?;
        let (settings, wanted) =
            (EngineSettings { path: self.judge, ..self.run.settings() }, self.count as usize);
        let judge = &mut settings.searcher(settings.engine(job)?, 4, job)?;
        let progress = &job.stage(Stage::Other("positions".to_owned()))?;
        let mut drawing = Drawing { judge, count: wanted, seed: self.seed, progress };
        let tests = settings.with_threads(|| {
            if self.inputs.is_empty() {
                drawing.generate()
            } else {
                drawing.draw(games.corpus().games().collect())
            }
        })??;
        ensure!(!tests.is_empty(), "no position passes the filters; give games that go beyond move 12");
        if tests.len() < wanted {
            job.warn(Kind::SmallSample, format!("the games give only {}", count(tests.len(), "position")));
        }
        Ok(tests)
    }
}
