//! The model that a job fits, and any further games that it learns from.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::error::require;
use super::job::Job;
use super::small_file::read_file;
use super::{Error, Games};
use crate::analysis::{Judge, Rules, Selected, Side};
use crate::fit::{Fit, models};
use crate::model::Model;
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy};

/// A model's definition, with the name that results give it. The default is that of the default fits.
#[derive(Clone, Debug)]
pub struct NamedModel {
    pub(crate) name: String,
    /// The model itself.
    pub definition: Model,
}

impl NamedModel {
    /// The shipped model with this name, or else the model in the TOML file at this path.
    ///
    /// # Errors
    /// If there is neither, or the file is not a valid model.
    pub fn load(name: &str) -> Result<NamedModel, Error> {
        let from_file = || {
            Model::from_toml(&read_file("model", name, models::names())?)
                .with_context(|| format!("cannot use the model {name}"))
        };
        let definition = models::get(name).map_or_else(from_file, Ok).map_err(Error::of)?;
        Ok(NamedModel { name: name.to_owned(), definition })
    }
}

impl From<&Fit> for NamedModel {
    /// The model that the fit was made with.
    fn from(fit: &Fit) -> NamedModel {
        NamedModel { name: fit.provenance.model.clone(), definition: fit.trained.definition() }
    }
}

impl Default for NamedModel {
    fn default() -> NamedModel {
        NamedModel::load(models::DEFAULT).expect("the default model is shipped")
    }
}

impl From<Model> for NamedModel {
    fn from(definition: Model) -> NamedModel {
        NamedModel { name: definition.to_string(), definition }
    }
}

/// Further analysed games, from which only the trait model's networks learn.
#[derive(Clone)]
pub(crate) struct Background(Option<Selected>);

impl Background {
    pub fn load(
        files: &[PathBuf],
        rosters: &[PathBuf],
        model: &Model,
        job: &Job,
    ) -> anyhow::Result<Background> {
        if files.is_empty() {
            return Ok(Background(None));
        }
        require(matches!(model, Model::Traits(_)), "background games are for the trait model only")?;
        let games = Games { rosters: rosters.to_vec(), ..Games::new(files) };
        Ok(Background(Some(games.ordinary_play(games.read(job)?.all())?)))
    }

    /// Their sides, with the wide and deep passes of `judge`, and no long line.
    pub fn sides(self, judge: &Judge, rules: &Rules) -> anyhow::Result<Vec<Side>> {
        let Some(mut games) = self.0 else { return Ok(Vec::new()) };
        let base = judge.plan.base();
        games.convert(&base);
        ensure!(
            !games.lacks_values()? && games.corpus().judge()?.is_some_and(|own| own.plan == base),
            Problem::failure(
                "the background games must be analysis files under the plan `screen`",
                Remedy::Analyse
            )
        );
        Ok(games.with_stored_values()?.sides(rules))
    }
}

/// Warns of play that can neither calibrate nor test a model.
pub(super) fn warn_of_unusable(sides: &[Side], job: &Job) {
    warn_of_unusable_turns(unusable_turns(sides), job);
}

pub(super) fn unusable_turns(sides: &[Side]) -> usize {
    let unusable = sides.iter().filter(|side| !side.can_calibrate());
    unusable.map(|side| side.turns.len()).sum()
}

pub(super) fn warn_of_unusable_turns(turns: usize, job: &Job) {
    if turns > 0 {
        job.warn(
            Kind::Unusable,
            format!(
                "left out: {} by players without a name or a settled rating of their own",
                count(turns, "turn")
            ),
        );
    }
}

/// Warns of games that the fit's board network has learnt from, and predicts too well.
pub(super) fn warn_of_learnt<'a>(fit: &Fit, sides: impl IntoIterator<Item = &'a Side>, job: &Job) {
    if let games @ 1.. = sides.into_iter().filter(|side| fit.board_has_seen(&side.game)).count() {
        let games = count(games, "game");
        job.warn(
            Kind::SeenGames,
            format!("the board network learnt from {games} here, and predicts those a little too well"),
        );
    }
}
