//! Validates a fit on players that it was not made on: whether their z is standard normal, and how much
//! assistance it would catch.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::accuracy::Accuracy;
use super::detection::{self, Detection};
use super::diagnostics::{Diagnostics, Falloff};
use super::outside::{Comparison, OutsideModel};
use super::player_event::{EventResult, FEW_GAMES, MANY_GAMES, PlayerEvent};
use super::prediction::{MatchRate, TurnKey, TurnScore, match_rates};
use super::real_engines::RealEngines;
use super::{NullSummary, folds};
use crate::analysis::sample::{BAND_NAMES, band};
use crate::analysis::{Analysed, Rules, Side, searcher::Progress};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::{Calibration, Fit, FitError, rated_players};
use crate::model::Model;
use crate::parallel::Parallel;
use crate::scoring::statistic::Statistic;
use crate::stats::jackknife::clustered_ratio;

fn score(fit: &Fit, players: &[Vec<&Side>], cancel: &Cancel) -> Result<Vec<Vec<PlayerEvent>>, Cancelled> {
    let mut scored =
        players.iter().try_par_map(|sides| cancel.check().map(|()| PlayerEvent::events_of(fit, sides)))?;
    PlayerEvent::settle(fit, &mut scored);
    PlayerEvent::try_in_timelines(fit, &mut scored, cancel)?;
    Ok(scored)
}

/// How a fit or a model does on real players. Intervals are 95%, from a jackknife by event.
///
/// Serialised, it has further figures: those of `touchstone validate --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// The model.
    pub model: String,
    /// The name of the fit, if a finished one was tested.
    pub fit: Option<String>,
    /// The number of folds, if the model was refitted.
    pub folds: Option<usize>,
    /// How many players were scored.
    pub players: usize,
    /// How many player-events were scored: a player counts once for each event. Each gives one z.
    pub player_events: usize,
    /// How many players are in the fit's data, or in one of its events. With folds there are none.
    pub seen_players: usize,
    /// How many turns were scored.
    pub turns: usize,
    /// The mean of −ln p of the moves played.
    pub log_loss: f64,
    /// The interval of the log-loss.
    pub log_loss_interval: Option<[f64; 2]>,
    pub(crate) uncorrected_log_loss: f64,
    /// The share of turns at which the model's likeliest move was played.
    pub top1: f64,
    /// The interval of `top1`.
    pub top1_interval: Option<[f64; 2]>,
    pub(crate) match_rates: Vec<MatchRate>,
    /// How the overall z is distributed.
    pub null: NullSummary,
    /// The distribution of the classic z, computed as if turns were independent and ratings exact.
    pub(crate) null_textbook: NullSummary,
    /// The distribution of the overall z among the unseen players alone, if some players are seen.
    pub(crate) null_unseen: Option<NullSummary>,
    pub(crate) null_rating_free: NullSummary,
    pub(crate) null_time_use: NullSummary,
    pub(crate) null_by_band: IndexMap<&'static str, NullSummary>,
    pub(crate) null_by_games: IndexMap<String, NullSummary>,
    pub(crate) null_by_test: IndexMap<Statistic, NullSummary>,
    pub(crate) null_by_second_engine: IndexMap<String, NullSummary>,
    pub(crate) detection: Vec<Detection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) real_engines: Option<RealEngines>,
    pub(crate) intrinsic: Accuracy,
    pub(crate) falloff: Vec<Falloff>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) outside: Vec<Comparison>,
    #[serde(skip)]
    by_turn: Vec<(TurnKey, TurnScore)>,
    #[serde(skip)]
    pub(crate) diagnostics: Diagnostics,
    #[serde(skip)]
    pub(crate) z_scores: Vec<f64>,
    #[serde(skip)]
    pub(crate) by_event: Vec<EventResult>,
}

impl Validation {
    /// Scores every rated player with a finished fit.
    pub(crate) fn of_fit(
        fit: &Fit,
        games: &Analysed,
        rules: &Rules,
        cancel: &Cancel,
    ) -> Result<Validation, FitError> {
        let score = |sides: Vec<Side>| {
            let own = cancel.check().map(|()| rated_players(&sides).pop());
            own.map(|own| own.map(|own| (own[0].place(), PlayerEvent::events_of(fit, &own)))).transpose()
        };
        let mut scored =
            games.each_player(rules, score).into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
        if scored.is_empty() {
            return Err(FitError::TooLittle("no named, rated player has turns that count".to_owned()));
        }
        scored.sort_by_key(|(place, _)| *place);
        let mut scored = Vec::from_iter(scored.into_iter().map(|(_, events)| events));
        PlayerEvent::settle(fit, &mut scored);
        PlayerEvent::try_in_timelines(fit, &mut scored, cancel)?;
        Ok(Validation {
            fit: Some(fit.name.clone()),
            ..Validation::summarise(&fit.trained.definition(), &scored)
        })
    }

