//! One network's weights, and its forward pass.

use multiversion::multiversion;

use crate::model::features::{self, FeatureValue, Features};
use crate::stats::rows::add_scaled;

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
        add_rows(&self.0, sums, features, known)
    }

    /// For each move, the hidden units' sums before their activation.
    pub fn sums<'a>(&'a self, features: &'a Features) -> impl Iterator<Item = Units> + 'a {
        let position = self.add([0.0; UNITS], features.position(), u16::MAX);
        features.moves().map(move |row| self.add(position, row, u16::MAX))
    }

    /// The output layer's weights for a player of this standardised rating.
    pub fn head(&self, standardised: f32) -> Units {
        std::array::from_fn(|unit| self.0[Network::BASE][unit] + standardised * self.0[Network::SLOPE][unit])
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_rows(rows: &[Units], mut sums: Units, features: &[FeatureValue], known: u16) -> Units {
    for feature in features.iter().filter(|feature| feature.index < known) {
        add_scaled(&mut sums, feature.value(), &rows[usize::from(feature.index)]);
    }
    sums
}

/// The output layer: a weighted sum of the hidden units.
pub(super) fn output(sums: &Units, head: &Units) -> f32 {
    // Four running totals, which the compiler can keep in one register.
    let mut totals = [0.0; 4];
    for unit in 0..UNITS {
        totals[unit % 4] += head[unit] * if sums[unit] > FLOORS[unit] { sums[unit] } else { FLOORS[unit] };
    }
    totals.iter().sum()
}
