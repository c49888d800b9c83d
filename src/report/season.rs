//! A season's register, in words and as a table.

use serde_json::json;

use super::answers::season::{has_rare_stretch, of_register};
use super::assessment;
use super::spreadsheet::Row;
use super::text::{bullet, count, optional, paragraph, table};
use crate::problem::Wording;
use crate::season::{Register, RegisteredPlayer};

pub(super) const LEGEND: &str = "A player is named for a closer look if their z over all events is above 2.5, or has ever passed the \
    alert line, which allows for looking again and again. An adjusted z allows for the size of the register, and is 0 if half of \
    all clean registers have someone as high. Every z is from the first analysis, which everyone has had.";
/// The most players that the text lists, besides those who stand out or are watched.
const MOST_LISTED: usize = 40;

/// What a table says of a player, in a word or two each.
pub(super) fn tags(register: &Register, player: &RegisteredPlayer) -> Vec<&'static str> {
    let season = &player.season;
    let tags = [
        (register.attention(season).is_named(), "closer look"),
        (season.alert, "alert"),
        (season.high_events > 1, "high again"),
        (has_rare_stretch(player), "rare stretch"),
        (player.watched, "watched"),
    ];
    tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)).collect()
}

/// The first so many players who have a z, and any others who have a tag.
pub(super) fn listed(register: &Register, most: usize) -> Vec<&RegisteredPlayer> {
    let is_listed = |(place, player): &(usize, &RegisteredPlayer)| {
        *place < most.min(register.size) || !tags(register, player).is_empty()
    };
    register.players.iter().enumerate().filter(is_listed).map(|(_, player)| player).collect()
}

pub(crate) fn text(register: &Register, wording: Wording) -> String {
    let mut parts = Vec::from_iter(of_register(register).iter().map(|text| paragraph(text)));
    let row = |player: &&RegisteredPlayer| {
        let season = &player.season;
        let each = Vec::from_iter(season.by_event.iter().map(|event| optional(event.z, 1)));
        let figures = [season.z, player.adjusted_z, season.most_unusual.as_ref().map(|own| own.adjusted_z)];
        let about =
            [season.player.clone(), optional(season.rating.map(f64::from), 0), season.games.to_string()];
        about
            .into_iter()
            .chain(figures.map(|z| optional(z, 2)))
            .chain([each.join(" "), tags(register, player).join(", ")])
            .collect()
    };
    let (listed, header) = (
        listed(register, MOST_LISTED),
        ["player", "rating", "games", "z", "adjusted z", "stretch", "z by event", "notes"],
    );
    parts.push(table(&header, "lrrrrrll", listed.iter().map(row)));
    let more = register.players.len() - listed.len();
    parts.extend((more > 0).then(|| {
        paragraph(&format!("The spreadsheets and the JSON also have the other {}.", count(more, "player")))
    }));
    parts.push(paragraph(&format!(
        "{LEGEND} The stretch is the z of the most unusual run of games, less an allowance for the search."
    )));
    parts.extend([
        register.warnings.iter().map(|warning| bullet(&wording(warning))).collect(),
        assessment::limits(),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// One for each player in each event, since few players have the same events.
pub(crate) fn rows(register: &Register) -> Vec<Row> {
    let of_player = |player: &RegisteredPlayer| {
        let season = &player.season;
        let own = [
            ("player", json!(season.player)),
            ("fide_id", json!(season.fide_id)),
            ("id", json!(season.id)),
            ("named", json!(u8::from(register.attention(season).is_named()))),
            ("z", json!(season.z)),
            ("alert", json!(u8::from(season.alert))),
            ("adjusted_z", json!(player.adjusted_z)),
            ("adjusted_stretch_z", json!(player.adjusted_stretch_z)),
            ("high_events", json!(season.high_events)),
        ];
        Vec::from_iter(season.by_event.iter().map(|event| {
            let of_event = [
                ("event", json!(event.event)),
                ("dates", json!(event.dates)),
                ("rating", json!(event.rating)),
                ("games", json!(event.games)),
                ("turns", json!(event.turns)),
                ("event_z", json!(event.z)),
            ];
            own.iter().cloned().chain(of_event).map(|(name, value)| (name.to_owned(), value)).collect()
        }))
    };
    register.players.iter().flat_map(of_player).collect()
}
