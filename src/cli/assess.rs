//! `touchstone assess`

use std::path::PathBuf;

use super::fit_args::{self, BasisArgs};
use super::remedy::worded;
use super::{Console, dossier_args::DossierArgs, listener, report_args::ReportArgs};
use super::{engine_args::EngineArgs, input_args::InputArgs, rule_args::RuleArgs, second_args::SecondArgs};
use crate::assess::Offset;
use crate::report::{self, answers::Crowd};
use crate::workflow::{Assess, FromField};

/// Compare a player's engine matches with those expected at their rating
#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(super) struct Args {
    /// The player's rating, or a range such as 1800-2100 [default: as listed in each game]
    #[arg(long, value_name = "ELO", value_parser = rating_range)]
    rating: Option<[u16; 2]>,
    /// Points to add to the rating, if you know what its pool is worth; `field` analyses all the other players to measure them
    #[arg(long, value_name = "ELO|field", value_parser = fit_args::offset, allow_negative_numbers = true)]
    offset: Option<Offset>,
    /// Take the expectations from the other players of these games
    #[arg(long, conflicts_with = "offset")]
    calibrate_on_field: bool,
    /// The share of players that the ranges cover, such as 0.99 or 99
    #[arg(long, value_name = "LEVEL", default_value = "0.95", value_parser = level)]
    confidence: f64,
    #[command(flatten)]
    dossier: DossierArgs,
    #[command(flatten)]
    outputs: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    basis: BasisArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    second: SecondArgs,
    /// Count the matches with a table of some engine's moves, which has the columns fen and engine_move, or round,
    /// move_number and engine_move; may be repeated
    #[arg(long, value_name = "FILE.csv", help_heading = "Second engines")]
    second_moves: Vec<PathBuf>,
}

fn rating_range(text: &str) -> Result<[u16; 2], &'static str> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let range = [fit_args::rating(low.trim())?, fit_args::rating(high.trim())?];
    if range.is_sorted() { Ok(range) } else { Err("write the lower rating first") }
}

fn level(text: &str) -> Result<f64, &'static str> {
    let level =
        text.trim_end_matches('%').parse().map(|level: f64| if level > 1.0 { level / 100.0 } else { level });
    level
        .ok()
        .filter(|level| Assess::CONFIDENCES.contains(level))
        .ok_or("give a level from 0.5 to 0.9999, or from 50 to 99.99")
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let (offset, field) = match self.offset {
            Some(Offset::Stated(points)) => (Some(points), None),
            Some(Offset::FromField) => (None, Some(FromField::Offset)),
            None => (None, self.calibrate_on_field.then_some(FromField::Calibration)),
        };
        let request = Assess {
            games: self.rules.with_books(self.input.games()),
            rating: self.rating,
            offset,
            field,
            confidence: self.confidence,
            sensitivity: self.outputs.report.is_some(),
            expectation: self.basis.expectation()?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
            second_engines: self.second.0,
            second_moves: self.second_moves,
            complained: self.dossier.complained,
            other_values: self.dossier.other_values,
        };
        self.outputs.check(&request.games)?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let found = &outcome.result;
        self.outputs.write(
            &outcome.sources,
            |origin| report::html::dossier(found, &Crowd::default(), None, origin),
            &report::assessment::rows(&found.assessment),
        )?;
        console.print(found, || report::player_text::text(found, worded))
    }
}
