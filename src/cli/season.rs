//! `touchstone season`

use super::input_args::{InputArgs, refused};
use super::remedy::worded;
use super::{
    Console, engine_args::EngineArgs, fit_args, listener, report_args::ReportArgs, rule_args::RuleArgs,
};
use crate::report::{self, answers::Crowd};
use crate::workflow::Season;

/// Follow every player across many events: each event's z, the z over all, and who scores high again and again
#[derive(clap::Args)]
#[command(mut_arg("player", refused("`season` takes every player; use --watch or --dossier for one")))]
pub(super) struct Args {
    /// State that all the players of this name are one person; join several names or FIDE ids with =. May be repeated
    #[arg(long, value_name = "NAME[=NAME…]")]
    same_player: Vec<String>,
    /// Always list this player, by name or FIDE id; may be repeated
    #[arg(long, value_name = "NAME")]
    watch: Vec<String>,
    /// Make the --report this player's dossier, over all their events
    #[arg(long, value_name = "NAME", requires = "report")]
    dossier: Option<String>,
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for each event's engine]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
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
        let request = Season {
            games: self.rules.with_books(self.input.games()),
            same_players: self
                .same_player
                .iter()
                .map(|names| names.split('=').map(str::to_owned).collect())
                .collect(),
            watched: self.watch,
            fit: fit_args::load(self.fit.as_deref())?,
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        self.outputs.check(&request.games)?;
        let outcome = listener::run_tool(move |job| request.with_dossier(self.dossier.as_deref(), job))?;
        let (register, dossier) = &outcome.result;
        let page = |origin: &_| match dossier {
            Some((player, found)) => {
                report::html::dossier(found, &Crowd::of_register(register, player), None, origin)
            }
            None => report::html::season(register, origin),
        };
        self.outputs.write(&outcome.sources, page, &report::season::rows(register))?;
        console.print(register, || report::season::text(register, worded))
    }
}
