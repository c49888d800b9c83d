//! `touchstone rank`

use std::str::FromStr;

use serde_json::json;

use super::model_args::{FormArgs, MethodArg, ModelArgs, OutsideArgs};
use super::{Console, engine_args::EngineArgs, input_args::InputArgs, listener, rule_args::RuleArgs};
use crate::fit::models;
use crate::model::{Curve, ModelError, Relation};
use crate::problem::Problem;
use crate::report;
use crate::workflow::{NamedModel, tools::rank::Rank};

/// Rank many models by held-out log-loss and by bias in expected matches
///
/// Every combination of the curves, relations and scales given is ranked, with any --floor, --depths,
/// --swing and --tie. Each --model is ranked beside them as it is. With no flag, the shipped models are ranked.
#[derive(clap::Args)]
pub(super) struct Args {
    /// A shipped model, a TOML file, or `all`; may be repeated
    #[arg(long, value_name = "NAME|FILE")]
    model: Vec<String>,
    /// A curve, or `all`; may be repeated
    #[arg(long)]
    curve: Vec<String>,
    /// A relation, or `all`; may be repeated
    #[arg(long)]
    relation: Vec<String>,
    /// A scale, or `all` for unit, log, cap and win-probability; may be repeated
    #[arg(long)]
    scale: Vec<String>,
    #[command(flatten)]
    form: FormArgs,
    /// How Regan's models are fitted
    #[arg(long, default_value = "ml")]
    method: MethodArg,
    /// The number of folds by event
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    #[command(flatten)]
    outside: OutsideArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn expand(given: &[String], all: impl Iterator<Item = &'static str>) -> Vec<String> {
    let all: Vec<String> = all.map(str::to_owned).collect();
    given.iter().flat_map(|name| if name == "all" { all.clone() } else { vec![name.clone()] }).collect()
}

/// The parts named, or just `None`, which leaves that part of the basic model as it is.
fn parts<T: FromStr<Err = ModelError>>(
    given: &[String],
    all: impl Iterator<Item = &'static str>,
) -> Result<Vec<Option<T>>, Problem> {
    if given.is_empty() {
        return Ok(vec![None]);
    }
    expand(given, all)
        .iter()
        .map(|name| {
            name.parse().map(Some).map_err(|error: ModelError| Problem::bad_request(error.to_string()))
        })
        .collect()
}

impl Args {
    fn models(&self) -> anyhow::Result<Vec<NamedModel>> {
        let mut chosen = Vec::new();
        for curve in parts(&self.curve, Curve::names())? {
            for relation in parts(&self.relation, Relation::names())? {
                for scale in parts(&self.scale, ["unit", "log", "cap", "win-probability"].into_iter())? {
                    chosen.push(ModelArgs {
                        model: None,
                        curve: curve.clone(),
                        relation: relation.clone(),
                        scale,
                        form: self.form.clone(),
                    });
                }
            }
        }
        chosen.retain(ModelArgs::has_parts);
        let everything = ["all".to_owned()];
        let named = if chosen.is_empty() && self.model.is_empty() { &everything } else { &self.model[..] };
        chosen.extend(
            expand(named, models::names())
                .into_iter()
                .map(|name| ModelArgs { model: Some(name), ..ModelArgs::default() }),
        );
        chosen.iter().map(ModelArgs::named_or_basic).collect()
    }

    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let request = Rank {
            models: self.models()?,
            games: self.rules.with_books(self.input.games()),
            probabilities: self.outside.probabilities,
            method: self.method.into(),
            folds: self.folds.into(),
            rules: self.rules.changes(),
            engine: self.engine.settings(),
        };
        let found = listener::run_tool(|job| request.work(job))?;
        console.print_with(&found.warnings, &json!({ "folds": self.folds, "models": found.result }), || {
            report::validation::ranking(&found.result)
        })
    }
}
