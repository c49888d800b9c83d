//! Two judges side by side, as text.

use super::agreement::{Agreement, JudgeResult};
use crate::cli::compare::text::{joined, points};
use crate::report::text::{count, optional, paragraph, range, table};

pub(super) fn of(found: &Agreement) -> String {
    let Agreement { difference, assisted_z_ratio: ratio, .. } = found;
    let row = |JudgeResult { judge, fit, null, caught, false_values }: &JudgeResult| {
        let names = [judge.engine.to_string(), judge.plan.name().to_owned(), fit.clone().unwrap_or_default()];
        let figures =
            [optional(null.mean, 2), optional(null.sd, 2), null.above_2_5.to_string(), points(caught.value)];
        names
            .into_iter()
            .chain(figures)
            .chain([format!("{} of {}", false_values.far_higher, false_values.level_turns)])
            .collect()
    };
    let assisted = ratio.value.map(|value| {
        format!(
            "Caught is the per cent above 2.5 with 40% of the moves replaced by a second engine's. The mean z is then {value:.2} \
             times as high under the second judge (95% interval {}).",
            range(ratio.interval, 2)
        )
    });
    joined([
        paragraph(&format!(
            "In {}, the two z differ with a standard deviation of {} (95% interval {}), and by {} at most. Their correlation is {}.",
            count(found.player_events, "player-event"),
            optional(difference.sd, 2),
            range(difference.sd_interval, 2),
            optional(found.largest_difference, 2),
            optional(found.correlation, 2)
        )),
        table(
            &["engine", "plan", "fit", "mean z", "sd", "above 2.5", "caught", "false values"],
            "lllrrrrr",
            found.judges.iter().map(row),
        ),
        paragraph(
            "A value is false if it is over 2.5 pawns above the other judge's, where that finds the position level.",
        ),
        assisted.map(|text| paragraph(&text)).unwrap_or_default(),
    ])
}
