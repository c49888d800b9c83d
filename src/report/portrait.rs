//! A match and a player's parts, as tables.

use serde::Serialize;

use super::answers::ratings::{points, rating, signed};
use super::text::{optional, table};
use crate::rate::{Facet, Match, MatchGame, Part, Portrait};

/// The most rows in a table of openings or games. JSON has all.
const MOST_ROWS: usize = 30;

pub(super) const POOLED: &str = "A few moves say little, so a pooled rating is drawn towards the player's own, as far as its moves \
    call for. Points lost are parts of a game's point, by the engine's values; \"others lose\" is what players of this strength \
    lose in the same positions.";

#[derive(Serialize)]
pub(super) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// What is left out, if anything.
    note: Option<String>,
}

impl Table {
    pub fn text(&self) -> String {
        let header = Vec::from_iter(self.header.iter().map(String::as_str));
        table(&header, &format!("l{}", "r".repeat(header.len())), self.rows.clone())
            + &String::from_iter(self.note.clone().map(|note| note + "\n"))
    }
}

pub(super) fn of_match(Match { players, games, .. }: &Match) -> Table {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    let row = |(game, number): (&MatchGame, usize)| {
        let [own, other] = game.ratings.map(|own| or_dash(own.map(|own| format!("{:.0}", own.rating))));
        let result = game.points.map(|own| [own, 1.0 - own].map(points).join("–"));
        let [difference, so_far] = [game.difference, game.so_far].map(|own| or_dash(own.map(signed)));
        let round = game.round.as_ref().filter(|round| **round != number.to_string());
        let game_number =
            format!("{number}{}", String::from_iter(round.map(|round| format!(" (round {round})"))));
        let lost = game.points_lost.map(|own| optional(own, 1)).join(" : ");
        vec![game_number, or_dash(result), lost, own, other, difference, so_far]
    };
    let header =
        ["game", "result", "points lost", &players[0], &players[1], "difference", "in the games so far"];
    Table {
        header: header.map(str::to_owned).into(),
        rows: games.iter().zip(1..).map(row).collect(),
        note: None,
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
