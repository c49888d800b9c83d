//! `touchstone annotate`

use std::path::PathBuf;

use serde_json::json;

use super::fit_args::{self, BasisArgs};
use super::remedy::worded;
use super::{Console, file, listener, output::OutputKind};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs};
use crate::plural::count;
use crate::problem::Kind;
use crate::report;
use crate::workflow::Assess;

/// Write a player's games as PGN, with the engine's choice and how likely people are to play each move
#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(super) struct Args {
    /// The PGN file to write
    #[arg(long, short, value_name = "FILE.pgn")]
    output: PathBuf,
    /// The player's rating [default: as listed in each game]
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

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let games = self.rules.with_books(self.input.games());
        let request = Assess {
            rating: self.rating.map(|rating| [rating; 2]),
            sensitivity: true,
            expectation: self.basis.expectation()?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
            ..Assess::new(games.clone(), games.selection.player.unwrap_or_default())
        };
        OutputKind::Games.check(&self.output, request.games.files())?;
        let found = listener::run(|cancel, listener| request.run(cancel, listener))?.result;
        file::write_text(&self.output, &report::assessment::pgn(&found))?;
        let (games, player) = (found.details.reviews.len(), &found.assessment);
        // That the moves are too few for a z does not matter here.
        let mut warnings = player.warnings.clone();
        warnings.retain(|warning| warning.kind != Kind::FewTurns);
        warnings.iter_mut().for_each(|warning| warning.limits_result = true);
        console.print_with(&warnings, &json!({ "games": games, "player": player.player }), || {
            let notes: String =
                warnings.iter().map(|warning| report::text::bullet(&worded(warning))).collect();
            format!(
                "Wrote {} of {} to {}.\n{notes}",
                count(games, "game"),
                player.player,
                self.output.display()
            )
        })
    }
}
