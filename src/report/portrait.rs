//! A match and a player's parts, as tables.

use serde::Serialize;

use super::answers::ratings::{rating, short_names, signed};
use super::text::{optional, paragraph, table};
use crate::rate::{Facet, Match, MatchGame, Part, Portrait};

/// The most rows in a table of openings or games. JSON has all.
const MOST_ROWS: usize = 30;

pub(super) const POOLED: &str = "A few moves say little, so a pooled rating is drawn towards the player's own, as far as its moves \
    call for. Points lost are parts of a game's point, by the engine's values; \"others lose\" is what players of this strength \
    lose in the same positions, with time to think.";

#[derive(Serialize)]
pub(super) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// How to read it, or what is left out.
    note: Option<String>,
}

impl Table {
    pub fn text(&self) -> String {
        let header = Vec::from_iter(self.header.iter().map(String::as_str));
        table(&header, &format!("l{}", "r".repeat(header.len())), self.rows.clone())
            + &String::from_iter(self.note.clone().map(|note| paragraph(&note)))
    }
}

pub(super) fn of_match(Match { players, games, .. }: &Match) -> Table {
    let names = short_names(&[&players[0], &players[1]]);
    let row = |(game, number): (&MatchGame, usize)| {
        let round = game.round.as_ref().filter(|round| **round != number.to_string());
        let game_number =
            format!("{number}{}", String::from_iter(round.map(|round| format!(" (round {round})"))));
        let winner =
            game.points.map_or("-", |own| if own == 0.5 { "draw" } else { &names[usize::from(own < 0.5)] });
        let lost = game.points_lost.map(|own| optional(own, 1));
        let so_far = game.so_far.map(|own| optional(own.map(|own| own.rating), 0));
        let difference = game.difference.map_or_else(|| "-".to_owned(), signed);
        [[game_number, winner.to_owned()], lost, so_far].concat().into_iter().chain([difference]).collect()
    };
    let of_each = ["gave away", "so far"]
        .into_iter()
        .flat_map(|figure| names.iter().map(move |name| format!("{name} {figure}")));
    let header = ["game", "won by"]
        .map(str::to_owned)
        .into_iter()
        .chain(of_each)
        .chain(["difference so far".to_owned()]);
    let note = "\"Gave away\" is how much of a game's point the moves cost, by the engine's values. \"So far\" is the rating of all \
                the games up to that one. A dash means that too few moves count, as in a short draw or a forfeit.";
    Table {
        header: header.collect(),
        rows: games.iter().zip(1..).map(row).collect(),
        note: Some(note.to_owned()),
    }
}

/// A table for each facet that divides the play. A long list of games has those that were played furthest below the rest.
pub(super) fn of_parts(portrait: &Portrait, with_games: bool) -> Vec<Table> {
    let row = |part: &&Part| {
        let Part { value, turns, pooled, points_lost, usual_points_lost, .. } = part;
        vec![
            value.clone(),
            turns.to_string(),
            rating(*pooled),
            format!("{points_lost:.1}"),
            format!("{usual_points_lost:.1}"),
        ]
    };
    let of_facet = |facet: Facet| {
        let mut parts = Vec::from_iter(portrait.by(facet));
        let kept = if facet == Facet::Game { "weakest" } else { "commonest" };
        let note = (parts.len() > MOST_ROWS)
            .then(|| format!("These are the {MOST_ROWS} {kept} of {}.", parts.len()));
        if note.is_some() && facet == Facet::Game {
            parts.sort_by(|a, b| a.above_own.rating.total_cmp(&b.above_own.rating));
        }
        let header =
            [&facet.to_string().replace('-', " "), "moves", "pooled rating", "points lost", "others lose"];
        Table {
            header: header.map(str::to_owned).into(),
            rows: parts.iter().take(MOST_ROWS).map(row).collect(),
            note,
        }
    };
    let facets = [
        (Facet::Phase, true),
        (Facet::TimeLeft, portrait.has_clocks()),
        (Facet::Opening, true),
        (Facet::Game, with_games),
    ];
    facets.into_iter().filter(|(_, is_shown)| *is_shown).map(|(facet, _)| of_facet(facet)).collect()
}
