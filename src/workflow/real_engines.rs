//! Reading the games of real engines, which a fit learns from or is judged on.

use std::path::PathBuf;

use anyhow::ensure;

use super::{Games, Job};
use crate::analysis::real_engines::{EngineEvent, GAMES};
use crate::analysis::{EngineGroup, Selected};

const DEFAULT_SAMPLE: usize = 20;

/// Draws a `sample` of engine-events of one group from these files.
pub(super) fn draw(
    files: &[PathBuf],
    group: EngineGroup,
    sample: Option<usize>,
    job: &Job,
) -> anyhow::Result<(Selected, Vec<EngineEvent>)> {
    let mut games = Games::new(files).read(job)?.all();
    let drawn = games.keep_engine_events(group, sample.unwrap_or(DEFAULT_SAMPLE));
    ensure!(
        !drawn.is_empty(),
        "no engine of that group has {GAMES} slow games of 25 moves or more in one event; give more games, or the other group"
    );
    if let Some(count) = sample.filter(|&count| drawn.len() < count) {
        job.note(format!("the games have only {} of the {count} engines that were asked for", drawn.len()));
    }
    Ok((games, drawn))
}
