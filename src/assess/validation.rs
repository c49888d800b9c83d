//! How well a fit predicts players that it was not made on, and whether their z is standard normal.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::assessment::LEAST_TURNS;
use super::diagnostics::{Diagnostics, Falloff, Tally};
use super::folds;
use super::null::{Null, interval};
use crate::analysis::sample::{BAND_NAMES, band};
use crate::analysis::{Judge, Rules, Side};
use crate::fit::correction::LAST_EARLY_MOVE;
use crate::fit::evidence::{Evidence, Statistic};
use crate::fit::predictor::Predictor;
use crate::fit::{Fit, FitError, Method, rated};
use crate::model::Model;
use crate::model::scores::Test;

const FEW_GAMES: usize = 3;
const MANY_GAMES: usize = 25;

/// How a model did on one player.
#[derive(Default)]
pub(super) struct Trial {
    pub event: String,
    rating: f64,
    pub turns: usize,
    pub log_loss: f64,
    uncorrected_log_loss: f64,
    pub top1: usize,
    /// Engine matches up to move 40, and after it.
    pub matches: [Tally; 2],
    games: Vec<Evidence>,
    diagnostics: Diagnostics,
}

impl Trial {
    /// `with_evidence` adds what z-scores need, which triples the work for a model of the talk.
    pub fn of(predictor: &Predictor, sides: &[&Side], with_evidence: bool) -> Trial {
        let mut trial = Trial {
            event: sides[0].event_key(),
            rating: sides[0].rating.unwrap_or_default(),
            ..Trial::default()
        };
        for (side, rating) in sides.iter().filter_map(|side| Some((side, side.rating?))) {
            let mut evidence = Evidence { rating, ..Evidence::default() };
            for turn in &side.turns {
                let forecast = predictor.forecast(&turn.situation);
                let p = forecast.at(rating);
                trial.turns += 1;
                trial.log_loss -= p[turn.played].ln();
                // Of equally likely moves, the first in the engine's order is the model's choice.
                trial.top1 +=
                    usize::from((0..p.len()).min_by(|&a, &b| p[b].total_cmp(&p[a])) == Some(turn.played));
                trial.matches[usize::from(forecast.move_number > LAST_EARLY_MOVE)]
                    .add(p[0], f64::from(turn.played == 0));
                if with_evidence {
                    trial.uncorrected_log_loss -= forecast.uncorrected(rating)[turn.played].ln();
                    trial.diagnostics.add(turn, &p, predictor.scale());
                    evidence.add(&forecast, turn.played);
                }
            }
            trial.games.push(evidence);
        }
        trial
    }
}

/// The ratio of two sums over players, and its interval.
pub(super) fn rate<T>(trials: &[T], parts: impl Fn(&T) -> (&str, (f64, f64))) -> (f64, Option<[f64; 2]>) {
    let ratio = |parts: &[(f64, f64)]| {
        parts.iter().map(|part| part.0).sum::<f64>() / parts.iter().map(|part| part.1).sum::<f64>()
    };
    let items: Vec<_> = trials.iter().map(parts).collect();
    (ratio(&items.iter().map(|item| item.1).collect::<Vec<_>>()), interval(&items, ratio))
}

/// A trial under a finished fit.
struct Scored {
    trial: Trial,
    /// The headline z, each test's z, and the headline's textbook z; `None` with too few turns.
    z: Option<Vec<f64>>,
    /// The headline z of the first few games alone.
    short_z: Option<f64>,
    seen: bool,
    tests: &'static [Test],
}

impl Scored {
    fn of(fit: &Fit, sides: &[&Side]) -> Scored {
        let trial = Trial::of(&fit.predictor, sides, true);
        let statistics = [Statistic::Headline].into_iter().chain(Test::ALL.map(Statistic::Test));
        let mut z: Vec<f64> =
            statistics.map(|statistic| fit.noise(statistic).z(&statistic.terms(&trial.games))).collect();
        let terms = Statistic::Headline.terms(&trial.games);
        z.push(
            terms.iter().map(|term| term.excess).sum::<f64>()
                / terms.iter().map(|term| term.variance).sum::<f64>().sqrt(),
        );
        let short = &trial.games[..trial.games.len().min(FEW_GAMES)];
        let enough =
            short.len() == FEW_GAMES && short.iter().map(|game| game.turns).sum::<usize>() >= LEAST_TURNS;
        Scored {
            short_z: enough.then(|| fit.noise(Statistic::Headline).z(&Statistic::Headline.terms(short))),
            z: (trial.turns >= LEAST_TURNS).then_some(z),
            seen: sides.iter().any(|side| fit.has_seen(side)),
            tests: fit.predictor.tests(),
            trial,
        }
    }
}

/// Expected against actual engine matches, as shares of a group's turns.
#[derive(Serialize)]
pub(crate) struct MatchRate {
    pub group: String,
    pub turns: usize,
    pub expected: f64,
    pub actual: f64,
    /// Of expected less actual.
    pub bias_interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Validation {
    pub model: String,
    pub fit: Option<String>,
    pub folds: Option<usize>,
    pub players: usize,
    /// Players whom, or whose event, the fit was made on. With folds there are none.
    pub seen_players: usize,
    pub turns: usize,
    pub log_loss: f64,
    pub log_loss_interval: Option<[f64; 2]>,
    pub uncorrected_log_loss: f64,
    pub top1: f64,
    pub top1_interval: Option<[f64; 2]>,
    pub match_rates: Vec<MatchRate>,
    pub null: Null,
    /// The same, had turns been independent and ratings exact.
    pub null_textbook: Null,
    /// If some players are seen, the others alone.
    pub null_unseen: Option<Null>,
    pub null_by_band: IndexMap<&'static str, Null>,
    pub null_by_games: IndexMap<String, Null>,
    pub null_by_test: IndexMap<Test, Null>,
    pub falloff: Vec<Falloff>,
    #[serde(skip)]
    pub diagnostics: Diagnostics,
    #[serde(skip)]
    pub z_scores: Vec<f64>,
}

impl Validation {
    /// Scores every rated player with a finished fit.
    pub fn of_fit(fit: &Fit, sides: &[Side]) -> Result<Validation, FitError> {
        let players = rated(sides);
        if players.is_empty() {
            return Err(FitError::TooLittle("no named, rated player has turns that count".to_owned()));
        }
        let scored: Vec<Scored> = players.par_iter().map(|sides| Scored::of(fit, sides)).collect();
        Ok(Validation {
            fit: Some(fit.name.clone()),
            ..Validation::summarise(&fit.predictor.definition(), &scored)
        })
    }

