//! The comparisons of engines, books and people. See `docs/comparing.md`.

pub(crate) mod books;
pub(crate) mod entrants;
pub(crate) mod judges;
pub(crate) mod ladder;
pub(crate) mod plans;
pub(crate) mod positions;
pub(crate) mod rankings;
pub(crate) mod similarity;
pub(crate) mod suite;

use anyhow::anyhow;

use crate::compare::results::Results;
use crate::fit::Fit;
use crate::workflow::{EngineSettings, Games, Job};

/// The engine that values moves for the model of human play, and any fit that the user gave for it.
pub(crate) struct Judging {
    pub engine: EngineSettings,
    pub fit: Option<Fit>,
}

/// A cross table with ratings, whose mean is `average` if that is given.
pub(crate) fn results(games: &Games, average: Option<u16>, job: &Job) -> anyhow::Result<Results> {
    let games = games.load(job)?;
    job.sum_up_input(games.corpus());
    Results::of(games.corpus(), average.map(f64::from)).map_err(|cause| anyhow!(cause))
}
