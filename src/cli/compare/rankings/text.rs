//! Compared rankings, as text.

use super::rankers::{MeasureSummaries, Pair, Rankings};
use crate::cli::compare::text::{failures, joined, mean_and_sd};
use crate::report::text::{optional, paragraph, table};

fn measures<'a>(pairs: impl Iterator<Item = &'a Pair>) -> String {
    let row = |pair: &Pair| {
        let cell = |(name, mean): (&&str, &Option<f64>)| match pair.sd[name] {
            Some(sd) => format!("{} ({sd:.2})", optional(*mean, 2)),
            None => optional(*mean, if name.len() == 1 { 4 } else { 0 }),
        };
        [pair.first.clone(), pair.second.clone(), pair.positions.to_string()]
            .into_iter()
            .chain(pair.means.iter().map(cell))
            .collect()
    };
    table(&["pair", "", "positions", "overlap", "top-1", "top-2", "F", "G", "M"], "llrrrrrrr", pairs.map(row))
}

fn scores(found: &MeasureSummaries) -> String {
    let rows = found.by_rank.iter().enumerate().map(|(index, score)| {
        let gap = index.checked_sub(1).map(|gap| mean_and_sd(&found.gaps[gap], 2));
        vec![(index + 1).to_string(), mean_and_sd(score, 2), gap.unwrap_or_default()]
    });
    table(&[&format!("{}: rank", found.engine), "value in pawns", "behind the first"], "rrr", rows)
}

pub(super) fn of(found: &Rankings) -> String {
    let legend = "Overlap counts the moves in both lists, and top-1 and top-2 those in both first places. F compares the order of the \
                  shared moves, G all ranks, and M mostly the top ones; 1 is full agreement. Over several positions these are means, \
                  with deviations in brackets.";
    let stability = found
        .stability
        .iter()
        .map(|engine| format!("Stability of {}:\n{}", engine.engine, measures(engine.steps.iter())));
    let parts = [measures(found.pairs.iter()), paragraph(legend), failures(&found.failures)];
    joined(
        parts
            .into_iter()
            .chain(stability)
            .chain(found.scores.iter().filter(|engine| !engine.by_rank.is_empty()).map(scores)),
    )
}
