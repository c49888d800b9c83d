//! Regan's models, from his talk of 2009: one curve and relation, at one depth or mixed over several.

pub(crate) mod curve;
mod dual;
pub(crate) mod fitted;
mod power;
pub(crate) mod relation;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::formula::STEP;
use super::swing::{MAX_SWING, swings};
use super::{ModelError, Scale};
use crate::stats::softmax;
use crate::turn::Spread;
use curve::Curve;
use dual::Dual;
use relation::{Relation, Share};

/// The share of probability spread evenly over all moves, so that one blunder cannot dominate a fit.
const FLOOR: f64 = 0.001;
const MAX_DEPTHS: usize = 12;
/// The bound on a parameter's absolute value. Parameters are logarithms, so larger ones only risk overflow.
const MAX_PARAMETER: f64 = 40.0;

/// One of Regan's models, before it is fitted.
///
/// Its parameters are ln σ; ln c, or its log-odds within the curve's bound, unless c is tied to σ;
/// the log-odds of each depth against the last; the weight of swing; and the logarithms of the curve's further parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct ReganModel {
    pub(crate) curve: Curve,
    pub(crate) relation: Relation,
    pub(crate) scale: Scale,
    pub(crate) floor: f64,
    /// The depths to mix; none means the last depth alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) depths: Vec<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) swing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tie: Option<Tie>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    curve: Curve,
    relation: Relation,
    scale: Scale,
    floor: Option<f64>,
    #[serde(default)]
    depths: Vec<usize>,
    #[serde(default)]
    swing: bool,
    tie: Option<Tie>,
}

impl TryFrom<Unchecked> for ReganModel {
    type Error = ModelError;

    fn try_from(read: Unchecked) -> Result<ReganModel, ModelError> {
        let Unchecked { curve, relation, scale, floor, depths, swing, tie } = read;
        ReganModel { curve, relation, scale, floor: floor.unwrap_or(FLOOR), depths, swing, tie }.checked()
    }
}

/// Ties c to σ, on the line through (`sigma`, `c`) with this slope of ln c against ln σ.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tie {
    pub sigma: f64,
    pub c: f64,
    pub slope: f64,
}

/// Parameters in their natural units.
#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub sigma: f64,
    pub c: f64,
    /// The derivative of ln c with respect to the parameter that sets c.
    pub c_derivative: f64,
    pub weights: Vec<f64>,
    pub swing: f64,
    /// The curve's further parameters.
    pub further: Vec<f64>,
}

/// One turn's probabilities and their gradient, with scratch space that is reused from turn to turn.
#[derive(Default)]
pub(crate) struct Evaluation {
    pub p: Vec<f64>,
    /// ∂p/∂θ: one row of moves for each parameter.
    pub gradient: Vec<f64>,
    /// Whether the relation had no proper solution.
    pub fell_back: bool,
    duals: Vec<Dual>,
    decays: Vec<f64>,
    shares: Vec<Share>,
}

impl ReganModel {
    /// The basic model, with the usual floor.
    pub fn new(curve: Curve, relation: Relation, scale: Scale) -> ReganModel {
        ReganModel { curve, relation, scale, floor: FLOOR, depths: Vec::new(), swing: false, tie: None }
    }

    /// Sets the share of probability that is spread evenly over all moves (0.001).
    ///
    /// # Errors
    /// Fails unless the floor is at least 0 and less than 1.
    pub fn with_floor(self, floor: f64) -> Result<ReganModel, ModelError> {
        ReganModel { floor, ..self }.checked()
    }

    /// The same model with another curve.
    pub fn with_curve(self, curve: Curve) -> ReganModel {
        ReganModel { curve, ..self }
    }

    /// Makes it a depth-mixture model: a mixture over these depths, perhaps with a term for swing.
    ///
    /// # Errors
    /// Fails unless there are at most twelve depths, in increasing order and each at least 1.
    pub fn with_depths(self, depths: &[usize], swing: bool) -> Result<ReganModel, ModelError> {
        ReganModel { depths: depths.to_vec(), swing, ..self }.checked()
    }

