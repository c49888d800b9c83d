//! What pages say of an event's folders and addresses.

use std::time::{Duration, SystemTime};

use indexmap::IndexMap;
use minijinja::{Value, context, value::Serde};

use crate::plural::count;
use crate::serve::event::State;
use crate::serve::feeds::Condition;
use crate::store::{Kind, Source};
use crate::time::now;
use crate::web::address::Address;

/// `None` if the source has no feed.
fn condition(state: &State, source: &Source) -> Option<Condition> {
    let report = state.feeds.get(&source.number)?.report.as_ref();
    Some(report.map_or(Condition::Starting, |report| report.condition_at(SystemTime::now())))
}

fn interval(time: &Duration) -> String {
    match time.as_secs_f64().ceil() as usize {
        60 => "minute".to_owned(),
        seconds if seconds % 60 == 0 => count(seconds / 60, "minute"),
        seconds => count(seconds, "second"),
    }
}

fn news(condition: &Condition) -> String {
    match condition {
        Condition::Starting => "Fetching the games…".to_owned(),
        Condition::Watching { has_files: true } => "The folder is watched.".to_owned(),
        Condition::Watching { has_files: false } => "The folder is watched, and has no PGN files.".to_owned(),
        Condition::Streaming => "The broadcast is followed live.".to_owned(),
        Condition::WithoutStream { every } => {
            format!(
                "There is no live connection for it at present, so it is fetched again every {}.",
                interval(every)
            )
        }
        Condition::BetweenRounds => "No round is in play. The next is fetched when it begins.".to_owned(),
        Condition::Polling { every } => format!("It is fetched again every {}.", interval(every)),
        Condition::FollowingAccount { has_games, every } => {
            let found = match has_games {
                true => "Its latest rated rapid and blitz games were fetched, up to 100, without variants",
                false => "It has no recent rated rapid or blitz games",
            };
            format!("{found}. New ones are looked for every {}.", interval(every))
        }
        Condition::Fetched => "Its latest 100 rated classical and rapid games were fetched.".to_owned(),
        Condition::Paused(time) => {
            format!("The server asks for a pause of {}.", count(time.as_secs_f64().ceil() as usize, "second"))
        }
        Condition::Failing { cause, .. } => format!("Still trying, but {cause}."),
        Condition::Overdue => "Its answer is overdue.".to_owned(),
    }
}

/// `arrived` is in seconds since 1970.
fn last_arrival(arrived: Option<u64>, now: u64) -> String {
    let Some(arrived) = arrived else { return "No games have arrived yet.".to_owned() };
    let age = match (now.saturating_sub(arrived) / 60) as usize {
        0 => "less than a minute".to_owned(),
        minutes @ ..120 => count(minutes, "minute"),
        minutes @ ..2880 => count(minutes / 60, "hour"),
        minutes => count(minutes / 1440, "day"),
    };
    format!("Games last arrived {age} ago.")
}

/// A source, with what its feed is doing.
pub(super) fn source(state: &State, source: &Source) -> Value {
    let condition = condition(state, source);
    context! {
        label => state.stored.label(source),
        news => condition.as_ref().map_or("It is not being watched.".to_owned(), news),
        is_in_trouble => condition.as_ref().is_some_and(Condition::is_trouble),
        needs_token => matches!(condition, Some(Condition::Failing { needs_token: true, .. })),
        can_retry => matches!(condition, Some(Condition::Failing { .. } | Condition::Overdue)),
        is_running => state.feeds.get(&source.number).is_some_and(|feed| feed.switch.is_some()),
        ..Value::from(Serde(source))
    }
}

/// The broadcasts that are in a group with one of the event's, and that the event does not have.
fn parts(state: &State) -> Vec<Value> {
    let groups = || state.feeds.values().filter_map(|feed| feed.report.as_ref()?.group.as_ref());
    let given = state.stored.sources.iter().filter_map(|source| match &source.kind {
        Kind::Address { address, .. } => match Address::parse(address) {
            Ok(Address::Broadcast(broadcast)) => Some(broadcast.page()),
            _ => None,
        },
        _ => None,
    });
    // The address of a round does not show its tournament, but its feed knows it.
    let had = Vec::from_iter(given.chain(groups().map(|group| group.own.clone())));
    let others = groups().flat_map(|group| &group.others).filter(|part| !had.contains(&part.address));
    let names = IndexMap::<_, _>::from_iter(others.map(|part| (&part.address, &part.name)));
    names.into_iter().map(|(address, name)| context! { address, name }).collect()
}

/// For the bar.
pub(super) fn view(state: &State) -> Value {
    let fed = state.stored.sources.iter().filter_map(|own| Some((own, condition(state, own)?)));
    let (troubled, sound): (Vec<_>, Vec<_>) = fed.partition(|(_, condition)| condition.is_trouble());
    let trouble = |(own, _): &(&Source, Condition)| {
        context! { last_arrival => last_arrival(own.arrived, now()), ..source(state, own) }
    };
    let latest = sound.iter().filter_map(|(own, _)| own.arrived).max();
    context! {
        troubles => Vec::from_iter(troubled.iter().map(trouble)),
        is_starting => sound.iter().any(|(_, condition)| *condition == Condition::Starting),
        last_arrival => latest.filter(|_| troubled.is_empty()).map(|latest| last_arrival(Some(latest), now())),
        parts => parts(state),
    }
}

#[cfg(test)]
mod tests {
    use super::last_arrival;

    #[test]
    fn the_last_arrival_is_told_in_round_figures() {
        let cases = [
            (59, "less than a minute"),
            (60, "1 minute"),
            (7199, "119 minutes"),
            (7200, "2 hours"),
            (260_000, "3 days"),
        ];
        for (seconds, age) in cases {
            assert_eq!(last_arrival(Some(1000), 1000 + seconds), format!("Games last arrived {age} ago."));
        }
        assert!(last_arrival(Some(1000), 0).contains("less than a minute"), "the clock was set back");
    }
}
