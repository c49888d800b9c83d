//! How well a model predicts the moves of players that it was not fitted on.

use serde::Serialize;

use super::diagnostics::Tally;
use crate::analysis::sample::{BAND_NAMES, band};
use crate::analysis::{Side, Turn};
use crate::scoring::correction::LAST_EARLY_MOVE;
use crate::stats::jackknife::clustered_ratio;

/// A turn as an export names it: the game's number from 1, and the ply.
pub(super) type TurnKey = (usize, usize);

pub(super) fn key(side: &Side, turn: &Turn) -> TurnKey {
    (side.game_index + 1, turn.ply)
}

/// How a model did at one turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct TurnScore {
    pub log_loss: f64,
    pub is_top1: bool,
}

impl TurnScore {
    pub fn of(turn: &Turn, p: &[f64]) -> TurnScore {
        // Of equally likely moves, the first in the engine's order is the model's choice.
        let likeliest = (0..p.len()).min_by(|&a, &b| p[b].total_cmp(&p[a]));
        TurnScore { log_loss: -p[turn.played].ln(), is_top1: likeliest == Some(turn.played) }
    }
}

/// How a model did on some games of one player.
#[derive(Default)]
pub(super) struct PredictionScore {
    pub event: String,
    pub rating: f64,
    pub turns: usize,
    pub log_loss: f64,
    pub top1: usize,
    /// Engine matches up to move 40, and after it.
    pub matches: [Tally; 2],
}

impl PredictionScore {
    /// Scores some turns of the sides, each with its move probabilities.
    pub fn of<'a>(
        sides: &[&Side],
        turns: impl Iterator<Item = (&'a Turn, impl AsRef<[f64]>)>,
    ) -> PredictionScore {
        let (event, rating) = (sides[0].event_key(), sides[0].rating().unwrap_or_default());
        let mut prediction = PredictionScore { event, rating, ..PredictionScore::default() };
        for (turn, p) in turns {
            let (p, score) = (p.as_ref(), TurnScore::of(turn, p.as_ref()));
            prediction.turns += 1;
            prediction.log_loss += score.log_loss;
            prediction.top1 += usize::from(score.is_top1);
            prediction.matches[usize::from(turn.situation.move_number() > LAST_EARLY_MOVE)]
                .add(p[0], f64::from(turn.played == 0));
        }
        prediction
    }
}

/// Expected against actual engine matches, as shares of a group's turns.
#[derive(Debug, Serialize)]
pub(crate) struct MatchRate {
    pub group: String,
    pub turns: usize,
    pub expected: f64,
    pub actual: f64,
    /// The 95% interval of the expected share minus the actual one.
    pub bias_interval: Option<[f64; 2]>,
}

/// The match rates over all turns, then by rating band, then by phase of the game.
pub(super) fn match_rates(predictions: &[&PredictionScore]) -> Vec<MatchRate> {
    let row = |group: String, pick: &dyn Fn(&PredictionScore) -> Tally| {
        let total = Tally::total(predictions.iter().map(|prediction| pick(prediction)));
        let (expected, actual) = total.means()?;
        let parts: Vec<(&str, Tally)> = predictions
            .iter()
            .map(|prediction| (prediction.event.as_str(), pick(prediction)))
            .filter(|(_, tally)| tally.count > 0)
            .collect();
        let (_, bias_interval) = clustered_ratio(&parts, |(event, tally)| {
            (event, (tally.expected - tally.actual, tally.count as f64))
        });
        Some(MatchRate { group, turns: total.count, expected, actual, bias_interval })
    };
    let whole = |prediction: &PredictionScore| Tally::total(prediction.matches);
    let mut rows = vec![row("all".to_owned(), &whole)];
    for (index, name) in BAND_NAMES.into_iter().enumerate() {
        rows.push(row(name.to_owned(), &|prediction| {
            if band(prediction.rating) == index { whole(prediction) } else { Tally::default() }
        }));
    }
    rows.push(row(format!("up to move {LAST_EARLY_MOVE}"), &|prediction| prediction.matches[0]));
    rows.push(row(format!("after move {LAST_EARLY_MOVE}"), &|prediction| prediction.matches[1]));
    rows.into_iter().flatten().collect()
}
