//! Dividing play into groups, and rating them without unpacking many turns at once.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::play::Play;
use super::{Facet, Filter, RatedGroup};
use crate::analysis::{Analysed, Exclusions, Rules, Side, Turn};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::Fit;
use crate::parallel::Parallel;

/// So many turns are unpacked together, at some 10 kB each. A larger group is streamed, which takes longer.
pub(super) const MOST_HELD: usize = 20_000;

/// A group's value of each facet.
type Key = Vec<String>;

pub(super) struct Division<'a> {
    pub fit: &'a Fit,
    pub games: &'a Analysed,
    pub rules: &'a Rules,
    pub by: &'a [Facet],
    pub filter: &'a Filter,
    pub most_held: usize,
    pub cancel: &'a Cancel,
}

/// One player's sides without their turns, and how many turns they have in each of their groups.
type Share = (Vec<Side>, IndexMap<Key, usize>);

/// Groups the turns that the filter admits by their facet values.
pub(crate) fn groups(sides: &[Side], by: &[Facet], filter: &Filter) -> IndexMap<Key, Vec<Side>> {
    let mut groups: IndexMap<Key, Vec<Side>> = IndexMap::new();
    for side in sides {
        // A game with no turn that counts is still one of its group's games.
        let of_side: Option<Key> = by.iter().map(|facet| facet.of_side(side)).collect();
        let mut parts: IndexMap<Key, Vec<Turn>> = of_side.map(|key| (key, Vec::new())).into_iter().collect();
        for turn in side.turns.iter().filter(|turn| filter.admits(side, turn)) {
            let key = by.iter().map(|facet| facet.of_turn(side, turn)).collect();
            parts.entry(key).or_default().push(turn.clone());
        }
        parts
            .into_iter()
            .for_each(|(key, turns)| groups.entry(key).or_default().push(side.with_turns(turns)));
    }
    groups
}

impl Division<'_> {
    /// Every group's rating, and how many turns are not analysed.
    pub fn rate(&self) -> Result<(Vec<RatedGroup>, usize), Cancelled> {
        if self.by.contains(&Facet::Player) {
            let of_player = |sides: Vec<Side>| {
                let groups = self.groups(if sides[0].player_index.is_some() { &sides } else { &[] });
                Ok((self.rate_held(groups)?, Exclusions::total(&sides).unanalysed))
            };
            let (rated, unanalysed): (Vec<_>, Vec<_>) =
                self.games.each_player(self.rules, of_player).into_iter().collect::<Result<_, _>>()?;
            return Ok((rated.concat(), unanalysed.into_iter().sum()));
        }
        let share = |sides: Vec<Side>| {
            let turns =
                |(key, sides): (Key, Vec<Side>)| (key, sides.iter().map(|side| side.turns.len()).sum());
            let bare = sides.iter().map(|side| side.with_turns(Vec::new())).collect();
            (
                (bare, self.groups(&sides).into_iter().map(turns).collect()),
                Exclusions::total(&sides).unanalysed,
            )
        };
        let (shares, unanalysed): (Vec<Share>, Vec<_>) =
            self.games.each_player(self.rules, share).into_iter().unzip();
        let rated =
            self.batches(&shares).into_iter().map(|(keys, turns)| self.rate_batch(&shares, &keys, turns));
        Ok((rated.collect::<Result<Vec<_>, _>>()?.concat(), unanalysed.into_iter().sum()))
    }

    /// The [`groups`] of these sides, as they are rated.
    fn groups(&self, sides: &[Side]) -> IndexMap<Key, Vec<Side>> {
        let mut groups = groups(sides, self.by, self.filter);
        let turns = groups.values_mut().flatten().flat_map(|side| &mut side.turns);
        turns.for_each(|turn| turn.situation.timing = self.fit.usual_timing());
        groups
    }

    /// The groups in batches that can be held, each with its turns. A group that is too large is alone in its batch.
    fn batches<'s>(&self, shares: &'s [Share]) -> Vec<(HashSet<&'s Key>, usize)> {
        let mut sizes: IndexMap<&Key, usize> = IndexMap::new();
        shares
            .iter()
            .flat_map(|(_, own)| own)
            .for_each(|(key, turns)| *sizes.entry(key).or_default() += turns);
        let mut batches: Vec<(HashSet<&Key>, usize)> = Vec::new();
        for (key, turns) in sizes {
            match batches.last_mut().filter(|(_, held)| held + turns <= self.most_held) {
                Some((keys, held)) => {
                    keys.insert(key);
                    *held += turns;
                }
                None => batches.push(([key].into(), turns)),
            }
        }
        batches
    }

    fn rate_batch(
        &self,
        shares: &[Share],
        keys: &HashSet<&Key>,
        turns: usize,
    ) -> Result<Vec<RatedGroup>, Cancelled> {
        let players =
            Vec::from_iter(shares.iter().filter(|(_, own)| own.keys().any(|key| keys.contains(key))));
        let unpack = |player: usize| {
            let mut groups = self.groups(&self.games.with_turns(&players[player].0, self.rules));
            groups.retain(|key, _| keys.contains(key));
            groups
        };
        if turns > self.most_held {
            let unpack = &|player| unpack(player).into_values().flatten().collect();
            let play = Play::Streamed { fit: self.fit, players: players.len(), unpack, cancel: self.cancel };
            return keys.iter().map(|key| self.rate_one(key, &play)).collect();
        }
        let (parts, mut groups): (Vec<_>, IndexMap<Key, Vec<Side>>) =
            ((0..players.len()).par_map(unpack).collect(), IndexMap::new());
        parts.into_iter().flatten().for_each(|(key, sides)| groups.entry(key).or_default().extend(sides));
        self.rate_held(groups)
    }

    fn rate_held(&self, groups: IndexMap<Key, Vec<Side>>) -> Result<Vec<RatedGroup>, Cancelled> {
        groups
            .into_iter()
            .par_map(|(key, sides)| self.rate_one(&key, &Play::held(self.fit, &sides)))
            .collect()
    }

    fn rate_one(&self, key: &Key, play: &Play<'_>) -> Result<RatedGroup, Cancelled> {
        self.cancel.check()?;
        RatedGroup::of(self.fit, self.by.iter().copied().zip(key.iter().cloned()).collect(), play)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::analysis::{Corrections, Loaded};

    #[test]
    fn a_group_has_the_same_figures_however_few_turns_are_held() {
        let (fit, cancel) = (&Fit::shipped("sf15.1-screen").unwrap(), &Cancel::default());
        let (loaded, _) =
            Loaded::read(&["games/sample.jsonl.zst"], &Corrections::default(), &[], cancel).unwrap();
        let (games, filter) = (&loaded.all().with_stored_values().unwrap(), &Filter::default());
        let rated = |most_held| {
            let division =
                Division { fit, games, rules: fit.rules(), by: &[Facet::Color], filter, most_held, cancel };
            let (mut groups, _) = division.rate().unwrap();
            groups.sort_by(|a, b| a.label.cmp(&b.label));
            assert!(
                groups.len() == 2 && groups.iter().all(|group| group.players > 1 && group.ceiling.is_some())
            );
            json!(groups)
        };
        assert_eq!(rated(10), rated(MOST_HELD));
    }
}
