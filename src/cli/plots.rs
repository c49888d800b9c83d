//! Writing plots into a folder.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::file;
use crate::report::plot::{self, Figure, Svg};
use crate::validate::diagnostics::Diagnostics;

/// A folder that takes plots.
pub(super) struct PlotFolder(PathBuf);

impl PlotFolder {
    pub fn create(path: &Path) -> anyhow::Result<PlotFolder> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(PlotFolder(path.to_owned()))
    }

    pub fn save(&self, name: &str, svg: Svg) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(name), &svg.with_context(|| format!("cannot draw {name}"))?)?)
    }

    pub fn save_figure(&self, Figure { name, svg, .. }: Figure) -> anyhow::Result<()> {
        let svg = svg.with_context(|| format!("cannot draw {name}"))?;
        let png = plot::png(&svg)?;
        file::write(&self.0.join(format!("{name}.png")), |out| out.write_all(&png))?;
        self.save(&format!("{name}.svg"), Ok(svg))
    }

    pub fn save_diagnostics(&self, diagnostics: &Diagnostics, model: &str) -> anyhow::Result<()> {
        self.save("curve.svg", plot::curve(diagnostics, model))?;
        self.save("reliability.svg", plot::reliability(diagnostics, model))
    }
}
