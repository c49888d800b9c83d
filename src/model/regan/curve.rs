//! Curves g(x): how a move's appeal falls with its loss. From Regan's talk, "Candidate Curves".

use std::str::FromStr;
use std::sync::Arc;

use super::dual::Dual;
use crate::model::formula::{self, Formula, WithParameters};
use crate::model::{ModelError, written_by_name};

/// The cap on a decay. Anything larger is effectively infinite, and e to this power still fits in an `f64`.
pub(super) const MAX_DECAY: f64 = 690.0;

type Decay = fn(Dual, Dual) -> Dual;

/// Each curve's name, the bound on c beyond which it would not fall, and its decay, −ln g(x).
const CURVES: [(&str, Option<f64>, Decay); 13] = [
    ("inverse-exp", None, |x, c| x.pow(c)),
    ("inverse-poly-a", None, |x, c| x.pow(c).ln_1p()),
    ("inverse-poly-b", None, |x, c| c * x.ln_1p()),
    ("sech-a", None, |x, c| x.pow(c).ln_cosh()),
    // Normalised to g(0) = 1. In Regan's formula, g(0) is 2^(1−c).
    ("sech-b", None, |x, c| c * x.ln_cosh()),
    ("sech-c", Some(2.0), |x, c| x + c * ((x * -1.0).exp_m1() * 0.5).ln_1p()),
    // x^c replaces x, because Regan's formula has no c.
    ("sech-d", None, |x, c| (x.pow(c) * 0.5).ln_cosh() * 2.0),
    ("inverse-log-a", None, |x, c| x.pow(c).ln_1p().ln_1p()),
    ("inverse-log-b", None, |x, c| x.ln_1p().pow(c).ln_1p()),
    ("inverse-log-c", None, |x, c| c * x.ln_1p().ln_1p()),
    ("double-exp-a", None, |x, c| x.pow(c).exp_m1()),
    ("double-exp-b", None, |x, c| x.exp_m1().pow(c)),
    ("double-exp-c", None, |x, c| c * x.exp_m1()),
];

/// A falling function g(x) with g(0) = 1, and a shape parameter c.
///
/// Parse a name from [`Curve::names`], or `formula:` and an expression in `x` and `c`. Any other name in it is a further
/// parameter, which is positive, and is 1 until it is fitted.
#[derive(Clone)]
pub struct Curve {
    name: String,
    pub(crate) max_c: Option<f64>,
    /// Whether c has any effect.
    pub(crate) has_c: bool,
    /// The names of its further parameters.
    pub(crate) parameters: Vec<String>,
    form: CurveForm,
}

#[derive(Clone)]
enum CurveForm {
    Decay(Decay),
    Custom(WithParameters),
}

written_by_name!(Curve);

impl Curve {
    /// The names of Regan's thirteen curves.
    pub fn names() -> impl Iterator<Item = &'static str> {
        CURVES.iter().map(|(name, ..)| *name)
    }

    /// A curve of your own, `g(x, c)`. It is differentiated numerically.
    ///
    /// ```
    /// let gauss = touchstone::model::Curve::custom("gauss", |x, c| (-c * x * x).exp())?;
    /// assert!((gauss.value(1.0, 2.0) - 0.135_335).abs() < 1e-6);
    /// # Ok::<(), touchstone::model::ModelError>(())
    /// ```
    ///
    /// # Errors
    /// Fails unless, at c = 1, the curve starts at 1 and falls.
    pub fn custom(
        name: &str,
        g: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
    ) -> Result<Curve, ModelError> {
        let function = Arc::new(move |x, c, _: &[f64]| g(x, c));
        Curve::of_formula(name, Formula { function, has_second: true, parameters: Vec::new() })
    }

    fn of_formula(
        name: &str,
        Formula { function, has_second, parameters }: Formula,
    ) -> Result<Curve, ModelError> {
        let samples = [0.0, 0.1, 0.5, 1.0, 2.0, 5.0].map(|x| function(x, 1.0, &[]));
        if !((samples[0] - 1.0).abs() < 1e-9
            && samples.is_sorted_by(|a, b| a >= b)
            && (0.0..1.0).contains(&samples[5]))
        {
            return Err(ModelError(format!(
                "the curve {name} must be 1 at x = 0, and fall towards 0 as x grows, when every parameter is 1"
            )));
        }
        Ok(Curve {
            name: name.to_owned(),
            max_c: None,
            has_c: has_second,
            parameters,
            form: CurveForm::Custom(function),
        })
    }

    /// g(x).
    pub fn value(&self, x: f64, c: f64) -> f64 {
        (-self.decay(x, c, &[]).value).exp()
    }

    /// −ln g(x), from 0 to `MAX_DECAY`.
    pub(super) fn decay(&self, x: f64, c: f64, further: &[f64]) -> Dual {
        if x <= 0.0 {
            return Dual::default();
        }
        let decay = match &self.form {
            CurveForm::Decay(decay) => {
                decay(Dual { value: x, gradient: [x, 0.0] }, Dual { value: c, gradient: [0.0, c] })
            }
            CurveForm::Custom(g) => {
                let decay = |x, c| -g(x, c, further).ln();
                Dual { value: decay(x, c), gradient: formula::log_gradient(decay, x, c) }
            }
        };
        if decay.value <= 0.0 {
            Dual::default()
        } else if decay.value < MAX_DECAY && (decay.gradient[0] + decay.gradient[1]).is_finite() {
            decay
        } else {
            Dual { value: decay.value.min(MAX_DECAY), gradient: [0.0; 2] }
        }
    }
}

