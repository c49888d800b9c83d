//! What pages say of an event's folders and addresses.

use minijinja::{Value, context, value::Serde};

use crate::serve::event::State;
use crate::serve::store::Source;

/// A source, with what its feed is doing.
pub(super) fn source(state: &State, source: &Source) -> Value {
    let feed = state.feeds.get(&source.number).cloned().unwrap_or_default();
    let (is_running, report) = (feed.switch.is_some(), feed.report.unwrap_or_default());
    let news = if is_running && report.news.is_empty() { "Fetching the games…" } else { &report.news };
    context! { news, is_failing => report.is_failing, is_running, ..Value::from(Serde(source)) }
}

/// For the bar.
pub(super) fn view(state: &State) -> Value {
    let fed = state.stored.sources.iter().filter(|own| state.feeds.contains_key(&own.number));
    fed.map(|own| source(state, own)).collect()
}
