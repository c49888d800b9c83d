//! The arguments that ask for a result as a web page or a spreadsheet.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{file, output::OutputKind};
use crate::problem::Problem;
use crate::report::html::{Origin, command};
use crate::report::spreadsheet::{self, Row};
use crate::workflow::{Games, Sources};

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Also write a report: one HTML file that works offline
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Also write the figures as CSV
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Also write the figures as an Excel workbook
    #[arg(long, value_name = "FILE.xlsx")]
    xlsx: Option<PathBuf>,
}

impl ReportArgs {
    /// Fails before any engine time is spent if a file cannot be written.
    pub fn check(&self, games: &Games) -> anyhow::Result<()> {
        let outputs = [
            (&self.report, OutputKind::Report),
            (&self.csv, OutputKind::Table),
            (&self.xlsx, OutputKind::Workbook),
        ];
        let mut named = HashSet::new();
        anyhow::ensure!(
            outputs
                .iter()
                .filter_map(|(path, _)| std::path::absolute(path.as_ref()?).ok())
                .all(|path| named.insert(path)),
            Problem::bad_request("--report, --csv and --xlsx need different files")
        );
        outputs
            .iter()
            .try_for_each(|(path, kind)| path.iter().try_for_each(|path| kind.check(path, games.files())))
    }

    pub fn write(
        &self,
        sources: &Sources,
        html: impl FnOnce(&Origin) -> anyhow::Result<String>,
        rows: &[Row],
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.report {
            let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
            let origin = Origin::new(command(arguments)?, sources.digests(), &sources.papers);
            file::write_text(path, &html(&origin)?)?;
        }
        if let Some(path) = &self.csv {
            file::write(path, |out| out.write_all(&spreadsheet::csv(rows)?))?;
        }
        if let Some(path) = &self.xlsx {
            let workbook = spreadsheet::xlsx(rows)?;
            file::write(path, |out| out.write_all(&workbook))?;
        }
        Ok(())
    }
}
