//! When several games were played.

use super::{Game, Period};

/// The earliest and the latest of these dates.
pub(crate) fn first_and_last(dates: impl Iterator<Item = Period> + Clone) -> Option<[Period; 2]> {
    Some([dates.clone().min_by_key(|date| date.first_day())?, dates.max_by_key(|date| date.last_day())?])
}

/// In words: when the games were played or, where none says so, about when.
pub(crate) fn when<'a>(games: impl Iterator<Item = &'a Game> + Clone) -> Option<String> {
    let span = |date: fn(&Game) -> Option<Period>| {
        let [first, last] = first_and_last(games.clone().filter_map(date))?;
        Some(if first == last { first.to_string() } else { format!("{first} to {last}") })
    };
    span(Game::date).or_else(|| Some(format!("about {}", span(Game::era)?)))
}
