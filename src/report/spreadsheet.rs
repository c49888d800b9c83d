//! CSV in which users' text stays text.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde_json::Value;

pub(super) type Row = IndexMap<String, Value>;

/// Writes rows that all have the same keys, after those keys if `with_header`.
pub(super) fn write(rows: &[Row], with_header: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    if let Some(first) = rows.first().filter(|_| with_header) {
        table.write_record(first.keys())?;
    }
    rows.iter().try_for_each(|row| table.write_record(row.values().map(cell)))?;
    table.flush()
}

/// A spreadsheet would run text that starts like a formula, so an apostrophe goes before it.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