    /// Scores every rated player with a fit that is made afresh without them and their events.
    /// Games of a speed and pool that its rating map lacks are left out, as they are in the calibration.
    /// `progress` is called with the number of folds done and the total.
    pub(crate) fn in_folds(
        calibration: &Calibration<'_>,
        sides: &[Side],
        count: usize,
        progress: Progress<'_>,
    ) -> Result<Validation, FitError> {
        let (players, mut scored) = (rated_players(sides), Vec::new());

        for (done, fold) in folds::split(&players, count)?.iter().enumerate() {
            progress(done, count);
            let background = &fold.unrelated(calibration.background);
            let fit = Calibration { background, ..*calibration }.fit(fold.training.iter().copied())?;
            let is_mapped = |side: &&Side| fit.rating_map.pool_of(&side.game).is_some();
            let held_out = rated_players(fold.held_out.iter().copied().flatten().copied().filter(is_mapped));
            scored.extend(score(&fit, &held_out, calibration.cancel)?);
        }
        Ok(Validation { folds: Some(count), ..Validation::summarise(calibration.model, &scored) })
    }

    /// Sets these models beside the one that was validated on the `sides`.
    pub(crate) fn compare_with(&mut self, models: &[OutsideModel], sides: &[Side]) {
        let by_turn = std::mem::take(&mut self.by_turn);
        if !models.is_empty() {
            let own = by_turn.into_iter().collect();
            self.outside = models.iter().map(|model| model.compare(sides, &own)).collect();
        }
    }

    fn summarise(model: &Model, players: &[Vec<PlayerEvent>]) -> Validation {
        let scored: Vec<&PlayerEvent> = players.iter().flatten().collect();
        let per_turn = |value: fn(&PlayerEvent) -> f64| {
            clustered_ratio(&scored, |scored| {
                (&scored.prediction.event, (value(scored), scored.prediction.turns as f64))
            })
        };
        let null = |z: &dyn Fn(&PlayerEvent) -> Option<f64>| {
            let scores =
                scored.iter().filter_map(|scored| Some((scored.prediction.event.as_str(), z(scored)?)));
            NullSummary::of(&scores.collect::<Vec<_>>())
        };
        let (log_loss, log_loss_interval) = per_turn(|scored| scored.prediction.log_loss);
        let (top1, top1_interval) = per_turn(|scored| scored.prediction.top1 as f64);
        let diagnostics =
            scored.iter().fold(Diagnostics::default(), |sum, scored| sum.merge(&scored.diagnostics));
        let seen_players = players.iter().filter(|events| events.iter().any(|scored| scored.seen)).count();
        let statistics: Vec<Statistic> = scored
            .iter()
            .find(|scored| !scored.z.is_empty())
            .iter()
            .flat_map(|scored| scored.z.keys().copied())
            .collect();
        let in_band =
            |index| null(&|scored| scored.overall_z().filter(|_| band(scored.prediction.rating) == index));
        let second_z = |engine: &str| {
            null(&|scored| scored.second_z.iter().find(|(name, _)| name == engine).map(|(_, z)| *z))
        };
        let engines: BTreeSet<&String> =
            scored.iter().flat_map(|scored| &scored.second_z).map(|(name, _)| name).collect();
        let samples: Vec<_> = scored
            .iter()
            .filter_map(|scored| Some((scored.prediction.event.as_str(), scored.intrinsic?)))
            .collect();
        Validation {
            model: model.to_string(),
            fit: None,
            folds: None,
            players: players.len(),
            player_events: scored.len(),
            seen_players,
            turns: scored.iter().map(|scored| scored.prediction.turns).sum(),
            log_loss,
            log_loss_interval,
            uncorrected_log_loss: per_turn(|scored| scored.uncorrected_log_loss).0,
            top1,
            top1_interval,
            match_rates: match_rates(&scored.iter().map(|scored| &scored.prediction).collect::<Vec<_>>()),
            null: null(&PlayerEvent::overall_z),
            null_textbook: null(&|scored| scored.textbook_z),
            null_unseen: (seen_players > 0)
                .then(|| null(&|scored| scored.overall_z().filter(|_| !scored.seen))),
            null_rating_free: null(&|scored| scored.rating_free_z),
            null_time_use: null(&|scored| scored.time_use_z),
            null_by_band: BAND_NAMES.into_iter().zip((0..).map(in_band)).collect(),
            null_by_games: IndexMap::from([
                (format!("first {FEW_GAMES} games"), null(&|scored| scored.short_z)),
                (format!("{MANY_GAMES} games or more"), null(&|scored| scored.long_z)),
            ]),
            null_by_test: statistics
                .iter()
                .skip(1)
                .map(|statistic| (*statistic, null(&|scored| scored.z.get(statistic).copied())))
                .collect(),
            null_by_second_engine: engines
                .into_iter()
                .map(|engine| (engine.clone(), second_z(engine)))
                .collect(),
            detection: detection::summarise(&statistics, &scored),
            real_engines: None,
            intrinsic: Accuracy::of(&samples),
            falloff: diagnostics.falloff(),
            outside: Vec::new(),
            by_turn: scored.iter().flat_map(|scored| &scored.by_turn).copied().collect(),
            diagnostics,
            by_event: scored.iter().map(|scored| scored.result()).collect(),
            z_scores: scored.iter().filter_map(|scored| scored.overall_z()).collect(),
        }
    }
}
