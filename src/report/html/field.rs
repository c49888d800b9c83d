//! What a page shows of a screened field.

use indexmap::IndexMap;
use minijinja::{Value, context};

use super::{inline::inline, player, remedy};
use crate::assess::{Assessment, Peers, ScreenedPlayer, Screening};
use crate::report::{answers::field as answers, plot, screening, text::Shown};

/// The points of a small line that shows the z so far by round, in a box of 72 by 24 whose middle is z = 1.
fn trend(found: &Assessment, last_round: u32) -> Vec<[String; 2]> {
    let is_numbered = found.by_round.is_sorted_by(|a, b| a.round < b.round);
    let steps = if is_numbered { last_round as usize } else { found.by_round.len() }.max(2) - 1;
    let point = |(index, round): (usize, &crate::assess::RoundResult)| {
        let step = if is_numbered { round.round.saturating_sub(1) as usize } else { index };
        let [x, y] =
            [3.0 + 66.0 * step as f64 / steps as f64, 12.0 - 2.5 * (round.z?.clamp(-3.0, 5.0) - 1.0)];
        Some([x, y].map(|coordinate| format!("{coordinate:.1}")))
    };
    found.by_round.iter().enumerate().filter_map(point).collect()
}

/// One section's answer and table.
fn section(screening: &Screening, field: Peers<'_>) -> Value {
    let round = answers::last_round(field);
    let row = |ScreenedPlayer { assessment: found, .. }: &ScreenedPlayer| {
        let (attention, leading) = (field.attention(found), field.leading(found));
        context! {
            id => player::id(found),
            name => &found.player,
            fide_id => found.fide_id,
            rating => found.rating,
            games => found.games,
            turns => found.turns,
            matches => found.tests.move_match.actual,
            expected => found.tests.move_match.expected,
            z => found.z,
            change => answers::change(found, round).map(|change| format!("{:+.2}", Shown(change))),
            trend => trend(found, round.unwrap_or_default()),
            is_named => attention.is_named(),
            is_new => answers::naming(leading, round) == [false, true],
            is_alerted => leading.is_alerted(),
            deeper => screening.followed_up(found).and_then(|again| Some(context! { z => again.assessment.z?, adjusted_z => again.adjusted_z })),
            notes => Vec::from_iter(found.warnings.iter().map(|warning| warning.kind.label())),
        }
    };
    let (rows, scored) = (Vec::from_iter(field.players().map(row)), field.section.field);
    context! {
        name => field.section.name.as_deref().unwrap_or(screening::UNNAMED),
        changes => answers::of_last_round(field),
        round,
        unscored => if scored > 0 { rows.len() - scored } else { 0 },
        rows,
        ..answer(&[field])
    }
}

fn answer(fields: &[Peers<'_>]) -> Value {
    let any_named = fields.iter().any(|&field| !answers::named(field).is_empty());
    context! { answer => answers::of_fields(fields), any_named }
}

pub(crate) fn view(screening: &Screening) -> Value {
    let fields = Vec::from_iter(screening.fields());
    context! {
        sections => Vec::from_iter(fields.iter().map(|&field| section(screening, field))),
        has_deeper => screening.follow_up.is_some(),
        spans_events => screening::spans_events(screening),
        offset => screening::offset(screening),
        warnings => Vec::from_iter(screening.warnings.iter().map(remedy::view)),
        ..answer(&fields)
    }
}

/// A picture of each section's scores, where it has any.
pub(super) fn plots(screening: &Screening) -> anyhow::Result<Vec<Option<Value>>> {
    let plot = |field: Peers<'_>| {
        let scores = Vec::from_iter(field.assessments().filter_map(|player| player.z));
        (!scores.is_empty()).then(|| inline(plot::field(&scores))).transpose()
    };
    screening.fields().map(plot).collect()
}

/// Explains each note of the table by the first player who has it.
pub(crate) fn notes(field: &Screening) -> Vec<String> {
    let mut first = IndexMap::new();
    for ScreenedPlayer { assessment, .. } in &field.players {
        for warning in &assessment.warnings {
            first.entry(warning.kind.label()).or_insert_with_key(|label| {
                format!("“{label}” (for example, {}): {warning}", assessment.player)
            });
        }
    }
    first.into_values().collect()
}
