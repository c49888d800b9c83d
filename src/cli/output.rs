//! Checks on a file to write, made before any work is spent on it.

use std::path::Path;

use anyhow::ensure;

use super::file;
use crate::games::source;
use crate::problem::Problem;

#[derive(Clone, Copy)]
pub(super) enum OutputKind {
    Analysis,
    BoardNetwork,
    Fit,
    Games,
    KnownPositions,
    Positions,
    Report,
    Table,
    Workbook,
    Export,
}

/// The endings that say what a file holds.
const TELLING: [&str; 17] = [
    "pgn", "jsonl", "ndjson", "json", "csv", "html", "epd", "pdf", "xlsx", "xls", "ods", "docx", "png",
    "svg", "jpg", "jpeg", "zip",
];

impl OutputKind {
    /// What it is called, and its endings, the usual one first.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            OutputKind::Analysis => ("an analysis file", &["jsonl", "ndjson", "json"]),
            OutputKind::BoardNetwork => ("a board network", &["bin"]),
            OutputKind::Fit => ("a fit", &["json"]),
            OutputKind::Games => ("a file of games", &["pgn"]),
            OutputKind::KnownPositions => ("a set of known positions", &["bin"]),
            OutputKind::Positions => ("a set of positions", &["epd"]),
            OutputKind::Report => ("a report", &["html"]),
            OutputKind::Table => ("a table", &["csv"]),
            OutputKind::Workbook => ("a workbook", &["xlsx"]),
            OutputKind::Export => ("an export", &["csv", "json", "jsonl", "ndjson"]),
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
            Problem::bad_request(format!(
                "{} is an input; choose another name for the output",
                output.display()
            ))
        );
        let (what, own) = self.names();
        // The last ending that tells, so that `round1.pgn.bak` is taken for games too.
        let name = output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = name.split('.').skip(1).filter(|part| TELLING.contains(part)).last();
        ensure!(
            output != "-" && ending.is_none_or(|ending| own.contains(&ending)),
            Problem::bad_request(format!(
                "{} is no name for {what}; give one that ends in .{}",
                output.display(),
                own[0]
            ))
        );
        Ok(file::check(output)?)
    }
}
