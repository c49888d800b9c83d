//! One side of a game, with every legal move's probability and scores at a rating.

use super::evidence::{Evidence, MEASURES, STRENGTH, Sums, mean, moments};
use super::predictor::{Forecast, Predictor};
use crate::analysis::Side;
use crate::model::assistance::{Assistant, ratio_scores};
use crate::model::scores::{COUNTS, Test};

pub(crate) struct Sheet<'a> {
    pub side: &'a Side,
    pub event: String,
    pub rating: f64,
    /// One for each turn that counts.
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub p: Vec<f64>,
    /// The change in `p` for each rating point.
    pub change: Vec<f64>,
    /// Each move's probability from an assisting engine, if the model has one.
    pub q: Option<Vec<f64>>,
    pub scores: Vec<[f64; MEASURES]>,
    /// The turn's place in its game by expected error, from 1 for the most critical.
    pub rank: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(predictor: &Predictor, side: &'a Side, rating: f64) -> Sheet<'a> {
        Sheet::of(&predictor.forecasts(side), predictor.assistant.as_ref(), side, rating)
    }

    pub fn of(
        forecasts: &[Forecast<'_>],
        assistant: Option<&Assistant>,
        side: &'a Side,
        rating: f64,
    ) -> Sheet<'a> {
        let p: Vec<Vec<f64>> = forecasts.iter().map(|forecast| forecast.at(rating)).collect();
        let error =
            |(p, forecast): (&Vec<f64>, &Forecast<'_>)| mean(p, &forecast.scores)[Test::ScaledError as usize];
        let errors: Vec<f64> = p.iter().zip(forecasts).map(error).collect();
        let row = |(index, p): (usize, Vec<f64>)| {
            let forecast = &forecasts[index];
            let harder = |other: &usize| (errors[*other], index) > (errors[index], *other);
            let rank = 1 + (0..errors.len()).filter(harder).count();
            let (constants, step) = (forecast.constants(), forecast.constants().elo_step);
            let [above, below] = [step, -step].map(|step| forecast.at(rating + step));
            let change: Vec<f64> = above.iter().zip(below).map(|(a, b)| (a - b) / (2.0 * step)).collect();
            let q = assistant
                .map(|assistant| assistant.probabilities(&forecast.cues(side.turns[index].spread())));
            let scores = |place: usize| {
                let ratios =
                    q.as_ref().map_or([0.0; 3], |q| ratio_scores(p[place], q[place], rank, constants));
                let mut scores = [change[place] / p[place].max(f64::MIN_POSITIVE); MEASURES];
                scores[..COUNTS].copy_from_slice(&forecast.scores[place]);
                scores[COUNTS..STRENGTH].copy_from_slice(&ratios);
                scores
            };
            Row { scores: (0..p.len()).map(scores).collect(), p, change, q, rank }
        };
        Sheet { side, event: side.event_key(), rating, rows: p.into_iter().enumerate().map(row).collect() }
    }

    pub fn evidence(&self) -> Evidence {
        let (turns, event) = (self.rows.len(), self.event.clone());
        let mut evidence = Evidence { turns, rating: self.rating, event, ..Evidence::default() };
        for (row, turn) in self.rows.iter().zip(&self.side.turns) {
            let (expected, covariance) = moments(&row.p, &row.scores);
            let cubed = |(&scores, p): (_, &f64)| (Sums::from(scores) - expected).map(|gap| p * gap.powi(3));
            evidence.actual += Sums::from(row.scores[turn.played]);
            evidence.expected += expected;
            evidence.covariance += covariance;
            evidence.skew += row.scores.iter().zip(&row.p).map(cubed).sum::<Sums>();
            evidence.slope += mean(&row.change, &row.scores);
        }
        evidence
    }
}
