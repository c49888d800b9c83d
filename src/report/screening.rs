//! A screened field, in words and as a table.

use indexmap::IndexMap;
use serde_json::json;

use super::text::{Shown, bullet, count, optional, paragraph, table};
use super::{assessment, evidence, spreadsheet};
use crate::assess::attention::{LARGE_FIELD, VALIDATED_Z};
use crate::assess::{ScreenedPlayer, Screening, Section};
use crate::problem::Wording;
use crate::scoring::NOTABLE_Z;
use crate::stats::normal::critical_z;

/// The heading of a section whose games name no event.
pub(super) const UNNAMED: &str = "Games without an event's name";

/// The main result, as a list of paragraphs.
fn summary(screening: &Screening) -> Vec<String> {
    let Screening { field, threshold, flags, flags_by_chance, chance_of_a_flag, far_below, .. } = *screening;
    if field == 0 {
        return vec![format!("None of the {} can be given a z.", count(screening.players.len(), "player"))];
    }
    let mut summary = vec![format!(
        "Of {} with a z, {flags} scored above {threshold}. Chance alone puts {flags_by_chance:.1} there on average, and at least one in \
         {:.0}% of fields of this size. The adjusted z allows for how many players were screened. It is 0 when at least half of all \
         clean fields of this size have someone who scores as high.",
        count(field, "player"),
        100.0 * chance_of_a_flag
    )];
    if let sections @ 2.. = screening.sections.len() {
        summary.push(format!(
            "The players are in {sections} sections that do not meet. Each is a field of its own, so an adjusted z allows only for \
             the players of that section."
        ));
    }
    if screening.sections.iter().any(|section| section.field > 0 && !section.is_field) {
        summary.push(format!(
            "Where the games are those of a few players and no whole field, the adjusted z allows for a pick from {LARGE_FIELD}."
        ));
    }
    summary.extend(
        spans_events(screening)
            .map(|events| format!("{events} A season's register follows each player across them.")),
    );
    let highest = &screening.players[0].assessment;
    if let Some(z) = highest.z.filter(|&z| z > VALIDATED_Z) {
        summary.push(format!(
            "A z above {} says that the score is rare, but not how rare. {}",
            VALIDATED_Z,
            assessment::extrapolation(highest.checked.as_ref(), z)
        ));
    }
    let alerted = screening.players.iter().filter(|player| player.assessment.is_alerted()).count();
    summary.push(format!(
        "Looking after every round gives chance more tries, so go by alerts while an event is played. {} raised one{}. Of \
         {field} ordinary players, fewer than {:.2} would on average, however often they were looked at.",
        if alerted == 0 { "Nobody has".to_owned() } else { format!("{} {}", count(alerted, "player"), if alerted == 1 { "has" } else { "have" }) },
        if alerted == 0 { "" } else { ", and the table marks it" },
        0.01 * field as f64
    ));
    if far_below > 0 {
        summary.push(format!(
            "{} made far larger errors than is usual at their rating, and {} marked far-below. A few blunders can do \
             that, so among ordinary players it is about twice as common as a z above {threshold}.",
            count(far_below, "player"), if far_below == 1 { "is" } else { "are" }
        ));
    }
    if let unscreened @ 1.. = screening.players.len() - field {
        summary.push(format!(
            "There is no z for {}, at the end of the table, so they have not been screened. Their notes say why.",
            count(unscreened, "player")
        ));
    }
    summary.extend(offset(screening));
    summary
}

/// Says that the games are of several events, if any player is in three or more.
pub(super) fn spans_events(screening: &Screening) -> Option<String> {
    let in_several = screening.players.iter().filter(|player| player.assessment.by_event.len() > 2).count();
    (in_several > 0).then(|| format!("These games are of {}.", count(screening.events.len(), "event")))
}

pub(super) fn offset(screening: &Screening) -> Option<String> {
    let effects = screening.sections.iter().filter_map(|section| Some((section, section.field_effect?)));
    let of_field = effects.max_by(|a, b| a.1.points.abs().total_cmp(&b.1.points.abs())).map(|(section, effect)| {
        let size = format!("{:+.0} points (give or take {:.0})", Shown(effect.points), critical_z(0.95) * effect.se);
        match screening.sections.len() {
            1 => format!("Listed ratings were moved by {size}, for how the field played as a whole."),
            _ => format!(
                "Listed ratings were moved for how each event's field played as a whole: most in {}, by {size}.",
                section.name.as_deref().unwrap_or(UNNAMED)
            ),
        }
    });
    let stated = screening.players.first().and_then(|player| player.assessment.assumptions.offset);
    let stated =
        stated.map(|points| format!("{:+.0} points were added to every rating, as stated.", Shown(points)));
    Some(Vec::from_iter(stated.into_iter().chain(of_field)).join(" ")).filter(|text| !text.is_empty())
}

fn followed(screening: &Screening) -> &[ScreenedPlayer] {
    screening.follow_up.as_ref().map_or(&[], |follow_up| &follow_up.players)
}

fn follow_up(screening: &Screening) -> Option<String> {
    screening.follow_up.as_ref().map(|follow_up| {
        format!(
            "The deeper check of {}, by {}. {}",
            count(follow_up.players.len(), "player"),
            follow_up.judge,
            follow_up.note
        )
    })
}

