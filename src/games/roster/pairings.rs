//! Checks the games' names against the pairings of a tournament report.

use foldhash::{HashMap, HashSet};

use super::{Entry, Roster};
use crate::games::correction::Who;
use crate::games::discrepancy::Discrepancy;
use crate::games::{Color, Game, Player};

/// For each side of a game whose player a report has: that player, and their row.
pub(super) type Seated<'a> = HashMap<(usize, Color), (&'a Player, usize)>;

impl Entry {
    /// The opponent's number and the player's colour in this round.
    fn pairing(&self, round: u32) -> Option<(u32, Color)> {
        *self.pairings.as_ref()?.rounds.get((round as usize).checked_sub(1)?)?
    }

    fn number(&self) -> Option<u32> {
        self.pairings.as_ref().map(|pairings| pairings.number)
    }
}

impl Roster {
    pub(super) fn has_pairings(&self) -> bool {
        self.entries.first().is_some_and(|entry| entry.pairings.is_some())
    }

    /// The games whose colours or opponents are not those of the report.
    pub(super) fn other_pairings(&self, seated: &Seated<'_>, games: &[&mut Game]) -> Vec<Discrepancy> {
        // The rounds of a row that a game bears out, and how many games of each event have the report's opponents.
        let (mut borne_out, mut tally, mut doubted) =
            (HashSet::default(), HashMap::<&str, isize>::default(), Vec::new());
        for (index, game) in games.iter().enumerate().filter(|(_, game)| game.plies() > 0) {
            let sides = Color::BOTH.map(|color| seated.get(&(index, color)));
            let (Some(round), [Some(&white), Some(&black)]) = (game.occasion.round, sides) else { continue };
            let Some((opponent, color)) = self.entries[white.1].pairing(round) else { continue };
            let is_opponent = self.entries[black.1].number() == Some(opponent);
            *tally.entry(game.event()).or_default() += if is_opponent { 1 } else { -1 };
            if is_opponent && color == Color::White {
                borne_out.extend([(white.1, round), (black.1, round)]);
            } else {
                let opponent = self.entries.iter().find(|entry| entry.number() == Some(opponent));
                let names = [self.entries[white.1].name.as_str(), opponent.map_or("?", |entry| &entry.name)];
                let discrepancy = Discrepancy::Pairing {
                    players: [Who::of(white.0), Who::of(black.0)],
                    game: game.title(),
                    id: game.listings.first().cloned(),
                    list: self.name.clone(),
                    paired: color.pick(names, [names[1], names[0]]).join(" - "),
                    is_reversed: is_opponent,
                };
                doubted.push((discrepancy, (white.1, round), (!is_opponent).then_some(game.event())));
            }
        }
        // The second game of a match has the colours reversed, and another event has other opponents.
        doubted.retain(|(_, round, event)| {
            !borne_out.contains(round) && event.is_none_or(|event| tally[event] > 0)
        });
        doubted.into_iter().map(|(discrepancy, ..)| discrepancy).collect()
    }
}
