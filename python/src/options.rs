//! The options of all jobs, as `touchstone/_running.py` sends them.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use serde::Deserialize;
use touchstone::fit::{Fit, Method};
use touchstone::games::{Color, GameKind, RatingPool, Speed};
use touchstone::model::{Model, ReganModel};
use touchstone::rate::{Facet, Filter};
use touchstone::workflow::{
    EngineSettings, Expectation, Games, NamedModel, Rows, RuleChanges, SecondEngine, load_fit,
};

#[derive(Deserialize)]
pub struct Second {
    path: PathBuf,
    depth: u8,
    nodes: Option<u64>,
    arguments: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    inputs: Vec<PathBuf>,
    pub player: Option<String>,
    opponent: Option<String>,
    color: Option<Color>,
    events: Vec<String>,
    start: Option<String>,
    end: Option<String>,
    rounds: Option<String>,
    with_tiebreaks: bool,
    rosters: Vec<PathBuf>,
    corrections: Option<PathBuf>,
    speed: Option<Speed>,
    pool: Option<RatingPool>,
    encoding: Option<String>,
    first_move: Option<u32>,
    last_move: Option<u32>,
    engine: Option<PathBuf>,
    plan: Option<String>,
    jobs: Option<usize>,
    cache: Option<PathBuf>,
    fit: Option<String>,
    only: Vec<(Facet, String)>,
    without: Vec<GameKind>,
    second_engines: Vec<Second>,
    model: Option<String>,
    curve: Option<String>,
    pub second_moves: Vec<PathBuf>,
    pub rating: Option<[u16; 2]>,
    pub follow_up: usize,
    pub by: Vec<Facet>,
    pub peak: Option<String>,
    pub method: Method,
    pub bootstrap: usize,
    pub fen: String,
    pub moves: String,
    pub rows: Option<Rows>,
    pub output: PathBuf,
    pub probabilities: Vec<PathBuf>,
}

impl Options {
    pub fn games(&self) -> anyhow::Result<Games> {
        let mut games = Games::new(&self.inputs);
        let selection = &mut games.selection;
        (selection.player, selection.opponent) = (self.player.clone(), self.opponent.clone());
        (selection.color, selection.events) = (self.color, self.events.clone());
        selection.from = self.start.as_deref().map(str::parse).transpose()?;
        selection.to = self.end.as_deref().map(str::parse).transpose()?;
        selection.rounds = self.rounds.as_deref().map(str::parse).transpose()?;
        selection.with_tiebreaks = self.with_tiebreaks;
        (games.rosters, games.corrections) = (self.rosters.clone(), self.corrections.clone());
        (games.speed, games.pool, games.encoding) = (self.speed, self.pool, self.encoding.clone());
        Ok(games)
    }

    pub fn engine(&self) -> anyhow::Result<EngineSettings> {
        let mut engine = EngineSettings::default();
        (engine.path, engine.jobs, engine.cache) = (self.engine.clone(), self.jobs, self.cache.clone());
        engine.plan = self.plan.as_deref().map(str::parse).transpose().map_err(|cause| anyhow!("{cause}"))?;
        Ok(engine)
    }

    pub fn rules(&self) -> RuleChanges {
        let mut rules = RuleChanges::default();
        (rules.first_move, rules.last_move) = (self.first_move, self.last_move);
        rules
    }

    pub fn fit(&self) -> anyhow::Result<Option<Fit>> {
        Ok(self.fit.as_deref().map(load_fit).transpose()?)
    }

    pub fn expectation(&self) -> anyhow::Result<Expectation> {
        Ok(self.fit()?.map_or(Expectation::Shipped, |fit| Expectation::Fit(fit.into())))
    }

    pub fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        (filter.only, filter.without) = (self.only.clone(), self.without.clone());
        filter
    }

    pub fn second_engines(&self) -> Vec<SecondEngine> {
        let engine = |Second { path, depth, nodes, arguments }: &Second| {
            let mut engine = SecondEngine::new(path);
            (engine.depth, engine.nodes, engine.arguments) = (*depth, *nodes, arguments.clone());
            engine
        };
        self.second_engines.iter().map(engine).collect()
    }

    pub fn regan_model(&self) -> anyhow::Result<ReganModel> {
        let Model::Talk(model) = NamedModel::load(self.model.as_deref().unwrap_or("basic"))?.definition
        else {
            bail!("the trait model has no sigma and c");
        };
        Ok(match &self.curve {
            Some(curve) => model.with_curve(curve.parse()?),
            None => model,
        })
    }
}
