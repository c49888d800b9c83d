//! `touchstone compare plans`

use std::collections::HashSet;

use anyhow::ensure;

use crate::analysis::{Rules, Side};
use crate::assess::plans::{self, PlanComparison};
use crate::assess::validation::Validation;
use crate::cli::background_args::BackgroundArgs;
use crate::cli::console::{Console, Progress, WrongCall};
use crate::cli::{engine_args::EngineArgs, input_args::InputArgs, model_args::ModelArgs, refused};
use crate::engine::Plan;
use crate::fit::{Method, Recipe, rated, shipped};
use crate::games::Game;
use crate::report;

/// Measure what analysis plans change in prediction and detection, on the same turns of rated players
#[derive(clap::Args)]
#[command(mut_arg("plan", refused("name the plans with --plans")))]
pub(super) struct Args {
    /// The plans; the first says which turns count, and the others are compared with it
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "screen,fast,full")]
    plans: Vec<Plan>,
    /// Each plan's model is fitted in K folds by event
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    background: BackgroundArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        ensure!(
            self.plans.len() > 1,
            WrongCall("give two or more plans, as in --plans screen,fast".to_owned())
        );
        let ((_, model), corpus) = (self.model.resolve(shipped::DEFAULT_MODEL)?, self.input.load()?);
        let events: HashSet<&str> = corpus.games().map(Game::event).collect();
        ensure!(
            events.len() >= self.folds.into(),
            "{0} folds by event need games from at least {0} events",
            self.folds
        );
        let background = self.background.load(&model)?;
        let (rules, mut judges, mut sides) = (Rules::default(), Vec::new(), Vec::new());
        for plan in &self.plans {
            let mut own = corpus.clone();
            judges.push(self.engine.complete_under(plan, &mut own)?);
            let max_advantage = if sides.is_empty() { rules.max_advantage } else { u16::MAX };
            sides.push(own.sides(&Rules { max_advantage, ..rules }));
        }
        let counted = rated(&sides[0]).concat().iter().map(|side| side.turns.len()).sum();
        plans::pair(&mut sides);
        let mut validations = Vec::new();
        for (judge, sides) in judges.iter().zip(&sides) {
            let background = background.clone().sides(judge, &rules)?;
            let background: &Vec<&Side> = &background.iter().collect();
            let recipe =
                Recipe { model: &model, method: Method::default(), judge, rules: &rules, background };
            let progress = Progress::new(format!("folds under {}", judge.plan.name()));
            let validation = Validation::in_folds(&recipe, sides, self.folds.into(), &|done, all| {
                progress.set(done, all)
            })?;
            validations.push((judge.plan.name(), validation));
        }
        let found = PlanComparison::of(&validations, counted);
        console.print_with(&corpus, &found, || report::compare::plans::text(&found))
    }
}
