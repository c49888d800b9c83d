//! The arguments that say which model to fit, and how.

use std::path::PathBuf;

use anyhow::bail;
use clap::ValueEnum;

use crate::fit::Method;
use crate::model::regan::Tie;
use crate::model::{Curve, Model, ReganModel, Relation, Scale};
use crate::problem::Problem;
use crate::workflow::NamedModel;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct ModelArgs {
    /// board-traits, traits, basic, depth-mixture, ridge, one-parameter, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    pub model: Option<String>,
    /// inverse-exp, inverse-poly-a|b, sech-a|b|c|d, inverse-log-a|b|c, double-exp-a|b|c, or formula:EXPR in x, c and any further parameters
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
    /// Add a term for swing: how each move's value changes as the search deepens
    #[arg(long)]
    swing: bool,
    /// Make c depend on sigma: ln c is a line in ln sigma, through the point (SIGMA, C) and with this slope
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

    /// The model, if any flag chooses one.
    pub fn chosen(&self) -> anyhow::Result<Option<NamedModel>> {
        (self.model.is_some() || self.has_parts()).then(|| self.named_or_basic()).transpose()
    }

    /// Flags for parts change the named model or, without one, `basic`.
    pub fn named_or_basic(&self) -> anyhow::Result<NamedModel> {
        let model = NamedModel::load(self.model.as_deref().unwrap_or("basic"))?;
        match model.definition {
            _ if !self.has_parts() => Ok(model),
            Model::Talk(base) => {
                let ModelArgs { curve, relation, scale, form, .. } = self.clone();
                let regan = ReganModel {
                    curve: curve.unwrap_or(base.curve),
                    relation: relation.unwrap_or(base.relation),
                    scale: scale.unwrap_or(base.scale),
                    floor: form.floor.unwrap_or(base.floor),
                    depths: if form.depths.is_empty() { base.depths } else { form.depths },
                    swing: form.swing || base.swing,
                    tie: form.tie.or(base.tie),
                };
                let regan = regan.checked().map_err(|error| Problem::bad_request(error.to_string()))?;
                Ok(Model::Talk(regan).into())
            }
            Model::Traits(_) => bail!(Problem::bad_request(
                "the trait model has no curve, relation, scale, floor, depths, swing or tie to set"
            )),
        }
    }

    pub fn regan(&self) -> anyhow::Result<ReganModel> {
        match self.named_or_basic()?.definition {
            Model::Talk(regan) => Ok(regan),
            Model::Traits(_) => bail!(Problem::bad_request(
                "the trait model has no sigma and c; `touchstone calibrate` fits it"
            )),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum MethodArg {
    /// Maximum likelihood
    Ml,
    /// Regan's percentile fitting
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

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct BackgroundArgs {
    /// Further analysed games (plan `screen`, any one engine) that train the trait model but do not set its error bars; may be repeated
    #[arg(long, value_name = "FILE")]
    pub background: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct OutsideArgs {
    /// A CSV table of an outside model's move probabilities, with the columns game, ply, move and probability as in
    /// `export`. It is scored beside ours, on the same turns; may be repeated
    #[arg(long, value_name = "FILE")]
    pub probabilities: Vec<PathBuf>,
}
