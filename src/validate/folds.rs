//! Splitting players so that none is scored by a fit that saw them or their events.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexMap;

use crate::analysis::Side;
use crate::fit::FitError;
use crate::games::RatingPool;

/// What keeps sides together in a fold: their event or, online, their player. A server gives all its games a few event
/// names. Were those kept together, a fold could take a whole pool away from the rating map.
fn event(side: &Side) -> String {
    if side.game.occasion.pool == RatingPool::Fide { side.event_key() } else { side.player_key() }
}

pub(super) struct Fold<'a> {
    pub training: Vec<&'a Side>,
    /// The players to score, each with all their sides.
    pub held_out: Vec<&'a [&'a Side]>,
}

impl Fold<'_> {
    /// Those of `others` that share no player and no event with the players to score.
    pub fn unrelated<'b>(&self, others: &[&'b Side]) -> Vec<&'b Side> {
        let (players, events): (HashSet<_>, HashSet<_>) =
            self.held_out.iter().copied().flatten().map(|side| (side.player_key(), event(side))).unzip();
        let is_unrelated =
            |side: &&Side| !players.contains(&side.player_key()) && !events.contains(&event(side));
        others.iter().copied().filter(is_unrelated).collect()
    }
}

/// Deals events to folds, largest first, each to the fold with the fewest turns so far. A player
/// goes with their first event, and any other event of theirs is withheld from that fold's training.
pub(super) fn split<'a>(players: &'a [Vec<&'a Side>], count: usize) -> Result<Vec<Fold<'a>>, FitError> {
    let mut events: IndexMap<String, Vec<&[&Side]>> = IndexMap::new();
    players.iter().for_each(|sides| events.entry(event(sides[0])).or_default().push(sides));
    if events.len() < count {
        return Err(FitError::TooLittle(format!(
            "{count} folds by event need rated players from at least {count} events, and there are {}; add events, or test a finished fit without folds",
            events.len()
        )));
    }
    let turns =
        |players: &[&[&Side]]| players.iter().copied().flatten().map(|side| side.turns.len()).sum::<usize>();
    events.sort_by_cached_key(|event, players| (Reverse(turns(players)), event.clone()));
    let mut groups: Vec<Vec<&[&Side]>> = vec![Vec::new(); count];
    for players in events.into_values() {
        groups
            .iter_mut()
            .min_by_key(|group| (turns(group), group.len()))
            .expect("there is at least one fold")
            .extend(players);
    }
    let fold = |held_out: Vec<&'a [&'a Side]>| {
        let fold = Fold { training: Vec::new(), held_out };
        let mut training = fold.unrelated(&players.concat());
        training.sort_by_key(|side| side.game_index);
        Fold { training, ..fold }
    };
    Ok(groups.into_iter().map(fold).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Corpus, Rules};
    use crate::games::{Entry, PgnReader};

    #[test]
    fn no_fold_trains_on_its_own_players_or_events() {
        // Twelve players over six events; every third also plays in the next event.
        let game =
            |player: usize, event: usize| format!("[Event \"E{event}\"]\n[White \"P{player}\"]\n1. e4 *\n");
        let pgn: String = (0..12)
            .map(|p| game(p, p / 2) + &if p % 3 == 0 { game(p, (p / 2 + 1) % 6) } else { String::new() })
            .collect();
        let games = PgnReader::new(pgn.as_bytes()).map(|entry| match entry.unwrap() {
            Entry::Game { game, .. } => game,
            Entry::Broken { reason, .. } => panic!("{reason}"),
        });
        let sides = Corpus::from_games(games).sides(&Rules::default());
        let players: Vec<Vec<&Side>> =
            (0..12).map(|p| sides.iter().filter(|side| side.player_index == Some(p)).collect()).collect();
        let folds = split(&players, 3).unwrap();
        assert_eq!(folds.iter().map(|fold| fold.held_out.len()).collect::<Vec<_>>(), [4, 4, 4]);
        for fold in &folds {
            assert!(!fold.training.is_empty());
            for scored in fold.held_out.iter().copied().flatten() {
                assert!(
                    fold.training
                        .iter()
                        .all(|side| side.player != scored.player && side.game.event() != scored.game.event())
                );
            }
        }
        assert!(split(&players, 7).is_err());
    }
}
