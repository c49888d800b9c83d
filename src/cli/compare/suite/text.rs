//! Scores on a test suite, as text.

use super::scores::{EngineResult, Points, Suite};
use crate::cli::compare::text::{failures, joined, points};
use crate::report::text::{share_range, table};

fn engine(found: &EngineResult) -> String {
    let row = |(theme, score): (&str, &Points)| {
        let counts = [score.positions as u64, score.best_moves as u64, score.points, score.most]
            .map(|count| count.to_string());
        [theme.to_owned()]
            .into_iter()
            .chain(counts)
            .chain([points(score.share), share_range(score.interval)])
            .collect()
    };
    let themes =
        found.themes.iter().filter(|_| found.themes.len() > 1).map(|(theme, score)| (theme.as_str(), score));
    let title = format!("{}, {}", found.name, found.limit);
    table(
        &[&title, "positions", "best moves", "points", "of", "per cent", "95% interval"],
        "lrrrrrr",
        themes.chain([("all", &found.total)]).map(row),
    )
}

pub(super) fn of(found: &Suite) -> String {
    joined(found.engines.iter().map(engine).chain([failures(&found.failures)]))
}
