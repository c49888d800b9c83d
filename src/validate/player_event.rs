//! One player in one event, scored by a finished fit.

use indexmap::{IndexMap, IndexSet};

use super::accuracy::RatingSample;
use super::assistance::{Assistance, Effect, Outcome, Played};
use super::diagnostics::Diagnostics;
use super::hidden_event;
use super::prediction::{PredictionScore, TurnKey, TurnScore, key};
use crate::analysis::{Side, second};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::scoring::LEAST_TURNS;
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::{Statistic, independent_sd, total_excess};
use crate::scoring::sums::GameSums;

pub(super) const FEW_GAMES: usize = 3;
pub(super) const MANY_GAMES: usize = 25;

pub(super) struct PlayerEvent {
    pub player: String,
    pub prediction: PredictionScore,
    pub by_turn: Vec<(TurnKey, TurnScore)>,
    pub uncorrected_log_loss: f64,
    pub diagnostics: Diagnostics,
    pub games: Vec<GameSums>,
    /// The year of its first game.
    year: Option<u16>,
    /// The z of each statistic, the overall z first. Empty if there are too few turns.
    pub z: IndexMap<Statistic, f64>,
    /// The classic z, computed as if turns were independent and ratings exact.
    pub textbook_z: Option<f64>,
    /// The overall z of the first few games alone.
    pub short_z: Option<f64>,
    /// The overall z of all the player's games in the year of their first event, if there are at least
    /// `MANY_GAMES`. It is set on that first event only.
    pub long_z: Option<f64>,
    pub second_z: Vec<(String, f64)>,
    pub rating_free_z: Option<f64>,
    pub time_use_z: Option<f64>,
    /// By second engine, and then by kind of assistance.
    pub outcomes: IndexMap<String, Vec<Outcome>>,
    /// By second engine: whether a timeline around this event raises the alarm, as played and as assisted.
    pub in_timeline: IndexMap<String, [bool; 2]>,
    /// The engine whose moves were used to fit q, the model of an engine's choice.
    pub assistant: Option<String>,
    pub intrinsic: Option<RatingSample>,
    pub seen: bool,
}

/// The outcome of one kind of assistance, among those of all kinds.
pub(super) fn of_kind(outcomes: &[Outcome], wanted: Assistance) -> &Outcome {
    &outcomes[Assistance::all().position(|kind| kind == wanted).expect("the kind is one of all")]
}

impl PlayerEvent {
    /// Scores each event of one rated player.
    pub fn events_of(fit: &Fit, sides: &[&Side]) -> Vec<PlayerEvent> {
        let mut events: IndexMap<String, Vec<&Side>> = IndexMap::new();
        sides.iter().for_each(|side| events.entry(side.event_key()).or_default().push(side));
        events.values().map(|sides| PlayerEvent::of(fit, sides)).collect()
    }

    /// Works out the z of every player's events, with what the other players say of their fields.
    pub fn settle(fit: &Fit, players: &mut [Vec<PlayerEvent>]) {
        let of_player = |events: &Vec<PlayerEvent>| {
            Vec::from_iter(events.iter().flat_map(|own| own.games.iter().cloned()))
        };
        let mut all = Vec::from_iter(players.iter().map(of_player));
        fit.settle_fields(&mut all);
        for (events, mut games) in players.iter_mut().zip(all) {
            let (year, mut of_year) = (events[0].year, Vec::new());
            for own in events.iter_mut() {
                let games = Vec::from_iter(games.drain(..own.games.len()));
                own.z = fit
                    .statistics()
                    .filter_map(|own| Some((own.statistic, own.z_if_enough(&games)?)))
                    .collect();
                own.short_z = games.get(..FEW_GAMES).and_then(|games| fit.overall().z_if_enough(games));
                of_year.extend(games.into_iter().filter(|_| own.year == year));
            }
            events[0].long_z = fit.overall().z_if_enough(&of_year).filter(|_| of_year.len() >= MANY_GAMES);
        }
    }

