//! The analysis file that a command writes.

use std::path::Path;

use serde_json::json;

use super::Console;
use super::remedy::worded;
use crate::plural::count;
use crate::workflow::{Analysis, Outcome};

/// Writes an analysis file, and says what is in it.
pub(super) fn save(outcome: &Outcome<Analysis>, output: &Path, console: Console) -> anyhow::Result<()> {
    let Analysis { corpus, judge, work, second_engines: second } = &outcome.result;
    outcome.result.save(output)?;
    let (games, turns) = (corpus.games().len(), corpus.analysed_turns());
    let result = json!({
        "games": games, "turns": turns, "searched": work.searched, "cached": work.cached,
        "failed": Vec::from_iter(work.failures.iter().map(worded)), "engine": judge.engine, "plan": judge.plan.name(), "second_engines": second,
    });
    console.print_with(&outcome.warnings, &result, || {
        let effort = (work.searched + work.cached > 0).then(|| {
            format!(" {} searched, {} from the cache.", count(work.searched, "position"), work.cached)
        });
        format!(
            "Wrote {} with {} to {}.\nEngine: {judge}.{}{}\n",
            count(games, "game"),
            count(turns, "analysed turn"),
            output.display(),
            String::from_iter(second.iter().map(|name| format!(" Second engine: {name}."))),
            effort.unwrap_or_default(),
        )
    })
}
