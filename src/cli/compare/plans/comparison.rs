//! What a cheaper or a more expensive plan changes, on the same turns of the same players.

use std::collections::HashMap;

use serde::Serialize;

use crate::engine::Plan;
use crate::stats::jackknife::clustered_ratio;
use crate::validate::assistance::Effect;
use crate::validate::{NullSummary, Validation, player_event::EventResult};

#[derive(Serialize)]
pub(crate) struct PlanResult {
    pub plan: String,
    /// About how much engine time it takes, as a multiple of the first plan's.
    pub cost: f64,
    pub log_loss: f64,
    /// This plan's log-loss minus the first plan's.
    pub log_loss_change: f64,
    pub log_loss_change_interval: Option<[f64; 2]>,
    /// The mean overall z with 40% of the moves from a second engine, if the input has one.
    pub assisted_z: Option<f64>,
    /// That mean divided by the first plan's.
    pub assisted_z_ratio: Option<f64>,
    pub assisted_z_ratio_interval: Option<[f64; 2]>,
    /// The share of those assisted players who score above z = 2.5.
    pub caught: Option<f64>,
    pub null: NullSummary,
}

#[derive(Serialize)]
pub(crate) struct PlanComparison {
    pub player_events: usize,
    /// The turns that the first plan counts.
    pub counted_turns: usize,
    /// How many of the counted turns every plan has values for.
    pub turns: usize,
    pub plans: Vec<PlanResult>,
}

impl PlanComparison {
    /// Compares the plans, given each one's validation on the paired turns.
    /// `plans` must not be empty.
    pub fn of(plans: &[(&Plan, Validation)], counted_turns: usize) -> PlanComparison {
        let first = &plans[0].1;
        let bases: HashMap<_, _> =
            first.by_event.iter().map(|base| ((&base.player, &base.event), base)).collect();
        let result = |(plan, own): &(&Plan, Validation)| {
            let pairs: Vec<(&EventResult, &EventResult)> = own
                .by_event
                .iter()
                .filter_map(|own| Some((own, *bases.get(&(&own.player, &own.event))?)))
                .collect();
            let (log_loss_change, log_loss_change_interval) = clustered_ratio(&pairs, |(own, base)| {
                (&own.event, (own.log_loss - base.log_loss, own.turns as f64))
            });
            let assisted: Vec<_> = pairs
                .iter()
                .filter_map(|(own, base)| Some((&own.event, own.assisted?, base.assisted?)))
                .collect();
            let mean = |part: fn(&Effect) -> f64| {
                let total: f64 = assisted.iter().map(|(_, own, _)| part(own)).sum();
                (!assisted.is_empty()).then(|| total / assisted.len() as f64)
            };
            let (ratio, interval) =
                clustered_ratio(&assisted, |(event, own, base)| (event, (own.mean_z, base.mean_z)));
            PlanResult {
                plan: plan.name().to_owned(),
                cost: plan.cost() / plans[0].0.cost(),
                log_loss: own.log_loss,
                log_loss_change,
                log_loss_change_interval,
                assisted_z: mean(|own| own.mean_z),
                assisted_z_ratio: Some(ratio).filter(|ratio| ratio.is_finite()),
                assisted_z_ratio_interval: interval,
                caught: mean(|own| own.caught),
                null: own.null.clone(),
            }
        };
        PlanComparison {
            player_events: first.player_events,
            counted_turns,
            turns: first.turns,
            plans: plans.iter().map(result).collect(),
        }
    }
}