    fn of(fit: &Fit, sides: &[&Side]) -> PlayerEvent {
        let (predictor, mut uncorrected_log_loss, mut diagnostics) =
            (fit.predictor(), 0.0, Diagnostics::default());
        let (likelihood, mut scored) = (RatingLikelihood::new(fit, sides), Vec::new());
        let rated =
            likelihood.games.iter().filter_map(|(side, forecasts)| Some((forecasts, fit.standard_of(side)?)));
        for (forecasts, standard) in rated {
            let side = ScoredSide::new(predictor, forecasts, standard);
            for ((turn, forecast), scored) in forecasts.turns.iter().zip(&side.turns) {
                uncorrected_log_loss -= forecast.uncorrected(standard.rating)[turn.played].ln();
                diagnostics.add(turn, &scored.p, predictor.model.scale());
            }
            scored.push(side);
        }
        let games: Vec<GameSums> = scored.iter().map(GameSums::of).collect();
        let has_z = fit.overall().z_if_enough(&games).is_some();
        let classic = Statistic::Classic.terms(&games);
        let textbook_z = total_excess(&classic) / independent_sd(&classic);
        let second_z = second::names(sides.iter().copied()).into_iter().filter_map(|engine| {
            let (chances, variance) = fit.chances(&scored, engine)?;
            let terms = chances.terms(&games);
            let enough = terms.iter().map(|term| term.turns).sum::<f64>() >= LEAST_TURNS as f64;
            enough.then(|| (engine.to_owned(), variance.z(&terms)))
        });
        let sample = |likelihood: &RatingLikelihood<'_>| RatingSample::of(fit, sides, likelihood);
        let intrinsic = likelihood.if_untimed(sample).unwrap_or_else(|| sample(&likelihood));
        let at_own_strength = likelihood.rating().and_then(|own| likelihood.at_own_strength(own.rating));
        PlayerEvent {
            player: sides[0].player_key(),
            prediction: PredictionScore::of(
                sides,
                scored.iter().flat_map(|side| &side.turns).map(|scored| (scored.turn, &scored.p)),
            ),
            by_turn: Vec::from_iter(sides.iter().zip(&scored).flat_map(|(side, scored)| {
                scored.turns.iter().map(move |own| (key(side, own.turn), TurnScore::of(own.turn, &own.p)))
            })),
            uncorrected_log_loss,
            diagnostics,
            textbook_z: has_z.then_some(textbook_z),
            short_z: None,
            long_z: None,
            second_z: second_z.collect(),
            outcomes: if has_z {
                Played { fit, sides, scored: &scored, games: &games }.outcomes()
            } else {
                IndexMap::new()
            },
            in_timeline: IndexMap::new(),
            rating_free_z: at_own_strength.as_ref().and_then(|own| own.rating_free_z),
            time_use_z: at_own_strength.and_then(|own| own.time_use_z(fit)),
            z: IndexMap::new(),
            intrinsic,
            assistant: fit.engine_moves.as_ref().map(|model| model.engine.clone()),
            seen: sides.iter().any(|side| fit.provenance.has_seen(side)),
            games,
            year: sides[0].game.date().map(|date| date.year()),
        }
    }

    /// Tries each player-event that has a second engine's moves within a timeline.
    pub fn try_in_timelines(
        fit: &Fit,
        players: &mut [Vec<PlayerEvent>],
        cancel: &Cancel,
    ) -> Result<(), Cancelled> {
        let all = players.iter().flatten().flat_map(|own| own.outcomes.keys().cloned());
        for engine in IndexSet::<String>::from_iter(all) {
            let kinds = [0.0, hidden_event::SHARE].map(Assistance::Share);
            let assisted = players.iter().flatten().filter_map(|own| own.outcomes.get(&engine));
            let events =
                Vec::from_iter(assisted.map(|outcomes| kinds.map(|kind| &of_kind(outcomes, kind).games[..])));
            let trials = hidden_event::trials(fit, &events, cancel)?;
            for (own, trial) in
                players.iter_mut().flatten().filter(|own| own.outcomes.contains_key(&engine)).zip(trials)
            {
                own.in_timeline.insert(engine.clone(), trial);
            }
        }
        Ok(())
    }

    pub fn result(&self) -> EventResult {
        let fitted = self
            .outcomes
            .iter()
            .find(|(engine, _)| self.was_fitted_on(engine))
            .or(self.outcomes.first())
            .map(|(_, own)| own);
        EventResult {
            player: self.player.clone(),
            event: self.prediction.event.clone(),
            turns: self.prediction.turns,
            log_loss: self.prediction.log_loss,
            z: self.overall_z(),
            assisted: fitted.map(|outcomes| of_kind(outcomes, Assistance::Share(0.4)).by_statistic[0]),
        }
    }

    /// Whether q learnt from this second engine's moves.
    pub fn was_fitted_on(&self, engine: &str) -> bool {
        self.assistant
            .as_ref()
            .is_some_and(|teachers| teachers.split(" and ").any(|teacher| teacher == engine))
    }

    pub fn overall_z(&self) -> Option<f64> {
        self.z.first().map(|(_, z)| *z)
    }
}

/// One player in one event, for paired comparisons.
#[derive(Debug)]
pub(crate) struct EventResult {
    pub player: String,
    pub event: String,
    pub turns: usize,
    /// The log-loss, summed over the turns.
    pub log_loss: f64,
    pub z: Option<f64>,
    /// With 40% of the moves from a second engine: the one that the tests were fitted on, if it is there.
    pub assisted: Option<Effect>,
}
