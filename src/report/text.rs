//! Plain-text building blocks.

use std::fmt;

use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, Table, TableStyle};

pub(crate) use crate::plural::count;

const WIDTH: usize = 88;

/// A message as a sentence. One that opens with a file's name keeps its case.
pub(crate) fn sentence(message: &str) -> String {
    let mut text = message.trim_end_matches('.').to_owned() + ".";
    if text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    }
    text
}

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

/// Unicode's blocks for scripts that run from right to left.
fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

/// The invisible characters that change the direction of the text after them.
fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Keeps names and tags from acting on what is around them. Control characters would be commands to a terminal, and
/// XML cannot hold them. Figures after a right-to-left name would be drawn in reverse order, but for a mark that ends it.
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |c: char| {
        c.is_control() && c != '\n' || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(|c| is_unfit(c) || is_direction_mark(c) || is_right_to_left(c)) {
        return text.to_owned();
    }
    let text = text.replace(is_direction_mark, "").replace(is_unfit, "\u{fffd}");
    let mut safe = String::new();
    for (index, c) in text.char_indices() {
        safe.push(c);
        let rest = &text[index + c.len_utf8()..];
        if is_right_to_left(c)
            && !rest.trim_start_matches([' ', ',', '.', '-', '\u{200c}']).starts_with(is_right_to_left)
        {
            safe.push('\u{200e}');
        }
    }
    safe
}

/// A word as a shell takes it. One that is not [`printable`] as it stands is spelt out in bytes.
pub(crate) fn shell_word(word: &str) -> Result<String, shlex::QuoteError> {
    // No argument can hold a zero byte. In a name it only parts two words.
    let word = word.replace('\0', " ");
    if printable(&word) == word && !word.contains('\n') {
        return Ok(shlex::try_quote(&word)?.into_owned());
    }
    Ok(format!("$'{}'", word.as_bytes().escape_ascii()))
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
    fn a_name_cannot_turn_the_figures_after_it() {
        assert_eq!(printable("Lee\u{200f} (2200), 1-0"), "Lee (2200), 1-0");
        assert_eq!(printable("\u{202e}Lee 4.5"), "Lee 4.5");
        assert_eq!(printable("אב, גד (2200), 1-0"), "אב, גד\u{200e} (2200), 1-0");
        assert_eq!(printable(&printable("אב 3")), "אב\u{200e} 3");
        assert_eq!(printable("a\u{1b}[2J\u{ffff}\n"), "a\u{fffd}[2J\u{fffd}\n");
    }

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_each_word_back_as_it_was() {
        for word in ["plain", "O'Neil, \"$(x)\"", "a\u{202e}b\\n'", "אב, גד", "two\nlines\u{1}1"] {
            let quoted = shell_word(word).unwrap();
            assert!(printable(&quoted) == quoted && !quoted.contains('\n'));
            let echoed =
                std::process::Command::new("bash").args(["-c", &format!("printf %s {quoted}")]).output();
            assert_eq!(echoed.unwrap().stdout, word.as_bytes());
        }
    }

    #[test]
    fn a_figure_that_rounds_to_zero_has_no_minus_sign() {
        assert_eq!([-0.004, -0.0, -0.006].map(|z| optional(Some(z), 2)), ["0.00", "0.00", "-0.01"]);
        assert_eq!(range(Some([-0.04, 1.25]), 1), "0.0 to 1.2");
        assert_eq!(percent(-0.0004), "0.0%");
        assert_eq!(format!("{:+.0} {:+.0} {}", Shown(-0.5), Shown(-0.6), Shown(-0.004)), "+0 -1 -0.004");
    }
}
