//! CSV and xlsx output in which a spreadsheet cannot mistake users' text for a formula.

use std::io::{self, Write};

use indexmap::IndexMap;
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::Value;

use super::text::printable;
use crate::scoring::definitions::Test;

pub(crate) type Row = IndexMap<String, Value>;

/// Writes rows that all have the same keys. If `with_header`, a row of those keys comes first.
pub(super) fn write(rows: &[Row], with_header: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    if let Some(first) = rows.first().filter(|_| with_header) {
        table.write_record(first.keys())?;
    }
    rows.iter().try_for_each(|row| table.write_record(row.values().map(cell)))?;
    table.flush()
}

/// The decimals that a reader has a use for, by a column's name. Ratings are whole, and JSON has every digit.
fn decimals(column: &str) -> i32 {
    let is_rating = ["rating", "intrinsic", "regan", "above_listed", "listed", "pooled"]
        .iter()
        .any(|name| column.starts_with(name));
    if is_rating && !column.ends_with("_z") { 0 } else { 3 }
}

fn rounded(rows: &[Row]) -> Vec<Row> {
    let round = |(column, value): (&String, &Value)| {
        let scale = 10f64.powi(decimals(column));
        let rounded =
            match value.as_f64().filter(|_| value.is_f64()).map(|number| (number * scale).round() / scale) {
                Some(number) if number.fract() == 0.0 => Value::from(number as i64),
                Some(number) => Value::from(number),
                None => value.clone(),
            };
        (column.clone(), rounded)
    };
    rows.iter().map(|row| row.iter().map(round).collect()).collect()
}

/// A table for people, as a CSV file.
pub(crate) fn csv(rows: &[Row]) -> io::Result<Vec<u8>> {
    let mut table = Vec::new();
    write(&rounded(rows), true, &mut table)?;
    // Without a byte-order mark, Excel garbles every accent.
    let mark = if table.is_ascii() { "" } else { "\u{feff}" };
    Ok([mark.as_bytes(), &table].concat())
}

/// The columns that a workbook opens with, where it has them, since they answer the first question.
const LEADING: [&str; 7] =
    ["player", "section", "named", "z", "alert", "follow_up_z", "follow_up_adjusted_z"];
/// The columns in which 1 means yes.
const YES_OR_NO: [&str; 2] = ["named", "alert"];

/// A column's heading in plain words.
fn heading(column: &str) -> String {
    let test = Test::listed().find_map(|test| {
        let figure = column.strip_prefix(serde_json::json!(test).as_str()?)?.strip_prefix('_')?;
        Some(format!("{}: {}", test.label(), figure.replace("actual", "found")))
    });
    let words = match column {
        "named" => "named for a closer look",
        "z" => "score (z)",
        "fide_id" => "FIDE id",
        "turns" => "moves counted",
        "classic_z" => "z of the classic tests",
        "intrinsic" => "rating by the moves",
        "intrinsic_se" => "standard error of that rating",
        "adjusted_z" => "z adjusted for the field",
        "adjusted_stretch_z" => "adjusted z of the most unusual stretch",
        "high_events" => "events with a z above 2",
        "event_z" => "z in this event",
        "follow_up_z" => "z in the deeper check",
        "follow_up_adjusted_z" => "adjusted z in the deeper check",
        "rating_free_z" => "rating-free z",
        "time_use_z" => "z of time use",
        "regan" | "regan_low" | "regan_high" => &column.replace("regan", "Regan's rating"),
        _ => test.as_deref().unwrap_or(column),
    };
    words.replace("_low", ": low").replace("_high", ": high").replace('_', " ")
}

/// A table for people, as a workbook. Its text cells are typed as text, and so are never formulas.
pub(crate) fn xlsx(rows: &[Row]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let (sheet, bold) = (workbook.add_worksheet(), Format::new().set_bold());
    let mut columns = Vec::from_iter(rows.first().into_iter().flat_map(Row::keys));
    columns.sort_by_key(|&name| LEADING.iter().position(|leading| leading == name).unwrap_or(LEADING.len()));
    for (name, column) in columns.iter().zip(0..) {
        sheet.write_string_with_format(0, column, heading(name), &bold)?;
    }
    for (row, number) in rounded(rows).iter().zip(1..) {
        for (&name, column) in columns.iter().zip(0..) {
            match (row[name].as_str(), row[name].as_f64()) {
                (Some(text), _) => sheet.write_string(number, column, printable(text))?,
                (_, Some(figure)) if YES_OR_NO.contains(&name.as_str()) => {
                    sheet.write_string(number, column, if figure > 0.0 { "yes" } else { "no" })?
                }
                (_, Some(figure)) => sheet.write_number(number, column, figure)?,
                _ => sheet,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?.autofit();
    workbook.save_to_buffer()
}

/// Puts an apostrophe before text that starts like a formula, which a spreadsheet would run. Text after a
/// semicolon or a tab is guarded too, since many spreadsheets start a new cell there.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.split_inclusive([';', '\t']).map(guarded).collect()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        number => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn no_part_that_could_become_a_cell_is_a_formula() {
        let cases =
            [("=1", "'=1"), ("x;=1+1;y", "x;'=1+1;y"), ("x\t@y", "x\t'@y"), ("Day-Lewis; D", "Day-Lewis; D")];
        for (text, written) in cases {
            assert_eq!(inert(text), written);
        }
    }
}
