//! `touchstone assess`

use anyhow::ensure;

use super::model_args::{self, BasisArgs, Candidates, RuleArgs};
use super::{Console, engine_args::EngineArgs, input_args::InputArgs};
use crate::assess::{Assessment, Basis};
use crate::report;

/// Compare a player's engine matches with those expected at their rating
#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(super) struct Args {
    /// The player's rating [default: as listed in each game]
    #[arg(long, value_name = "ELO", value_parser = model_args::rating)]
    rating: Option<u16>,
    /// The share of players that the ranges cover, such as 0.99 or 99
    #[arg(long, value_name = "LEVEL", default_value = "0.95", value_parser = level)]
    confidence: f64,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    basis: BasisArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn level(text: &str) -> Result<f64, &'static str> {
    let level =
        text.trim_end_matches('%').parse().map(|level: f64| if level > 1.0 { level / 100.0 } else { level });
    level
        .ok()
        .filter(|level| (0.5..=0.9999).contains(level))
        .ok_or("give a level from 0.5 to 0.9999, or from 50 to 99.99")
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let candidates = self.basis.resolve()?;
        let mut corpus = self.input.load()?;
        let (judge, _) = self.engine.complete(&mut corpus)?;
        let rules;
        let basis = match &candidates {
            Candidates::Stated(predictor) => {
                rules = self.rules.resolve(None);
                Basis::Stated(predictor)
            }
            Candidates::Fits(fits) => {
                let fit = model_args::best_for(fits, &judge);
                rules = self.rules.resolve(Some(fit));
                Basis::Fit(fit, &rules)
            }
        };
        let assessment = Assessment::on(&basis, &corpus.sides(&rules), &judge, self.rating, self.confidence);
        ensure!(
            assessment.turns > 0 || assessment.excluded.unanalysed == 0,
            "the moves of {} are not analysed in this input; `touchstone analyze --player` analyses them",
            assessment.player
        );
        console.print(&assessment, || report::assessment::text(&assessment, &rules))
    }
}
