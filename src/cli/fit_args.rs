//! The arguments that say what to expect of a player: a fit, or stated parameters, and a rating.

use std::path::Path;

use anyhow::ensure;

use super::model_args::ModelArgs;
use crate::assess::Offset;
use crate::fit::Fit;
use crate::problem::Problem;
use crate::workflow::{Error, Expectation, load_fit};

/// The fit that a flag names, if it was given.
pub(super) fn load(name: Option<&str>) -> Result<Option<Fit>, Error> {
    name.map(load_fit).transpose()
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

impl BasisArgs {
    /// The fit's file, if its name is one.
    pub fn file(&self) -> Option<&Path> {
        self.fit.as_deref().map(Path::new)
    }

    pub fn expectation(&self) -> anyhow::Result<Expectation> {
        if let Some((sigma, c)) = self.sigma.zip(self.c) {
            return Ok(Expectation::Stated { model: Box::new(self.model.regan()?), sigma, c });
        }
        let advice =
            "give --sigma and --c too, or make a fit with `touchstone calibrate` and pass it with --fit";
        ensure!(
            !self.model.has_parts(),
            Problem::bad_request(format!("no fit is shipped for that model; {advice}"))
        );
        Ok(match (load(self.fit.as_deref())?, &self.model.model) {
            (Some(fit), _) => Expectation::Fit(Box::new(fit)),
            (None, Some(model)) => Expectation::ShippedFor(model.clone()),
            (None, None) => Expectation::Shipped,
        })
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

pub(super) fn offset(text: &str) -> Result<Offset, &'static str> {
    if text == "field" { Ok(Offset::FromField) } else { points(text).map(Offset::Stated) }
}
