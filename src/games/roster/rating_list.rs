//! FIDE's rating lists, as fixed-width text and as XML. Each has one speed's ratings, or all three.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::Range;

use quick_xml::events::Event;

use super::headings::Column;
use super::{Entry, OddCell, Roster, RosterError, table};
use crate::games::Period;
use crate::games::date::MONTHS;
use crate::games::lines::Lines;

const MAX_FIELD_BYTES: usize = 1000;

/// The index of the speed in a file's name, which is the only place where a single-speed list states it.
fn speed_in(file: &str) -> Option<usize> {
    ["standard", "rapid", "blitz"].iter().position(|speed| file.contains(speed))
}

/// A note for the user, if a single-speed list's file name does not say which speed.
fn speed_note(file: &str) -> Option<String> {
    let note = "its name does not say standard, rapid or blitz, so its ratings are taken to be standard ones";
    speed_in(file).is_none().then(|| note.to_owned())
}

/// Finds a month written as `mar14` or `2014-03` in `text`, which must be in lower case.
pub(super) fn month_in(text: &str) -> Option<Period> {
    let as_fide = MONTHS.iter().zip(1..).find_map(|(name, month)| {
        let name = &name[..3];
        let after = |(at, _)| text.get(at + name.len()..)?.split(|c: char| !c.is_ascii_digit()).next();
        let year = text.match_indices(name).filter_map(after).find(|year| [2, 4].contains(&year.len()))?;
        format!("20{}-{month}", &year[year.len() - 2..]).parse().ok()
    });
    let is_month = |text: &&str| text.as_bytes()[4] == b'-' || text.as_bytes()[4] == b'_';
    as_fide.or_else(|| {
        text.match_indices("20")
            .find_map(|(at, _)| text.get(at..at + 7).filter(is_month)?.replace('_', "-").parse().ok())
    })
}

/// The cells of a fixed-width line, which must be blank at the offsets in `gaps`. Some programs count widths
/// in characters and others in bytes, so the count that leaves the gaps blank is used.
pub(super) fn cells(line: &str, fields: &[Range<usize>], gaps: &[usize]) -> Result<Vec<String>, String> {
    fn split<T: Copy + PartialEq>(
        units: &[T],
        space: T,
        fields: &[Range<usize>],
        gaps: &[usize],
        text: fn(&[T]) -> String,
    ) -> Option<Vec<String>> {
        let cell = |field: &Range<usize>| {
            text(&units[field.start.min(units.len())..field.end.min(units.len())]).trim().to_owned()
        };
        gaps.iter()
            .all(|&gap| units.get(gap).is_none_or(|&unit| unit == space))
            .then(|| fields.iter().map(cell).collect())
    }
    let by_letters =
        || split(&line.chars().collect::<Vec<_>>(), ' ', fields, gaps, |letters| letters.iter().collect());
    let by_bytes =
        || split(line.as_bytes(), b' ', fields, gaps, |bytes| String::from_utf8_lossy(bytes).into_owned());
    let found = if line.is_ascii() { by_bytes() } else { by_letters().or_else(by_bytes) };
    found.ok_or_else(|| {
        "its columns have slipped; export the file again, and do not edit it by hand".to_owned()
    })
}

/// A line whose titles overflow their column, with its ratings and year of birth back at their `starts`. The titles
/// may only reach the first of those, or push them all to the right.
fn realigned<'a>(line: &'a str, starts: &[usize]) -> Cow<'a, str> {
    let (first, bytes) = (starts[0], line.as_bytes());
    let is_aligned = |shift: &usize| {
        starts.iter().all(|&start| {
            let at = |place: usize| bytes.get(place + shift).copied().unwrap_or(b' ');
            let cell = [0, 1, 2, 3, 4].map(|place| at(start + place));
            let is_apart = start == first && !at(start - 1).is_ascii_digit() || at(start - 1) == b' ';
            is_apart && (cell == [b' '; 5] || cell[..4].iter().all(u8::is_ascii_digit) && cell[4] == b' ')
        })
    };
    if first == 0 || !line.is_ascii() || line.len() < first || bytes[first - 1] == b' ' && is_aligned(&0) {
        return line.into();
    }
    let before_digit = bytes[first..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
    match (0..=before_digit).find(is_aligned) {
        Some(shift) => format!("{} {}", &line[..first - 1], &line[first + shift..]).into(),
        None => line.into(),
    }
}

pub(super) fn is_fixed_width(head: &str) -> bool {
    head.trim_start().get(..11).is_some_and(|start| start.eq_ignore_ascii_case("ID Number  "))
}

