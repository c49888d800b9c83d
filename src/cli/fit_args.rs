//! The arguments that say what to expect of a player: a fit, or stated parameters, and a rating.

use std::path::Path;

use anyhow::{Context, ensure};

use super::WrongCall;
use super::engine_args::EngineArgs;
use super::model_args::{ModelArgs, read};
use crate::analysis::{Analyzer, Judge};
use crate::fit::predictor::Predictor;
use crate::fit::{Fit, shipped};

/// The fit named by `--fit`.
pub(super) fn named_fit(name: &str) -> anyhow::Result<Fit> {
    match Fit::shipped(name) {
        Some(fit) => Ok(fit),
        None => Fit::from_json(&read("fit", name, shipped::fit_names())?)
            .with_context(|| format!("cannot use the fit {name}")),
    }
}

/// The fits that a command may use. The shipped ones wait until the judge is known, since parsing
/// them all would take longer than a repeated command.
pub(super) enum Fits {
    Named(Box<Fit>),
    /// Those of this model, which has some.
    Shipped(String),
}

impl Fits {
    /// The fit named by `--fit` or, without one, the shipped fits of the default model.
    pub fn named_or_shipped(name: Option<&str>) -> anyhow::Result<Fits> {
        Ok(match name {
            Some(name) => Fits::Named(Box::new(named_fit(name)?)),
            None => Fits::Shipped(shipped::DEFAULT_MODEL.to_owned()),
        })
    }

    /// The fit for this judge or, if there is none, the first.
    pub fn best_for(self, judge: &Judge) -> Fit {
        self.best_for_any(Some(judge))
    }

    /// The same, where the judge may not be known yet.
    pub fn best_for_any(self, judge: Option<&Judge>) -> Fit {
        match self {
            Fits::Named(fit) => *fit,
            Fits::Shipped(model) => judge
                .and_then(|judge| shipped::fit_for(&model, judge))
                .or_else(|| shipped::fits_of(&model).next())
                .expect("the model has shipped fits"),
        }
    }

    /// The fit for this judge.
    pub fn matching(self, judge: &Judge) -> anyhow::Result<Fit> {
        let fit = self.best_for(judge);
        require_match(&fit, judge).map(|()| fit)
    }
}

/// Refuses a fit that was made for other values than the judge's.
pub(super) fn require_match(fit: &Fit, judge: &Judge) -> anyhow::Result<()> {
    let [used, fitted] = judge.told_from(fit.judge());
    ensure!(
        fit.judge().matches(judge),
        "the fit {} holds only for {fitted}, not for {used}. Run that engine with --engine PATH, or make a fit for yours with \
         `touchstone calibrate RATED-GAMES.pgn --output my-fit.json` and pass it with --fit",
        fit.name()
    );
    Ok(())
}

/// An engine that has said who it is, and its fit, which must cover these ratings.
pub(super) fn analyzer_with_fit(
    engine: &EngineArgs,
    name: Option<&str>,
    ratings: &[u16],
) -> anyhow::Result<(Analyzer, Fit)> {
    let (fits, mut analyzer) = (Fits::named_or_shipped(name)?, engine.analyzer(None)?);
    analyzer.confirm()?;
    let fit = fits.matching(analyzer.judge())?;
    require_covered(&fit, ratings)?;
    Ok((analyzer, fit))
}

pub(super) fn require_covered(fit: &Fit, ratings: &[u16]) -> anyhow::Result<()> {
    let [low, high] = fit.ratings;
    ensure!(
        ratings.iter().all(|&rating| fit.covers(rating.into())),
        WrongCall(format!("the fit covers ratings from {low} to {high} only"))
    );
    Ok(())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct BasisArgs {
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine and model]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "sigma", conflicts_with_all = ModelArgs::IDS)]
    fit: Option<String>,
    /// Instead of a fit: this sigma, whatever the rating
    #[arg(long, requires = "c")]
    sigma: Option<f64>,
    /// Instead of a fit: this c
    #[arg(long, requires = "sigma")]
    c: Option<f64>,
    #[command(flatten)]
    model: ModelArgs,
}

/// The fits, or the stated parameters, that the arguments allow.
pub(super) enum Candidates {
    Fits(Fits),
    Stated(Box<Predictor>),
}

impl BasisArgs {
    /// The fit's file, if its name is one.
    pub fn file(&self) -> Option<&Path> {
        self.fit.as_deref().map(Path::new)
    }

    /// Checks the arguments before any engine time is spent.
    pub fn resolve(&self) -> anyhow::Result<Candidates> {
        if let Some((sigma, c)) = self.sigma.zip(self.c) {
            let talk = self.model.talk()?;
            let parameters = talk.stated(sigma, c).map_err(|error| WrongCall(error.to_string()))?;
            return Ok(Candidates::Stated(Box::new(Predictor::stated(talk, parameters))));
        }
        let advice =
            "give --sigma and --c too, or make a fit with `touchstone calibrate` and pass it with --fit";
        ensure!(!self.model.has_parts(), WrongCall(format!("no fit is shipped for that model; {advice}")));
        let Some(model) = &self.model.model else {
            return Ok(Candidates::Fits(Fits::named_or_shipped(self.fit.as_deref())?));
        };
        ensure!(
            shipped::has_fits(model),
            WrongCall(format!("no fit is shipped for the model \"{model}\"; {advice}"))
        );
        Ok(Candidates::Fits(Fits::Shipped(model.clone())))
    }
}

impl Candidates {
    /// The predictor for this judge, with its fit if it has one.
    pub fn matching(self, judge: &Judge) -> anyhow::Result<(Predictor, Option<Fit>)> {
        match self {
            Candidates::Stated(predictor) => Ok((*predictor, None)),
            Candidates::Fits(fits) => fits.matching(judge).map(|fit| (fit.predictor.clone(), Some(fit))),
        }
    }
}

pub(super) fn rating(text: &str) -> Result<u16, &'static str> {
    text.parse()
        .ok()
        .filter(|rating| (100..=4000).contains(rating))
        .ok_or("a rating is a whole number from 100 to 4000")
}

pub(super) fn points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (-1500.0..=1500.0).contains(points))
        .ok_or("give rating points from -1500 to 1500")
}
