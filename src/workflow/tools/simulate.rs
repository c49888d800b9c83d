//! Playing games between modelled players.

use std::path::PathBuf;

use crate::engine::{BestMove, Engine, Limit, pool::EnginePool};
use crate::fit::Fit;
use crate::games::Game;
use crate::model::cheat::Cheat;
use crate::simulate::{Contestant, Simulation, all_play_all, in_turn};
use crate::workflow::error::require;
use crate::workflow::expectation::given_or_shipped;
use crate::workflow::{EngineSettings, Job, Stage};

pub(crate) struct Simulate {
    /// The players' ratings. One alone plays an equal.
    pub ratings: Vec<u16>,
    /// The default is two for each pair of players.
    pub games: Option<usize>,
    /// In place of that, so many rounds of an all-play-all.
    pub rounds: Option<usize>,
    /// The chance that the first player consults the assistant at a move.
    pub assist: f64,
    pub cheat: Cheat,
    /// The chance that the first player has any help in a game.
    pub assisted_games: f64,
    /// The default is the judging engine.
    pub assistant: Option<PathBuf>,
    pub assistant_depth: u8,
    pub seed: u64,
    pub fit: Option<Fit>,
    pub engine: EngineSettings,
}

pub(crate) struct Simulated {
    pub games: Vec<Game>,
    pub players: Vec<String>,
    /// The name of the fit that played.
    pub fit: String,
}

impl Simulate {
    fn contestants(&self) -> Vec<Contestant> {
        let mut contestants: Vec<Contestant> = Vec::new();
        for &rating in self.ratings.iter().cycle().take(self.ratings.len().max(2)) {
            let assistance = if contestants.is_empty() { self.assist } else { 0.0 };
            let equals =
                contestants.iter().filter(|other| other.rating == rating && other.assistance == 0.0).count();
            let name = match equals {
                _ if assistance > 0.0 => format!("Assisted {rating}"),
                0 => format!("Simulated {rating}"),
                _ => format!("Simulated {rating} no. {}", equals + 1),
            };
            let assisted_games = if assistance > 0.0 { self.assisted_games } else { 1.0 };
            contestants.push(Contestant { name, rating, assistance, cheat: self.cheat, assisted_games });
        }
        contestants
    }

    pub fn work(self, job: &Job) -> anyhow::Result<Simulated> {
        require(
            (0.0..=1.0).contains(&self.assist),
            "the assisted moves are a share from 0 to 1, such as 0.4",
        )?;
        require(
            (0.0..=1.0).contains(&self.assisted_games),
            "the assisted games are a share from 0 to 1, such as 0.3",
        )?;
        let (analyzer, fit) = &self.engine.analyzer_with_fit(self.fit.as_ref(), &self.ratings, job)?;
        let helper = match &self.assistant {
            Some(path) => self.engine.tie(Engine::at(path)?, job),
            None => self.engine.needing(given_or_shipped(Some(fit))).engine(job)?,
        };
        let assistant = (
            EnginePool::new(helper, self.engine.jobs()),
            BestMove::within(Limit::Depth(self.assistant_depth)),
        );
        let (simulation, contestants) =
            (Simulation { analyzer, fit, assistant, seed: self.seed }, self.contestants());
        let players = contestants.len();
        let pairings = match self.rounds {
            Some(rounds) => all_play_all(players, rounds),
            None => in_turn(players, self.games.unwrap_or(players * (players - 1))),
        };
        let progress = job.stage(Stage::Other("games".to_owned()))?;
        let games = self.engine.with_threads(|| simulation.play(&contestants, &pairings, &progress))??;
        Ok(Simulated {
            games,
            players: contestants.into_iter().map(|contestant| contestant.name).collect(),
            fit: fit.name.clone(),
        })
    }
}
