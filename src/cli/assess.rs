//! `touchstone assess`

use anyhow::ensure;
use serde::Serialize;

use super::fit_args::{self, BasisArgs, Candidates};
use super::rule_args::RuleArgs;
use super::second_args::SecondArgs;
use super::{Console, engine_args::EngineArgs, input_args::InputArgs, report_args::ReportArgs};
use crate::assess::{Assessment, Basis, Premises, Warning, scrutiny::Scrutiny};
use crate::report;

/// Compare a player's engine matches with those expected at their rating
#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(super) struct Args {
    /// The player's rating, or a range such as 1800-2100 [default: as listed in each game]
    #[arg(long, value_name = "ELO", value_parser = rating_range)]
    rating: Option<[u16; 2]>,
    /// Points to add to the rating, for another pool or time control than the fit's
    #[arg(long, value_name = "ELO", value_parser = fit_args::points, allow_negative_numbers = true)]
    offset: Option<f64>,
    /// The share of players that the ranges cover, such as 0.99 or 99
    #[arg(long, value_name = "LEVEL", default_value = "0.95", value_parser = level)]
    confidence: f64,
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
}

fn rating_range(text: &str) -> Result<[u16; 2], &'static str> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let range = [fit_args::rating(low.trim())?, fit_args::rating(high.trim())?];
    if range.is_sorted() { Ok(range) } else { Err("write the lower rating first") }
}

#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    assessment: &'a Assessment,
    #[serde(skip_serializing_if = "Option::is_none")]
    scrutiny: Option<&'a Scrutiny>,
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
        self.outputs.check(&self.input)?;
        self.second.engine()?;
        let mut corpus = self.input.load()?;
        let (judge, mut work) = self.engine.complete(&mut corpus)?;
        let (rules, fit, stated);
        let basis = match candidates {
            Candidates::Stated(predictor) => {
                (rules, stated) = (self.rules.resolve(None), predictor);
                Basis::Stated(&stated)
            }
            Candidates::Fits(fits) => {
                fit = fits.best_for(&judge);
                rules = self.rules.resolve(Some(&fit));
                Basis::Fit(&fit, &rules)
            }
        };
        let premises = Premises {
            rating: self.rating,
            offset: self.offset,
            confidence: self.confidence,
            ..Premises::default()
        };
        self.second.consult(&mut corpus, &self.engine, &rules, &mut work)?;
        let sides = corpus.sides(&rules);
        let mut assessment = Assessment::on(&basis, &sides, &judge, premises);
        assessment.warnings.extend(corpus.caveats(Some(&assessment.player)).into_iter().map(Warning::Input));
        ensure!(
            assessment.turns > 0 || assessment.excluded.unanalysed == 0,
            "the moves of {} are not analysed in this input; `touchstone analyze --player` analyses them",
            assessment.player
        );
        let scrutiny = match basis {
            Basis::Fit(fit, _) if self.outputs.report.is_some() && assessment.z.is_some() => {
                Some(Scrutiny::of(fit, &sides, premises))
            }
            _ => None,
        };
        self.outputs.write(
            (&self.input, if let Basis::Fit(fit, _) = basis { Some(fit) } else { None }),
            |origin| report::html::player(&assessment, scrutiny.as_ref(), &rules, origin),
            |out| report::assessment::write_csv(&assessment, out),
        )?;
        let output = Output { assessment: &assessment, scrutiny: scrutiny.as_ref() };
        console.print(&output, || report::assessment::text(&assessment, &rules))
    }
}
