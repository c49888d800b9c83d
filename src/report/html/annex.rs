//! What a dossier's annex says of the fit's record: its false alarms in these very games' kind, and what it catches.

use std::collections::BTreeSet;

use minijinja::{Value, context};

use crate::fit::track_record::{Caught, DetectionRecord};
use crate::games::{RatingPool, Speed};
use crate::report::assessment::rarity;
use crate::report::text::{optional, range};
use crate::scoring::null_summary::NullSummary;
use crate::workflow::Assessed;

fn with_interval(figure: Option<f64>, interval: Option<[f64; 2]>, decimals: usize) -> String {
    optional(figure, decimals)
        + &String::from_iter(interval.map(|ends| format!(" ({})", range(Some(ends), decimals))))
}

fn kind(speed: Speed, pool: RatingPool) -> String {
    format!("{speed}, with {pool} ratings")
}

fn false_alarms(kind: String, null: &NullSummary) -> Vec<String> {
    vec![
        kind,
        null.players.to_string(),
        with_interval(null.mean, null.mean_interval, 2),
        with_interval(null.sd, null.sd_interval, 2),
        null.above_2_5.to_string(),
        optional(null.highest, 2),
    ]
}

fn detection(DetectionRecord { engines, player_events, caught }: &DetectionRecord) -> Value {
    let row = |Caught { assistance, share, interval }: &Caught| {
        vec![
            assistance.clone(),
            with_interval(Some(100.0 * share), interval.map(|ends| ends.map(|end| 100.0 * end)), 0),
        ]
    };
    let table = context! { header => vec!["the engine's part", "per cent above 2.5"], rows => Vec::from_iter(caught.iter().map(row)) };
    context! { engines, player_events, table }
}

pub(super) fn view(Assessed { assessment, details, .. }: &Assessed) -> Value {
    let kinds =
        details.reviews.iter().map(|review| (review.game.speed_of(review.color), review.game.occasion.pool));
    let (kinds, record) = (BTreeSet::from_iter(kinds), details.record.as_ref());
    let rows = record.filter(|_| assessment.checked.is_some()).map(|record| match &record.pools[..] {
        [] => vec![false_alarms("those that the fit was made for".to_owned(), &record.null)],
        pools => {
            let own = pools.iter().filter(|own| kinds.contains(&(own.speed, own.pool)));
            own.map(|own| false_alarms(kind(own.speed, own.pool), &own.null)).collect()
        }
    });
    let header = vec!["games", "results", "mean z", "standard deviation", "above 2.5", "highest"];
    context! {
        depth => assessment.judge.plan.deep_depth,
        kinds => Vec::from_iter(kinds.iter().map(|&(speed, pool)| kind(speed, pool))),
        rarity => assessment.z.map(|z| rarity(z, assessment.checked.as_ref())),
        false_alarms => rows.map(|rows| context! { header, rows }),
        detection => record.and_then(|record| record.detection.as_ref()).map(detection),
    }
}