/// Reads a fixed-width list. Each column starts where its heading does. In a single-speed list, the heading
/// of the ratings is the list's month.
pub(super) fn of_text(file: &str, lines: &mut Lines<impl BufRead>) -> Result<Roster, RosterError> {
    let mut line = String::new();
    while lines.read(&mut line).map_err(RosterError::of)? && line.trim().is_empty() {}
    let header = line.to_ascii_lowercase().replacen("id number", "id-number", 1);
    let is_start =
        |&at: &usize| header.as_bytes()[at] != b' ' && (at == 0 || header.as_bytes()[at - 1] == b' ');
    let starts: Vec<usize> = (0..header.len()).filter(is_start).chain([usize::MAX]).collect();
    let (mut columns, mut fields, mut month) = (Vec::new(), Vec::new(), None);
    for (heading, bounds) in header.split(' ').filter(|heading| !heading.is_empty()).zip(starts.windows(2)) {
        month = month.or(month_in(heading));
        let column =
            month_in(heading).map(|_| Column::RatingAt(speed_in(file).unwrap_or(0))).or(Column::of(heading));
        columns.extend(column.map(Some));
        fields.extend(column.map(|_| bounds[0]..bounds[1]));
    }
    if !columns.iter().any(|column| matches!(column, Some(Column::RatingAt(_)))) {
        return Err(RosterError::of("its headings name no rating, as SRtng or a month such as Mar25 would"));
    }
    let gaps: Vec<usize> = fields.iter().skip(2).map(|field| field.start - 1).collect();
    let is_number = |column: &Option<Column>| matches!(column, Some(Column::RatingAt(_) | Column::Born));
    let numbers =
        Vec::from_iter(columns.iter().zip(&fields).filter(|own| is_number(own.0)).map(|own| own.1.start));
    let mut roster = Roster {
        is_list: true,
        month,
        notes: Vec::from_iter(month.and(speed_note(file))),
        ..Roster::default()
    };
    while lines.read(&mut line).map_err(RosterError::of)? {
        if !line.trim().is_empty() {
            add(
                &mut roster,
                lines.number,
                cells(&realigned(&line, &numbers), &fields, &gaps).map(|row| table::entry(&columns, &row)),
            )?;
        }
    }
    finish(roster)
}

pub(super) fn of_xml(file: &str, reader: impl BufRead) -> Result<Roster, RosterError> {
    const ELEMENTS: [&str; 6] = ["fideid", "name", "rating", "rapid_rating", "blitz_rating", "birthday"];
    let columns = [
        Column::FideId,
        Column::Name,
        Column::RatingAt(speed_in(file).unwrap_or(0)),
        Column::RatingAt(1),
        Column::RatingAt(2),
        Column::Born,
    ]
    .map(Some);
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(reader), Vec::new());
    let (mut roster, mut row, mut field) =
        (Roster { is_list: true, ..Roster::default() }, <[String; 6]>::default(), None);
    let (mut line, mut has_all_speeds) = (1, false);
    loop {
        buffer.clear();
        let damaged = |cause: &dyn std::fmt::Display| {
            RosterError(format!("line {line}: the XML is damaged ({cause}); download it again"))
        };
        let text = match reader.read_event_into(&mut buffer).map_err(|error| damaged(&error))? {
            Event::Start(element) => {
                field = ELEMENTS.iter().position(|name| element.name().as_ref() == *name);
                has_all_speeds |= field == Some(3);
                continue;
            }
            Event::End(element) => {
                field = None;
                match element.name().as_ref() {
                    "player" => add(
                        &mut roster,
                        line,
                        Ok(table::entry(
                            &columns,
                            &std::mem::take(&mut row).map(|cell| cell.trim().to_owned()),
                        )),
                    )?,
                    "playerslist" => break,
                    _ => {}
                }
                continue;
            }
            Event::Text(text) => text.to_string(),
            Event::CData(text) => text.to_string(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))
                .map_err(|error| damaged(&error))?
                .into_owned(),
            Event::Eof if roster.entries.is_empty() => break,
            Event::Eof => return Err(damaged(&"it is cut short")),
            _ => continue,
        };
        line += text.matches('\n').count();
        if let Some(cell) = field.map(|field| &mut row[field]).filter(|cell| cell.len() < MAX_FIELD_BYTES) {
            cell.push_str(&text);
        }
    }
    roster.notes.extend(speed_note(file).filter(|_| !has_all_speeds));
    finish(roster)
}

/// Adds an entry, or notes why its line is left out. One odd line among a million must not make a list
/// useless, and a user cannot be asked to mend it.
fn add(
    roster: &mut Roster,
    line: usize,
    entry: Result<(Entry, Vec<OddCell>), String>,
) -> Result<(), RosterError> {
    const MOST_FAULTS: usize = 100;
    match entry {
        Ok((entry, odd)) => {
            roster.note_odd_cells(line, odd);
            return roster.add(Entry { line, ..entry });
        }
        Err(cause) if roster.notes.len() < MOST_FAULTS => {
            roster.notes.push(format!("line {line} is left out: {cause}"))
        }
        Err(cause) => {
            return Err(RosterError(format!("too many of its lines cannot be read. Line {line}: {cause}")));
        }
    }
    Ok(())
}

fn finish(mut roster: Roster) -> Result<Roster, RosterError> {
    if roster.entries.is_empty() {
        return Err(RosterError::of("it has no player in the form of FIDE's rating lists"));
    }
    roster.notes.extend(Vec::from_iter(roster.odd_cells()));
    Ok(roster)
}
