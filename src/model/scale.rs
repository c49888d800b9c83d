//! Scales: how much a difference in centipawns matters. From Regan's talk, "Nasty Scaling Issues".

use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

use super::formula::{self, Function};
use super::{ModelError, written_by_name};
use crate::turn::CLIP;

/// f(v), for a value in pawns.
type Worth = fn(f64) -> f64;

const SCALES: [(&str, Worth); 3] = [
    ("unit", |pawns| pawns),
    ("log", |pawns| pawns.abs().ln_1p().copysign(pawns)),
    // Elo's expectancy, with one centipawn as one rating point.
    ("win-probability", expected_points),
];
/// The cap, in pawns, that Regan's own data had.
const DEFAULT_CAP: &str = "4";

/// Turns the best value and a move's value into that move's loss δ.
///
/// Parse `unit`, `log`, `win-probability`, `cap:C`, or `line:` and a line element in `v` and `d`.
/// Any of them may be followed by `,cap:C`.
#[derive(Clone)]
pub struct Scale {
    name: String,
    form: ScaleForm,
    cap: f64,
}

#[derive(Clone)]
enum ScaleForm {
    /// f(v), tabulated for each centipawn from −CLIP to CLIP.
    Table(Arc<[f64]>),
    /// The weight function and, for each best value, a lazily built table of its integral down
    /// to each lower value.
    LineElement(Function, Arc<[OnceLock<Vec<f64>>]>),
}

written_by_name!(Scale);

/// The part of a point that a position with this value is worth.
pub(crate) fn expected_points(pawns: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-pawns / 4.0))
}

impl Scale {
    /// A scale of your own. `weight(v, d)` says how much a further small loss matters at the
    /// value `v`, when `d` is lost already, both in pawns. It is integrated by Simpson's rule.
    ///
    /// ```
    /// let log = touchstone::model::Scale::line_element("mine", |v, _| 1.0 / (1.0 + v.abs()))?;
    /// assert!((log.loss(100, 0) - 2f64.ln()).abs() < 1e-9);
    /// # Ok::<(), touchstone::model::ModelError>(())
    /// ```
    ///
    /// # Errors
    /// If the weight is negative or not finite somewhere within ±10 pawns.
    pub fn line_element(
        name: &str,
        weight: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
    ) -> Result<Scale, ModelError> {
        let mut grid =
            (-40..=40).flat_map(|v| (0..=40 - v).map(move |d| (f64::from(v) / 4.0, f64::from(d) / 4.0)));
        if let Some((v, d)) = grid.find(|&(v, d)| !(0.0..1e6).contains(&weight(v, d))) {
            return Err(ModelError(format!(
                "the line element {name} must be finite and not negative, but is not at v = {v}, d = {d}"
            )));
        }
        let rows = (-CLIP..=CLIP).map(|_| OnceLock::new()).collect();
        Ok(Scale {
            name: name.to_owned(),
            form: ScaleForm::LineElement(Arc::new(weight), rows),
            cap: f64::INFINITY,
        })
    }

    pub(crate) fn log() -> &'static Scale {
        static LOG: LazyLock<Scale> = LazyLock::new(|| "log".parse().expect("log is a scale"));
        &LOG
    }

    /// δ, for values in centipawns; 0 unless `value` is below `best`.
    #[inline]
    pub fn loss(&self, best: i16, value: i16) -> f64 {
        let best = best.clamp(-CLIP, CLIP);
        let place = |value: i16| (value.clamp(-CLIP, best) + CLIP) as usize;
        let loss = match &self.form {
            ScaleForm::Table(table) => table[place(best)] - table[place(value)],
            ScaleForm::LineElement(weight, rows) => {
                rows[place(best)].get_or_init(|| integrate(weight, best))[place(best) - place(value)]
            }
        };
        loss.min(self.cap)
    }

    /// Each move's loss against the best of `values`.
    pub(crate) fn losses<'a>(&'a self, values: &'a [i16]) -> impl Iterator<Item = f64> + 'a {
        let best = values.iter().copied().max().unwrap_or(0);
        values.iter().map(move |&value| self.loss(best, value))
    }
}

fn integrate(weight: &Function, best: i16) -> Vec<f64> {
    let at = |centipawns: f64| weight((f64::from(best) - centipawns) / 100.0, centipawns / 100.0).max(0.0);
    let mut losses = vec![0.0];
    for step in 0..(best + CLIP) as usize {
        let lost = step as f64;
        losses.push(losses[step] + (at(lost) + 4.0 * at(lost + 0.5) + at(lost + 1.0)) / 600.0);
    }
    losses
}

impl FromStr for Scale {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Scale, ModelError> {
        let (base, cap) = match (text.rsplit_once(",cap:"), text.strip_prefix("cap:")) {
            (Some((base, cap)), _) => (base, Some(cap)),
            (None, Some(cap)) => ("unit", Some(cap)),
            (None, None) if text == "cap" => ("unit", Some(DEFAULT_CAP)),
            (None, None) => (text, None),
        };
        let form = if let Some(expression) = base.strip_prefix("line:") {
            let weight = formula::parse(expression, ["v", "d"])?;
            Scale::line_element(base, move |v, d| weight(v, d))?.form
        } else if let Some((_, f)) = SCALES.iter().find(|(name, _)| *name == base) {
            ScaleForm::Table((-CLIP..=CLIP).map(|centipawns| f(f64::from(centipawns) / 100.0)).collect())
        } else {
            let names = SCALES.iter().map(|(name, _)| *name);
            return Err(ModelError::unknown("scale", text, names.chain(["cap:C", "line:EXPRESSION"])));
        };
        let cap = cap.map_or(Some(f64::INFINITY), |cap| cap.trim().parse().ok().filter(|&cap| cap > 0.0));
        let cap = cap.ok_or_else(|| {
            ModelError(format!("the cap in \"{text}\" must be a positive number, as in cap:2.5"))
        })?;
        Ok(Scale { name: text.to_owned(), form, cap })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scale_gives_its_defined_loss() {
        let cases = [
            ("unit", 3.0),
            ("log", 2f64.ln() + 3f64.ln()),
            ("cap:2.5", 2.5),
            ("log,cap:1", 1.0),
            ("win-probability", 0.640_064_999_8 - 0.240_253_073_4),
            ("line:1/(1+abs(v))", 6f64.ln()),
            ("line:exp(-d)", 1.0 - (-3f64).exp()),
        ];
        for (name, loss) in cases {
            assert!((name.parse::<Scale>().unwrap().loss(100, -200) - loss).abs() < 1e-9, "{name}");
        }
    }

    #[test]
    fn senseless_scales_are_refused() {
        for name in ["cap:0", "cap:x", "line:v", "line:1/d", "logarithm"] {
            assert!(name.parse::<Scale>().is_err(), "{name}");
        }
    }
}
