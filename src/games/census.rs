//! Picking a few players from a collection that would not fit in memory.
//!
//! Who a name means depends on the whole collection, since a FIDE id joins spellings wherever they
//! stand. So a first pass takes a census of the names, and the second keeps only the games that
//! can bear on those players.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::{Color, Game, name, pace, players};

/// The games of so many names near a query are kept too, for the message if it proves to fit nobody.
const NEAREST: usize = 12;

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn entrant(game: &Game, color: Color) -> u64 {
    hash((game.name(color), game.fide_id(color)))
}

#[derive(Default)]
pub(crate) struct Census {
    /// Each pair of a name and an id, by its hash.
    entrants: IndexMap<u64, (String, Option<u64>), FixedState>,
    /// The session and the entrants of each game whose day is known.
    schedule: Vec<(u64, [u32; 2])>,
}

impl Census {
    pub fn count(&mut self, game: &Game) {
        let entrants = Color::BOTH.map(|color| {
            let entry = self.entrants.entry(entrant(game, color));
            let index = entry.index() as u32;
            entry.or_insert_with(|| (game.name(color).to_owned(), game.fide_id(color)));
            index
        });
        self.schedule.extend(pace::session(game).map(|session| (hash(session), entrants)));
    }

    /// For each entrant, whether `query` may mean them.
    fn meant_by(&self, query: &str) -> Vec<bool> {
        let entrants = || self.entrants.values();
        let mut meant: Vec<bool> = entrants().map(|(name, id)| players::may_mean(query, name, *id)).collect();
        let mut nearest: Vec<_> =
            entrants().map(|(name, _)| players::likeness(query, name)).zip(0..).collect();
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        nearest.iter().take(NEAREST).for_each(|&(_, index)| meant[index] = true);
        meant
    }

    /// Adds everyone who shares a spelling, a surname or an id with those chosen, and so on.
    fn add_kin(&self, chosen: &mut [bool]) {
        let ties = |(name, id): &(String, Option<u64>)| {
            let named = |tie: String| (name != "?").then(|| hash(tie));
            [named(name::key(name)), named(name::surname(name)), id.map(hash)]
        };
        let (ties, mut shared): (Vec<_>, HashSet<u64>) =
            (self.entrants.values().map(ties).collect(), HashSet::default());
        loop {
            let known = shared.len();
            for (ties, chosen) in ties.iter().zip(&mut *chosen) {
                *chosen |= ties.iter().flatten().any(|tie| shared.contains(tie));
                shared.extend(ties.iter().flatten().filter(|_| *chosen));
            }
            if shared.len() == known {
                return;
            }
        }
    }

    pub fn sieve(self, queries: &[&str]) -> Sieve {
        let mut chosen = vec![false; self.entrants.len()];
        for query in queries {
            chosen.iter_mut().zip(self.meant_by(query)).for_each(|(chosen, meant)| *chosen |= meant);
        }
        self.add_kin(&mut chosen);
        let attended =
            self.schedule.iter().filter(|(_, both)| both.iter().any(|&index| chosen[index as usize]));
        let sessions: HashSet<u64> = attended.map(|(session, _)| *session).collect();
        let mut games: HashMap<(u64, u64), usize> = HashMap::default();
        for (session, both) in self.schedule.iter().filter(|(session, _)| sessions.contains(session)) {
            for &index in both {
                *games.entry((*session, hash(&self.entrants[index as usize].0))).or_default() += 1;
            }
        }
        Sieve {
            entrants: self
                .entrants
                .keys()
                .zip(chosen)
                .filter_map(|(key, chosen)| chosen.then_some(*key))
                .collect(),
            busy: games
                .into_iter()
                .filter_map(|(key, games)| (games >= pace::CROWDED_DAY).then_some(key))
                .collect(),
            events: HashSet::default(),
        }
    }
}

/// Keeps enough for the players' games, their pace and the filters to come out as from the whole collection.
pub(crate) struct Sieve {
    entrants: HashSet<u64>,
    /// The sessions and names whose many games show that a chosen player's day was crowded.
    busy: HashSet<(u64, u64)>,
    /// The events met so far. One game of each is kept, since `--event` prefers a whole name to a part.
    events: HashSet<u64>,
}

impl Sieve {
    pub fn keeps(&mut self, game: &Game) -> bool {
        let session = pace::session(game).filter(|_| !self.busy.is_empty()).map(hash);
        self.events.insert(hash(game.event()))
            || Color::BOTH.into_iter().any(|color| {
                self.entrants.contains(&entrant(game, color))
                    || session.is_some_and(|session| self.busy.contains(&(session, hash(game.name(color)))))
            })
    }
}
