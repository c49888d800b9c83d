//! Fitting how often people match any engine, from the moves of several.

use anyhow::{Context, ensure};

use crate::analysis::{Side, second};
use crate::fit::second_engine::{self, LEAST_PLAYERS, Player};
use crate::fit::{Fit, rated_players};
use crate::parallel::Parallel;
use crate::scoring::{definitions::Test, side::ScoredSide};
use crate::workflow::expectation::{for_judge, given_or_shipped};
use crate::workflow::{EngineSettings, Games, Job, Stage};

/// Fewer cannot show how the matches depend on the way that an engine chooses.
const LEAST_ENGINES: usize = 6;

pub(crate) struct LearnEngines {
    /// Analysed games with second engines' moves, by players whom the fit's networks have not seen.
    pub games: Games,
    pub fit: Fit,
    /// Second engines whose names begin with this are not used.
    pub left_out: Option<String>,
    pub engine: EngineSettings,
}

impl LearnEngines {
    /// The fit with its new model, and the engines that this was made on.
    pub fn work(self, job: &Job) -> anyhow::Result<(Fit, Vec<String>)> {
        let games = self.games.ordinary_play(self.games.load(job)?)?;
        let engine = self.engine.needing(given_or_shipped(Some(&self.fit)));
        let games = engine.analyse_under(&self.fit.judge.plan, games, job)?;
        let fit = for_judge(self.fit, games.judge())?;
        let sides = games.sides(&fit.rules);
        let is_used = |name: &&str| self.left_out.as_ref().is_none_or(|start| !name.starts_with(start));
        let engines = Vec::from_iter(second::names(&sides).into_iter().filter(is_used));
        ensure!(
            engines.len() >= LEAST_ENGINES,
            "it takes the moves of {LEAST_ENGINES} second engines or depths"
        );

        job.begin(Stage::Calibrating)?;
        let players = Vec::from_iter(rated_players(&sides).iter().par_map(|sides| scored(&fit, sides)));
        let model = second_engine::of_any(&players, &engines, fit.variances.tests[&Test::MoveMatch])?.with_context(|| {
            format!("it takes a fit of the trait model, and each engine's moves in {LEAST_PLAYERS} rated players' games")
        })?;
        job.sum_up_input(games.corpus());
        Ok((Fit { any_engine: Some(model), ..fit.clone() }, engines.into_iter().map(str::to_owned).collect()))
    }
}

fn scored<'a>(fit: &'a Fit, sides: &[&'a Side]) -> Player<'a> {
    let scored = |side: &&'a Side| {
        let forecast = fit.predictor().forecast_side(&side.turns, side.field_key());
        Some(ScoredSide::new(fit.predictor(), &forecast, fit.standard_of(side)?))
    };
    Player::new(sides.iter().filter_map(scored).collect())
}
