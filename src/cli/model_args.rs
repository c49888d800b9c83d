//! The arguments that say which model, fit and turns to use.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;

use super::WrongCall;
use crate::analysis::{Judge, Rules};
use crate::fit::predictor::Predictor;
use crate::fit::{Fit, Method, shipped};
use crate::games::source;
use crate::model::talk::Tie;
use crate::model::{Curve, Model, Relation, Scale, Talk};

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct ModelArgs {
    /// traits, basic, full, ridge, one-parameter, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    pub model: Option<String>,
    /// inverse-exp, inverse-poly-a|b, sech-a|b|c|d, inverse-log-a|b|c, double-exp-a|b|c, or formula:EXPR in x and c
    #[arg(long)]
    pub curve: Option<Curve>,
    /// shares, power-shares, entropy-shares, cross-entropy-shares, or formula:EXPR in p and g
    #[arg(long)]
    pub relation: Option<Relation>,
    /// unit, log, win-probability, cap:C, or line:EXPR in v and d
    #[arg(long)]
    pub scale: Option<Scale>,
    #[command(flatten)]
    pub form: FormArgs,
}

#[derive(Clone, Default, clap::Args)]
pub(super) struct FormArgs {
    /// The share of probability spread evenly over all moves [default: 0.001]
    #[arg(long, value_name = "SHARE")]
    floor: Option<f64>,
    /// Mix the model over these search depths, such as 1,4,8,10
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    depths: Vec<usize>,
    /// Add a term for each move's swing in value over the depths
    #[arg(long)]
    swing: bool,
    /// One parameter: tie c to sigma by a line through (SIGMA, C) with this slope in logarithms
    #[arg(long, value_name = "SIGMA,C,SLOPE", value_parser = tie)]
    tie: Option<Tie>,
}

fn tie(text: &str) -> Result<Tie, &'static str> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f64>, _>>().as_deref() {
        Ok(&[sigma, c, slope]) => Ok(Tie { sigma, c, slope }),
        _ => Err("write three numbers, as in 0.2,0.5,0.4"),
    }
}

impl ModelArgs {
    /// Whether any flag changes a part of the model.
    pub fn has_parts(&self) -> bool {
        let FormArgs { floor, depths, swing, tie } = &self.form;
        self.curve.is_some()
            || self.relation.is_some()
            || self.scale.is_some()
            || floor.is_some()
            || !depths.is_empty()
            || *swing
            || tie.is_some()
    }

    /// The model and its name. Flags for parts change the named model or, without one, `basic`.
    pub fn resolve(&self, default: &str) -> anyhow::Result<(String, Model)> {
        let name = self.model.as_deref().unwrap_or(if self.has_parts() { "basic" } else { default });
        let model = match shipped::model(name) {
            Some(model) => model,
            None => Model::from_toml(&read("model", name, shipped::model_names())?)
                .with_context(|| format!("cannot use the model {name}"))?,
        };
        match model {
            _ if !self.has_parts() => Ok((name.to_owned(), model)),
            Model::Talk(base) => {
                let ModelArgs { curve, relation, scale, form, .. } = self.clone();
                let talk = Talk {
                    curve: curve.unwrap_or(base.curve),
                    relation: relation.unwrap_or(base.relation),
                    scale: scale.unwrap_or(base.scale),
                    floor: form.floor.unwrap_or(base.floor),
                    depths: if form.depths.is_empty() { base.depths } else { form.depths },
                    swing: form.swing || base.swing,
                    tie: form.tie.or(base.tie),
                };
                let talk = talk.checked().map_err(|error| WrongCall(error.to_string()))?;
                Ok((talk.to_string(), Model::Talk(talk)))
            }
            Model::Traits(_) => bail!(WrongCall(
                "the trait model has no curve, relation, scale, floor, depths, swing or tie to set"
                    .to_owned()
            )),
        }
    }

    pub fn talk(&self) -> anyhow::Result<Talk> {
        match self.resolve("basic")?.1 {
            Model::Talk(talk) => Ok(talk),
            Model::Traits(_) => bail!(WrongCall(
                "the trait model has no sigma and c; `touchstone calibrate` fits it".to_owned()
            )),
        }
    }
}