    pub(crate) fn checked(self) -> Result<ReganModel, ModelError> {
        let positive = |number: f64| number > 0.0 && number.is_finite();
        let fault = if !(0.0..1.0).contains(&self.floor) {
            "the floor must be at least 0 and less than 1"
        } else if self.depths.len() > MAX_DEPTHS
            || self.depths.first() == Some(&0)
            || !self.depths.is_sorted_by(|a, b| a < b)
        {
            "depths must rise from at least 1, and be at most twelve"
        } else if self
            .tie
            .is_some_and(|tie| !(positive(tie.sigma) && positive(tie.c) && tie.slope.abs() <= 10.0))
        {
            "a tie needs a positive sigma and c, and a slope within ±10"
        } else {
            return Ok(self);
        };
        Err(ModelError(fault.to_owned()))
    }

    /// Each move's probability. Any mixed depths get equal weights, and swing gets none.
    ///
    /// # Errors
    /// Fails unless σ and c are positive, and c is within the curve's bound.
    pub fn probabilities(&self, spread: &Spread, sigma: f64, c: f64) -> Result<Vec<f64>, ModelError> {
        Ok(self.predict(&self.inputs(spread), &self.stated(sigma, c)?))
    }

    pub(crate) fn stated(&self, sigma: f64, c: f64) -> Result<Parameters, ModelError> {
        if !(sigma > 0.0 && sigma.is_finite() && c > 0.0 && c.is_finite()) {
            return Err(ModelError("sigma and c must be positive numbers".to_owned()));
        }
        if let Some(most) = self.curve.max_c.filter(|&most| c > most) {
            return Err(ModelError(format!(
                "c must be at most {most} for the curve {}, which would otherwise rise",
                self.curve
            )));
        }
        if let Some(name) = self.curve.parameters.first() {
            return Err(ModelError(format!(
                "only sigma and c can be stated; write a number in place of {name} in the formula"
            )));
        }
        Ok(Parameters { sigma, c, ..self.parameters(&self.start()) })
    }

    pub(crate) fn predict(&self, inputs: &[f64], parameters: &Parameters) -> Vec<f64> {
        let mut shares = Evaluation::default();
        self.evaluate_at(inputs, parameters, &mut shares);
        shares.p
    }

    pub(crate) fn components(&self) -> usize {
        self.depths.len().max(1)
    }

    /// How many parameters shape the curve: σ, and c unless it is tied.
    pub(crate) fn shape_parameters(&self) -> usize {
        2 - usize::from(self.tie.is_some())
    }

    /// The index of the first of the curve's further parameters.
    pub(crate) fn first_further(&self) -> usize {
        self.shape_parameters() + self.components() - 1 + usize::from(self.swing)
    }

    /// Where fitting starts. Its length is the number of parameters.
    pub(crate) fn start(&self) -> Vec<f64> {
        let mut start = vec![0.0; self.first_further() + self.curve.parameters.len()];
        start[0] = self.tie.map_or(self.scale.loss(0, -25).max(1e-3), |tie| tie.sigma).ln();
        if self.tie.is_none() {
            start[1] = -0.3;
        }
        start
    }

    pub(crate) fn parameters(&self, theta: &[f64]) -> Parameters {
        let theta: Vec<f64> = theta.iter().map(|value| value.clamp(-MAX_PARAMETER, MAX_PARAMETER)).collect();
        let most = self.curve.max_c.unwrap_or(f64::INFINITY);
        let (c, c_derivative) = match self.tie {
            Some(tie) => match tie.c * (tie.slope * (theta[0] - tie.sigma.ln())).exp() {
                c if c < most => (c, tie.slope),
                _ => (most, 0.0),
            },
            None if most.is_finite() => (most / (1.0 + (-theta[1]).exp()), 1.0 / (1.0 + theta[1].exp())),
            None => (theta[1].exp(), 1.0),
        };
        let mut weights = theta[self.shape_parameters()..][..self.components() - 1].to_vec();
        weights.push(0.0);
        softmax(&mut weights);
        Parameters {
            sigma: theta[0].exp(),
            c,
            c_derivative,
            weights,
            swing: if self.swing { theta[self.first_further() - 1] } else { 0.0 },
            further: theta[self.first_further()..].iter().map(|log| log.exp()).collect(),
        }
    }

