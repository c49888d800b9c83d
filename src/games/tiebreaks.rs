//! Finds the tiebreaks that were played at another speed than their event. See "Tiebreaks" in `docs/events.md`.

use std::collections::BTreeSet;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::occasion::Billing;
use super::signs::Signs;
use super::{Color, Game, RatingPool, Speed, name};

/// A game with its index.
type Listed<'a> = (usize, &'a Game);

/// One edition of an event.
#[derive(Default)]
struct Event<'a> {
    /// The games that a name or tag calls tiebreaks, and the others.
    named: Vec<Listed<'a>>,
    others: Vec<Listed<'a>>,
}

/// The indices of the tiebreaks among `games` whose event's other games are there too, at another speed.
pub(crate) fn find<'a>(games: impl IntoIterator<Item = &'a Game>) -> BTreeSet<usize> {
    let mut events: IndexMap<_, Event<'_>, RandomState> = IndexMap::default();
    for (index, game) in games.into_iter().enumerate().filter(|(_, game)| game.plies() > 0) {
        let event = events.entry((game.event(), game.event_year())).or_default();
        let is_named = game.occasion.billing == Some(Billing::Tiebreak);
        if is_named { &mut event.named } else { &mut event.others }.push((index, game));
    }
    let mut found: BTreeSet<usize> = events.values().flat_map(|event| unnamed(&event.others)).collect();
    let mut named: Vec<usize> = Vec::new();
    for (&(name, year), event) in events.iter().filter(|(_, event)| !event.named.is_empty()) {
        let is_parent = |((other, other_year), parent): &(&(&str, Option<u16>), &Event<'_>)| {
            year.zip(*other_year).is_none_or(|(own, other)| own == other)
                && is_named_after(name, other)
                && share_a_player(&event.named, &parent.others)
        };
        let parents = match event.others.is_empty() {
            true => events.iter().filter(is_parent).map(|(_, parent)| parent).collect(),
            false => vec![event],
        };
        let regular =
            parents.iter().flat_map(|parent| &parent.others).filter(|(index, _)| !found.contains(index));
        let speeds: BTreeSet<Speed> = regular.map(|(_, game)| game.occasion.speed).collect();
        let differs = |(_, game): &&Listed<'_>| {
            !speeds.is_empty()
                && !speeds.contains(&game.occasion.speed)
                && game.occasion.speed != Speed::Classical
        };
        named.extend(event.named.iter().filter(differs).map(|(index, _)| index));
    }
    found.extend(named);
    found
}

/// Whether one name has all the words of the other, apart from those for tiebreaks and speeds.
fn is_named_after(tiebreaks: &str, event: &str) -> bool {
    let [own, other] = [tiebreaks, event].map(|name| Signs::of_texts([name]).without_speeds());
    own.iter().all(|word| other.contains(word)) || other.iter().all(|word| own.contains(word))
}

fn share_a_player(some: &[Listed<'_>], others: &[Listed<'_>]) -> bool {
    let surnames = |(_, game): &Listed<'_>| Color::BOTH.map(|color| name::surname(game.name(color)));
    let own: HashSet<String> = some.iter().flat_map(surnames).collect();
    others.iter().flat_map(surnames).any(|surname| own.contains(&surname))
}

fn pair(game: &Game) -> [&str; 2] {
    let [white, black] = Color::BOTH.map(|color| game.name(color));
    [white.min(black), white.max(black)]
}

/// The tiebreaks of a classical event that nothing calls so: faster games that follow the same pair's classical
/// game, as in a knockout, or a few that follow the last classical round.
fn unnamed(games: &[Listed<'_>]) -> Vec<usize> {
    let is_classical = |game: &Game| game.occasion.speed == Speed::Classical;
    // A server gives all its loose games one event's name, and no round.
    let is_faster = |game: &Game| {
        !is_classical(game) && (game.occasion.pool == RatingPool::Fide || game.occasion.round.is_some())
    };
    let faster = Vec::from_iter(games.iter().filter(|(_, game)| is_faster(game)));
    let classical = || games.iter().map(|(_, game)| *game).filter(|game| is_classical(game));
    if faster.is_empty() || classical().next().is_none() {
        return Vec::new();
    }
    let mut met: HashMap<_, Vec<&Game>> = HashMap::default();
    classical().for_each(|game| met.entry(pair(game)).or_default().push(game));
    let follows_own = |game: &Game| {
        let is_before =
            |slow: &&Game| match (slow.date().zip(game.date()), slow.occasion.round.zip(game.occasion.round))
            {
                (Some((slow, fast)), _) if slow.is_day() && fast.is_day() && slow != fast => {
                    (0..=3).contains(&(fast.days()[0] - slow.days()[0]))
                }
                (_, Some((slow, fast))) => slow == fast || slow + 1 == fast,
                _ => false,
            };
        met.get(&pair(game)).is_some_and(|slow| slow.iter().any(is_before))
    };
    let last_round = classical().filter_map(|game| game.occasion.round).max();
    let is_after_last = |game: &Game| last_round.is_some() && game.occasion.round > last_round;
    let mut later: HashMap<_, usize> = HashMap::default();
    faster
        .iter()
        .filter(|(_, game)| is_after_last(game))
        .for_each(|(_, game)| *later.entry(pair(game)).or_default() += 1);
    let are_few = 3 * later.values().sum::<usize>() <= classical().count();
    // Last rounds whose speed is unclear may only have the wrong date.
    let is_playoff = |game: &Game| {
        is_after_last(game) && (are_few && game.occasion.speed != Speed::Unclear || later[&pair(game)] > 1)
    };
    faster.iter().filter(|(_, game)| follows_own(game) || is_playoff(game)).map(|(index, _)| *index).collect()
}
