//! A player's place in a game, with the rating that holds there. It needs no engine.

use foldhash::HashMap;

use super::Corpus;
use crate::games::{Color, Game, Player};

#[derive(Clone, Copy)]
pub(crate) struct Seat<'a> {
    pub game: &'a Game,
    pub game_index: usize,
    pub color: Color,
    /// As this game lists it or, failing that, as the player's other games of the event do.
    pub rating: Option<f64>,
}

impl Corpus {
    /// All of a player's seats, selected or not.
    pub(crate) fn seats_of(&self, player: &Player) -> Vec<Seat<'_>> {
        let seat = |&(game_index, color): &(usize, Color)| {
            let game = &self.records[game_index].game;
            Seat { game, game_index, color, rating: game.rating(color).map(f64::from) }
        };
        let mut seats: Vec<Seat<'_>> = player.seats().iter().map(seat).collect();
        if seats.iter().all(|seat| seat.rating.is_some()) {
            return seats;
        }
        // Each year's edition of an event has its own ratings, and so has each speed and pool.
        fn list(game: &Game) -> impl Eq + std::hash::Hash {
            (game.event(), game.event_year(), game.occasion.pace, game.occasion.pool)
        }
        let mut listed: HashMap<_, Vec<f64>> = HashMap::default();
        seats.iter().for_each(|seat| listed.entry(list(seat.game)).or_default().extend(seat.rating));
        listed.values_mut().for_each(|ratings| ratings.sort_by(f64::total_cmp));
        for seat in seats.iter_mut().filter(|seat| seat.rating.is_none()) {
            let ratings = &listed[&list(seat.game)];
            seat.rating = ratings.get(ratings.len() / 2).copied();
        }
        seats
    }

    pub(crate) fn is_selected(&self, seat: &Seat<'_>) -> bool {
        self.records[seat.game_index].wanted.contains(&seat.color)
    }
}
