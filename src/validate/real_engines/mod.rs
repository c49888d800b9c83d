//! The benchmark of real engines: how often a fit notices their moves, alone and among a person's.
//! See "Real engines" in `docs/validation.md`.

mod mixing;
mod rate;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::assistance::Assistance;
use crate::analysis::real_engines::{EngineEvent, EngineGroup};
use crate::analysis::sample::{BAND_NAMES, band};
use crate::analysis::{Analysed, Rules, Side};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::scoring::side::ScoredSide;
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;
use mixing::Mix;
pub(crate) use rate::Rate;
use rate::Trial;

/// Each person is mixed with so many engines, and so many times with each.
const PAIRINGS: usize = 4;
const DRAWS: usize = 3;
/// The years by which engines are grouped.
const YEARS: u16 = 4;

/// One z, or one summary of many, for each way of judging an engine that plays every move.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Listings<T> {
    pub at_2200: T,
    pub at_2600: T,
    pub rating_free: T,
}

#[derive(Debug, Serialize)]
pub(crate) struct EngineResult {
    pub engine: String,
    pub event: String,
    pub family: String,
    pub year: Option<u16>,
    pub turns: usize,
    /// The share of its moves that are the judge's first choice.
    pub match_rate: f64,
    pub intrinsic: Option<f64>,
    pub z: Listings<Option<f64>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Mixed {
    #[serde(flatten)]
    pub assistance: Assistance,
    pub all: Rate,
    /// By the person's listed rating.
    pub by_band: IndexMap<&'static str, Rate>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RealEngines {
    pub group: EngineGroup,
    pub engines: Vec<EngineResult>,
    pub every_move: Listings<Rate>,
    pub by_family: BTreeMap<String, Listings<Rate>>,
    pub by_years: BTreeMap<String, Listings<Rate>>,
    /// How many player-events the engines' turns were mixed into.
    pub player_events: usize,
    pub mixed: Vec<Mixed>,
}

/// What the benchmark is run on.
pub(crate) struct Benchmark<'a> {
    pub fit: &'a Fit,
    pub rules: &'a Rules,
    pub people: &'a Analysed,
    pub group: EngineGroup,
    pub drawn: &'a [EngineEvent],
    /// The games that they were drawn from.
    pub games: &'a Analysed,
    pub cancel: &'a Cancel,
}

/// One player-event: its band, and for each [`Mix`], the engine and the z of each draw.
struct Person {
    band: usize,
    trials: [Vec<(usize, f64)>; Mix::ALL.len()],
}

fn scored<'a>(fit: &Fit, engine: &RatingLikelihood<'a>, standard: Standard) -> Vec<ScoredSide<'a>> {
    engine.games.iter().map(|(_, side)| ScoredSide::new(fit.predictor(), side, standard)).collect()
}

