//! A fit: a model of play at every rating, corrected and with error bars, for one engine and plan.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::correction::Correction;
use super::evidence::{Evidence, Statistic};
use super::noise::Noise;
use super::predictor::Predictor;
use super::{FitError, Method};
use crate::analysis::{Judge, Rules, Side, Situation};
use crate::games::{Pace, name, pool::Pool, source::Digest};
use crate::model::Model;
use crate::model::scores::{TESTS, Test};

const LEAST_PLAYERS: usize = 4;
const LEAST_TURNS: usize = 200;
/// A few tiebreaks among classical games do a calibration no harm; a mixed collection does.
const MOST_OF_OTHER_PACE: f64 = 0.05;

/// What a player of each rating is expected to do, and how much real players vary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) judge: Judge,
    pub(crate) rules: Rules,
    pub(crate) pace: Pace,
    #[serde(default)]
    pub(crate) pool: Pool,
    /// The ratings that it speaks for: those that it was fitted on, widened to whole hundreds.
    pub(crate) ratings: [f64; 2],
    pub(crate) provenance: Provenance,
    /// The figures of `validate`, if they were measured.
    pub(crate) validation: Option<serde_json::Value>,
    pub(crate) noise: Noises,
    #[serde(flatten)]
    pub(crate) predictor: Predictor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Noises {
    pub headline: Noise,
    pub tests: [Noise; TESTS],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    pub program: String,
    /// The model's name or file.
    pub model: String,
    pub inputs: Vec<Digest>,
    pub players: usize,
    pub events: usize,
    pub games: usize,
    pub turns: usize,
    /// Digests of the players and events, so that `validate` can tell which the fit has seen.
    seen: BTreeSet<String>,
}

/// The sides that can calibrate a model, by player: named, rated, and with turns that count.
pub(crate) fn rated<'a>(sides: impl IntoIterator<Item = &'a Side>) -> Vec<Vec<&'a Side>> {
    let mut players: IndexMap<usize, Vec<&Side>> = IndexMap::new();
    for side in sides.into_iter().filter(|side| side.rating.is_some() && !side.turns.is_empty()) {
        if let Some(player) = side.player_index {
            players.entry(player).or_default().push(side);
        }
    }
    players.into_values().collect()
}

/// Of values that mostly agree, the one that they agree on.
fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}

fn common_pace(sides: &[&Side]) -> Result<Pace, FitError> {
    let pace = median(sides.iter().map(|side| side.pace));
    let others: Vec<_> = sides.iter().filter(|side| side.pace != pace).collect();
    if others.len() as f64 <= MOST_OF_OTHER_PACE * sides.len() as f64 {
        return Ok(pace);
    }
    Err(FitError::Unsuitable(format!(
        "a fit holds for one time control, but the pace of {} games is not {pace}: that of {} is {}. Select with --event, or \
         say what they all are with --time-control",
        others.len(),
        others[0].game.title(),
        others[0].pace
    )))
}

fn digests(side: &Side) -> [String; 2] {
    let player = side.fide_id.map_or_else(|| name::key(&side.player), |id| id.to_string());
    [format!("player {player}"), format!("event {}", side.event_key())]
        .map(|label| blake3::hash(label.as_bytes()).to_hex()[..10].to_owned())
}

impl Fit {
    /// Calibrates `model` on the rated players among `sides`, which `judge` analysed and `rules` selected.
    ///
    /// # Errors
    /// If there are too few players or turns, they played at different paces, or the model does
    /// not suit the method or the analysis.
    pub fn calibrate<'a>(
        model: &Model,
        method: Method,
        sides: impl IntoIterator<Item = &'a Side>,
        judge: &Judge,
        rules: &Rules,
    ) -> Result<Fit, FitError> {
        let players = rated(sides);
        let mut sides = players.concat();
        sides.sort_by_key(|side| side.game_index);
        let turns = sides.iter().map(|side| side.turns.len()).sum();
        if players.len() < LEAST_PLAYERS || turns < LEAST_TURNS {
            return Err(FitError::TooLittle(format!(
                "a calibration needs at least {LEAST_PLAYERS} rated players and {LEAST_TURNS} turns that count, and should have \
                 hundreds of players; there are {} and {turns}",
                players.len()
            )));
        }
        let pace = common_pace(&sides)?;
        let mut predictor = Predictor::train(model, method, &sides)?;
        predictor.correction = Some(Correction::fit(&predictor, &sides));

        let evidence = |sides: &Vec<&Side>| {
            sides.iter().filter_map(|side| Some(Evidence::of(&predictor, side, side.rating?))).collect()
        };
        let evidence: Vec<Vec<Evidence>> = players.par_iter().map(evidence).collect();
        let noise = |statistic: Statistic| {
            Noise::fit(&evidence.iter().map(|games| statistic.terms(games)).collect::<Vec<_>>())
        };
        let hundreds = || sides.iter().filter_map(|side| side.rating).map(|rating| rating / 100.0);
        Ok(Fit {
            name: "unnamed".to_owned(),
            judge: judge.clone(),
            rules: rules.clone(),
            pace,
            pool: median(sides.iter().map(|side| Pool::of(&side.game))),
            ratings: [
                100.0 * hundreds().fold(f64::MAX, f64::min).floor(),
                100.0 * hundreds().fold(0.0, f64::max).ceil(),
            ],
            provenance: Provenance {
                program: concat!("touchstone ", env!("CARGO_PKG_VERSION")).to_owned(),
                model: model.to_string(),
                inputs: Vec::new(),
                players: players.len(),
                events: sides.iter().map(|side| side.event_key()).collect::<BTreeSet<_>>().len(),
                games: sides.chunk_by(|a, b| a.game_index == b.game_index).count(),
                turns,
                seen: sides.iter().flat_map(|side| digests(side)).collect(),
            },
            validation: None,
            noise: Noises {
                headline: noise(Statistic::Headline),
                tests: Test::ALL.map(|test| noise(Statistic::Test(test))),
            },
            predictor,
        })
    }

    /// The fit's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The engine and plan for which it holds.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// The rules that say which turns count.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether it speaks for this rating.
    pub fn covers(&self, rating: f64) -> bool {
        (self.ratings[0]..=self.ratings[1]).contains(&rating)
    }

    /// Each move's probability, in the order of the situation's spread.
    pub fn probabilities(&self, situation: &Situation, rating: f64) -> Vec<f64> {
        self.predictor.forecast(situation).at(rating)
    }

    pub(crate) fn noise(&self, statistic: Statistic) -> &Noise {
        match statistic {
            Statistic::Headline => &self.noise.headline,
            Statistic::Test(test) => &self.noise.tests[test as usize],
        }
    }

    /// Whether it was fitted on this side's player or event.
    pub(crate) fn has_seen(&self, side: &Side) -> bool {
        digests(side).iter().any(|digest| self.provenance.seen.contains(digest))
    }
}
