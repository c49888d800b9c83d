//! FIDE's Tournament Report File, in which each player has a line that starts with `001`.

use std::io::BufRead;
use std::ops::Range;

use super::headings::Column;
use super::rating_list::cells;
use super::{Entry, Pairings, Roster, RosterError, table};
use crate::games::Color;
use crate::games::lines::Lines;

/// The places of the fields, in characters from 0.
const FIELDS: [Range<usize>; 5] = [14..47, 48..52, 57..68, 69..79, 4..8];
/// Each round has a field of ten characters, the first of them here.
const FIRST_ROUND: usize = 91;
const COLUMNS: [Option<Column>; 4] =
    [Some(Column::Name), Some(Column::Rating), Some(Column::FideId), Some(Column::Born)];

pub(super) fn is_trf(head: &str) -> bool {
    head.split(['\n', '\r']).any(|line| line.starts_with("001 ") || line.starts_with("012 "))
}

pub(super) fn read(lines: &mut Lines<impl BufRead>) -> Result<Roster, RosterError> {
    let (mut roster, mut line) = (Roster::default(), String::new());
    while lines.read(&mut line).map_err(RosterError::of)? {
        if line.split_whitespace().next() != Some("001") {
            continue;
        }
        let fault = |cause| RosterError(format!("line {}: {cause}", lines.number));
        // The gap on either side of the rating shows whether the columns have slipped.
        let starts = (FIRST_ROUND..line.len()).step_by(10);
        let fields = Vec::from_iter(FIELDS.into_iter().chain(starts.map(|start| start..start + 8)));
        let row = cells(&line.replace('\u{a0}', " "), &fields, &[47, 52]).map_err(fault)?;
        let (entry, odd) = table::entry(&COLUMNS, &row);
        if entry.name.is_empty() {
            return Err(fault("it has no name".to_owned()));
        }
        roster.note_odd_cells(lines.number, odd);
        let pairings = row[4].parse().ok().map(|number| {
            Pairings { number, rounds: row[FIELDS.len()..].iter().map(|round| pairing(round)).collect() }
                .into()
        });
        roster.add(Entry { line: lines.number, pairings, ..entry })?;
    }
    if roster.entries.is_empty() {
        Err(RosterError::of("it has no player lines, which start with 001"))
    } else {
        Ok(roster)
    }
}

/// The opponent's number and the player's colour in a round such as `12 w 1`. `None` for a bye or a forfeit.
fn pairing(round: &str) -> Option<(u32, Color)> {
    let mut words = round.split_whitespace();
    let opponent = words.next()?.parse().ok().filter(|&number| number > 0)?;
    let color = match words.next()? {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        _ => return None,
    };
    (!matches!(words.next(), Some("+" | "-"))).then_some((opponent, color))
}
