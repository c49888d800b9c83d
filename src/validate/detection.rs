//! How often each kind of assistance is caught, over many player-events.

use indexmap::IndexMap;
use serde::Serialize;
use statrs::statistics::Statistics;

use super::accuracy::Figure;
use super::assistance::{Assistance, Outcome};
use super::hidden_event::HiddenEvent;
use super::player_event::{PlayerEvent, of_kind};
use crate::scoring::NOTABLE_Z;
use crate::scoring::statistic::Statistic;
use crate::stats::{jackknife::share_interval, regression::Regression};

const RAW_FIGURES: [&str; 4] = ["top1", "top2", "top3", "centipawn_loss"];

#[derive(Debug, Serialize)]
pub(crate) struct Caught {
    /// The share of assisted player-events above z = 2.5.
    pub share: f64,
    pub interval: Option<[f64; 2]>,
    pub mean_z: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct CurvePoint {
    #[serde(flatten)]
    pub assistance: Assistance,
    pub caught: IndexMap<Statistic, Caught>,
    /// The share whose rating-free z is above 2.5.
    pub rating_free: Figure,
    /// The share that raise an alert within their first four games.
    pub alerted_early: Figure,
    /// For each raw figure, the share that are 2.5 standard deviations beyond the unassisted players of their rating.
    pub raw: IndexMap<&'static str, Figure>,
}

/// How often assistance from one engine is caught.
#[derive(Debug, Serialize)]
pub(crate) struct Detection {
    pub engine: String,
    /// Whether the likelihood ratios were fitted on this engine's moves, in other players' games.
    pub tests_fitted_on_it: bool,
    pub player_events: usize,
    /// The engine's moves, at random turns and at critical ones.
    pub curve: Vec<CurvePoint>,
    /// The other kinds of assistance.
    pub others: Vec<CurvePoint>,
    pub hidden_event: HiddenEvent,
}

/// The player-events that have one engine's moves, each with its outcomes.
struct Assisted<'a>(Vec<(&'a PlayerEvent, &'a [Outcome])>);

/// A raw figure, so that more is stronger play and its spread is about the same at every rating.
fn strength(figures: &[f64; 4], part: usize) -> f64 {
    if RAW_FIGURES[part] == "centipawn_loss" { -figures[part].ln_1p() } else { figures[part] }
}

impl Assisted<'_> {
    fn share(&self, value: impl Fn(&PlayerEvent, &[Outcome]) -> Option<f64>) -> Figure {
        let values = self
            .0
            .iter()
            .filter_map(|(own, outcomes)| Some((own.prediction.event.as_str(), value(own, outcomes)?)));
        Figure::share(&Vec::from_iter(values))
    }

    /// The share caught by one raw figure, with a threshold that follows the rating as the figure does.
    fn by_raw_figure(&self, kind: Assistance, part: usize) -> Figure {
        let honest = |outcomes| strength(&of_kind(outcomes, Assistance::Share(0.0)).raw[0], part);
        let points =
            Vec::from_iter(self.0.iter().map(|(own, outcomes)| (own.games[0].rating.0, honest(outcomes))));
        let Regression { intercept, slope, residual_sd, .. } = Regression::of(&points);
        self.share(|own, outcomes| {
            let threshold = intercept + slope * own.games[0].rating.0 + NOTABLE_Z * residual_sd;
            let draws = of_kind(outcomes, kind).raw.iter();
            threshold
                .is_finite()
                .then(|| draws.map(|figures| f64::from(strength(figures, part) > threshold)).mean())
        })
    }

    fn point(&self, statistics: &[Statistic], kind: Assistance) -> CurvePoint {
        let caught = |test: usize| {
            let effect = |outcomes| of_kind(outcomes, kind).by_statistic[test];
            let caught =
                self.0.iter().map(|(own, outcomes)| (&*own.prediction.event, effect(outcomes).caught));
            let caught = Vec::from_iter(caught);
            Caught {
                share: caught.iter().map(|(_, share)| share).mean(),
                interval: share_interval(&caught),
                mean_z: self.0.iter().map(|(_, outcomes)| effect(outcomes).mean_z).mean(),
            }
        };
        CurvePoint {
            assistance: kind,
            caught: statistics.iter().copied().zip((0..).map(caught)).collect(),
            rating_free: self
                .share(|_, outcomes| Some(f64::from(of_kind(outcomes, kind).rating_free_z? > NOTABLE_Z))),
            alerted_early: self.share(|_, outcomes| Some(of_kind(outcomes, kind).alerted_early)),
            raw: RAW_FIGURES.into_iter().zip((0..).map(|part| self.by_raw_figure(kind, part))).collect(),
        }
    }
}

/// Summarises detection for each engine.
pub(super) fn summarise(statistics: &[Statistic], player_events: &[&PlayerEvent]) -> Vec<Detection> {
    let mut engines: IndexMap<&String, Vec<_>> = IndexMap::new();
    for &own in player_events {
        own.outcomes
            .iter()
            .for_each(|(engine, outcomes)| engines.entry(engine).or_default().push((own, &outcomes[..])));
    }
    let detection = |(engine, assisted): (&String, Vec<_>)| {
        let assisted = Assisted(assisted);
        let (curve, others) =
            Assistance::all().map(|kind| assisted.point(statistics, kind)).partition(|point| {
                matches!(point.assistance, Assistance::Share(_) | Assistance::CriticalMoves(_))
            });
        let [false_alarms, found] = [0, 1]
            .map(|version| assisted.share(|own, _| Some(f64::from(own.in_timeline.get(engine)?[version]))));
        Detection {
            engine: engine.clone(),
            tests_fitted_on_it: player_events.iter().any(|own| own.was_fitted_on(engine)),
            player_events: assisted.0.len(),
            curve,
            others,
            hidden_event: HiddenEvent { false_alarms, found },
        }
    };
    engines.into_iter().map(detection).collect()
}
