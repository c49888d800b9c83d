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
use crate::scoring::NOTABLE_Z;
use crate::scoring::looks::alert_boundary;
use crate::scoring::sums::GameSums;
use crate::stats::{finite, regression::Regression};
use crate::validate::NullSummary;
use crate::validate::accuracy::Figure;

/// With fewer player-events, a table says too little of results and of single games.
const LEAST_FOR_CONTEXT: usize = 100;
const SEVERAL_EVENTS: usize = 3;

/// Intervals are 95%, from a jackknife by event or, online, by player.
#[derive(Serialize)]
pub(crate) struct TallySummary {
    pub fit: String,
    /// The overall z of all its player-events.
    pub null: NullSummary,
    pub rating_free: NullSummary,
    pub time_use: NullSummary,
    /// The overall z of all the games of each player who has three events or more.
    pub over_events: Option<NullSummary>,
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

/// One player-event.
#[derive(Clone, Copy)]
struct Member<'a> {
    rows: &'a [Row],
    /// Their sums, with what the table's other players say of the field. Empty if they do not give z.
    sums: &'a [GameSums],
    z: Option<f64>,
}

/// The z of all the games of each player who has enough events, with the player's number.
fn over_events(fit: &Fit, members: &[Member<'_>]) -> NullSummary {
    let mut players: BTreeMap<_, Vec<&[GameSums]>> = BTreeMap::new();
    members
        .iter()
        .filter(|own| own.z.is_some())
        .for_each(|own| players.entry(own.rows[0].player).or_default().push(own.sums));
    players.retain(|_, events| events.len() >= SEVERAL_EVENTS);
    let scores = Vec::from_iter(players.iter().filter_map(|(player, events)| {
        Some((format!("{player:?}"), fit.overall().z_if_enough(&events.concat())?))
    }));
    NullSummary::of(&Vec::from_iter(scores.iter().map(|(player, z)| (player.as_str(), *z))))
}

fn null(members: &[Member<'_>], z: impl Fn(Member<'_>) -> Option<f64>) -> NullSummary {
    let scores =
        Vec::from_iter(members.iter().filter_map(|&own| Some((own.rows[0].event.to_string(), z(own)?))));
    NullSummary::of(&Vec::from_iter(scores.iter().map(|(event, z)| (event.as_str(), *z))))
}

/// The share of the player-events with a z whose z so far ever passes a `boundary`, which goes by the turns so far.
fn ever_above(members: &[Member<'_>], boundary: fn(usize) -> f64) -> Figure {
    let passes = |Member { rows, .. }: &Member<'_>| {
        let turns = |index: usize| rows[..=index].iter().map(|row| row.turns).sum();
        let looks =
            rows.iter().enumerate().filter_map(|(index, row)| Some(row.z_so_far? > boundary(turns(index))));
        Some((rows[0].event, f64::from(looks.max()?)))
    };
    Figure::share(&Vec::from_iter(members.iter().filter_map(passes)))
}

/// What the results say of z, and how single games score.
fn context(members: &[Member<'_>]) -> Option<Context> {
    let pair = |Member { rows, z, .. }: &Member<'_>| {
        performance(&Vec::from_iter(rows.iter().filter_map(|row| row.points))).zip(*z)
    };
    let pairs = Vec::from_iter(members.iter().filter_map(pair));
    let mut alone = Vec::from_iter(members.iter().flat_map(|own| own.rows).filter_map(|row| row.z_alone));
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
    let total = |rows: &[Row]| rows.iter().filter_map(&parts).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
    Figure::ratio(&Vec::from_iter(
        members.iter().filter_map(|Member { rows, .. }| Some((rows[0].event.to_string(), total(rows)?))),
    ))
}

impl PoolSummary {
    fn of(members: &[Member<'_>]) -> PoolSummary {
        let baselines = BTreeSet::from_iter(
            members.iter().flat_map(|own| own.rows).filter_map(|row| row.baseline.as_ref()),
        );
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
        let in_band = |band| null(members, |own| own.z.filter(|_| own.rows[0].band == band));
        PoolSummary {
            speed: members[0].rows[0].speed,
            pool: members[0].rows[0].pool,
            null: null(members, |own| own.z),
            rating_free: null(members, |own| own.rows[0].rating_free_z),
            time_use: null(members, |own| own.rows[0].time_use_z),
            context: context(members),
            alerted: ever_above(members, alert_boundary),
            ever_above_2_5: ever_above(members, |_| NOTABLE_Z),
            null_by_band: BAND_NAMES.into_iter().zip((0..).map(in_band)).collect(),
            intrinsic_error: ratio(members, |row| Some((row.intrinsic_error?.abs(), 1.0))),
            baselines: baselines.into_iter().map(against).collect(),
        }
    }
}

impl TallySummary {
    /// The part that a fit carries, with the record of detection that it has.
    pub fn track_record(self, fit: &Fit) -> TrackRecord {
        let record =
            |PoolSummary { speed, pool, null, context, .. }| PoolRecord { speed, pool, null, context };
        let detection = fit.validation.as_ref().and_then(|own| own.detection.clone());
        TrackRecord { null: self.null, pools: self.pools.into_iter().map(record).collect(), detection }
    }
}

impl Tally {
    /// Sums up the table, or one `sample` of it. `fit` must be the table's own. Without it, or if
    /// its z is not the engine score's, each z is the one that the rows record.
    pub fn summary(&self, fit: Option<&Fit>, sample: Option<&str>) -> TallySummary {
        let recomputing = fit.filter(|fit| fit.variances.ratios.is_some());
        let sums = |rows: &[Row]| Vec::from_iter(rows.iter().filter_map(|row| Some(row.sums(recomputing?))));
        let mut sums = Vec::from_iter(self.members().map(sums));
        recomputing.into_iter().for_each(|fit| fit.settle_fields(&mut sums));
        let members = self.members().zip(&sums).map(|(rows, sums)| {
            let z = recomputing.map_or(rows[rows.len() - 1].z_so_far, |fit| fit.overall().z_if_enough(sums));
            Member { rows, sums, z }
        });
        let members =
            Vec::from_iter(members.filter(|own| sample.is_none_or(|sample| own.rows[0].sample == sample)));
        let mut pools: BTreeMap<_, Vec<Member<'_>>> = BTreeMap::new();
        members
            .iter()
            .for_each(|&own| pools.entry((own.rows[0].pool, own.rows[0].speed)).or_default().push(own));
        TallySummary {
            fit: fit.map_or(&self.fit_name, |fit| &fit.name).clone(),
            null: null(&members, |own| own.z),
            rating_free: null(&members, |own| own.rows[0].rating_free_z),
            time_use: null(&members, |own| own.rows[0].time_use_z),
            over_events: recomputing.map(|fit| over_events(fit, &members)).filter(|null| null.players > 0),
            context: context(&members),
            pools: pools.values().map(|members| PoolSummary::of(members)).collect(),
        }
    }
}
