//! Who deserves a closer look in a field, and what the last round has changed.

use super::chance::how_often;
use crate::assess::attention::{LARGE_FIELD, chance_of_naming};
use crate::assess::{Assessment, Peers};
use crate::report::text::count;
use crate::scoring::LEAST_TURNS;

const MOST_NAMES: usize = 5;

/// Some of these players, and how many more.
pub(super) fn names<'a>(players: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = players.len().saturating_sub(MOST_NAMES);
    let mut names =
        Vec::from_iter(players.take(MOST_NAMES).cloned().chain((more > 0).then(|| format!("{more} more"))));
    let last = names.pop().unwrap_or_default();
    // Names have commas of their own.
    if names.is_empty() { last } else { format!("{} and {last}", names.join("; ")) }
}

pub(in crate::report) fn named(field: Peers<'_>) -> Vec<&Assessment> {
    field.assessments().filter(|player| field.attention(player).is_named()).collect()
}

pub(super) fn who_is_named<'a>(among: &str, named: impl ExactSizeIterator<Item = &'a String>) -> String {
    match named.len() {
        0 => format!("Among {among}, nobody calls for a closer look."),
        1 => format!("Among {among}, one deserves a closer look: {}.", names(named)),
        several => format!("Among {among}, {several} deserve a closer look: {}.", names(named)),
    }
}

/// Who deserves a closer look in these fields, and then how often chance does that.
pub(in crate::report) fn of_fields(fields: &[Peers<'_>]) -> [String; 2] {
    let named = Vec::from_iter(fields.iter().copied().flat_map(named));
    let field = fields.iter().map(|field| field.section.field).sum();
    if field == 0 {
        let advice = format!(
            "A score takes {LEAST_TURNS} moves that count, which is two or three games, and a rating. Each player's games can be looked at all the same."
        );
        return ["Nobody has a score yet.".to_owned(), advice];
    }
    let among = match fields.len() {
        1 => count(field, "player"),
        sections => format!("{} in {sections} sections", count(field, "player")),
    };
    let who = who_is_named(&among, named.iter().map(|own| &own.player));
    if fields.iter().all(|field| field.size().is_none()) {
        let chance = format!(
            "These are the games of a few players, and no whole field. So each score is judged as if its player had been picked \
             from {LARGE_FIELD}, among whom chance alone names someone in {} clean events.",
            how_often(chance_of_naming(LARGE_FIELD))
        );
        return [who, chance];
    }
    let chance = format!(
        "Chance alone names about 1 in 100 ordinary players at any one time, and so names someone in {} clean events of this size.",
        how_often(chance_of_naming(field))
    );
    [who, chance]
}

/// The latest round that anyone has played, if the field has one event. Several have no rounds in common.
pub(in crate::report) fn last_round(field: Peers<'_>) -> Option<u32> {
    field
        .assessments()
        .filter_map(|player| Some(player.by_round.last()?.round))
        .max()
        .filter(|_| field.section.events.len() == 1)
}

/// How far this round moved the player's z, if they played in it.
pub(in crate::report) fn change(player: &Assessment, round: Option<u32>) -> Option<f64> {
    let [.., before, last] = &player.by_round[..] else { return None };
    Some(last.z? - before.z?).filter(|_| Some(last.round) == round)
}

/// Whether the player was named before this round, and whether they are now.
pub(in crate::report) fn naming(player: &Assessment, round: Option<u32>) -> [bool; 2] {
    let (rounds, has_played) =
        (player.by_round.len(), player.by_round.last().is_some_and(|last| Some(last.round) == round));
    [rounds - usize::from(has_played), rounds].map(|rounds| player.was_named_after(rounds))
}

fn is_playing(player: &Assessment) -> bool {
    player.by_game.iter().any(|game| game.result == "*")
}

/// Says that a paper about these players is provisional, if any of them may still be playing.
pub(in crate::report) fn provisional<'a>(
    mut players: impl Iterator<Item = &'a Assessment>,
) -> Option<&'static str> {
    players.any(is_playing).then_some(
        "Provisional: some games had no result when this was made. If they were still being played, figures and places may change.",
    )
}

/// What the latest round has changed.
pub(in crate::report) fn of_last_round(field: Peers<'_>) -> Option<String> {
    let round = last_round(field).filter(|&round| round > 1 && field.section.field > 0)?;
    let told = [([false, true], "newly named"), ([true, false], "no longer named")].map(|(wanted, what)| {
        let players = Vec::from_iter(
            field.assessments().filter(|player| naming(field.leading(player), Some(round)) == wanted),
        );
        (!players.is_empty()).then(|| {
            format!(
                "{} {} {what}.",
                names(players.iter().map(|own| &own.player)),
                if players.len() == 1 { "is" } else { "are" }
            )
        })
    });
    let is_in_play = field.assessments().any(is_playing);
    Some(match Vec::from_iter(told.into_iter().flatten()).join(" ") {
        nothing if nothing.is_empty() && is_in_play => {
            format!("So far, round {round} has not changed who is named.")
        }
        nothing if nothing.is_empty() => format!("Round {round} has not changed who is named."),
        changes => format!("With round {round}: {changes}"),
    })
}