impl FromStr for Curve {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Curve, ModelError> {
        if let Some(expression) = text.strip_prefix("formula:") {
            return Curve::of_formula(text, Formula::parse(expression, ["x", "c"])?);
        }
        let wanted = text.replace("logistic", "sech").replace("inverse-double", "double");
        match CURVES.iter().find(|(name, ..)| *name == wanted) {
            Some(&(name, max_c, decay)) => Ok(Curve {
                name: name.to_owned(),
                max_c,
                has_c: true,
                parameters: Vec::new(),
                form: CurveForm::Decay(decay),
            }),
            None => Err(ModelError::unknown("curve", text, Curve::names().chain(["formula:EXPRESSION"]))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_curve_is_the_formula_of_the_talk() {
        let (x, c): (f64, f64) = (0.7, 1.3);
        let (y, e) = (x.powf(c), f64::exp);
        let printed = [
            e(-y),
            1.0 / (1.0 + y),
            (1.0 + x).powf(-c),
            2.0 / (e(y) + e(-y)),
            (2.0 / (e(x) + e(-x))).powf(c),
            2f64.powf(c) * e(-x) / (1.0 + e(-x)).powf(c),
            4.0 / (e(y) + 2.0 + e(-y)),
            1.0 / (1.0 + (1.0 + y).ln()),
            1.0 / (1.0 + (1.0 + x).ln().powf(c)),
            (1.0 + (1.0 + x).ln()).powf(-c),
            1.0 / e(e(y) - 1.0),
            1.0 / e((e(x) - 1.0).powf(c)),
            (1.0 / e(e(x) - 1.0)).powf(c),
        ];
        for (name, expected) in Curve::names().zip(printed) {
            assert!((name.parse::<Curve>().unwrap().value(x, c) - expected).abs() < 1e-14, "{name}");
        }
    }

    #[test]
    fn curves_fall_from_one_and_stay_finite() {
        for curve in Curve::names().map(|name| name.parse::<Curve>().unwrap()) {
            for c in [0.05, 1.0, curve.max_c.unwrap_or(40.0)] {
                let decays = [0.0, 1e-3, 0.5, 3.0, 1e3, 1e12].map(|x| curve.decay(x, c, &[]));
                assert_eq!(decays[0].value, 0.0);
                assert!(decays.is_sorted_by(|a, b| a.value <= b.value), "{curve} at c = {c}");
                assert!(
                    decays.iter().all(|decay| decay.gradient.iter().all(|derivative| derivative.is_finite()))
                );
            }
        }
    }

    #[test]
    fn a_formula_that_does_not_fall_from_one_is_refused() {
        assert!("formula:1/(1+x)^c".parse::<Curve>().is_ok());
        assert!("formula:2/(1+x)".parse::<Curve>().is_err());
        assert!("formula:1+x".parse::<Curve>().is_err());
    }
}
