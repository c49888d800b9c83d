//! An engine on the human scale, as text.

use super::climb::Ladder;
use crate::assess::RatingEstimate;
use crate::cli::compare::text::{failures, joined, points};
use crate::report::text::{optional, paragraph, range, table};

pub(super) fn of(found: &Ladder) -> String {
    let both = |elo: Option<RatingEstimate>| {
        [optional(elo.map(|elo| elo.rating), 0), range(elo.map(|elo| elo.interval), 0)]
    };
    let rungs = found.rungs.iter().map(|rung| {
        let used = if rung.anchors || rung.intrinsic.is_none() { "" } else { "outside the fit, so not used" };
        [
            &[rung.depth.to_string()][..],
            &both(rung.intrinsic),
            &[rung.games.to_string(), points(rung.score)],
            &both(rung.gain),
            &[used.to_owned()],
        ]
        .concat()
    });
    let header = ["depth", "intrinsic", "95% interval", "games", "score %", "gain", "95% interval", ""];
    let heading = format!(
        "{}, judged by {} with the fit {}. Each depth plays the one before it.",
        found.engine, found.judge, found.fit
    );
    let curve = found.curve.map_or_else(
        || "There is no extrapolation: it takes two matches, and two depths whose intrinsic rating is within the fit, and both must rise with depth.".to_owned(),
        |curve| {
            format!(
                "In matches the second ply gains {:.0} points, and each further one {}% less. A point in matches is {:.2} points of intrinsic \
                 rating. The intervals hold only if that curve does; beyond depth {} nothing checks it. Engines also resemble the judge more \
                 than people of their strength do, which raises every figure.",
                curve.first_gain,
                points(Some(-(-curve.decay).exp_m1())),
                curve.scale,
                found.rungs.len()
            )
        },
    );
    let missed: Vec<String> = found.off_curve.iter().map(ToString::to_string).collect();
    let doubt = format!(
        "Warning: the curve misses the match at depth {}, so do not rely on it. Raise --depths and --count.",
        missed.join(" and ")
    );
    let curve = if missed.is_empty() { curve } else { format!("{curve} {doubt}") };
    let rows = found
        .projection
        .iter()
        .map(|row| vec![row.depth.to_string(), format!("{:.0}", row.rating), range(row.interval, 0)]);
    let projection = found.curve.map(|_| table(&["depth", "on the curve", "95% interval"], "rrr", rows));
    joined([
        paragraph(&heading),
        table(&header, "rrrrrrrl", rungs),
        failures(&found.failures),
        paragraph(&curve),
        projection.unwrap_or_default(),
    ])
}