impl Benchmark<'_> {
    pub fn run(&self) -> Result<RealEngines, Cancelled> {
        let all = self.games.sides_without_turns();
        let sides = Vec::from_iter(self.drawn.iter().map(|one| one.sides(&all, self.games, self.rules)));
        let forecasts =
            Vec::from_iter(sides.iter().map(|sides| RatingLikelihood::new(self.fit, &Vec::from_iter(sides))));
        let engines: Vec<_> = self
            .drawn
            .iter()
            .zip(&forecasts)
            .par_map(|(one, forecasts)| self.alone(one, forecasts))
            .collect();
        let people = self
            .people
            .each_player(self.rules, |sides| self.cancel.check().map(|()| self.mix_into(&sides, &forecasts)));
        let people = Vec::from_iter(people.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten());

        let grouped = |key: &dyn Fn(&EngineResult) -> String| {
            let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
            engines.iter().for_each(|engine| groups.entry(key(engine)).or_default().push(engine));
            groups.into_iter().map(|(key, engines)| (key, every_move(engines))).collect()
        };
        let years = |engine: &EngineResult| {
            let first = engine.year.map(|year| year - year % YEARS);
            first.map_or("undated".to_owned(), |first| format!("{first} to {}", first + YEARS - 1))
        };
        Ok(RealEngines {
            group: self.group,
            every_move: every_move(engines.iter().collect()),
            by_family: grouped(&|engine| engine.family.clone()),
            by_years: grouped(&years),
            player_events: people.len(),
            mixed: (0..Mix::ALL.len()).map(|kind| self.summarise(&people, kind)).collect(),
            engines,
        })
    }

    fn alone(&self, drawn: &EngineEvent, forecasts: &RatingLikelihood<'_>) -> EngineResult {
        let listed_at = |rating: f64| {
            let sides = scored(self.fit, forecasts, ModelRating(rating).into());
            self.fit.overall().z_if_enough(&Vec::from_iter(sides.iter().map(GameSums::of)))
        };
        let turns = || forecasts.games.iter().flat_map(|(side, _)| &side.turns);
        let intrinsic = forecasts.rating().map(|estimate| estimate.rating);
        EngineResult {
            engine: drawn.name.clone(),
            event: drawn.event.clone(),
            family: drawn.family.clone(),
            year: drawn.year,
            turns: turns().count(),
            match_rate: turns().filter(|turn| turn.played == 0).count() as f64
                / turns().count().max(1) as f64,
            intrinsic,
            z: Listings {
                at_2200: listed_at(2200.0),
                at_2600: listed_at(2600.0),
                rating_free: intrinsic.and_then(|rating| forecasts.at_own_strength(rating)?.rating_free_z),
            },
        }
    }

    /// Mixes engines' turns into each event of one player that has a z.
    fn mix_into(&self, sides: &[Side], engines: &[RatingLikelihood<'_>]) -> Vec<Person> {
        let (fit, mut events) = (self.fit, IndexMap::<_, Vec<_>>::new());
        for side in sides.iter().filter(|side| side.can_calibrate()) {
            events.entry(side.event_key()).or_default().extend(fit.standard_of(side).map(|own| (side, own)));
        }
        let person = |(event, sides): (String, Vec<(&Side, Standard)>)| {
            let &(first, standard) = sides.first()?;
            let own = Vec::from_iter(sides.iter().map(|&(side, standard)| {
                ScoredSide::new(
                    fit.predictor(),
                    &fit.predictor().forecast_side(&side.turns, event.clone()),
                    standard,
                )
            }));
            fit.overall().z_if_enough(&Vec::from_iter(own.iter().map(GameSums::of)))?;

            let mut random = ChaCha8Rng::seed_from_u64(2 * first.game_index as u64 + first.color as u64);
            let mut trials: [Vec<_>; Mix::ALL.len()] = Default::default();
            for engine in rand::seq::index::sample(&mut random, engines.len(), PAIRINGS.min(engines.len())) {
                let theirs = scored(fit, &engines[engine], standard);
                for (mix, trials) in Mix::ALL.into_iter().zip(&mut trials) {
                    trials.extend(
                        (0..DRAWS).map(|_| (engine, fit.overall().z(&mix.apply(&own, &theirs, &mut random)))),
                    );
                }
            }
            Some(Person { band: band(first.rating()?), trials })
        };
        events.into_iter().filter_map(person).collect()
    }

    fn summarise(&self, people: &[Person], kind: usize) -> Mixed {
        let rate = |wanted: Option<usize>| {
            let chosen = people.iter().filter(|person| wanted.is_none_or(|band| band == person.band));
            Rate::of(&Vec::from_iter(chosen.enumerate().flat_map(|(person, own)| {
                own.trials[kind].iter().map(move |&(engine, z)| Trial {
                    family: &self.drawn[engine].family,
                    person,
                    z,
                })
            })))
        };
        Mixed {
            assistance: Mix::ALL[kind].into(),
            all: rate(None),
            by_band: BAND_NAMES.into_iter().zip((0..).map(|band| rate(Some(band)))).collect(),
        }
    }
}

/// An engine that gets no z has not been noticed, and counts as an average player.
fn every_move(engines: Vec<&EngineResult>) -> Listings<Rate> {
    let rate = |z: fn(&Listings<Option<f64>>) -> Option<f64>| {
        Rate::of(&Vec::from_iter(engines.iter().map(|engine| Trial {
            family: &engine.family,
            person: 0,
            z: z(&engine.z).unwrap_or(0.0),
        })))
    };
    Listings {
        at_2200: rate(|z| z.at_2200),
        at_2600: rate(|z| z.at_2600),
        rating_free: rate(|z| z.rating_free),
    }
}
