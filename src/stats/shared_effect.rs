//! An effect that several noisy estimates share, by Bayes' rule on a grid.
//!
//! The prior and each estimate's error have heavy tails. So a few wild estimates hardly move the result, and many
//! that agree overrule the prior.

use super::softmax;

/// The grid has so many points, and reaches so many times the prior's scale either way.
const POINTS: usize = 801;
const REACH: f64 = 25.0;
/// Each distribution is a normal one but for this share, which is so many times as wide.
const WILD_SHARE: f64 = 0.05;
const WILD_WIDTH: f64 = 4.0;

/// What is known of a number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Belief {
    pub mean: f64,
    pub sd: f64,
}

/// The logarithm of the heavy-tailed density with this scale, up to a constant.
fn log_density(value: f64, scale: f64) -> f64 {
    let half_square = (value / scale).powi(2) / 2.0;
    let wild = -half_square / WILD_WIDTH.powi(2);
    wild + ((1.0 - WILD_SHARE) * (-half_square - wild).exp() + WILD_SHARE / WILD_WIDTH).ln()
}

/// The posterior of an effect whose prior has mean 0.
pub(crate) struct SharedEffect {
    grid: Vec<f64>,
    log_densities: Vec<f64>,
}

impl SharedEffect {
    /// `prior_sd` must be positive.
    pub fn new(estimates: &[Belief], prior_sd: f64) -> SharedEffect {
        let scale = prior_sd / (1.0 - WILD_SHARE + WILD_SHARE * WILD_WIDTH.powi(2)).sqrt();
        let step = REACH * scale / (POINTS / 2) as f64;
        let grid = Vec::from_iter((0..POINTS).map(|point| step * (point as f64 - (POINTS / 2) as f64)));
        let mut prior = Vec::from_iter(grid.iter().map(|&at| log_density(at, scale)));
        softmax(&mut prior);
        let posterior = |(at, prior): (&f64, f64)| {
            prior.ln() + estimates.iter().map(|own| log_density(own.mean - at, own.sd)).sum::<f64>()
        };
        SharedEffect { log_densities: grid.iter().zip(prior).map(posterior).collect(), grid }
    }

    /// What is known of the effect, without one of its estimates if that is given.
    pub fn without(&self, left_out: Option<Belief>) -> Belief {
        let rest = |(at, whole): (&f64, &f64)| {
            whole - left_out.map_or(0.0, |own| log_density(own.mean - at, own.sd))
        };
        let mut weights = Vec::from_iter(self.grid.iter().zip(&self.log_densities).map(rest));
        softmax(&mut weights);
        let moment = |power: i32, about: f64| {
            self.grid.iter().zip(&weights).map(|(at, weight)| weight * (at - about).powi(power)).sum::<f64>()
        };
        let mean = moment(1, 0.0);
        Belief { mean, sd: moment(2, mean).sqrt() }
    }

    /// −2 ln L of the estimates under the prior, up to a constant.
    pub fn deviance(mut self) -> f64 {
        -2.0 * softmax(&mut self.log_densities)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn effect(groups: &[(usize, f64)], prior_sd: f64) -> Belief {
        let estimates = groups.iter().flat_map(|&(count, mean)| vec![Belief { mean, sd: 120.0 }; count]);
        SharedEffect::new(&Vec::from_iter(estimates), prior_sd).without(None)
    }

    #[test]
    fn without_estimates_it_is_the_prior() {
        for sd in [0.01, 30.0, 350.0] {
            let found = effect(&[], sd);
            assert!(found.mean.abs() < 1e-9 && (found.sd / sd - 1.0).abs() < 0.05, "{found:?}");
        }
    }

    #[test]
    fn many_that_agree_overrule_the_prior_and_a_few_wild_ones_do_not() {
        assert!(effect(&[(2, 200.0)], 30.0).mean < 50.0 && effect(&[(30, 200.0)], 30.0).mean > 180.0);
        assert!(effect(&[(90, 0.0), (10, 700.0)], 30.0).mean < 6.0);
        assert!((effect(&[(40, -600.0)], 350.0).mean + 600.0).abs() < 10.0);
    }

    #[test]
    fn leaving_one_out_is_never_having_had_it() {
        let all = [100.0, -20.0, 400.0].map(|mean| Belief { mean, sd: 90.0 });
        let [left, rest] = [
            SharedEffect::new(&all, 50.0).without(Some(all[2])),
            SharedEffect::new(&all[..2], 50.0).without(None),
        ];
        assert!((left.mean - rest.mean).abs() + (left.sd - rest.sd).abs() < 1e-9);
    }
}
