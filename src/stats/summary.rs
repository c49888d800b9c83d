//! Summaries of a sample.

use serde::Serialize;
use statrs::statistics::{Data, Median, Statistics};

use super::finite;

/// A sample's size, mean and standard deviation.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Summary {
    pub count: usize,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
}

impl Summary {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Summary {
        let values: Vec<f64> = values.into_iter().collect();
        Summary { count: values.len(), mean: finite((&values).mean()), sd: finite(values.std_dev()) }
    }
}

/// NaN for no values.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    Data::new(Vec::from_iter(values)).median()
}

/// The least and the most.
pub(crate) fn span(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values.into_iter().map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The item in the middle by this key or, of two, the higher.
pub(crate) fn middle_by<T: Copy>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    items.get(items.len() / 2).copied()
}
