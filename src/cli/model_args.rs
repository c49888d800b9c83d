//! The arguments that say which model to fit, and how.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;

use super::WrongCall;
use crate::fit::{Method, shipped};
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
    pub const IDS: [&str; 8] = ["model", "curve", "relation", "scale", "floor", "depths", "swing", "tie"];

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
pub(super) fn read<'a>(
    kind: &str,
    name: &str,
    shipped: impl Iterator<Item = &'a str>,
) -> anyhow::Result<String> {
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
