//! How close intrinsic ratings from one event come to listed ones, and how often their intervals cover.

use indexmap::IndexMap;
use std::hash::Hash;

use serde::Serialize;
use statrs::statistics::Statistics;

use crate::analysis::Side;
use crate::analysis::sample::{BAND_NAMES, band};
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::rating::{ModelRating, RatingEstimate};
use crate::stats::jackknife::{clustered_interval, clustered_ratio, share_interval};
use crate::stats::{finite, regression::Regression};

/// The listed rating from which a player counts among the strongest.
const STRONGEST: f64 = 2650.0;

/// One player in one event.
#[derive(Clone, Copy)]
pub(crate) struct RatingSample {
    /// On the fit's scale.
    listed: f64,
    is_strongest: bool,
    direct: RatingEstimate,
    /// The standard deviation of true strength from the listed rating.
    rating_sd: f64,
    /// The rating from the odd-numbered games minus that from the even-numbered games.
    halves: Option<RatingEstimate>,
    regan: Option<f64>,
    regan_halves: Option<RatingEstimate>,
    average_loss: f64,
}

impl RatingSample {
    pub fn of(fit: &Fit, sides: &[&Side], likelihood: &RatingLikelihood<'_>) -> Option<RatingSample> {
        let listed = fit.mean_listed_rating(sides);
        let half = |parity: usize| {
            likelihood.rating_of(|side| {
                sides.iter().skip(parity).step_by(2).any(|own| own.game_index == side.game_index)
            })
        };
        let regan = |first: usize, step: usize| {
            fit.reference.as_ref()?.rating(&Vec::from_iter(sides.iter().copied().skip(first).step_by(step)))
        };
        Some(RatingSample {
            listed,
            is_strongest: sides.iter().filter_map(|side| side.rating()).mean() >= STRONGEST,
            direct: likelihood.rating()?,
            rating_sd: fit.variances.strength.rating_sd(ModelRating(listed)),
            halves: half(0).zip(half(1)).map(|(odd, even)| odd.minus(&even)),
            regan: regan(0, 1).map(|estimate| estimate.rating),
            regan_halves: regan(0, 2).zip(regan(1, 2)).map(|(odd, even)| odd.minus(&even)),
            average_loss: sides
                .iter()
                .flat_map(|side| &side.turns)
                .map(|turn| turn.spread().loss(turn.played))
                .mean(),
        })
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Figure {
    pub count: usize,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    /// The share that the values make up, each of which is from 0 to 1 and is paired with its event.
    pub fn share(values: &[(impl Hash + Eq, f64)]) -> Figure {
        let value = finite(values.iter().map(|(_, value)| value).mean());
        Figure { count: values.len(), value, interval: share_interval(values) }
    }

    /// The ratio of two sums, from pairs of terms that are each paired with their event.
    pub fn ratio(terms: &[(impl AsRef<str> + Sync, (f64, f64))]) -> Figure {
        let (value, interval) = clustered_ratio(terms, |(event, terms)| (event.as_ref(), *terms));
        Figure { count: terms.len(), value: finite(value), interval }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Accuracy {
    pub mean_error: Figure,
    pub correlation: Figure,
    /// The slope of the estimate on the listed rating: below 1 if estimates shrink towards the mean.
    pub slope: Figure,
    pub bias_by_band: IndexMap<&'static str, Figure>,
    /// The same among players listed at 2650 or more.
    pub bias_of_strongest: Figure,
    /// How often the interval of the difference between odd and even games contains 0.
    pub halves_covered: Figure,
    /// How often the interval contains the listed rating. The next field first widens the
    /// interval by the rating uncertainty.
    pub listed_covered: Figure,
    pub listed_covered_with_doubt: Figure,
    pub regan_halves_covered: Figure,
    pub regan_mean_error: Figure,
    pub regan_correlation: Figure,
    pub average_loss_correlation: Figure,
}

impl Accuracy {
    /// Summarises the samples. Each is paired with its event, for the jackknife.
    pub fn of(samples: &[(&str, RatingSample)]) -> Accuracy {
        type Pairs<'a> = &'a [(f64, f64)];
        let figure = |value: &dyn Fn(&RatingSample) -> Option<f64>, statistic: fn(Pairs<'_>) -> f64| {
            let items: Vec<_> = samples
                .iter()
                .filter_map(|(event, sample)| Some((*event, (sample.listed, value(sample)?))))
                .collect();
            let pairs: Vec<_> = items.iter().map(|(_, pair)| *pair).collect();
            let value = finite(statistic(&pairs));
            Figure { count: items.len(), value, interval: clustered_interval(&items, statistic) }
        };
        let slope: fn(Pairs<'_>) -> f64 = |pairs| Regression::of(pairs).slope;
        let mean: fn(Pairs<'_>) -> f64 = |pairs| pairs.iter().map(|pair| pair.1).mean();
        let error: fn(Pairs<'_>) -> f64 = |pairs| pairs.iter().map(|(x, y)| (y - x).abs()).mean();
        let correlation: fn(Pairs<'_>) -> f64 = |pairs| Regression::of(pairs).correlation;
        let direct = |sample: &RatingSample| Some(sample.direct.rating);
        let bias = |index: usize| {
            figure(
                &|sample| (band(sample.listed) == index).then_some(sample.direct.rating - sample.listed),
                mean,
            )
        };
        let covered = |elo: RatingEstimate, value: f64| f64::from(elo.covers(value));
        let widened = |sample: &RatingSample| {
            RatingEstimate::new(sample.direct.rating, sample.direct.se.hypot(sample.rating_sd))
        };
        Accuracy {
            mean_error: figure(&direct, error),
            correlation: figure(&direct, correlation),
            slope: figure(&direct, slope),
            bias_by_band: BAND_NAMES.into_iter().zip((0..).map(bias)).collect(),
            bias_of_strongest: figure(
                &|sample| sample.is_strongest.then_some(sample.direct.rating - sample.listed),
                mean,
            ),
            halves_covered: figure(&|sample| Some(covered(sample.halves?, 0.0)), mean),
            listed_covered: figure(&|sample| Some(covered(sample.direct, sample.listed)), mean),
            listed_covered_with_doubt: figure(&|sample| Some(covered(widened(sample), sample.listed)), mean),
            regan_halves_covered: figure(&|sample| Some(covered(sample.regan_halves?, 0.0)), mean),
            regan_mean_error: figure(&|sample| sample.regan, error),
            regan_correlation: figure(&|sample| sample.regan, correlation),
            average_loss_correlation: figure(&|sample| Some(-sample.average_loss), correlation),
        }
    }
}
