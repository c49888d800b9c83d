//! The gradient of one turn's log-loss with respect to a network's weights.

use super::layers::{FLOORS, Network, UNITS, Units, output};
use crate::model::features::{FeatureValue, Features};
use crate::stats::{rows::add_scaled, softmax};

/// One turn to learn from.
pub(crate) struct Example {
    pub features: Features,
    pub played: usize,
    pub standardised: f32,
}

impl Network {
    /// Adds the example's gradient to `gradient`, which is laid out as the weights are. Only features
    /// with an index below `known` are used.
    ///
    /// `thin` receives the derivative of the log-loss with respect to each move's log-odds, and returns the
    /// value to propagate, or `None` to skip that move. Passing `Some` as `thin` gives the exact gradient.
    pub fn add_gradient(
        &self,
        example: &Example,
        known: u16,
        mut thin: impl FnMut(f32) -> Option<f32>,
        gradient: &mut [Units],
    ) {
        let head = self.head(example.standardised);
        let position = self.add([0.0; UNITS], example.features.position(), known);
        let sums: Vec<Units> = example.features.moves().map(|row| self.add(position, row, known)).collect();
        let mut errors: Vec<f64> = sums.iter().map(|sums| output(sums, &head).into()).collect();
        softmax(&mut errors);
        errors[example.played] -= 1.0;

        let add_to_rows = |gradient: &mut [Units], features: &[FeatureValue], by_sum: &Units| {
            for feature in features.iter().filter(|feature| feature.index < known) {
                add_scaled(&mut gradient[usize::from(feature.index)], feature.value(), by_sum);
            }
        };
        let (mut by_position, mut by_head) = ([0.0; UNITS], [0.0; UNITS]);
        for ((row, sums), error) in example.features.moves().zip(&sums).zip(errors) {
            let Some(error) = thin(error as f32) else { continue };
            let by_sum: Units =
                std::array::from_fn(|unit| if sums[unit] > FLOORS[unit] { error * head[unit] } else { 0.0 });
            for unit in 0..UNITS {
                by_position[unit] += by_sum[unit];
                by_head[unit] += error * sums[unit].max(FLOORS[unit]);
            }
            add_to_rows(gradient, row, &by_sum);
        }
        add_to_rows(gradient, example.features.position(), &by_position);
        for (unit, by_head) in by_head.iter().enumerate() {
            gradient[Network::BASE][unit] += by_head;
            gradient[Network::SLOPE][unit] += by_head * example.standardised;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::model::features::{FIRST_OF_HISTORY, Sources};
    use crate::turn::{History, Situation, Spread, Timing};

    /// A turn after a few random moves, with made-up values.
    fn example(random: &mut ChaCha8Rng) -> Example {
        let (mut positions, mut moves) = (vec![Chess::default()], Vec::new());
        for ply in 0..14 {
            let legal = positions[ply].legal_moves();
            moves.push(legal[random.random_range(0..legal.len())]);
            positions.push(positions[ply].clone().play(moves[ply]).unwrap());
        }
        let (position, legal) = (positions[14].clone(), positions[14].legal_moves().to_vec());
        let values: Vec<i16> = (0..legal.len() as i16).map(|rank| 40 - 15 * rank).collect();
        let offer = (legal, Spread::new(&values).unwrap());
        let situation =
            Situation::new(position, offer, History::new(&moves, &positions, None), Timing::default());
        Example { features: Features::of(&situation, Sources::default()), played: 2, standardised: 0.7 }
    }

    /// The forward pass again in double precision, so that differences are not lost in rounding.
    fn log_loss(weights: &[[f64; UNITS]], example: &Example, known: u16) -> f64 {
        let log_odds = |own: &[FeatureValue]| -> f64 {
            let used =
                || example.features.position().iter().chain(own).filter(|feature| feature.index < known);
            let output = |unit: usize| {
                let part = |feature: &FeatureValue| {
                    f64::from(feature.value()) * weights[usize::from(feature.index)][unit]
                };
                let head = weights[Network::BASE][unit]
                    + f64::from(example.standardised) * weights[Network::SLOPE][unit];
                head * used().map(part).sum::<f64>().max(FLOORS[unit].into())
            };
            (0..UNITS).map(output).sum()
        };
        let mut p: Vec<f64> = example.features.moves().map(log_odds).collect();
        softmax(&mut p);
        -p[example.played].ln()
    }

    #[test]
    fn features_come_back_from_their_bytes() {
        let features = example(&mut ChaCha8Rng::seed_from_u64(1)).features;
        assert!(features.moves().flatten().any(|feature| feature.value() < 0.0));
        assert_eq!(Features::from_bytes(&features.to_bytes()), features);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f64 = 1e-7;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for known in [u16::MAX, FIRST_OF_HISTORY] {
            let example = example(&mut random);
            let row = |_| std::array::from_fn(|_| random.random_range(-0.2..0.2));
            let network = Network((0..Network::ROWS).map(row).collect());
            let mut gradient = vec![[0.0; UNITS]; Network::ROWS];
            network.add_gradient(&example, known, Some, &mut gradient);

            let mut weights: Vec<_> = network.0.iter().map(|row| row.map(f64::from)).collect();
            let mut nonzero = 0;
            // In every row, one linear unit and one ReLU.
            for (row, unit) in
                (0..Network::ROWS).flat_map(|row| [(row, row % 2), (row, 2 + row % (UNITS - 2))])
            {
                let weight = weights[row][unit];
                let [up, down] = [STEP, -STEP].map(|step| {
                    weights[row][unit] = weight + step;
                    log_loss(&weights, &example, known)
                });
                weights[row][unit] = weight;
                let (found, expected) = (f64::from(gradient[row][unit]), (up - down) / (2.0 * STEP));
                assert!(
                    (found - expected).abs() < 1e-5,
                    "row {row}, unit {unit}: {found} against {expected}"
                );
                nonzero += usize::from(expected.abs() > 1e-3);
            }
            assert!(nonzero > 50, "{nonzero}");
        }
    }
}
