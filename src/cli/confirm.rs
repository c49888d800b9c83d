//! `touchstone confirm`

use anyhow::ensure;
use serde_json::json;

use super::{Console, engine_args::EngineArgs, input_args::InputArgs, listener};
use crate::plural::count;
use crate::report::text::{bullet, paragraph};
use crate::workflow::tools::confirm::{Confirmed, Confirming};

/// Search a random sample of an export's positions afresh, and confirm that its values are the engine's
#[derive(clap::Args)]
#[command(mut_arg("plan", |plan| plan.hide(true)))]
pub(super) struct Args {
    /// How many positions of the first analysis, and as many of any deeper checks
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn text(Confirmed { judge, positions, differing }: &Confirmed) -> String {
    let outcome = match differing.len() {
        0 => "All have the stored values.".to_owned(),
        some => format!("The values differ in {some}:"),
    };
    paragraph(&format!("{judge} searched {} afresh. {outcome}", count(*positions, "position")))
        + &String::from_iter(differing.iter().map(|place| bullet(place)))
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Confirming {
            games: self.input.games(),
            positions: self.positions as usize,
            engine: self.engine.settings(),
        };
        let found = listener::run_tool(|job| request.work(job))?.result;
        console.print(&json!({ "analyses": found }), || found.iter().map(text).collect())?;
        ensure!(
            found.iter().all(|own| own.differing.is_empty()),
            "the stored values are not this engine's, so rely on no figure from them; `analyze --again` makes new ones"
        );
        Ok(())
    }
}
