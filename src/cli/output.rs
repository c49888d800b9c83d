//! Checks on a file to write, made before any work is spent on it.

use std::path::Path;

use anyhow::ensure;

use super::WrongCall;
use crate::games::source;
use crate::report::file;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Analysis,
    Fit,
    Games,
    Positions,
    Report,
    Table,
    Export,
}

/// The endings that say what a file holds.
const TELLING: [&str; 11] =
    ["pgn", "jsonl", "json", "csv", "html", "epd", "pdf", "xlsx", "xls", "ods", "docx"];

impl Kind {
    /// What it is called, and its endings, the usual one first.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Kind::Analysis => ("an analysis file", &["jsonl", "json"]),
            Kind::Fit => ("a fit", &["json"]),
            Kind::Games => ("a file of games", &["pgn"]),
            Kind::Positions => ("a set of positions", &["epd"]),
            Kind::Report => ("a report", &["html"]),
            Kind::Table => ("a table", &["csv"]),
            Kind::Export => ("an export", &["csv", "json", "jsonl"]),
        }
    }

    /// Checks that `output` can be written, is no input, and is not named as a file of another kind.
    /// With its name forgotten, as in `--report *.pgn`, it would replace the first of the games.
    pub fn check<'a>(self, output: &Path, inputs: impl Iterator<Item = &'a Path>) -> anyhow::Result<()> {
        let target = output.canonicalize().ok().filter(|target| target.is_file());
        let is_input = target.is_some()
            && inputs.flat_map(source::files).any(|input| input.canonicalize().ok() == target);
        ensure!(
            !is_input,
            WrongCall(format!("{} is an input; choose another name for the output", output.display()))
        );
        let ((what, own), ending) = (self.names(), file::format(output));
        ensure!(
            output != "-" && (own.contains(&ending.as_str()) || !TELLING.contains(&ending.as_str())),
            WrongCall(format!(
                "{} is no name for {what}; give one that ends in .{}",
                output.display(),
                own[0]
            ))
        );
        Ok(file::check(output)?)
    }
}
