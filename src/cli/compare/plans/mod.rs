//! `touchstone compare plans`

mod comparison;
mod text;

use std::collections::HashSet;

use anyhow::ensure;

use crate::analysis::{Rules, Side};
use crate::cli::model_args::{BackgroundArgs, ModelArgs};
use crate::cli::{
    Console,
    engine_args::EngineArgs,
    input_args::{InputArgs, refused},
    listener,
};
use crate::engine::Plan;
use crate::fit::{Calibration, Method, rated_players};
use crate::games::Game;
use crate::problem::Problem;
use crate::validate::{Validation, plans};
use crate::workflow::model::Background;
use crate::workflow::{Job, Stage};
use comparison::PlanComparison;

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
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = listener::run_tool(|job| self.work(job))?;
        console.print_with(&found.warnings, &found.result, || text::of(&found.result))
    }

    fn work(self, job: &Job) -> anyhow::Result<PlanComparison> {
        ensure!(
            self.plans.len() > 1,
            Problem::bad_request("give two or more plans, as in --plans screen,fast")
        );
        let (input, folds, engine) = (self.input.games(), usize::from(self.folds), self.engine.settings());
        let (model, games) = (self.model.chosen()?.unwrap_or_default().definition, input.load(job)?);
        let events: HashSet<&str> = games.corpus().games().map(Game::event).collect();
        ensure!(events.len() >= folds, "{folds} folds by event need games from at least {folds} events");
        let background = Background::load(&self.background.background, &input.rosters, &model, job)?;
        let (rules, mut judges, mut sides) = (Rules::default(), Vec::new(), Vec::new());
        for plan in &self.plans {
            let own = engine.analyse_under(plan, games.clone(), job)?;
            judges.push(own.judge().clone());
            let max_advantage = if sides.is_empty() { rules.max_advantage } else { u16::MAX };
            sides.push(own.sides(&Rules { max_advantage, ..rules }));
        }
        let counted = rated_players(&sides[0]).concat().iter().map(|side| side.turns.len()).sum();
        plans::pair(&mut sides);
        let mut validations = Vec::new();
        for (judge, sides) in judges.iter().zip(&sides) {
            let background = background.clone().sides(judge, &rules)?;
            let background: &Vec<&Side> = &background.iter().collect();
            let calibration = Calibration {
                start: None,
                model: &model,
                method: Method::default(),
                judge,
                rules: &rules,
                background,
                real_engines: &[],
                cancel: &job.cancel,
            };
            let progress = job.stage(Stage::Other(format!("folds under {}", judge.plan.name())))?;
            let validation = Validation::in_folds(&calibration, sides, folds, &progress)?;
            validations.push((&judge.plan, validation));
        }
        job.sum_up_input(games.corpus());
        Ok(PlanComparison::of(&validations, counted))
    }
}
