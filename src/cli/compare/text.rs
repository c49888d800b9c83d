//! What the comparisons' texts share.

use indexmap::IndexMap;

use super::entrant::Failure;
use crate::report::text::{bullet, count, optional};
use crate::stats::summary::Summary;

/// Joins the non-empty parts, with a blank line between them.
pub(super) fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A share in per cent, without the `%` sign.
pub(super) fn points(share: Option<f64>) -> String {
    optional(share.map(|share| 100.0 * share), 1)
}

pub(super) fn mean_and_sd(summary: &Summary, decimals: usize) -> String {
    format!("{} ({})", optional(summary.mean, decimals), optional(summary.sd, decimals))
}

pub(super) fn failures(failures: &[Failure]) -> String {
    let mut kinds: IndexMap<_, Vec<&str>> = IndexMap::new();
    failures.iter().for_each(|failure| {
        kinds.entry((&failure.engine, &failure.cause)).or_default().push(&failure.position)
    });
    let describe = |((engine, cause), positions): ((_, _), Vec<&str>)| {
        let number = if positions == [Failure::EVERYWHERE] {
            "every position".to_owned()
        } else {
            count(positions.len(), "position")
        };
        bullet(&format!(
            "{engine} gave no move in {number}: {cause}. That counts neither for nor against it; run again to retry."
        ))
    };
    kinds.into_iter().map(describe).collect()
}