    /// The numbers that the model reads from a spread: a row of losses for each depth, then any row of swings.
    pub(crate) fn inputs(&self, spread: &Spread) -> Vec<f64> {
        let last = [spread.depth()];
        let depths = if self.depths.is_empty() { &last[..] } else { &self.depths };
        let mut inputs: Vec<f64> =
            depths.iter().flat_map(|&depth| self.scale.losses(spread.at_depth(depth))).collect();
        if self.swing {
            inputs.extend(swings(spread, &self.scale, MAX_SWING));
        }
        inputs
    }

    /// Works out the probabilities and their derivatives. Those for a formula's further parameters are numerical.
    pub(crate) fn evaluate(&self, inputs: &[f64], parameters: &Parameters, out: &mut Evaluation) {
        self.evaluate_at(inputs, parameters, out);
        for index in 0..parameters.further.len() {
            let [up, down] = [STEP, -STEP].map(|step| {
                let mut moved = parameters.clone();
                moved.further[index] *= step.exp();
                self.predict(inputs, &moved)
            });
            out.gradient.extend(up.iter().zip(down).map(|(up, down)| (up - down) / (2.0 * STEP)));
        }
    }

    /// The same, with the further parameters held fixed.
    fn evaluate_at(&self, inputs: &[f64], parameters: &Parameters, out: &mut Evaluation) {
        let (components, shape) = (self.components(), self.shape_parameters());
        let moves = inputs.len() / (components + usize::from(self.swing));
        out.p.clear();
        out.p.resize(moves, 0.0);
        out.gradient.clear();
        out.gradient.resize(moves * self.first_further(), 0.0);
        out.fell_back = false;
        for (component, (losses, &weight)) in inputs.chunks(moves).zip(&parameters.weights).enumerate() {
            self.add_component(losses, weight, parameters, out);
            if component + 1 < components {
                let row = &mut out.gradient[(shape + component) * moves..][..moves];
                row.iter_mut()
                    .zip(&out.shares)
                    .for_each(|(derivative, share)| *derivative = weight * share.p);
            }
        }
        for (row, weight) in
            out.gradient.chunks_mut(moves).skip(shape).zip(&parameters.weights[..components - 1])
        {
            row.iter_mut().zip(&out.p).for_each(|(derivative, p)| *derivative -= weight * p);
        }
        if self.swing {
            tilt(&inputs[components * moves..], parameters.swing, out);
        }
        let even = self.floor / moves as f64;
        out.p.iter_mut().for_each(|p| *p = (1.0 - self.floor) * *p + even);
        out.gradient.iter_mut().for_each(|derivative| *derivative *= 1.0 - self.floor);
    }

    fn add_component(&self, losses: &[f64], weight: f64, parameters: &Parameters, out: &mut Evaluation) {
        let Evaluation { p, gradient, fell_back, duals, decays, shares } = out;
        duals.clear();
        let mut last = (0.0, Dual::default());
        duals.extend(losses.iter().map(|&loss| {
            if loss != last.0 {
                last = (loss, self.curve.decay(loss / parameters.sigma, parameters.c, &parameters.further));
            }
            last.1
        }));
        decays.clear();
        decays.extend(duals.iter().map(|dual| dual.value));
        *fell_back |= !self.relation.solve(decays, shares);

        // The relation's level (its normalising unknown) shifts too, so that the probabilities
        // still sum to 1.
        let (mut by_level, mut pull) = (0.0, [0.0; 2]);
        for (share, dual) in shares.iter().zip(&*duals) {
            by_level += share.p * share.by_level;
            pull = [0, 1].map(|k| pull[k] + share.p * share.by_decay * dual.gradient[k]);
        }
        let level = pull.map(|pull| if by_level > 0.0 { -pull / by_level } else { 0.0 });
        let c_row = (self.shape_parameters() - 1) * losses.len();
        for (index, (share, dual)) in shares.iter().zip(&*duals).enumerate() {
            let [by_x, by_c] = [0, 1]
                .map(|k| -weight * share.p * (share.by_decay * dual.gradient[k] + share.by_level * level[k]));
            p[index] += weight * share.p;
            gradient[index] -= by_x;
            gradient[c_row + index] += by_c * parameters.c_derivative;
        }
    }
}

