//! The sections of a screening: groups of players who do not meet, each of which is a field of its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

/// Fewer players are a match, or a fragment of some event, and no field.
const LEAST_PLAYERS: usize = 4;

/// Whether players who have so many games each are a field. One player's games bring their opponents along, with a game or
/// two each. So it takes several players who have at least half as many as the busiest.
pub(super) fn is_field(games: impl Iterator<Item = usize> + Clone) -> bool {
    let most = games.clone().max().unwrap_or_default();
    games.filter(|games| 2 * games >= most).count() >= LEAST_PLAYERS
}

/// Who plays in which section.
#[derive(Debug, PartialEq)]
pub(super) struct Division {
    /// Each section's events.
    pub events: Vec<Vec<String>>,
    /// Each player's section.
    pub of_player: Vec<usize>,
}

impl Division {
    /// Divides players, each given by the events of their games.
    ///
    /// Two events are one section if half of the smaller one's players are in both, so a player who changes sections does
    /// not join them. Each player belongs where they have most games.
    pub fn of(players: &[Vec<&str>]) -> Division {
        let mut sizes: IndexMap<&str, usize> = IndexMap::new();
        let mut shared: BTreeMap<[usize; 2], usize> = BTreeMap::new();
        let mut numbered = Vec::new();
        for games in players {
            let games = Vec::from_iter(games.iter().map(|event| {
                let entry = sizes.entry(event);
                let index = entry.index();
                entry.or_default();
                index
            }));
            let events = BTreeSet::from_iter(games.iter().copied());
            for &event in &events {
                sizes[event] += 1;
                events.range(..event).for_each(|&other| *shared.entry([other, event]).or_default() += 1);
            }
            numbered.push(games);
        }

        // Each event is labelled with the first one of its group.
        let mut groups = Vec::from_iter(0..sizes.len());
        for ([a, b], both) in shared {
            let [first, second] = [groups[a].min(groups[b]), groups[a].max(groups[b])];
            if first != second && 2 * both >= sizes[a].min(sizes[b]) {
                groups.iter_mut().filter(|group| **group == second).for_each(|group| *group = first);
            }
        }
        let home = |games: &Vec<usize>| {
            let played = |group| games.iter().filter(|&&event| groups[event] == group).count();
            let own = BTreeSet::from_iter(games.iter().map(|&event| groups[event]));
            own.into_iter().min_by_key(|&group| Reverse(played(group)))
        };
        let homes = Vec::from_iter(numbered.iter().map(home));
        let mut members = vec![0; groups.len()];
        homes.iter().flatten().for_each(|&group| members[group] += 1);

        // The groups that are too small make one section together.
        let section = |group: usize| (members[group] >= LEAST_PLAYERS).then_some(group);
        let mut sections: IndexMap<Option<usize>, Vec<String>> =
            homes.iter().map(|home| (home.and_then(section), Vec::new())).collect();
        for (event, &group) in sizes.keys().zip(&groups) {
            sections.get_mut(&section(group)).into_iter().for_each(|events| events.push((*event).to_owned()));
        }
        sections.sort_by(|_, a, _, b| a.cmp(b));
        let index = |home: &Option<usize>| sections.get_index_of(&home.and_then(section));
        Division {
            of_player: homes.iter().filter_map(index).collect(),
            events: sections.into_values().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divide(kinds: &[(usize, &[&'static str])]) -> Vec<(String, usize)> {
        let players = Vec::from_iter(kinds.iter().flat_map(|&(count, games)| vec![games.to_vec(); count]));
        let Division { events, of_player } = Division::of(&players);
        let size = |section| of_player.iter().filter(|&&own| own == section).count();
        events.iter().enumerate().map(|(section, events)| (events.join("+"), size(section))).collect()
    }

    #[test]
    fn a_player_who_changes_sections_does_not_join_them() {
        let found = divide(&[(10, &["B", "B"]), (20, &["A", "A"]), (1, &["A", "B", "B"])]);
        assert_eq!(found, [("A".to_owned(), 20), ("B".to_owned(), 11)]);
    }

    #[test]
    fn the_parts_of_one_event_are_one_field() {
        let found = divide(&[(8, &["Round 1", "Round 2"]), (8, &["Round 1"]), (2, &["Round 2", "Final"])]);
        assert_eq!(found, [("Round 1+Round 2+Final".to_owned(), 18)]);
    }

    #[test]
    fn a_players_opponents_and_a_match_are_no_field() {
        let fields: [&[usize]; 4] = [&[8, 1, 1, 1, 1, 1, 2], &[12, 12], &[1, 1, 1, 1], &[9, 7, 5, 5, 1, 1]];
        assert_eq!(fields.map(|games| is_field(games.iter().copied())), [false, false, true, true]);
    }

    #[test]
    fn matches_are_no_fields_of_two() {
        let found = divide(&[(2, &["X"]), (2, &["Y"]), (2, &["Z"]), (5, &["Open"])]);
        assert_eq!(found, [("Open".to_owned(), 5), ("X+Y+Z".to_owned(), 6)]);
    }
}
