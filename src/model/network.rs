//! The trait model: small networks that turn a move's facts into its log-odds.
//!
//! Each network sums the facts into 32 units. A move's log-odds are `base + strength · slope`,
//! both linear in those units, so the likelihood has one peak in rating, and all ratings cost one
//! pass. The arithmetic is plain sums in a fixed order, and the same on every machine.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::traits::{self, Fact, Facts};
use super::{FLOOR, softmax};

pub(crate) const UNITS: usize = 32;
/// The first units pass their sum on as it is, and the others only its positive part.
const LINEAR_UNITS: usize = 2;

pub(crate) type Units = [f32; UNITS];

/// The least output of each unit.
pub(crate) const FLOORS: Units = {
    let mut floors = [0.0; UNITS];
    let mut unit = 0;
    while unit < LINEAR_UNITS {
        floors[unit] = f32::NEG_INFINITY;
        unit += 1;
    }
    floors
};

/// A row of weights for each trait, then the rows `BASE` and `SLOPE`.
#[derive(Clone, Debug)]
pub(crate) struct Network(pub Vec<Units>);

impl Network {
    pub const BASE: usize = traits::COUNT;
    pub const SLOPE: usize = traits::COUNT + 1;
    pub const ROWS: usize = traits::COUNT + 2;

    /// Adds the facts with an index below `known` to `sums`.
    pub fn add(&self, mut sums: Units, facts: &[Fact], known: u16) -> Units {
        for fact in facts.iter().filter(|fact| fact.index < known) {
            let (row, value) = (&self.0[usize::from(fact.index)], fact.value());
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
        }
        sums
    }

    /// The units' sums for each move.
    fn sums<'a>(&'a self, facts: &'a Facts) -> impl Iterator<Item = Units> + 'a {
        let position = self.add([0.0; UNITS], facts.position(), u16::MAX);
        facts.moves().map(move |row| self.add(position, row, u16::MAX))
    }

    /// The weight of each unit in the log-odds.
    pub fn head(&self, strength: f32) -> Units {
        std::array::from_fn(|unit| self.0[Network::BASE][unit] + strength * self.0[Network::SLOPE][unit])
    }
}

pub(crate) fn output(sums: &Units, head: &Units) -> f32 {
    // Four running totals, which the compiler can keep in one register.
    let mut totals = [0.0; 4];
    for unit in 0..UNITS {
        totals[unit % 4] += head[unit] * if sums[unit] > FLOORS[unit] { sums[unit] } else { FLOORS[unit] };
    }
    totals.iter().sum()
}

/// Networks whose log-odds are averaged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Stored>", into = "Vec<Stored>")]
pub(crate) struct Ensemble(pub Vec<Network>);

impl Ensemble {
    /// Each move's base and slope, by the networks whose index is `chosen`.
    pub fn odds(&self, chosen: &dyn Fn(usize) -> bool, facts: &Facts) -> Vec<[f64; 2]> {
        let mut odds = vec![[0.0; 2]; facts.moves().len()];
        let networks = || (0..self.0.len()).filter(|&index| chosen(index)).map(|index| &self.0[index]);
        let count = networks().count() as f64;
        for network in networks() {
            for (odds, sums) in odds.iter_mut().zip(network.sums(facts)) {
                for (part, row) in odds.iter_mut().zip([Network::BASE, Network::SLOPE]) {
                    *part += f64::from(output(&sums, &network.0[row])) / count;
                }
            }
        }
        odds
    }

    pub fn probabilities(odds: &[[f64; 2]], strength: f64) -> Vec<f64> {
        let mut p: Vec<f64> = odds.iter().map(|[base, slope]| base + strength * slope).collect();
        softmax(&mut p);
        // The networks learn how common blunders are, so a far lower floor than the talk's will do.
        let floor = FLOOR / 100.0;
        p.iter().map(|p| (1.0 - floor) * p + floor / odds.len() as f64).collect()
    }

    /// Splits each move's log-odds against the average candidate among the reasons for them.
    ///
    /// The average candidate has each fact at its mean under `p`. The parts are integrated
    /// gradients (Sundararajan, Taly and Yan, 2017), which for one layer have this closed form,
    /// and they sum exactly to the difference in log-odds.
    pub fn explain(&self, facts: &Facts, p: &[f64], strength: f64) -> Vec<IndexMap<&'static str, f64>> {
        let dense = |row: &[Fact]| {
            let mut values = vec![0.0; traits::COUNT];
            row.iter().for_each(|fact| values[usize::from(fact.index)] = f64::from(fact.value()));
            values
        };
        let rows: Vec<Vec<f64>> = facts.moves().map(dense).collect();
        let mean: Vec<f64> =
            (0..traits::COUNT).map(|index| rows.iter().zip(p).map(|(row, p)| p * row[index]).sum()).collect();
        let reasons: Vec<&str> = traits::names().map(|(_, reason)| reason).collect();
        let mut parts = vec![IndexMap::new(); rows.len()];
        for network in &self.0 {
            let (sums, head): (Vec<Units>, _) =
                (network.sums(facts).collect(), network.head(strength as f32));
            for unit in 0..UNITS {
                let usual: f64 = sums.iter().zip(p).map(|(sums, p)| p * f64::from(sums[unit])).sum();
                let passed = |sum: f64| sum.max(FLOORS[unit].into());
                for ((row, sums), parts) in rows.iter().zip(&sums).zip(&mut parts) {
                    let own = f64::from(sums[unit]);
                    let open = if own == usual { 0.0 } else { (passed(own) - passed(usual)) / (own - usual) };
                    let gain = open * f64::from(head[unit]) / self.0.len() as f64;
                    for index in (0..traits::COUNT).filter(|&index| row[index] != mean[index]) {
                        *parts.entry(reasons[index]).or_insert(0.0) +=
                            gain * f64::from(network.0[index][unit]) * (row[index] - mean[index]);
                    }
                }
            }
        }
        parts
    }
}

/// A network in a fit file: each row under its name, in whole thousandths.
type Stored = IndexMap<String, [i32; UNITS]>;

const STORED_UNIT: f32 = 1000.0;

fn row_names() -> impl Iterator<Item = String> {
    traits::names().map(|(name, _)| name).chain(["base".to_owned(), "slope".to_owned()])
}

impl Network {
    /// Rounds the weights as a fit file does, so that a fit acts alike before and after saving.
    pub fn rounded(mut self) -> Network {
        self.0
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight = (*weight * STORED_UNIT).round() / STORED_UNIT);
        self
    }
}

impl From<Ensemble> for Vec<Stored> {
    fn from(ensemble: Ensemble) -> Self {
        let whole = |row: &Units| row.map(|weight| (weight * STORED_UNIT).round() as i32);
        ensemble.0.iter().map(|network| row_names().zip(network.0.iter().map(whole)).collect()).collect()
    }
}

impl TryFrom<Vec<Stored>> for Ensemble {
    type Error = String;

    fn try_from(stored: Vec<Stored>) -> Result<Self, String> {
        let places: HashMap<String, usize> = row_names().zip(0..).collect();
        let network = |stored: Stored| {
            let mut rows = vec![[0.0; UNITS]; Network::ROWS];
            for (name, row) in stored {
                let place = places.get(&name).ok_or_else(|| {
                    format!("the trait {name} is unknown to this version; upgrade Touchstone")
                })?;
                rows[*place] = row.map(|weight| weight as f32 / STORED_UNIT);
            }
            Ok(Network(rows))
        };
        if stored.is_empty() {
            return Err("it has no network".to_owned());
        }
        stored.into_iter().map(network).collect::<Result<_, _>>().map(Ensemble)
    }
}