impl fmt::Display for ReganModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.curve, self.relation, self.scale)?;
        if !self.depths.is_empty() {
            write!(
                f,
                ", depths {}",
                self.depths.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
            )?;
        }
        if self.swing {
            f.write_str(", swing")?;
        }
        self.tie.map_or(Ok(()), |_| f.write_str(", c tied to sigma"))
    }
}

/// Multiplies each probability by exp(weight · swing), and normalises again.
fn tilt(swings: &[f64], weight: f64, out: &mut Evaluation) {
    let Evaluation { p, gradient, decays: factors, .. } = out;
    factors.clear();
    factors.extend(swings.iter().map(|swing| (weight * swing).exp()));
    let sum: f64 = p.iter().zip(&*factors).map(|(p, factor)| p * factor).sum();
    let last = gradient.len() - p.len();
    gradient[last..]
        .iter_mut()
        .zip(p.iter().zip(swings))
        .for_each(|(derivative, (p, swing))| *derivative = p * swing);
    p.iter_mut().zip(&*factors).for_each(|(p, factor)| *p *= factor / sum);
    for row in gradient.chunks_mut(p.len()) {
        row.iter_mut().zip(&*factors).for_each(|(derivative, factor)| *derivative *= factor / sum);
        let drift: f64 = row.iter().sum();
        row.iter_mut().zip(&*p).for_each(|(derivative, p)| *derivative -= p * drift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Losses at two depths, then swings.
    const INPUTS: [f64; 18] =
        [0.2, 0.0, 0.05, 0.1, 0.02, 0.9, 0.0, 0.0, 0.04, 0.3, 0.3, 1.2, 0.2, 0.0, 0.01, -0.2, -0.3, 0.0];

    fn assert_exact_gradient(model: &ReganModel, inputs: &[f64]) {
        let theta: Vec<f64> = model.start().iter().map(|start| start + 0.2).collect();
        let mut out = Evaluation::default();
        model.evaluate(inputs, &model.parameters(&theta), &mut out);
        assert!((out.p.iter().sum::<f64>() - 1.0).abs() < 1e-11);
        for (parameter, row) in out.gradient.chunks(out.p.len()).enumerate() {
            let [up, down] = [1e-5, -1e-5].map(|step| {
                let mut moved = theta.clone();
                moved[parameter] += step;
                model.predict(inputs, &model.parameters(&moved))
            });
            for (index, derivative) in row.iter().enumerate() {
                assert!(
                    (derivative - (up[index] - down[index]) / 2e-5).abs() < 1e-6,
                    "{model:?}, parameter {parameter}"
                );
            }
        }
    }

    #[test]
    fn derivatives_match_differences_for_every_curve_and_relation() {
        for curve in Curve::names().chain(["formula:1/(1+c*x)", "formula:(1+x^c/k)^(0-a)"]) {
            for relation in Relation::names().chain(["formula:p^(1/g)"]) {
                let basic =
                    ReganModel::new(curve.parse().unwrap(), relation.parse().unwrap(), Scale::log().clone());
                assert_exact_gradient(&basic, &INPUTS[..6]);
                assert_exact_gradient(&basic, &[0.0, 0.6]);
                assert_exact_gradient(
                    &ReganModel { tie: Some(Tie { sigma: 0.2, c: 0.6, slope: 0.4 }), ..basic.clone() },
                    &INPUTS[..6],
                );
                assert_exact_gradient(&basic.with_depths(&[1, 2], true).unwrap(), &INPUTS);
            }
        }
    }
}
