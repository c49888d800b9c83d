//! AdamW (Loshchilov and Hutter, 2019), with a learning rate that warms up and then falls linearly to zero.
//!
//! argmin's solvers read all examples for each step, where minibatches take hundreds of steps an epoch. The crates
//! that have AdamW bring their own tensors, and sum in an order that depends on the machine.

/// The decay rate for the mean of the gradient.
const BETA_1: f32 = 0.9;

#[derive(Clone, Copy)]
pub(crate) struct AdamW {
    pub learning_rate: f32,
    /// The share of the steps over which the learning rate rises.
    pub warm_up: f32,
    pub weight_decay: f32,
    /// The decay rate for the mean of the gradient's square.
    pub beta_2: f32,
    pub epsilon: f32,
}

/// What one step does to every weight.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    beta_2: f32,
    epsilon: f32,
    shrink: f32,
    size: f32,
}

impl AdamW {
    /// The steps of a training that takes so many.
    pub fn steps(self, count: usize) -> impl Iterator<Item = Step> {
        let AdamW { learning_rate, warm_up, weight_decay, beta_2, epsilon } = self;
        // A running product, since `powi` may differ between machines.
        let mut power = 1.0;
        (1..=count).map(move |step| {
            power *= beta_2;
            let share = step as f32 / (count + 1) as f32;
            let rate = learning_rate * (share / warm_up).min(1.0 - share);
            Step {
                beta_2,
                epsilon,
                shrink: (1.0 - rate * weight_decay).max(0.0),
                size: rate * (1.0f32 - power).sqrt(),
            }
        })
    }
}

impl Step {
    /// Updates a weight and its two moments. The weight decays towards its `anchor`.
    #[inline(always)]
    pub fn apply(self, weight: &mut f32, anchor: f32, (mean, square): (&mut f32, &mut f32), derivative: f32) {
        // The constants keep unused weights' moments from sinking into slow subnormal numbers.
        *mean = BETA_1 * *mean + (1.0 - BETA_1) * derivative + 1e-20;
        *square = self.beta_2 * *square + (1.0 - self.beta_2) * derivative * derivative + 1e-20;
        *weight =
            anchor + self.shrink * (*weight - anchor) - self.size * *mean / (square.sqrt() + self.epsilon);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_goes_to_the_minimum_and_one_without_a_gradient_to_its_anchor() {
        let trained = |weight_decay, derivative: fn(f32) -> f32| {
            let optimiser =
                AdamW { learning_rate: 0.1, warm_up: 0.05, weight_decay, beta_2: 0.99, epsilon: 1e-3 };
            let (mut weight, mut mean, mut square) = (0.0, 0.0, 0.0);
            for step in optimiser.steps(500) {
                let derivative = derivative(weight);
                step.apply(&mut weight, -2.0, (&mut mean, &mut square), derivative);
            }
            weight
        };
        assert!((trained(0.0, |weight| weight - 3.0) - 3.0).abs() < 1e-3);
        assert!((trained(1.0, |_| 0.0) + 2.0).abs() < 1e-3);
    }
}
