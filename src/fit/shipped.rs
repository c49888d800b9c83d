//! The model definitions in `models/` and the fits in `fits/`, embedded in the program.

use std::sync::LazyLock;

use super::Fit;
use crate::analysis::Judge;
use crate::engine::Plan;
use crate::model::{Model, Talk, assistance::Assistant};

macro_rules! embedded {
    ($folder:literal, $extension:literal, $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../", $folder, "/", $name, $extension)))),*]
    };
}

const MODELS: &[(&str, &str)] =
    embedded!("models", ".toml", "traits", "basic", "full", "ridge", "one-parameter");
/// Named ENGINE-PLAN, with -MODEL unless that is the default.
const FITS: &[(&str, &str)] = embedded!(
    "fits",
    ".json",
    "sf15.1-screen",
    "sf15.1-full",
    "sf15.1-fast",
    "sf17.1-screen",
    "sf15.1-screen-basic",
    "sf15.1-screen-full"
);

/// The model of `assess`, `calibrate` and `validate` unless another is named.
pub(crate) const DEFAULT_MODEL: &str = "traits";

pub(crate) fn model_names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|(name, _)| *name)
}

pub(crate) fn model(name: &str) -> Option<Model> {
    let (_, text) = MODELS.iter().find(|(known, _)| *known == name)?;
    Some(Model::from_toml(text).expect("shipped models are tested"))
}

pub(super) fn basic_model() -> Talk {
    let Some(Model::Talk(talk)) = model("basic") else { unreachable!("shipped models are tested") };
    talk
}

pub(crate) fn fit_names() -> impl Iterator<Item = &'static str> {
    FITS.iter().map(|(name, _)| *name)
}

/// The names of a model's shipped fits, each with the name of its plan.
fn names_of(model: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    fit_names().filter_map(move |name| {
        let mut parts = name.splitn(3, '-').skip(1);
        let plan = parts.next()?;
        (parts.next().unwrap_or(DEFAULT_MODEL) == model).then_some((name, plan))
    })
}

pub(crate) fn has_fits(model: &str) -> bool {
    names_of(model).next().is_some()
}

/// The shipped fits of a model. Each is parsed only when it is reached.
pub(crate) fn fits_of(model: &str) -> impl Iterator<Item = Fit> {
    names_of(model).filter_map(|(name, _)| Fit::shipped(name))
}

/// The shipped fit of a model for an engine and plan.
pub(crate) fn fit_for(model: &str, judge: &Judge) -> Option<Fit> {
    let of_plan = names_of(model).filter(|(_, plan)| *plan == judge.plan.name());
    of_plan.filter_map(|(name, _)| Fit::shipped(name)).find(|fit| fit.judge.matches(judge))
}

/// The assistant of the first shipped fit for this plan or, for `full-N`, for `full`.
pub(super) fn assistant(plan: &Plan) -> Option<Assistant> {
    static ASSISTANTS: LazyLock<Vec<(Plan, Option<Assistant>)>> = LazyLock::new(|| {
        fits_of(DEFAULT_MODEL).map(|fit| (fit.judge.plan, fit.predictor.assistant)).collect()
    });
    let alike = || ASSISTANTS.iter().find(|(own, _)| own.long.is_some() == plan.long.is_some());
    ASSISTANTS.iter().find(|(own, _)| own == plan).or_else(alike)?.1.clone()
}

impl Fit {
    /// The shipped fit with this name, such as `sf15.1-screen`.
    pub fn shipped(name: &str) -> Option<Fit> {
        let (_, text) = FITS.iter().find(|(known, _)| *known == name)?;
        Some(Fit::from_json(text).expect("shipped fits are tested"))
    }

    /// The shipped fit of the default model for an engine and plan.
    pub fn shipped_for(judge: &Judge) -> Option<Fit> {
        fit_for(DEFAULT_MODEL, judge)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Corpus, Rules};

    #[test]
    fn every_shipped_file_is_embedded_and_reads_back_unchanged() {
        for (folder, embedded) in [("models", MODELS), ("fits", FITS)] {
            assert_eq!(std::fs::read_dir(folder).unwrap().count(), embedded.len());
        }
        for name in model_names() {
            let definition = serde_json::to_value(model(name)).unwrap();
            assert!(
                fits_of(name)
                    .all(|fit| serde_json::to_value(fit.predictor.definition()).unwrap() == definition)
            );
        }
        for (name, text) in FITS {
            let fit = Fit::shipped(name).unwrap();
            assert!(fit.name == *name && fit.validation.is_some() && fit.judge.engine.fingerprint.is_some());
            assert!(name.split('-').nth(1) == Some(fit.judge.plan.name()));
            assert!(fit.to_json().lines().eq(text.lines()), "{name}");
        }
    }

    #[test]
    fn reasons_add_up_to_the_difference_in_log_odds() {
        let mut predictor = Fit::shipped("sf15.1-screen").unwrap().predictor;
        predictor.correction = None;
        for turn in &Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(&Rules::default())[0].turns {
            let (p, reasons) = (
                predictor.forecast(&turn.situation).at(1900.0),
                predictor.reasons(&turn.situation, 1900.0).unwrap(),
            );
            let total = |index: usize| reasons[index].iter().map(|(_, part)| part).sum::<f64>();
            for index in (1..p.len()).filter(|&index| p[index].min(p[0]) > 0.01) {
                assert!(((p[index] / p[0]).ln() - (total(index) - total(0))).abs() < 1e-3);
            }
        }
    }
}