    /// Scores every rated player with a fit that is made afresh without them and their events.
    /// `progress` hears how many of how many folds are done.
    pub fn in_folds(
        (model, method): (&Model, Method),
        sides: &[Side],
        (judge, rules): (&Judge, &Rules),
        count: usize,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Validation, FitError> {
        let (players, mut scored) = (rated(sides), Vec::new());
        for (done, fold) in folds::split(&players, count)?.iter().enumerate() {
            progress(done, count);
            let fit = Fit::calibrate(model, method, fold.training.iter().copied(), judge, rules)?;
            scored.par_extend(fold.held_out.par_iter().map(|sides| Scored::of(&fit, sides)));
        }
        Ok(Validation { folds: Some(count), ..Validation::summarise(model, &scored) })
    }

    fn summarise(model: &Model, scored: &[Scored]) -> Validation {
        let trials: Vec<&Trial> = scored.iter().map(|scored| &scored.trial).collect();
        let per_turn = |value: fn(&Trial) -> f64| {
            rate(&trials, |trial| (&trial.event, (value(trial), trial.turns as f64)))
        };
        let null = |index: usize, keep: &dyn Fn(&Scored) -> bool| {
            let kept = scored.iter().filter(|scored| keep(scored));
            Null::of(
                &kept
                    .filter_map(|scored| Some((scored.trial.event.as_str(), scored.z.as_ref()?[index])))
                    .collect::<Vec<_>>(),
            )
        };
        let ((log_loss, log_loss_interval), (top1, top1_interval)) =
            (per_turn(|trial| trial.log_loss), per_turn(|trial| trial.top1 as f64));
        let diagnostics =
            trials.iter().fold(Diagnostics::default(), |sum, trial| sum.merge(&trial.diagnostics));
        let short: Vec<_> =
            scored.iter().filter_map(|scored| Some((scored.trial.event.as_str(), scored.short_z?))).collect();
        let seen_players = scored.iter().filter(|scored| scored.seen).count();
        Validation {
            model: model.to_string(),
            fit: None,
            folds: None,
            players: trials.len(),
            seen_players,
            turns: trials.iter().map(|trial| trial.turns).sum(),
            log_loss,
            log_loss_interval,
            uncorrected_log_loss: per_turn(|trial| trial.uncorrected_log_loss).0,
            top1,
            top1_interval,
            match_rates: match_rates(&trials),
            null: null(0, &|_| true),
            null_textbook: null(1 + Test::ALL.len(), &|_| true),
            null_unseen: (seen_players > 0).then(|| null(0, &|scored| !scored.seen)),
            null_by_band: BAND_NAMES
                .into_iter()
                .zip(0..)
                .map(|(name, index)| (name, null(0, &|scored| band(scored.trial.rating) == index)))
                .collect(),
            null_by_games: IndexMap::from([
                (format!("first {FEW_GAMES} games"), Null::of(&short)),
                (
                    format!("{MANY_GAMES} games or more"),
                    null(0, &|scored| scored.trial.games.len() >= MANY_GAMES),
                ),
            ]),
            null_by_test: scored[0]
                .tests
                .iter()
                .copied()
                .zip(1..)
                .map(|(test, index)| (test, null(index, &|_| true)))
                .collect(),
            falloff: diagnostics.falloff(),
            diagnostics,
            z_scores: scored.iter().filter_map(|scored| Some(scored.z.as_ref()?[0])).collect(),
        }
    }
}

/// Over all turns, then by rating band, then by phase.
pub(super) fn match_rates(trials: &[&Trial]) -> Vec<MatchRate> {
    let row = |group: String, pick: &dyn Fn(&Trial) -> Tally| {
        let total = Tally::total(trials.iter().map(|trial| pick(trial)));
        let (expected, actual) = total.means()?;
        let parts: Vec<(&str, Tally)> = trials
            .iter()
            .map(|trial| (trial.event.as_str(), pick(trial)))
            .filter(|(_, tally)| tally.count > 0)
            .collect();
        let (_, bias_interval) =
            rate(&parts, |(event, tally)| (event, (tally.expected - tally.actual, tally.count as f64)));
        Some(MatchRate { group, turns: total.count, expected, actual, bias_interval })
    };
    let whole = |trial: &Trial| Tally::total(trial.matches);
    let mut rows = vec![row("all".to_owned(), &whole)];
    for (index, name) in BAND_NAMES.into_iter().enumerate() {
        rows.push(row(name.to_owned(), &|trial| {
            if band(trial.rating) == index { whole(trial) } else { Tally::default() }
        }));
    }
    rows.push(row(format!("up to move {LAST_EARLY_MOVE}"), &|trial| trial.matches[0]));
    rows.push(row(format!("after move {LAST_EARLY_MOVE}"), &|trial| trial.matches[1]));
    rows.into_iter().flatten().collect()
}
