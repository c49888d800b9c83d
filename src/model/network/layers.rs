//! One network's weights, and its forward pass.

use multiversion::multiversion;

use crate::model::features::{self, FeatureValue, Features};
use crate::stats::rows::{add, add_scaled};

pub(crate) const UNITS: usize = 32;
/// The number of linear hidden units. They come first, and the others are ReLU.
const LINEAR_UNITS: usize = 2;

pub(crate) type Units = [f32; UNITS];

/// The least output of each unit: its activation is `max(sum, floor)`.
pub(super) const FLOORS: Units = {
    let mut floors = [0.0; UNITS];
    let mut unit = 0;
    while unit < LINEAR_UNITS {
        floors[unit] = f32::NEG_INFINITY;
        unit += 1;
    }
    floors
};

/// A row of weights for each feature, then the rows `BASE` and `SLOPE`.
#[derive(Clone, Debug)]
pub(crate) struct Network(pub Vec<Units>);

impl Network {
    pub const BASE: usize = features::COUNT;
    pub const SLOPE: usize = features::COUNT + 1;
    pub const ROWS: usize = features::COUNT + 2;

    /// Adds the features with an index below `known` to `sums`.
    pub fn add(&self, sums: Units, features: &[FeatureValue], known: u16) -> Units {
        fastest_sum(&self.0, sums, features, known)
    }

    /// For each move, the hidden units' sums before their activation.
    pub fn sums<'a>(&'a self, features: &'a Features) -> impl Iterator<Item = Units> + 'a {
        let position = self.add([0.0; UNITS], features.position(), u16::MAX);
        features.moves().map(move |row| self.add(position, row, u16::MAX))
    }

    /// For each move, the base and the slope of its log-odds.
    pub fn log_odds(&self, features: &Features) -> Vec<[f32; 2]> {
        forward(&self.0, features)
    }

    /// The output layer's weights for a player of this standardised rating.
    pub fn head(&self, standardised: f32) -> Units {
        std::array::from_fn(|unit| self.0[Network::BASE][unit] + standardised * self.0[Network::SLOPE][unit])
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn forward(rows: &[Units], features: &Features) -> Vec<[f32; 2]> {
    let position = sum_of_rows(rows, [0.0; UNITS], features.position(), u16::MAX);
    let mut log_odds = Vec::with_capacity(features.moves().len());
    for own in features.moves() {
        let sums = sum_of_rows(rows, position, own, u16::MAX);
        log_odds.push([output(&sums, &rows[Network::BASE]), output(&sums, &rows[Network::SLOPE])]);
    }
    log_odds
}

#[multiversion(targets("x86_64+avx2"))]
fn fastest_sum(rows: &[Units], sums: Units, features: &[FeatureValue], known: u16) -> Units {
    sum_of_rows(rows, sums, features, known)
}

#[inline(always)]
fn sum_of_rows(rows: &[Units], mut sums: Units, features: &[FeatureValue], known: u16) -> Units {
    for feature in features.iter().filter(|feature| feature.index < known) {
        add_scaled(&mut sums, feature.value(), &rows[usize::from(feature.index)]);
    }
    sums
}

/// The output layer: a weighted sum of the hidden units.
#[inline(always)]
pub(super) fn output(sums: &Units, head: &Units) -> f32 {
    // Four running totals, which the compiler can keep in one register.
    let mut totals = [0.0; 4];
    let mut terms = [0.0; UNITS];
    for unit in 0..UNITS {
        terms[unit] = head[unit] * if sums[unit] > FLOORS[unit] { sums[unit] } else { FLOORS[unit] };
    }
    for four in terms.as_chunks().0 {
        add(&mut totals, four);
    }
    // Without this, the compiler takes the totals apart above to suit the sum below.
    let totals: [f32; 4] = std::hint::black_box(totals);
    totals[0] + totals[1] + totals[2] + totals[3]
}
