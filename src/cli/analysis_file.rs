//! The analysis file that a command writes.

use std::path::Path;

use anyhow::Context;
use serde_json::json;

use super::Console;
use crate::analysis::{Corpus, Work};
use crate::report::{file, text::count};

/// Writes an analysis file, and says what is in it. `second` names a second engine.
pub(super) fn save(
    corpus: &Corpus,
    output: &Path,
    work: &Work,
    second: Option<&str>,
    console: Console,
) -> anyhow::Result<()> {
    file::write(output, |out| corpus.write(out))?;
    let judge = corpus.judge()?.context("the games are not analysed")?;
    let (games, turns) = (corpus.games().len(), corpus.analysed_turns());
    let result = json!({
        "games": games, "turns": turns, "searched": work.searched, "cached": work.cached,
        "failed": work.failures, "engine": judge.engine, "plan": judge.plan.name(), "second_engine": second,
    });
    console.print_with(corpus, &result, || {
        let effort = (work.searched + work.cached > 0).then(|| {
            format!(" {} searched, {} from the cache.", count(work.searched, "position"), work.cached)
        });
        format!(
            "Wrote {} with {} to {}.\nEngine: {judge}.{}{}\n",
            count(games, "game"),
            count(turns, "analysed turn"),
            output.display(),
            second.map(|name| format!(" Second engine: {name}.")).unwrap_or_default(),
            effort.unwrap_or_default(),
        )
    })
}