/// The text of a model or fit file, where `name` is none of the `shipped` ones.
fn read<'a>(kind: &str, name: &str, shipped: impl Iterator<Item = &'a str>) -> anyhow::Result<String> {
    let known = shipped.collect::<Vec<_>>().join(", ");
    ensure!(
        Path::new(name).exists(),
        WrongCall(format!("there is no {kind} or file \"{name}\"; the shipped {kind}s are {known}"))
    );
    let mut text = String::new();
    let load = |text: &mut String| -> anyhow::Result<usize> {
        let plain = niffler::from_path(name)?.0.take(MAX_FILE_BYTES);
        Ok(source::text(plain).read_to_string(text)?)
    };
    let length = load(&mut text).with_context(|| format!("cannot read the {kind} {name}"))?;
    ensure!(
        (length as u64) < MAX_FILE_BYTES,
        "{name} is larger than the limit of 64 MiB; is it a {kind} file?"
    );
    Ok(text)
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum MethodArg {
    /// Maximum likelihood
    Ml,
    /// The talk's percentile fitting
    Percentile,
    /// Least squares on matches and error
    LeastSquares,
}

impl From<MethodArg> for Method {
    fn from(method: MethodArg) -> Method {
        match method {
            MethodArg::Ml => Method::Likelihood,
            MethodArg::Percentile => Method::Percentile,
            MethodArg::LeastSquares => Method::LeastSquares,
        }
    }
}

/// The fit named by `--fit`.
pub(super) fn named_fit(name: &str) -> anyhow::Result<Fit> {
    match Fit::shipped(name) {
        Some(fit) => Ok(fit),
        None => Fit::from_json(&read("fit", name, shipped::fit_names())?)
            .with_context(|| format!("cannot use the fit {name}")),
    }
}

/// The fit named by `--fit` or, without one, the shipped fits of the default model.
pub(super) fn named_or_shipped(name: Option<&str>) -> anyhow::Result<Vec<Fit>> {
    name.map_or_else(
        || Ok(shipped::fits_of(shipped::DEFAULT_MODEL).collect()),
        |name| Ok(vec![named_fit(name)?]),
    )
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

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct BasisArgs {
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine and model]
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["model", "sigma"])]
    pub fit: Option<String>,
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
    /// Never empty.
    Fits(Vec<Fit>),
    Stated(Box<Predictor>),
}

impl BasisArgs {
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
        let model = self.model.model.as_deref().unwrap_or(shipped::DEFAULT_MODEL);
        let fits = match &self.fit {
            Some(name) => vec![named_fit(name)?],
            None => shipped::fits_of(model).collect(),
        };
        ensure!(
            !fits.is_empty(),
            WrongCall(format!("no fit is shipped for the model \"{model}\"; {advice}"))
        );
        Ok(Candidates::Fits(fits))
    }
}

/// The fit for this judge or, if there is none, the first.
pub(super) fn best_for<'a>(fits: &'a [Fit], judge: &Judge) -> &'a Fit {
    fits.iter().find(|fit| fit.judge().matches(judge)).unwrap_or(&fits[0])
}

impl Candidates {
    /// The predictor for this judge, with its fit if it has one.
    pub fn matching(&self, judge: &Judge) -> anyhow::Result<(&Predictor, Option<&Fit>)> {
        match self {
            Candidates::Stated(predictor) => Ok((predictor, None)),
            Candidates::Fits(fits) => {
                let fit = best_for(fits, judge);
                require_match(fit, judge).map(|()| (&fit.predictor, Some(fit)))
            }
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Turns that count")]
pub(super) struct RuleArgs {
    /// The first move that counts, from 9 [default: 9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(9..))]
    first_move: Option<u32>,
    /// The last move that counts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(9..))]
    last_move: Option<u32>,
    /// Leave out turns where either side is further ahead, in centipawns [default: 300]
    #[arg(long, value_name = "CP")]
    max_advantage: Option<u16>,
    /// Count positions that occurred earlier in the game
    #[arg(long)]
    repetitions: bool,
}

impl RuleArgs {
    /// The fit's rules, or the default ones, as the flags change them.
    pub fn resolve(&self, fit: Option<&Fit>) -> Rules {
        let base = fit.map(Fit::rules).cloned().unwrap_or_default();
        Rules {
            first_move: self.first_move.unwrap_or(base.first_move),
            last_move: self.last_move.or(base.last_move),
            max_advantage: self.max_advantage.unwrap_or(base.max_advantage),
            repetitions: self.repetitions || base.repetitions,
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
