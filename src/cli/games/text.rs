//! What was read from the inputs, and what stands in the way of a z.

use indexmap::IndexMap;

use crate::analysis::shard::spans;
use crate::assess::EventSummary;
use crate::cli::remedy::{for_field, worded};
use crate::problem::{Kind, Problem};
use crate::report::text::{self, count};

use crate::workflow::CheckedGames;

/// The summary, with each list cut to `most` rows.
pub(super) fn text(found: &CheckedGames, most: usize) -> String {
    let mut out = format!("Read {} by {}", count(found.games, "game"), count(found.players.len(), "player"));
    if found.analysed_turns > 0 {
        out += &format!(", with {}", count(found.analysed_turns, "analysed turn"));
    }
    out += ".\n";
    let rest = |length: usize| {
        if length > most { format!("and {} more (--all lists them)\n", length - most) } else { String::new() }
    };
    if !found.events.is_empty() {
        let headings = ["event", "speed", "pool", "rounds", "dates", "games", "with clocks", "with ratings"];
        let table = text::table(&headings, "lllllrrr", found.events.iter().take(most).map(event_row));
        out += &format!("\n{table}{}", rest(found.events.len()));
    }
    if !found.players.is_empty() {
        out += &format!("\n{}", no_z(found, most));
        let rows = found.players.iter().take(most).map(|player| {
            let id = player.fide_id.map_or_else(|| "-".to_owned(), |id| id.to_string());
            vec![
                player.name.clone(),
                id,
                text::optional(player.rating.map(f64::from), 0),
                player.games.to_string(),
            ]
        });
        out += &format!(
            "\n{}{}",
            text::table(&["player", "FIDE id", "rating", "games"], "lrrr", rows),
            rest(found.players.len())
        );
    }
    if !found.warnings.is_empty() {
        out += &format!("\nTo check ({}):\n", found.warnings.len());
        out.extend(found.warnings.iter().take(most).map(|warning| text::bullet(&worded(warning))));
        out += &rest(found.warnings.len());
    }
    let headings = [
        (Kind::Broken, "Skipped, because they cannot be read"),
        (Kind::Incomplete, "Incomplete files"),
        (Kind::Duplicate, "Listed twice"),
        (Kind::Oddity, "Read, but worth a look"),
        (Kind::Clocks, "Read, with faults in the clocks"),
        (Kind::Ignored, "Files passed over"),
    ];
    for (kind, heading) in headings {
        let notices: Vec<_> =
            found.skipped.iter().chain(&found.notes).filter(|notice| notice.kind == kind).collect();
        if !notices.is_empty() {
            out += &format!("\n{heading} ({}):\n", notices.len());
            out.extend(notices.iter().take(most).map(|notice| format!("- {}\n", worded(notice))));
            out += &rest(notices.len());
        }
    }
    out
}

/// Who would get no z, by reason, with at most `most` names for each.
fn no_z(found: &CheckedGames, most: usize) -> String {
    if found.no_z.is_empty() {
        return text::paragraph("Nothing in these games stands in the way of a z.");
    }
    let mut reasons: IndexMap<&str, (&Problem, Vec<&str>)> = IndexMap::new();
    for player in &found.no_z {
        for reason in &player.reasons {
            let (_, names) = reasons.entry(reason.code()).or_insert((reason, Vec::new()));
            names.extend(Some(player.player.as_str()).filter(|name| names.last() != Some(name)));
        }
    }
    let mut out =
        format!("{} would get no z under the fit {}:\n", count(found.no_z.len(), "player"), found.fit);
    for (reason, names) in reasons.values() {
        let (why, remedy) = for_field(reason, found.covered);
        let more =
            if names.len() > most { format!("; and {} more", names.len() - most) } else { String::new() };
        out += &text::bullet(&format!("{why} ({}). {remedy}", count(names.len(), "player")));
        out += &text::indented(&format!("{}{more}", names[..names.len().min(most)].join("; ")));
    }
    out
}

fn event_row(event: &EventSummary) -> Vec<String> {
    const MOST_SPANS: usize = 3;
    let mut rounds = spans(&Vec::from_iter(event.rounds.iter().map(|&round| round as usize)));
    if rounds.len() > MOST_SPANS {
        rounds.splice(1..rounds.len() - 1, ["…".to_owned()]);
    }
    let dates = event.dates.as_deref().unwrap_or("-").to_owned();
    let name = if event.name == "?" { "(no name)" } else { &event.name };
    let rounds = if rounds.is_empty() { "-".to_owned() } else { rounds.join(",") };
    let counts = [event.games, event.with_clocks, event.with_ratings].map(|count| count.to_string());
    [name.to_owned(), event.speed.to_string(), event.pool.to_string(), rounds, dates]
        .into_iter()
        .chain(counts)
        .collect()
}
