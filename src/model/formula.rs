//! Functions of two variables, from a library user's closure or from text such as `exp(-(x^c))`.

use std::fmt::Display;
use std::sync::Arc;

use exmex::Express;
use smallvec::SmallVec;

use super::ModelError;

const MAX_LENGTH: usize = 200;
const MAX_PARAMETERS: usize = 4;
/// The step, in the logarithm of a variable, of numerical derivatives.
pub(super) const STEP: f64 = 1e-5;

pub(super) type Function = Arc<dyn Fn(f64, f64) -> f64 + Send + Sync>;

/// A function of two variables, and of any further parameters.
pub(super) type WithParameters = Arc<dyn Fn(f64, f64, &[f64]) -> f64 + Send + Sync>;

fn invalid(text: &str, cause: impl Display) -> ModelError {
    ModelError(format!("the formula \"{text}\" is invalid: {cause}"))
}

pub(super) struct Formula {
    pub function: WithParameters,
    /// Whether it has the second of its two variables.
    pub has_second: bool,
    /// The names of the further parameters.
    pub parameters: Vec<String>,
}

impl Formula {
    pub fn parse(text: &str, variables: [&str; 2]) -> Result<Formula, ModelError> {
        if text.len() > MAX_LENGTH {
            return Err(invalid(text, format!("it is longer than the limit of {MAX_LENGTH} characters")));
        }
        if has_negated_power(text) {
            return Err(invalid(text, "a minus sign before a power is ambiguous; write -(x^c) or (-x)^c"));
        }
        let formula = exmex::parse::<f64>(text).map_err(|error| invalid(text, error))?;
        let names = formula.var_names().to_vec();
        let parameters =
            Vec::from_iter(names.iter().filter(|name| !variables.contains(&name.as_str())).cloned());
        if parameters.len() > MAX_PARAMETERS {
            return Err(invalid(
                text,
                format!("it has more than the limit of {MAX_PARAMETERS} further parameters"),
            ));
        }
        let all = || variables.into_iter().chain(parameters.iter().map(String::as_str));
        let places = Vec::from_iter(names.iter().filter_map(|name| all().position(|own| own == name)));
        let has_second = places.contains(&1);
        let function = move |a, b, further: &[f64]| {
            let value = |&place: &usize| {
                if place < 2 { [a, b][place] } else { further.get(place - 2).copied().unwrap_or(1.0) }
            };
            formula
                .eval(&SmallVec::<[f64; 2 + MAX_PARAMETERS]>::from_iter(places.iter().map(value)))
                .unwrap_or(f64::NAN)
        };
        Ok(Formula { function: Arc::new(function), has_second, parameters })
    }
}

/// A formula without further parameters.
pub(super) fn parse(text: &str, variables: [&str; 2]) -> Result<Function, ModelError> {
    let Formula { function, parameters, .. } = Formula::parse(text, variables)?;
    if !parameters.is_empty() {
        return Err(invalid(text, format!("its variables must be {} and {}", variables[0], variables[1])));
    }
    Ok(Arc::new(move |a, b| function(a, b, &[])))
}

/// Whether the text has a form like `-x^2`, which exmex reads as `(-x)^2` and a mathematician as `-(x^2)`.
fn has_negated_power(text: &str) -> bool {
    let text = text.replace(' ', "");
    let is_unary = |index: usize| !text[..index].ends_with(|c: char| c.is_alphanumeric() || c == ')');
    text.match_indices('-').filter(|(index, _)| is_unary(*index)).any(|(index, _)| {
        let mut depth = 0;
        let after_operand = text[index + 1..].chars().find(|&c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0 || (depth == 0 && "+-*/^,".contains(c))
        });
        after_operand == Some('^')
    })
}

/// The numerical derivatives of `f` with respect to ln a and ln b.
pub(super) fn log_gradient(f: impl Fn(f64, f64) -> f64, a: f64, b: f64) -> [f64; 2] {
    let (up, down) = (1.0 + STEP, 1.0 - STEP);
    [f(a * up, b) - f(a * down, b), f(a, b * up) - f(a, b * down)].map(|rise| rise / (2.0 * STEP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_keep_their_places() {
        assert_eq!(parse("x - 2*c", ["x", "c"]).unwrap()(7.0, 1.0), 5.0);
        assert_eq!(parse("-(c^2)", ["x", "c"]).unwrap()(7.0, 3.0), -9.0);
        assert_eq!(parse("1 - x^2", ["x", "c"]).unwrap()(3.0, 0.0), -8.0);
    }

    #[test]
    fn doubtful_formulas_are_refused() {
        for text in ["exp(-x^c)", "-(x/2)^2", "x + y", "x +"] {
            assert!(parse(text, ["x", "c"]).is_err(), "{text}");
        }
    }
}
