//! A cross table with ratings, as text.

use std::collections::HashMap;

use super::table::{Pair, Results};
use crate::cli::compare::text::{joined, points};
use crate::report::text::{Shown, count, paragraph, range, table};

/// With more players than this, a matrix is too wide to read, and mostly empty.
const MOST_IN_MATRIX: usize = 16;

fn matrix(found: &Results, title: &str, cell: fn(&Pair) -> String) -> String {
    let pairs: HashMap<_, _> = found.pairs.iter().map(|pair| ((&pair.first, &pair.second), pair)).collect();
    let numbers: Vec<String> = (1..=found.players.len()).map(|number| number.to_string()).collect();
    let header: Vec<&str> = ["", title].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let rows = found.players.iter().zip(&numbers).map(|(own, number)| {
        let cells = found
            .players
            .iter()
            .map(|other| pairs.get(&(&own.name, &other.name)).map(|pair| cell(pair)).unwrap_or_default());
        [number.clone(), own.name.clone()].into_iter().chain(cells).collect()
    });
    table(&header, &format!("rl{}", "r".repeat(numbers.len())), rows)
}

pub(super) fn of(found: &Results) -> String {
    let columns = if found.groups > 1 { 11 } else { 10 };
    let rows = found.players.iter().zip(1..).map(|(player, place): (_, u32)| {
        let (record, rates) =
            (player.record, [player.record.score, player.record.win_rate, player.record.draw_rate]);
        let counts =
            [place.to_string(), player.name.clone(), record.games.to_string(), record.points.to_string()];
        let rating = [
            format!("{:.0}", Shown(player.elo)),
            range(player.interval, 0),
            points(player.los_next),
            player.group.to_string(),
        ];
        counts.into_iter().chain(rates.map(|rate| points(Some(rate)))).chain(rating).take(columns).collect()
    });
    let header = [
        "",
        "player",
        "games",
        "points",
        "score %",
        "wins %",
        "draws %",
        "Elo",
        "95% interval",
        "LOS %",
        "group",
    ];
    let mut notes = format!(
        "From {}. The first move is worth {:.0} points ({}), and equals draw {}% of their games. Intervals are against the players' mean. \
         LOS is the likelihood of being stronger than the next player.",
        count(found.games as usize, "game"),
        Shown(found.first_move.rating),
        range(Some(found.first_move.interval), 0),
        points(Some(found.draw_rate_between_equals))
    );
    let remarks = [
        (found.unusable > 0).then(|| format!(" Left out: {} without a result or two named players.", count(found.unusable, "game"))),
        (found.groups > 1).then(|| format!(" No chain of games joins the {} groups, so ratings compare only within one.", found.groups)),
        found.players.iter().any(|player| player.interval.is_none()).then(|| {
            " A player who won or lost every game could be any amount stronger or weaker than shown, and has no interval.".to_owned()
        }),
        (found.players.len() > MOST_IN_MATRIX).then(|| " --json has each pair's results.".to_owned()),
    ];
    notes.extend(remarks.into_iter().flatten());
    let matrices = (found.players.len() <= MOST_IN_MATRIX).then(|| {
        [
            matrix(found, "results", |pair| {
                format!("+{} -{} ={}", pair.record.wins, pair.record.losses, pair.record.draws)
            }),
            matrix(found, "score %", |pair| format!("{:.0}", 100.0 * pair.record.score)),
        ]
    });
    joined(
        [table(&header[..columns], "rlrrrrrrrrr", rows), paragraph(&notes)]
            .into_iter()
            .chain(matrices.into_iter().flatten()),
    )
}
