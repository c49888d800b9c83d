//! A prediction for one position, as text.

use super::text::{paragraph, percent, table};
use crate::workflow::Prediction;

/// A reason is shown if it changes a move's odds by at least this factor.
const LEAST_FACTOR: f64 = 1.2;

pub(crate) fn text(prediction: &Prediction) -> String {
    let explained = prediction.moves.iter().any(|candidate| !candidate.reasons.is_empty());
    let columns = if explained { 4 } else { 3 };
    let rows = prediction.moves.iter().map(|candidate| {
        let strong = candidate.reasons.iter().filter(|(_, part)| part.abs() >= LEAST_FACTOR.ln()).take(3);
        let why: Vec<String> = strong
            .map(|(reason, part)| {
                format!("{reason} {}{:.1}", if *part > 0.0 { "x" } else { "/" }, part.abs().exp())
            })
            .collect();
        let value = format!("{:+.2}", f64::from(candidate.value) / 100.0);
        [candidate.san.clone(), percent(candidate.probability), value, why.join(", ")][..columns].to_vec()
    });
    let legend = if explained {
        " Each reason multiplies (x) or divides (/) the move's odds against the average candidate."
    } else {
        ""
    };
    table(&["move", "probability", "value", "why"][..columns], "lrrl", rows)
        + "\n"
        + &paragraph(&format!("Values are in pawns, for the side to move.{legend}"))
}
