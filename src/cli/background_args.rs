//! The argument that names further games for the trait model to learn from.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::console::WrongCall;
use super::input_args::warn_of_notices;
use crate::analysis::{Corpus, Judge, Rules, Side};
use crate::model::Model;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct BackgroundArgs {
    /// An analysis file of other players under `screen`, by any one engine, from which the trait model also learns; may be repeated
    #[arg(long, value_name = "FILE")]
    background: Vec<PathBuf>,
}

impl BackgroundArgs {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.background.iter().map(PathBuf::as_path)
    }

    pub fn load(&self, model: &Model) -> anyhow::Result<Background> {
        if self.background.is_empty() {
            return Ok(Background(None));
        }
        ensure!(
            matches!(model, Model::Traits(_)),
            WrongCall("--background is for the trait model only".to_owned())
        );
        let corpus = Corpus::read(&self.background)?;
        warn_of_notices(&corpus);
        Ok(Background(Some(corpus)))
    }
}

#[derive(Clone)]
pub(super) struct Background(Option<Corpus>);

impl Background {
    /// With the passes that `judge` has, and no long line.
    pub fn sides(self, judge: &Judge, rules: &Rules) -> anyhow::Result<Vec<Side>> {
        let Some(mut corpus) = self.0 else { return Ok(Vec::new()) };
        let base = judge.plan.base();
        corpus.convert(&base);
        ensure!(
            !corpus.needs_engine() && corpus.judge()?.is_some_and(|own| own.plan == base),
            "the --background games must be analysis files under the plan `screen`; `touchstone analyze` makes them"
        );
        Ok(corpus.sides(rules))
    }
}
