//! Rosters with a row of headings: CSV, and Excel's workbooks.

use std::collections::BTreeMap;
use std::io::{BufRead, Read, Seek};

use calamine::{Data, Reader, Xlsx};

use super::headings::Column;
use super::{Entry, OddCell, Roster, RosterError};
use crate::games::game::parse_rating;
use crate::games::lines::Lines;
use crate::games::rating_source::LEAST_RATING;

pub(super) type Found = Result<Roster, RosterError>;

/// The limit on the lines of an event's roster, and of any workbook. A rating list in CSV may have more.
const MAX_LINES: usize = 100_000;
pub(super) const MAX_BYTES: usize = 256 << 20;
/// How many rows are searched for the headings, since titles may stand above them.
const MAX_TITLE_ROWS: usize = 1000;
const MAX_COLUMNS: u32 = 256;
const BLANKS: [&str; 8] = ["", "-", "–", "—", "?", "n/a", "#n/a", "n.a."];
const NO_HEADINGS: &str = "it needs a row of headings: name, and any of fide id, rating, born and spellings";

/// A row's line number and its cells.
type Row = Result<(usize, Vec<String>), RosterError>;

/// Reads CSV with commas, semicolons or tabs.
pub(super) fn of_csv(lines: &mut Lines<impl BufRead>) -> Result<Roster, RosterError> {
    let (mut line, mut text) = (String::new(), String::new());
    while lines.read(&mut line).map_err(RosterError::of)? {
        if text.len() > MAX_BYTES {
            return Err(RosterError(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        text.extend([&line, "\n"]);
    }
    for delimiter in [b',', b';', b'\t'] {
        // People type a space after the delimiter, and then CSV takes no notice of a quote.
        let sign = char::from(delimiter);
        let text = text.replace(&format!("{sign} \""), &format!("{sign}\""));
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let rows = reader.from_reader(text.as_bytes()).into_records().map(|row| {
            let row = row.map_err(RosterError::of)?;
            // The CSV reader's position for a row points at any blank lines before it, so skip those.
            let line = row.position().map_or(0, |start| {
                start.line() as usize
                    + text[start.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count()
            });
            Ok((line, row.iter().map(str::to_owned).collect()))
        });
        if let Some(roster) = of_rows(rows)? {
            return Ok(roster);
        }
    }
    Err(RosterError::of(NO_HEADINGS))
}

/// Each sheet that has the headings, with its name.
pub(super) fn of_workbook(mut file: impl Read + Seek) -> Result<Vec<(String, Found)>, RosterError> {
    let damaged = |cause: &dyn std::fmt::Display| {
        RosterError(format!("it is not an Excel workbook ({cause}); save it again as .xlsx, or as CSV"))
    };
    let size = zip::ZipArchive::new(&mut file).map_err(|error| damaged(&error))?.decompressed_size();
    if size.is_some_and(|size| size > MAX_BYTES as u128) {
        return Err(RosterError(format!(
            "unpacked, it is larger than the limit of {} MiB; save it as CSV",
            MAX_BYTES >> 20
        )));
    }
    file.rewind().map_err(RosterError::of)?;
    let mut workbook = Xlsx::new(file).map_err(|error| damaged(&error))?;
    let (sheets, mut found) = (workbook.sheet_names(), Vec::new());
    for sheet in &sheets {
        // A chart has a sheet of its own, without cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(sheet) else { continue };
        let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        while let Some(cell) = cells.next_cell().map_err(|error| damaged(&error))? {
            let (line, column) = cell.get_position();
            let text = match Data::from(cell.get_value().clone()) {
                Data::DateTime(date) => date.to_ymd_hms_milli().0.to_string(),
                value => value.to_string().trim().to_owned(),
            };
            if column < MAX_COLUMNS && !text.is_empty() {
                let row = rows.entry(line as usize + 1).or_default();
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = text;
            }
            if rows.len() > MAX_LINES {
                return Err(RosterError(format!(
                    "it has more than the limit of {MAX_LINES} rows; save it as CSV"
                )));
            }
        }
        // Unlike in CSV, a cell beyond the headings is no sign of a stray comma.
        let width = rows.values().map(Vec::len).max().unwrap_or(0);
        rows.values_mut().for_each(|row| row.resize(width, String::new()));
        found.extend(of_rows(rows.into_iter().map(Ok)).transpose().map(|roster| (sheet.clone(), roster)));
    }
    if found.is_empty() { Err(RosterError::of(NO_HEADINGS)) } else { Ok(found) }
}

/// Reads a roster from a table's rows. `None` if there is no row of headings.
fn of_rows(mut rows: impl Iterator<Item = Row>) -> Result<Option<Roster>, RosterError> {
    let mut titles = rows.by_ref().take(MAX_TITLE_ROWS).map_while(Result::ok);
    let Some((columns, header)) = titles.find_map(|(_, row)| Some((Column::of_row(&row)?, row))) else {
        return Ok(None);
    };
    let repeats = |index: &usize| {
        columns[*index].is_some_and(|own| own != Column::Spellings && columns[..*index].contains(&Some(own)))
    };
    if let Some(index) = (0..columns.len()).find(repeats) {
        return Err(RosterError(format!(
            "the heading \"{}\" means the same as an earlier one; remove one of the columns",
            header[index]
        )));
    }
    let has = |column| columns.contains(&Some(column));
    let is_list =
        [Column::FideId, Column::RatingAt(0), Column::RatingAt(1), Column::RatingAt(2)].into_iter().all(has)
            && !has(Column::Rating)
            && !has(Column::FideRating);
    let mut roster = Roster { is_list, may_be_national: has(Column::Rating), ..Roster::default() };
    let ignored =
        header.iter().zip(&columns).filter(|(heading, column)| !heading.is_empty() && column.is_none());
    let ignored: Vec<&str> = ignored.map(|(heading, _)| heading.as_str()).collect();
    roster
        .notes
        .extend((!ignored.is_empty()).then(|| format!("these columns are not used: {}", ignored.join(", "))));
    roster.notes.extend(
        is_list.then(|| "it is read as a rating list, and only fills in what the games lack".to_owned()),
    );
    for row in rows {
        let (line, row) = row?;
        if line > MAX_LINES && !is_list {
            return Err(RosterError(format!("it has more than the limit of {MAX_LINES} lines")));
        }
        // A footer under an unused heading says nothing of any player.
        let has_data =
            row.iter().enumerate().any(|(index, cell)| !cell.is_empty() && columns.get(index) != Some(&None));
        if has_data && row != header {
            if row.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
                return Err(RosterError(format!(
                    "line {line}: it has more cells than there are headings; put quotes around a name with a comma"
                )));
            }
            let (entry, odd) = entry(&columns, &row);
            if entry.name.is_empty() && !is_list {
                roster.note_odd_cells(
                    line,
                    vec![OddCell { text: row.join(" ").trim().to_owned(), wanted: "a name in each row" }],
                );
            } else {
                roster.note_odd_cells(line, odd);
                roster.add(Entry { line, ..entry })?;
            }
        }
    }
    Ok(Some(roster))
}

/// Reads one player from a row, given the meaning of each of its columns. An odd cell costs only itself.
pub(super) fn entry(columns: &[Option<Column>], row: &[impl AsRef<str>]) -> (Entry, Vec<OddCell>) {
    let (mut entry, mut given, mut odd) = (Entry::default(), None, Vec::new());
    for (column, cell) in columns.iter().zip(row.iter().map(AsRef::as_ref)) {
        let Some(column) = column.filter(|_| !BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell)))
        else {
            continue;
        };
        let mut wants = |wanted| odd.push(OddCell { text: cell.to_owned(), wanted });
        let whole = cell.strip_suffix(".0").unwrap_or(cell);
        let mut rating = || {
            // French lists mark FIDE's ratings with F, beside national and estimated ones.
            let number = without_thousands(cell.strip_suffix('F').unwrap_or(cell).trim_end());
            let rating = parse_rating(&number).filter(|&rating| rating == 0 || rating >= LEAST_RATING);
            if rating.is_none() {
                wants("a rating in plain digits");
            }
            // Programs write 0 for a rating that they were not given.
            rating.filter(|&rating| rating > 0)
        };
        match column {
            Column::Name | Column::Surname => cell.clone_into(&mut entry.name),
            Column::GivenName => given = Some(cell),
            Column::Spellings => entry
                .spellings
                .extend(cell.split('|').filter(|part| !part.trim().is_empty()).map(str::to_owned)),
            Column::FideId => match without_thousands(whole).parse() {
                Ok(id) => entry.fide_id = Some(id).filter(|&id| id > 0),
                Err(_) => wants("a FIDE id in plain digits"),
            },
            Column::Rating | Column::FideRating => entry.rating = rating(),
            Column::RatingAt(speed) => entry.by_speed[speed] = rating(),
            Column::Born if whole.chars().all(|c| "0./- ".contains(c)) => {}
            Column::Born => match year_in(&without_thousands(whole)) {
                Some(year) => entry.born = Some(year),
                None => wants("a year of birth with four digits"),
            },
        }
    }
    if let Some(given) = given {
        entry.name =
            if entry.name.is_empty() { given.to_owned() } else { format!("{}, {given}", entry.name) };
    }
    // Names that are copied from a web page have spaces that do not break.
    if !entry.name.is_ascii() {
        entry.name = entry.name.replace('\u{a0}', " ");
    }
    (entry, odd)
}

/// The year of a date in any order, since only its year has four digits, or of a spreadsheet's number for a day.
fn year_in(date: &str) -> Option<u16> {
    const FIRST_DAY_OF_1901: u32 = 367;
    const DAYS_IN_FOUR_YEARS: u32 = 1461;
    match date.parse::<u32>() {
        Ok(day @ 10_000..60_000) => {
            Some(1901 + ((4 * (day - FIRST_DAY_OF_1901) + 3) / DAYS_IN_FOUR_YEARS) as u16)
        }
        _ => date.split(['.', '/', '-', ' ', 'T']).find(|part| part.len() == 4)?.parse().ok(),
    }
}

/// `1.950`, `1,950` and `1 950` give `1950`.
fn without_thousands(number: &str) -> String {
    let groups: Vec<&str> = number.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped { groups.concat() } else { number.to_owned() }
}
