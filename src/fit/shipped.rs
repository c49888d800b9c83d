//! The model definitions in `models/` and the fits in `fits/`, embedded in the program.

use super::Fit;
use crate::analysis::Judge;
use crate::model::Model;

macro_rules! embedded {
    ($folder:literal, $extension:literal, $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../", $folder, "/", $name, $extension)))),*]
    };
}

const MODELS: &[(&str, &str)] =
    embedded!("models", ".toml", "traits", "basic", "full", "ridge", "one-parameter");
/// Named ENGINE-PLAN, with -MODEL unless that is the default.
const FITS: &[(&str, &str)] = embedded!("fits", ".json",);

/// The model of `assess`, `calibrate` and `validate` unless another is named.
pub(crate) const DEFAULT_MODEL: &str = "traits";

pub(crate) fn model_names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|(name, _)| *name)
}

pub(crate) fn model(name: &str) -> Option<Model> {
    let (_, text) = MODELS.iter().find(|(known, _)| *known == name)?;
    Some(Model::from_toml(text).expect("shipped models are tested"))
}

pub(crate) fn fit_names() -> impl Iterator<Item = &'static str> {
    FITS.iter().map(|(name, _)| *name)
}

/// The shipped fits of a model.
pub(crate) fn fits_of(model: &str) -> impl Iterator<Item = Fit> {
    fit_names()
        .filter(move |name| name.splitn(3, '-').nth(2).unwrap_or(DEFAULT_MODEL) == model)
        .filter_map(Fit::shipped)
}

impl Fit {
    /// The shipped fit with this name, such as `sf15.1-screen`.
    pub fn shipped(name: &str) -> Option<Fit> {
        let (_, text) = FITS.iter().find(|(known, _)| *known == name)?;
        Some(Fit::from_json(text).expect("shipped fits are tested"))
    }

    /// The shipped fit of the default model for an engine and plan.
    pub fn shipped_for(judge: &Judge) -> Option<Fit> {
        fits_of(DEFAULT_MODEL).find(|fit| fit.judge.matches(judge))
    }
}
