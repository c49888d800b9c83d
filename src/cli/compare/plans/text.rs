//! Plans side by side, as text.

use super::comparison::{PlanComparison, PlanResult};
use crate::cli::compare::text::{joined, points};
use crate::report::text::{Shown, count, optional, paragraph, range, table};

pub(super) fn of(found: &PlanComparison) -> String {
    let row = |own: &PlanResult| {
        vec![
            own.plan.clone(),
            format!("{:.1}", own.cost),
            format!("{:.4}", own.log_loss),
            format!("{:+.4}", Shown(own.log_loss_change)),
            range(own.log_loss_change_interval, 4),
            optional(own.null.sd, 2),
            optional(own.assisted_z, 2),
            optional(own.assisted_z_ratio, 2),
            range(own.assisted_z_ratio_interval, 2),
            points(own.caught),
        ]
    };
    let header = [
        "plan",
        "cost",
        "log-loss",
        "change",
        "95% interval",
        "sd of z",
        "assisted z",
        "ratio",
        "95% interval",
        "caught",
    ];
    joined([
        paragraph(&format!(
            "{}, each scored by fits that saw neither the player nor the event, on {} of the {} turns that `{}` counts.",
            count(found.player_events, "player-event"),
            found.turns,
            found.counted_turns,
            found.plans[0].plan
        )),
        table(&header, "lrrrrrrrrr", found.plans.iter().map(row)),
        paragraph(
            "The cost is the usual engine time, as a multiple of the first plan's. The assisted z is the mean overall z with 40% \
             of the moves replaced by a second engine's, and caught is the per cent of those above 2.5. They need an input from `analyze --second-engine`.",
        ),
    ])
}
