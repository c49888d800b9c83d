//! Rows of a roster that match no game, but whose names are like those of players whom it does not list.

use foldhash::{HashMap, HashSet};

use super::{Entry, Roster};
use crate::games::name::Parts;
use crate::games::{Player, Players, Speed};

/// A word that more unlisted players have than this points to none of them.
const MOST_BEARERS: usize = 50;

/// A row that may be meant for a player of the games. Only the user can say whether it is.
pub(crate) struct NearMiss {
    /// The player's index.
    pub player: usize,
    pub listed_as: String,
    pub rating: Option<u16>,
    pub born: Option<u16>,
}

impl Roster {
    /// The rows that are like exactly one unlisted player. The roster must have been applied to the `players`.
    pub fn near_misses(&self, players: &Players, speed_of: impl Fn(&Player) -> Speed) -> Vec<NearMiss> {
        if self.is_list {
            return Vec::new();
        }
        let all = players.all();
        let playing = HashSet::from_iter(all.iter().map(Player::name));
        let listed = HashSet::from_iter(self.entries.iter().map(|entry| entry.name.as_str()));
        let parts = Vec::from_iter(all.iter().map(|player| Parts::of(player.name())));
        let mut unlisted: HashMap<&str, Vec<usize>> = HashMap::default();
        for index in (0..all.len()).filter(|&index| !listed.contains(all[index].name())) {
            parts[index].words.iter().for_each(|word| unlisted.entry(word).or_default().push(index));
        }
        let near_miss = |entry: &Entry| {
            let own = Parts::of(&entry.name);
            let sharing = own.words.iter().filter_map(|word| unlisted.get(word.as_str()));
            let mut alike = (sharing.filter(|bearers| bearers.len() <= MOST_BEARERS).flatten().copied())
                .filter(|&index| entry.fide_id.zip(all[index].fide_id()).is_none())
                .filter(|&index| own.is_alike(&parts[index]));
            let player = alike.next().filter(|&first| alike.all(|other| other == first))?;
            let rating =
                entry.rating_at(speed_of(&all[player])).or(entry.rating).filter(|&rating| rating > 0);
            Some(NearMiss { player, listed_as: entry.name.clone(), rating, born: entry.born })
        };
        self.entries
            .iter()
            .filter(|entry| !playing.contains(entry.name.as_str()))
            .filter_map(near_miss)
            .collect()
    }
}
