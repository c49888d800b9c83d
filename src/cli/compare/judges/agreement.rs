//! How far the same players' z moves from one judge to another.

use std::collections::HashMap;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::false_values::{BestValues, FalseValues};
use crate::analysis::Judge;
use crate::stats::{finite, regression::Regression};
use crate::validate::accuracy::Figure;
use crate::validate::assistance::Effect;
use crate::validate::player_event::EventResult;
use crate::validate::{NullSummary, Validation};

/// One judge, on the player-events that have a z under both.
#[derive(Serialize)]
pub(crate) struct JudgeResult {
    pub judge: Judge,
    pub fit: Option<String>,
    pub null: NullSummary,
    /// The share above z = 2.5 with 40% of the moves from a second engine, if both inputs have its moves.
    pub caught: Figure,
    pub false_values: FalseValues,
}

#[derive(Serialize)]
pub(crate) struct Agreement {
    pub player_events: usize,
    pub judges: [JudgeResult; 2],
    /// Of the second's z less the first's.
    pub difference: NullSummary,
    pub largest_difference: Option<f64>,
    pub correlation: Option<f64>,
    /// The second's mean z under that assistance, divided by the first's.
    pub assisted_z_ratio: Figure,
}

/// A player-event under both judges.
struct Pair<'a> {
    event: &'a str,
    z: [f64; 2],
    assisted: Option<[Effect; 2]>,
}

impl Agreement {
    pub fn of(judges: &[(Judge, Validation, BestValues); 2]) -> Agreement {
        let key = |result: &EventResult| (result.player.clone(), result.event.clone());
        let seconds: HashMap<_, _> =
            judges[1].1.by_event.iter().map(|result| (key(result), result)).collect();
        let pairs = Vec::from_iter(judges[0].1.by_event.iter().filter_map(|first| {
            let second = seconds.get(&key(first))?;
            Some(Pair {
                event: &first.event,
                z: [first.z?, second.z?],
                assisted: first.assisted.zip(second.assisted).map(Into::into),
            })
        }));
        let null = |z: &dyn Fn([f64; 2]) -> f64| {
            NullSummary::of(&Vec::from_iter(pairs.iter().map(|pair| (pair.event, z(pair.z)))))
        };
        let assisted = |terms: &dyn Fn([Effect; 2]) -> (f64, f64)| {
            Figure::ratio(&Vec::from_iter(
                pairs.iter().filter_map(|pair| Some((pair.event, terms(pair.assisted?)))),
            ))
        };
        let result = |index: usize| JudgeResult {
            judge: judges[index].0.clone(),
            fit: judges[index].1.fit.clone(),
            null: null(&|z| z[index]),
            caught: assisted(&|both| (both[index].caught, 1.0)),
            false_values: FalseValues::of(&judges[index].2, &judges[1 - index].2),
        };
        Agreement {
            player_events: pairs.len(),
            judges: [0, 1].map(result),
            difference: null(&|[first, second]| second - first),
            largest_difference: finite(pairs.iter().map(|pair| pair.z[1] - pair.z[0]).abs_max()),
            correlation: finite(
                Regression::of(&Vec::from_iter(pairs.iter().map(|pair| pair.z.into()))).correlation,
            ),
            assisted_z_ratio: assisted(&|[first, second]| (second.mean_z, first.mean_z)),
        }
    }
}
