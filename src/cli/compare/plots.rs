//! Where a comparison's plots go.

use std::path::PathBuf;

use crate::cli::{listener, plots::PlotFolder};
use crate::report::plot::Svg;
use crate::workflow::{Job, Outcome};

/// Each plot, with the name of its file.
pub(super) type Plots = Vec<(&'static str, Svg)>;

#[derive(Clone, clap::Args)]
pub(super) struct PlotArgs {
    /// Write the plots into this folder, as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
}

impl PlotArgs {
    /// Makes the folder before any engine time is spent, then does the `work` and draws its result.
    pub fn run<T: Send + 'static>(
        self,
        plots: impl FnOnce(&T) -> Plots,
        work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<Outcome<T>> {
        let folder = self.plots.as_deref().map(PlotFolder::create).transpose()?;
        let found = listener::run_tool(work)?;
        if let Some(folder) = folder {
            plots(&found.result).into_iter().try_for_each(|(name, svg)| folder.save(name, svg))?;
        }
        Ok(found)
    }
}
