//! Flat tables for other programs, with a row for each legal move, each turn or each game. See `docs/research.md`.

use std::io::{self, Write};

use serde_json::{Value, json};
use shakmaty::{Chess, EnPassantMode, Position, fen::Fen, san::SanPlus};

use super::spreadsheet::{self, Row};
use crate::analysis::Side;
use crate::parallel::Parallel;
use crate::rate::Facet;
use crate::scoring::definitions::{Scores, Test};
use crate::scoring::side::ScoredTurn;
use crate::scoring::sums::GameSums;
use crate::workflow::export::{Exported, PartOfZ, Rows};

const SIDES_AT_ONCE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Csv,
    /// One array of objects.
    Json,
    JsonLines,
}

impl Exported {
    /// Writes the table as JSON Lines, and returns the number of rows. This needs the feature `cli`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json_lines(&self, rows: Rows, out: &mut dyn Write) -> io::Result<usize> {
        write(self, rows, Format::JsonLines, out)
    }
}

/// Returns the number of rows.
pub(crate) fn write(found: &Exported, unit: Rows, format: Format, out: &mut dyn Write) -> io::Result<usize> {
    let (games, mut written) = (if unit == Rows::Games { found.games() } else { Default::default() }, 0);
    let rows = |side: &Side| match unit {
        Rows::Moves => of_moves(found, side),
        Rows::Turns => of_turns(found, side),
        Rows::Games => vec![of_game(found, side, games.get(&side.index()))],
    };
    for batch in found.sides.chunks(SIDES_AT_ONCE) {
        let rows: Vec<Row> = batch.iter().par_map(rows).flatten().collect();
        if format == Format::Csv {
            spreadsheet::write(&rows, written == 0, out)?;
        } else {
            for (row, place) in rows.iter().zip(written..) {
                let opening = if format == Format::JsonLines {
                    ""
                } else if place == 0 {
                    "["
                } else {
                    ","
                };
                writeln!(out, "{opening}{}", serde_json::to_string(row)?)?;
            }
        }
        written += rows.len();
    }
    if format == Format::Json { writeln!(out, "]").map(|()| written) } else { Ok(written) }
}

