//! `touchstone screen`

use super::remedy::worded;
use super::{Console, dossier_args::DossierArgs, fit_args, listener, report_args::ReportArgs};
use super::{
    engine_args::EngineArgs,
    input_args::{InputArgs, refused},
    rule_args::RuleArgs,
};
use crate::assess::Offset;
use crate::report::{self, answers::Crowd};
use crate::workflow::Screen;

/// Rank every player of an event, beside what chance alone gives in a field of that size
#[derive(clap::Args)]
#[command(mut_arg("player", refused("`screen` takes every player; use `assess` for one")))]
#[command(mut_arg("complained", |own| own.requires("dossier")), mut_arg("other_values", |own| own.requires("dossier")))]
pub(super) struct Args {
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine, or else the field itself]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// Points to add to every rating, if you know what their pool is worth. What the field shows is added in any case
    #[arg(long, value_name = "ELO|field", value_parser = fit_args::offset, allow_negative_numbers = true)]
    offset: Option<Offset>,
    /// Take the expectations from this event's other players, even where a shipped fit applies
    #[arg(long, conflicts_with = "offset")]
    calibrate_on_field: bool,
    /// Then assess the N highest players again under the deeper `full` plan, with z adjusted for the whole field
    #[arg(long, value_name = "N", conflicts_with = "calibrate_on_field", value_parser = clap::value_parser!(u16).range(1..))]
    follow_up: Option<u16>,
    /// The fit for --follow-up and for an export's deeper checks, whose plan is then used [default: the shipped fit, under `full`]
    #[arg(long, value_name = "NAME|FILE")]
    follow_up_fit: Option<String>,
    /// Make the --report this player's dossier, with their place in the field
    #[arg(long, value_name = "NAME", requires = "report")]
    dossier: Option<String>,
    #[command(flatten)]
    further: DossierArgs,
    #[command(flatten)]
    outputs: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Screen {
            games: self.rules.with_books(self.input.games()),
            fit: fit_args::load(self.fit.as_deref())?,
            offset: self.offset,
            calibrate_on_field: self.calibrate_on_field,
            follow_up: self.follow_up.unwrap_or(0).into(),
            follow_up_fit: fit_args::load(self.follow_up_fit.as_deref())?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        self.outputs.check(&request.games)?;
        let (name, DossierArgs { complained, other_values }) = (self.dossier, self.further);
        let outcome = listener::run_tool(move |job| {
            let standings = request.standings(job)?;
            let dossier = name.map(|name| request.dossier(&standings, &name, complained, other_values, job));
            Ok((dossier.transpose()?, standings.screening))
        })?;
        let (dossier, found) = &outcome.result;
        let page = |origin: &_| match dossier {
            Some(own) => {
                report::html::dossier(own, &Crowd::of_field(found, &own.assessment), Some(found), origin)
            }
            None => report::html::event(found, origin),
        };
        self.outputs.write(&outcome.sources, page, &report::screening::rows(found))?;
        console.print(found, || report::screening::text(found, worded))
    }
}