/// The notes below the table. Each warning code is explained by the message of the first player who has it.
fn notes(screening: &Screening, wording: Wording) -> Vec<String> {
    let mut first = IndexMap::new();
    for ScreenedPlayer { assessment, .. } in screening.players.iter().chain(followed(screening)) {
        for warning in &assessment.warnings {
            first.entry(warning.code()).or_insert_with(|| {
                format!("{} (for example, {}): {}", warning.code(), assessment.player, wording(warning))
            });
        }
        if assessment.intrinsic_is_extrapolated {
            let code = assessment::INTRINSIC_EXTRAPOLATED;
            first.insert(
                code,
                format!("{code}: the intrinsic rating is beyond those that the fit was made on."),
            );
        }
    }
    screening.warnings.iter().map(wording).chain(first.into_values()).collect()
}

const HEADER: [&str; 12] = [
    "player",
    "rating",
    "intrinsic",
    "games",
    "moves",
    "matches",
    "expected",
    "classic z",
    "z",
    "adjusted z",
    "rating-free z",
    "notes",
];

fn row(player: &ScreenedPlayer) -> Vec<String> {
    let (assessment, matches) = (&player.assessment, &player.assessment.tests.move_match);
    vec![
        assessment.player.clone(),
        optional(assessment.rating.map(f64::from), 0),
        assessment.intrinsic.map_or_else(
            || "-".to_owned(),
            |elo| format!("{:.0} ±{:.0}", elo.rating, elo.interval[1] - elo.rating),
        ),
        assessment.games.to_string(),
        assessment.turns.to_string(),
        matches.actual.to_string(),
        optional(matches.expected, 1),
        optional(assessment.classic_z, 2),
        optional(assessment.z, 2),
        optional(player.adjusted_z, 2),
        optional(assessment.rating_free_z, 2),
        format!("{} {}", if assessment.is_alerted() { "alert" } else { "" }, assessment::codes(assessment))
            .trim()
            .to_owned(),
    ]
}

/// The header and these players' rows. There is no column for the rating-free z if nobody in the screening has one.
fn cells(screening: &Screening, players: Vec<&ScreenedPlayer>) -> (Vec<&'static str>, Vec<Vec<String>>) {
    let has_column = screening.players.iter().any(|player| player.assessment.rating_free_z.is_some());
    let is_shown = |heading: &&str| has_column || *heading != "rating-free z";
    let shown = |player| {
        row(player)
            .into_iter()
            .zip(HEADER)
            .filter(|(_, heading)| is_shown(heading))
            .map(|(cell, _)| cell)
            .collect()
    };
    (HEADER.into_iter().filter(is_shown).collect(), players.into_iter().map(shown).collect())
}

pub(super) fn method(screening: &Screening) -> String {
    let assessments = || screening.players.iter().map(|player| &player.assessment);
    assessments()
        .find(|assessment| assessment.fit.is_some())
        .or(assessments().next())
        .map(assessment::method)
        .unwrap_or_default()
}

fn heading(Section { name, field, flags, flags_by_chance, .. }: &Section) -> String {
    let (name, players) = (name.as_deref().unwrap_or(UNNAMED), count(*field, "player"));
    format!("{name}: {players} with a z, {flags} above {NOTABLE_Z}, and {flags_by_chance:.1} by chance.")
}

pub(crate) fn text(screening: &Screening, wording: Wording) -> String {
    let mut parts: Vec<String> = summary(screening).iter().map(|text| paragraph(text)).collect();
    let table = |players| {
        let (header, rows) = cells(screening, players);
        table(&header, &format!("l{}l", "r".repeat(header.len() - 2)), rows)
    };
    for field in screening.fields() {
        parts.extend((screening.sections.len() > 1).then(|| paragraph(&heading(field.section))));
        parts.push(table(field.players().collect()));
    }
    if let Some(text) = follow_up(screening) {
        parts.extend([paragraph(&text), table(followed(screening).iter().collect())]);
    }
    parts.push(notes(screening, wording).iter().map(|note| bullet(note)).collect());
    parts.extend([paragraph(&method(screening)), assessment::limits()]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(crate) fn rows(screening: &Screening) -> Vec<spreadsheet::Row> {
    let row = |player: &ScreenedPlayer| -> spreadsheet::Row {
        let mut row = assessment::columns(&player.assessment);
        row.insert("adjusted_z".to_owned(), json!(player.adjusted_z));
        let attention = screening.peers_of(player).attention(&player.assessment);
        row.insert("named".to_owned(), json!(u8::from(attention.is_named())));
        if screening.sections.len() > 1 {
            row.insert("section".to_owned(), json!(player.section));
        }
        if screening.follow_up.is_some() {
            let again = screening.followed_up(&player.assessment);
            row.insert("follow_up_z".to_owned(), json!(again.and_then(|again| again.assessment.z)));
            row.insert("follow_up_adjusted_z".to_owned(), json!(again.and_then(|again| again.adjusted_z)));
        }
        row.extend(evidence::columns(&player.assessment));
        row
    };
    screening.players.iter().map(row).collect()
}
