//! Each legal move's probability in one position, with the reasons for it.

use indexmap::IndexMap;
use serde::Serialize;

use super::text::{paragraph, percent, table};
use crate::analysis::Situation;
use crate::assess::Coded;
use crate::fit::{Fit, predictor::Predictor};

/// A reason is shown if it changes a move's odds by at least this factor.
const LEAST_FACTOR: f64 = 1.2;

#[derive(Serialize)]
pub(crate) struct Prediction {
    rating: Option<u16>,
    fit: Option<String>,
    /// Likeliest first.
    moves: Vec<Candidate>,
    pub warnings: Vec<Coded>,
}

#[derive(Serialize)]
struct Candidate {
    #[serde(rename = "move")]
    uci: String,
    san: String,
    probability: f64,
    /// In centipawns for the side to move.
    value: i16,
    engine_rank: usize,
    /// Each reason's part in the log-odds against the average candidate.
    reasons: IndexMap<&'static str, f64>,
}

impl Prediction {
    pub fn new(
        predictor: &Predictor,
        fit: Option<&Fit>,
        situation: &Situation,
        rating: Option<u16>,
    ) -> Prediction {
        let asked = f64::from(rating.unwrap_or_default());
        let elo = fit.map_or(asked, |fit| asked.clamp(fit.ratings[0], fit.ratings[1]));
        let (p, reasons) = (predictor.forecast(situation).at(elo), predictor.reasons(situation, elo));
        let candidate = |(index, (uci, san)): (usize, (String, String))| Candidate {
            uci,
            san,
            probability: p[index],
            value: situation.spread().values()[index],
            engine_rank: index + 1,
            reasons: reasons.iter().flat_map(|reasons| reasons[index].iter().copied()).collect(),
        };
        let mut moves: Vec<Candidate> =
            situation.uci().into_iter().zip(situation.san()).enumerate().map(candidate).collect();
        moves.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let warnings = fit.into_iter().flat_map(|fit| {
            let (first, decided) =
                (fit.rules.first_move, situation.spread().best().unsigned_abs() > fit.rules.max_advantage);
            let outside =
                format!("the rating {asked} is outside the fit, so this is the prediction for {elo}");
            let early = format!("the fit knows no opening theory, and was made on moves from {first} on");
            [
                (elo != asked, "rating-outside-fit", outside),
                (situation.move_number() < first, "opening", early),
                (decided, "decided", "the fit was not made on positions as one-sided as this".to_owned()),
            ]
        });
        Prediction {
            rating: rating.map(|_| elo as u16),
            fit: fit.map(|fit| fit.name.clone()),
            moves,
            warnings: warnings
                .filter_map(|(holds, code, message)| holds.then_some(Coded { code, message }))
                .collect(),
        }
    }

    pub fn text(&self) -> String {
        let explained = self.moves.iter().any(|candidate| !candidate.reasons.is_empty());
        let columns = if explained { 4 } else { 3 };
        let rows = self.moves.iter().map(|candidate| {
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
}
