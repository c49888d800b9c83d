//! Move similarity, as text.

use super::human::{Human, Matches};
use super::measure::{MARKS, Similarity};
use super::unrelated::Unrelated;
use crate::assess::TestResult;
use crate::cli::compare::text::{failures, joined, points};
use crate::report::second_engines::resemblance;
use crate::report::text::{count, optional, paragraph, range, share_range, table};

const MOST_PAIRS: usize = 30;

fn matrix(found: &Similarity) -> String {
    let numbers: Vec<String> = (1..=found.engines.len()).map(|number| number.to_string()).collect();
    let header: Vec<&str> =
        ["", "per cent alike"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let rows = found.engines.iter().zip(&found.matrix).enumerate().map(|(own, (engine, row))| {
        let name = engine
            .limit
            .as_ref()
            .map_or_else(|| engine.name.clone(), |limit| format!("{}, {limit}", engine.name));
        let cell = |(other, share): (usize, &Option<f64>)| {
            points(share.or(engine.self_similarity.filter(|_| own == other).map(|own| own.share)))
        };
        [numbers[own].clone(), name].into_iter().chain(row.iter().enumerate().map(cell)).collect()
    });
    table(&header, &format!("rl{}", "r".repeat(numbers.len())), rows)
}

fn pairs(found: &Similarity) -> String {
    let rows = found.pairs.iter().take(MOST_PAIRS).map(|pair| {
        let mark = pair.mark.map(|mark| format!("{:.0}%", 100.0 * mark)).unwrap_or_default();
        let related = if pair.unrelated { "" } else { "no" }.to_owned();
        let positions =
            pair.share.positions.map_or_else(|| "-".to_owned(), |positions| positions.to_string());
        let share = [
            points(Some(pair.share.share)),
            share_range(pair.share.interval),
            optional(pair.z, 1),
            mark,
            related,
        ];
        [pair.first.clone(), pair.second.clone(), positions].into_iter().chain(share).collect()
    });
    let more = (found.pairs.len() > MOST_PAIRS).then(|| {
        format!("These are the {MOST_PAIRS} most alike of {} pairs; --json has all.\n", found.pairs.len())
    });
    table(
        &["pair", "", "positions", "alike", "95% interval", "z", "mark", "in the yardstick"],
        "llrrrrrl",
        rows,
    ) + &more.unwrap_or_default()
}

fn unrelated(found: &Unrelated) -> String {
    if found.shares.count < 2 {
        return String::new();
    }
    let summary = format!(
        "The yardstick is {} of engines that share no family: mean {}% ({}), deviation {} points ({}). Skewness {}, excess kurtosis {}; \
         L-variation {}, L-skewness {}, L-kurtosis {}. Each engine's highest share with an unrelated one has mean {}% and deviation {}.",
        count(found.shares.count, "pair"),
        points(found.shares.mean),
        share_range(found.mean_interval),
        points(found.shares.sd),
        share_range(found.sd_interval),
        optional(found.skewness, 2),
        optional(found.excess_kurtosis, 2),
        optional(found.l_variation, 3),
        optional(found.l_skewness, 3),
        optional(found.l_kurtosis, 3),
        points(found.maximal_shares.mean),
        points(found.maximal_shares.sd),
    );
    let rows = found
        .maximal
        .iter()
        .map(|row| vec![row.engine.clone(), row.closest.clone(), points(Some(row.share))]);
    paragraph(&summary) + "\n" + &table(&["engine", "closest unrelated", "alike"], "llr", rows)
}

fn human(found: &Human) -> String {
    let rows = found.matches.iter().map(|Matches { engine, positions, matches }| {
        let TestResult { actual, expected, interval, z, .. } = *matches;
        let figures = [optional(Some(actual), 0), optional(expected, 0), range(interval, 0), optional(z, 2)];
        [engine.clone(), positions.to_string()].into_iter().chain(figures).collect()
    });
    let lack = found.matches.iter().any(|row| row.matches.expected.is_none()).then(|| {
        "An expected count needs 40 positions, a rating, and a shipped fit for the judge: see --rating and --judge.".to_owned()
    });
    let notes = lack.into_iter().chain(found.resemblance.iter().map(resemblance));
    let (against, expected) = (
        format!("{} against", found.player),
        format!("expected at {}", optional(found.rating.map(f64::from), 0)),
    );
    table(&[&against, "positions", "matches", &expected, "95% range", "z"], "lrrrrr", rows)
        + &String::from_iter(notes.map(|note| paragraph(&note)))
}

pub(super) fn of(found: &Similarity) -> String {
    let concordance = found.concordance.iter().map(|concordance| {
        paragraph(&format!(
            "Concordance with the other experiment, on {}: {:.3}.",
            count(concordance.engines, "engine"),
            concordance.value
        ))
    });
    let caution = format!(
        "The marks of {:.0}% and {:.0}% were set for Dailey's 8,238 positions, short searches and the engines of 2011. Other positions, longer \
         searches or a shared training set move every share, so go by z, which sets a pair against the other unrelated ones. It needs many engines of like strength and true families. Pairs are not normally distributed, and no share shows copying: \
         that takes the code.",
        100.0 * MARKS[0],
        100.0 * MARKS[1]
    );
    let ponder = "Each pair has its own positions, from its own games, and these move a share more than the engines do. An interval \
                  takes eight games. No share shows copying: that takes the code.";
    let caution = if found.are_ponder_hits { ponder } else { &caution };
    let parts = [matrix(found), failures(&found.failures), pairs(found), unrelated(&found.unrelated)];
    joined(
        parts.into_iter().chain(found.human.iter().map(human)).chain(concordance).chain([paragraph(caution)]),
    )
}