fn named<const N: usize>(cells: [(&str, Value); N]) -> Row {
    cells.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn joined<const N: usize>(parts: [Row; N]) -> Row {
    parts.into_iter().flatten().collect()
}

fn player(found: &Exported, side: &Side) -> Row {
    named([
        ("game", json!(side.game_index + 1)),
        ("event", json!(side.game.event())),
        ("round", json!(side.game.round_label())),
        ("player", json!(side.player)),
        ("rating", json!(found.rating(side).map(|rating| rating.0 as u16))),
        ("color", json!(side.color)),
    ])
}

fn occasion(Side { game, color, fide_id, .. }: &Side) -> Row {
    named([
        ("date", json!(game.date().map(|date| date.to_string()))),
        ("result", json!(game.result())),
        ("speed", json!(game.speed_of(*color))),
        ("fide_id", json!(fide_id)),
        ("opponent", json!(game.name(color.other()))),
        ("opponent_rating", json!(game.rating(color.other()))),
        ("opponent_fide_id", json!(game.fide_id(color.other()))),
    ])
}

fn position(ply: usize, position: &Chess) -> Row {
    named([
        ("ply", json!(ply)),
        ("move_number", json!(position.fullmoves())),
        ("fen", json!(Fen::from_position(position, EnPassantMode::Legal).to_string())),
    ])
}

fn clocks(side: &Side, ply: usize) -> Row {
    let [left, spent] =
        [side.game.time_left(ply), side.game.time_spent(ply)].map(|time| time.map(|time| time.as_secs_f64()));
    named([("time_left", json!(left)), ("time_spent", json!(spent))])
}

/// A column for each test, which is empty unless the model can say what to expect in it.
fn by_test(found: &Exported, prefix: &str, scores: Option<Scores>) -> Row {
    let cell = |&test: &Test| {
        let name = format!("{prefix}_{}", json!(test).as_str().unwrap_or_default());
        (name, json!(scores.filter(|_| found.can_expect(test)).map(|scores| scores[test])))
    };
    Test::ALL.iter().map(cell).collect()
}

fn of_moves(found: &Exported, side: &Side) -> Vec<Row> {
    let (scored, mut rows) = (found.scored(side), Vec::new());
    for (place, turn) in side.turns.iter().enumerate() {
        let (situation, spread, values) = (&turn.situation, turn.spread(), found.values(turn));
        let scored = scored.as_ref().map(|scored| &scored.turns[place]);
        let before = joined([player(found, side), position(turn.ply, &situation.position)]);
        let phase = named([("phase", json!(Facet::phase(&situation.position)))]);
        let after = joined([clocks(side, turn.ply), occasion(side), phase]);
        for (index, (uci, san)) in situation.uci().into_iter().zip(situation.san()).enumerate() {
            let own = named([
                ("rank", json!(index + 1)),
                ("move", json!(uci)),
                ("san", json!(san)),
                ("played", json!(u8::from(index == turn.played))),
                ("value", json!(spread.values()[index])),
                ("delta", json!(values[index].loss)),
                ("swing", json!(values[index].swing)),
                ("probability", json!(scored.map(|scored| scored.p[index]))),
            ]);
            let by_depth = (1..=spread.deep_depth())
                .map(|depth| (format!("value_{depth}"), json!(spread.at_depth(depth)[index])));
            let q = named([("q", json!(scored.and_then(|scored| Some(scored.q.as_ref()?[index]))))]);
            let scores = by_test(found, "score", scored.map(|scored| scored.scores[index]));
            rows.push(joined([before.clone(), own, by_depth.collect(), after.clone(), q, scores]));
        }
    }
    rows
}

fn of_turns(found: &Exported, side: &Side) -> Vec<Row> {
    let (scored, positions, game) = (found.scored(side), side.game.positions(), &side.game);
    let row = |ply: usize| {
        let place = side.turns.iter().position(|turn| turn.ply == ply);
        let turn = place.map(|place| &side.turns[place]);
        let scored = place.zip(scored.as_ref()).map(|(place, scored)| &scored.turns[place]);
        let own = named([
            ("phase", json!(Facet::phase(&positions[ply]))),
            ("move", json!(game.moves[ply].to_uci(game.castling()))),
            ("san", json!(SanPlus::from_move(positions[ply].clone(), game.moves[ply]).to_string())),
            ("left_out", json!(side.left_out.iter().find(|(own, _)| *own == ply).map(|(_, reason)| reason))),
            ("engine_move", json!(turn.map(|turn| turn.situation.uci().swap_remove(0)))),
            ("best_value", json!(turn.map(|turn| turn.spread().best()))),
            ("rank", json!(turn.map(|turn| turn.played + 1))),
            ("value", json!(turn.map(|turn| turn.spread().values()[turn.played]))),
            ("delta", json!(turn.map(|turn| found.values(turn)[turn.played].loss))),
            ("probability", json!(scored.map(|scored| scored.p[scored.turn.played]))),
            ("q", json!(scored.and_then(|scored| Some(scored.q.as_ref()?[scored.turn.played])))),
            ("criticality_rank", json!(scored.map(|scored| scored.criticality_rank))),
        ]);
        joined([
            player(found, side),
            occasion(side),
            position(ply, &positions[ply]),
            clocks(side, ply),
            own,
            by_test(found, "score", scored.map(|scored| scored.scores[scored.turn.played])),
            by_test(found, "expected", scored.map(ScoredTurn::expected)),
        ])
    };
    (0..game.plies()).filter(|&ply| game.mover(ply) == side.color).map(row).collect()
}

fn of_game(found: &Exported, side: &Side, scored: Option<&(GameSums, Option<PartOfZ>)>) -> Row {
    let (sums, part) = (scored.map(|(sums, _)| sums), scored.and_then(|(_, part)| *part));
    let of_z = |value: fn(PartOfZ) -> f64| json!(part.map(value));
    joined([
        player(found, side),
        occasion(side),
        named([
            ("turns", json!(side.turns.len())),
            ("turns_left_out", json!(side.left_out.len())),
            ("model_rating", json!(part.and(sums).map(|sums| sums.rating.0))),
        ]),
        by_test(found, "score", sums.map(|sums| sums.actual)),
        by_test(found, "expected", sums.map(|sums| sums.expected)),
        by_test(found, "variance", sums.map(|sums| sums.covariance.diagonal())),
        named([
            ("credit", of_z(|part| part.credit)),
            ("excess", of_z(|part| part.excess)),
            ("null_mean", of_z(|part| part.null.mean)),
            ("null_variance", of_z(|part| part.null.variance)),
            ("player_effect", of_z(|part| part.null.lasting.hypot(part.null.passing))),
            ("third_moment", of_z(|part| part.third_moment)),
            (
                "lasting",
                of_z(|part| (part.null.lasting / part.null.lasting.hypot(part.null.passing)).powi(2)),
            ),
            ("weight", of_z(|part| part.weight)),
        ]),
    ])
}
