//! Rows of a roster that match no game, but whose names are like those of players whom it does not list.

use foldhash::HashMap;

use super::{Entry, Roster, Usage};
use crate::games::correction::Who;
use crate::games::discrepancy::Discrepancy;
use crate::games::name::Parts;
use crate::games::{Game, Player};

/// A word that more unlisted players have than this points to none of them.
const MOST_BEARERS: usize = 50;

impl Roster {
    /// The unused rows that are like exactly one of the `unlisted` players, and would tell something new of them.
    /// Only the user can say whether a row is meant for that player.
    pub(super) fn near_misses(
        &self,
        unlisted: &[&Player],
        usage: &Usage,
        games: &[&mut Game],
    ) -> Vec<Discrepancy> {
        let parts = Vec::from_iter(unlisted.iter().map(|player| Parts::of(player.name())));
        let mut bearers: HashMap<&str, Vec<usize>> = HashMap::default();
        for (index, parts) in parts.iter().enumerate() {
            parts.words.iter().for_each(|word| bearers.entry(word).or_default().push(index));
        }
        let near_miss = |entry: &Entry| {
            let own = Parts::of(&entry.name);
            let sharing = own.words.iter().filter_map(|word| bearers.get(word.as_str()));
            let mut alike = (sharing.filter(|bearers| bearers.len() <= MOST_BEARERS).flatten().copied())
                .filter(|&index| entry.fide_id.zip(unlisted[index].fide_id()).is_none())
                .filter(|&index| own.is_alike(&parts[index]));
            let player = unlisted[alike.next().filter(|&first| alike.all(|other| other == first))?];
            let (game, color) = player.seats().first().map(|&(game, color)| (&games[game], color))?;
            let rating =
                entry.rating_at(game.occasion.speed).filter(|&rating| Some(rating) != game.rating(color));
            let born = entry.born.filter(|&year| Some(year) != game.birth_year(color));
            let (player, list, listed_as) = (Who::of(player), self.name.clone(), entry.name.clone());
            rating.or(born).map(|_| Discrepancy::NearMiss { player, list, listed_as, rating, born })
        };
        let unused = self.entries.iter().enumerate().filter(|(index, _)| !usage.applied.contains(index));
        unused.filter_map(|(_, entry)| near_miss(entry)).collect()
    }
}
