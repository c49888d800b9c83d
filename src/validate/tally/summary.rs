//! What a table of sums shows.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::{Row, Tally};
use crate::analysis::sample::BAND_NAMES;
use crate::assess::context::performance;
use crate::fit::Fit;
use crate::fit::track_record::{Context, PoolRecord, TrackRecord};
use crate::games::{RatingPool, Speed};
use crate::rating::ModelRating;
use crate::scoring::looks::alert_boundary;
use crate::scoring::standard::Adjustment;
use crate::scoring::statistic::GameTerm;
use crate::scoring::{LEAST_TURNS, NOTABLE_Z};
use crate::stats::{finite, regression::Regression};
use crate::validate::NullSummary;
use crate::validate::accuracy::Figure;

/// With fewer player-events, a table says too little of results and of single games.
const LEAST_FOR_CONTEXT: usize = 100;

/// Intervals are 95%, from a jackknife by event or, online, by player.
#[derive(Serialize)]
pub(crate) struct TallySummary {
    pub fit: String,
    /// The overall z of all its player-events.
    pub null: NullSummary,
    pub rating_free: NullSummary,
    pub time_use: NullSummary,
    /// `None` with too few player-events.
    pub context: Option<Context>,
    pub pools: Vec<PoolSummary>,
}

/// The player-events of one speed and pool.
#[derive(Serialize)]
pub(crate) struct PoolSummary {
    pub speed: Speed,
    pub pool: RatingPool,
    pub null: NullSummary,
    pub null_by_band: IndexMap<&'static str, NullSummary>,
    pub rating_free: NullSummary,
    pub time_use: NullSummary,
    /// `None` with too few player-events.
    pub context: Option<Context>,
    /// The share of player-events that raise an alert after some game.
    pub alerted: Figure,
    /// The share that pass 2.5 after some game.
    pub ever_above_2_5: Figure,
    /// The mean absolute error of the intrinsic rating.
    pub intrinsic_error: Figure,
    pub baselines: Vec<BaselineSummary>,
}

/// The fit's figures less those of another fit, for each turn that the other counts.
#[derive(Serialize)]
pub(crate) struct BaselineSummary {
    pub baseline: String,
    pub log_loss_change: Figure,
    pub top1_change: Figure,
}

/// The rows of one player-event.
type Member<'a> = &'a [Row];

/// Without the fit, it is the z that the last row records, to two decimals.
fn z(fit: Option<&Fit>, rows: Member<'_>) -> Option<f64> {
    let Some(fit) = fit else { return rows.last()?.z_so_far };
    let of_pool = fit
        .rating_map
        .index_of((rows[0].speed, rows[0].pool))
        .map(|pool| fit.rating_map.pools[pool].adjustment);
    let term = |row: &Row| GameTerm {
        turns: row.turns as f64,
        rating: ModelRating(row.rating),
        adjustment: Adjustment { doubt: row.doubt, ..of_pool.unwrap_or(Adjustment::NONE) },
        event: "",
        excess: row.excess,
        variance: row.variance,
        third_moment: row.third_moment,
        per_point: row.per_100_points / 100.0,
    };
    let is_enough = rows.iter().map(|row| row.turns).sum::<usize>() >= LEAST_TURNS;
    is_enough.then(|| fit.overall().variance.z(&Vec::from_iter(rows.iter().map(term)), 0.0))
}

fn null(members: &[Member<'_>], z: impl Fn(Member<'_>) -> Option<f64>) -> NullSummary {
    let scores =
        Vec::from_iter(members.iter().filter_map(|rows| Some((rows[0].event.to_string(), z(rows)?))));
    NullSummary::of(&Vec::from_iter(scores.iter().map(|(event, z)| (event.as_str(), *z))))
}

/// The share of the player-events with a z whose z so far ever passes a `boundary`, which goes by the turns so far.
fn ever_above(members: &[Member<'_>], boundary: fn(usize) -> f64) -> Figure {
    let passes = |rows: &Member<'_>| {
        let turns = |index: usize| rows[..=index].iter().map(|row| row.turns).sum();
        let looks =
            rows.iter().enumerate().filter_map(|(index, row)| Some(row.z_so_far? > boundary(turns(index))));
        Some((rows[0].event, f64::from(looks.max()?)))
    };
    Figure::share(&Vec::from_iter(members.iter().filter_map(passes)))
}

