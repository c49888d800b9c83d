//! Plain-text building blocks.

use std::fmt;

use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, Table, TableStyle};

pub(crate) use crate::plural::count;

const WIDTH: usize = 88;

/// A table whose columns are aligned by the letters of `alignment`: `l` or `r`.
pub(crate) fn table(header: &[&str], alignment: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let gap = ContentLineStyle::none().junction(' ');
    let style = TableStyle::new()
        .header_lines(gap)
        .content_lines(gap)
        .header_separator(LineStyle::none().fill('-').junction(' '));
    let mut table = Table::new();
    table.load_style(style).set_header(header.to_vec()).add_rows(rows);
    for (column, letter) in table.column_iter_mut().zip(alignment.chars()) {
        column.set_padding((0, 1));
        column.set_cell_alignment(if letter == 'r' { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt() + "\n"
}

pub(crate) fn paragraph(text: &str) -> String {
    wrap(text, "", "")
}

pub(crate) fn bullet(text: &str) -> String {
    wrap(text, "- ", "  ")
}

pub(crate) fn indented(text: &str) -> String {
    wrap(text, "    ", "    ")
}

fn wrap(text: &str, first: &str, rest: &str) -> String {
    let layout = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    textwrap::fill(text, layout.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false))
        + "\n"
}

/// Keeps control characters in names and tags from reaching the terminal as commands.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// A number that prints like an `f64`, but with no minus sign before a figure that rounds to zero.
pub(crate) struct Shown(pub f64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = f.precision().and_then(|decimals| format!("{:.decimals$}", self.0).parse().ok());
        (if rounded.unwrap_or(self.0) == 0.0 { 0.0 } else { self.0 }).fmt(f)
    }
}

/// Formats a number, or `-` if it is unknown.
pub(crate) fn optional(number: Option<f64>, decimals: usize) -> String {
    number.map_or_else(|| "-".to_owned(), |number| format!("{:.decimals$}", Shown(number)))
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", Shown(100.0 * share))
}

pub(crate) fn range(interval: Option<[f64; 2]>, decimals: usize) -> String {
    interval
        .map(|ends| ends.map(Shown))
        .map_or_else(|| "-".to_owned(), |[low, high]| format!("{low:.decimals$} to {high:.decimals$}"))
}

/// An interval of shares, in per cent.
pub(crate) fn share_range(interval: Option<[f64; 2]>) -> String {
    range(interval.map(|ends| ends.map(|share| 100.0 * share)), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_to_zero_has_no_minus_sign() {
        assert_eq!([-0.004, -0.0, -0.006].map(|z| optional(Some(z), 2)), ["0.00", "0.00", "-0.01"]);
        assert_eq!(range(Some([-0.04, 1.25]), 1), "0.0 to 1.2");
        assert_eq!(percent(-0.0004), "0.0%");
        assert_eq!(format!("{:+.0} {:+.0} {}", Shown(-0.5), Shown(-0.6), Shown(-0.004)), "+0 -1 -0.004");
    }
}
