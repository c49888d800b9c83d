//! The benchmark of real engines: how often a fit notices their moves, alone and among a person's.
//! See "Real engines" in `docs/validation.md`.

mod evasion;
mod mixing;
mod person;
mod rate;
mod seasons;
mod usual;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::accuracy::Figure;
use super::assistance::Assistance;
use crate::analysis::real_engines::{EngineEvent, EngineGroup};
use crate::analysis::sample::BAND_NAMES;
use crate::analysis::{Analysed, Rules, Side, second};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::track_record::{Caught, DetectionRecord};
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;
pub(crate) use evasion::Evasion;
use mixing::Mix;
use person::{Material, Person};
pub(crate) use rate::Rate;
use rate::Trial;
pub(crate) use seasons::OverEvents;
pub(crate) use usual::Usual;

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
    /// The rating-free z, for a share of the turns.
    pub rating_free: Option<Rate>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Evaded {
    pub evasion: Evasion,
    /// The share of turns that are an engine's.
    pub share: f64,
    /// The mean z with the evasion, over that without it.
    pub kept: Figure,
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
    /// Empty unless the games have a second engine's moves.
    pub usual_method: Vec<Usual>,
    pub evasions: Vec<Evaded>,
    /// How much an honest z rises with four short draws that are memorised from an engine's games.
    pub memorised_draws: Figure,
    /// Light assistance in one event, and in five.
    pub seasons: Vec<OverEvents>,
}

impl RealEngines {
    /// The part that a fit carries, for dossiers to quote.
    pub fn record(&self) -> DetectionRecord {
        let caught = |Mixed { assistance, all, .. }: &Mixed| {
            let assistance = match assistance {
                Assistance::CriticalMoves(1) => "each game's hardest move".to_owned(),
                Assistance::CriticalMoves(moves) => format!("each game's {moves} hardest moves"),
                other => other.to_string(),
            };
            Some(Caught { assistance, share: all.share?, interval: all.interval })
        };
        DetectionRecord {
            engines: self.engines.len(),
            player_events: self.player_events,
            caught: self.mixed.iter().filter_map(caught).collect(),
        }
    }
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

fn by_person(people: &[Person], terms: impl Fn(&Person) -> Vec<(f64, f64)>) -> Vec<(String, (f64, f64))> {
    people
        .iter()
        .zip(0..)
        .flat_map(|(own, number): (_, usize)| {
            terms(own).into_iter().map(move |term| (number.to_string(), term))
        })
        .collect()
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
        let drawn = self.games.cut_to_draws(evasion::MEMORISED.1);
        let draws = Vec::from_iter(
            self.drawn.iter().map(|one| one.sides(&drawn.sides_without_turns(), &drawn, self.rules)),
        );
        let weak = self.weakest_sides();
        let line = second::names(sides.iter().flatten()).into_iter().next();
        let material = Material { fit: self.fit, engines: &forecasts, draws: &draws, weak: &weak, line };
        let people = self
            .people
            .each_player(self.rules, |sides| self.cancel.check().map(|()| material.mix_into(&sides)));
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
            usual_method: line.map(|line| usual_method(line, &people, &sides, &engines)).unwrap_or_default(),
            evasions: self.evasions(&people),
            memorised_draws: Figure::ratio(&by_person(&people, |own| vec![(own.rise_by_draws, 1.0)])),
            seasons: seasons::of(self.fit, &people),
            engines,
        })
    }

    fn alone(&self, drawn: &EngineEvent, forecasts: &RatingLikelihood<'_>) -> EngineResult {
        let listed_at = |rating: f64| {
            let adjustment = self.fit.rating_map.pools[0].errors.into();
            let sides =
                person::scored(self.fit, forecasts, Standard { rating: ModelRating(rating), adjustment });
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

    /// The games of the person who has the lowest rating.
    fn weakest_sides(&self) -> Vec<Side> {
        let mut sides = self.people.sides_without_turns();
        let rated = sides.iter().filter(|side| side.can_calibrate());
        let ratings =
            rated.filter_map(|side| Some((side.player_index, self.fit.standard_of(side)?.centre().0)));
        let weakest = ratings.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(player, _)| player);
        sides.retain(|side| Some(side.player_index) == weakest);
        self.people.with_turns(&sides, self.rules)
    }

    fn evasions(&self, people: &[Person]) -> Vec<Evaded> {
        let kinds = [Evasion::ThrownGame, Evasion::WeakGames, Evasion::QuickMoves];
        let alone = kinds.into_iter().flat_map(|kind| evasion::SHARES.map(|share| (kind, share))).map(
            |(evasion, share)| {
                let tried = |own: &Person| {
                    let meant =
                        own.evasions.iter().filter(|(own, kind, _)| (*own, *kind) == (share, evasion));
                    meant.map(|&(.., [without, with])| (with, without)).collect()
                };
                Evaded { evasion, share, kept: Figure::ratio(&by_person(people, tried)) }
            },
        );
        let fields = evasion::in_fields(
            self.fit,
            &Vec::from_iter(people.iter().map(|own| own.games.each_ref().map(Vec::as_slice))),
        );
        let terms = Vec::from_iter(
            fields.into_iter().map(|(person, [without, with])| (person.to_string(), (with, without))),
        );
        let in_fields = Evaded { evasion: Evasion::AssistedField, share: 1.0, kept: Figure::ratio(&terms) };
        alone.chain([in_fields]).filter(|own| own.kept.value.is_some()).collect()
    }

    fn summarise(&self, people: &[Person], kind: usize) -> Mixed {
        let rate = |wanted: Option<usize>, trials: fn(&Person, usize) -> &[(usize, f64)]| {
            let chosen = people.iter().filter(|person| wanted.is_none_or(|band| band == person.band));
            Rate::of(&Vec::from_iter(chosen.enumerate().flat_map(|(person, own)| {
                trials(own, kind).iter().map(move |&(engine, z)| Trial {
                    family: &self.drawn[engine].family,
                    person,
                    z,
                })
            })))
        };
        let overall = |band| rate(band, |own, kind| &own.trials[kind]);
        Mixed {
            assistance: Mix::ALL[kind].into(),
            all: overall(None),
            by_band: BAND_NAMES.into_iter().zip((0..).map(|band| overall(Some(band)))).collect(),
            rating_free: Some(rate(None, |own, kind| &own.rating_free[kind])).filter(|rate| rate.trials > 0),
        }
    }
}

/// `sides` has those of each of the `engines`.
fn usual_method(line: &str, people: &[Person], sides: &[Vec<Side>], engines: &[EngineResult]) -> Vec<Usual> {
    let people = Vec::from_iter(
        people.iter().map(|own| (own.games[0][0].standard().centre(), &own.matches[..], own.z)),
    );
    let matches = Vec::from_iter(sides.iter().map(|sides| usual::matches(sides.iter(), line)));
    let listed_at = |rating: f64, z: fn(&Listings<Option<f64>>) -> Option<f64>| {
        let engines = engines
            .iter()
            .zip(&matches)
            .filter_map(|(own, turns)| Some((own.family.as_str(), &turns[..], z(&own.z)?)));
        usual::compare(line, &people, ModelRating(rating), &Vec::from_iter(engines))
    };
    listed_at(2200.0, |z| z.at_2200).into_iter().chain(listed_at(2600.0, |z| z.at_2600)).collect()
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