/// What the results say of z, and how single games score.
fn context(fit: Option<&Fit>, members: &[Member<'_>]) -> Option<Context> {
    let pair = |rows: &Member<'_>| {
        performance(&Vec::from_iter(rows.iter().filter_map(|row| row.points))).zip(z(fit, rows))
    };
    let pairs = Vec::from_iter(members.iter().filter_map(pair));
    let mut alone = Vec::from_iter(members.iter().copied().flatten().filter_map(|row| row.z_alone));
    if pairs.len().min(alone.len()) < LEAST_FOR_CONTEXT {
        return None;
    }
    alone.sort_by(f64::total_cmp);
    let Regression { intercept, slope, residual_sd, .. } = Regression::of(&pairs);
    Some(Context {
        player_events: pairs.len(),
        intercept: finite(intercept)?,
        slope,
        residual_sd,
        single_games: (1..100).map(|percent| alone[alone.len() * percent / 100]).collect(),
    })
}

/// The ratio of two sums over the player-events, to which each row may add.
fn ratio(members: &[Member<'_>], parts: impl Fn(&Row) -> Option<(f64, f64)>) -> Figure {
    let total = |rows: Member<'_>| rows.iter().filter_map(&parts).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
    Figure::ratio(&Vec::from_iter(
        members.iter().filter_map(|rows| Some((rows[0].event.to_string(), total(rows)?))),
    ))
}

impl PoolSummary {
    fn of(fit: Option<&Fit>, members: &[Member<'_>]) -> PoolSummary {
        let baselines =
            BTreeSet::from_iter(members.iter().copied().flatten().filter_map(|row| row.baseline.as_ref()));
        let against = |baseline: &String| {
            let change = |value: fn(&Row) -> Option<f64>| {
                ratio(members, |row| {
                    value(row)
                        .zip(row.paired_turns.map(|turns| turns as f64))
                        .filter(|_| row.baseline.as_ref() == Some(baseline))
                })
            };
            BaselineSummary {
                baseline: baseline.clone(),
                log_loss_change: change(|row| row.log_loss_change),
                top1_change: change(|row| row.top1_change),
            }
        };
        let in_band = |band| null(members, |rows| z(fit, rows).filter(|_| rows[0].band == band));
        PoolSummary {
            speed: members[0][0].speed,
            pool: members[0][0].pool,
            null: null(members, |rows| z(fit, rows)),
            rating_free: null(members, |rows| rows[0].rating_free_z),
            time_use: null(members, |rows| rows[0].time_use_z),
            context: context(fit, members),
            alerted: ever_above(members, alert_boundary),
            ever_above_2_5: ever_above(members, |_| NOTABLE_Z),
            null_by_band: BAND_NAMES.into_iter().zip((0..).map(in_band)).collect(),
            intrinsic_error: ratio(members, |row| Some((row.intrinsic_error?.abs(), 1.0))),
            baselines: baselines.into_iter().map(against).collect(),
        }
    }
}

impl TallySummary {
    /// The part that a fit carries.
    pub fn track_record(self) -> TrackRecord {
        let record =
            |PoolSummary { speed, pool, null, context, .. }| PoolRecord { speed, pool, null, context };
        TrackRecord { null: self.null, pools: self.pools.into_iter().map(record).collect() }
    }
}

impl Tally {
    /// Sums up the table, or one `sample` of it. `fit` must be the table's own.
    pub fn summary(&self, fit: Option<&Fit>, sample: Option<&str>) -> TallySummary {
        let mut members = Vec::from_iter(self.members());
        members.retain(|rows| sample.is_none_or(|sample| rows[0].sample == sample));
        let mut pools: BTreeMap<_, Vec<Member<'_>>> = BTreeMap::new();
        members.iter().for_each(|rows| pools.entry((rows[0].pool, rows[0].speed)).or_default().push(rows));
        TallySummary {
            fit: fit.map_or(&self.fit_name, |fit| &fit.name).clone(),
            null: null(&members, |rows| z(fit, rows)),
            rating_free: null(&members, |rows| rows[0].rating_free_z),
            time_use: null(&members, |rows| rows[0].time_use_z),
            context: context(fit, &members),
            pools: pools.values().map(|members| PoolSummary::of(fit, members)).collect(),
        }
    }
}
