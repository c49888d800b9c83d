//! A player's place in a game, with the rating that holds there. It needs no engine.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Corpus;
use crate::games::rating_source::{MOST_RATING_DRIFT, usual_range};
use crate::games::{Color, Game, Player, RatingPool, RatingSource, Unsure};
use crate::rating::ListedRating;

/// A missing rating is borrowed only from games within this many days, because one event name can cover a
/// season, or every year's edition.
const MOST_DAYS_APART: i32 = 60;

/// One colour in one game.
#[derive(Clone, Copy)]
pub(crate) struct Seat<'a> {
    pub game: &'a Game,
    pub game_index: usize,
    pub color: Color,
    /// The rating listed in this game or, if it has none or an odd one, in the player's other games of the event.
    pub rating: Option<ListedRating>,
}

impl Seat<'_> {
    /// The rating that the game lists, if it is too far from the player's others to be used.
    pub fn odd_rating(&self) -> Option<u16> {
        self.game.rating(self.color).filter(|&own| self.rating.is_some_and(|used| used != own.into()))
    }

    /// Why the rating says less of the player's strength than a settled one would, if it does.
    pub fn unsure_rating(&self) -> Option<Unsure> {
        self.game.unsure_rating(self.color, self.rating?.0 as u16)
    }

    pub fn rating_source(&self) -> Option<RatingSource> {
        let own = self.game.rating_source(self.color).filter(|_| self.odd_rating().is_none());
        own.or(self.rating.map(|_| RatingSource::OtherGames))
    }
}

/// Takes away the ratings that are out of line within an event. Online ratings change with every game.
fn drop_odd_ratings(seats: &mut [Seat<'_>]) {
    let rating = |seat: &Seat<'_>| {
        seat.rating.filter(|_| seat.game.occasion.pool == RatingPool::Fide).map(|rating| rating.0 as u16)
    };
    let all = || seats.iter().filter_map(rating);
    if all().max().zip(all().min()).is_none_or(|(most, least)| most - least <= MOST_RATING_DRIFT) {
        return;
    }
    let mut events: HashMap<_, Vec<(usize, u16)>> = HashMap::default();
    for (index, seat @ Seat { game, .. }) in seats.iter().enumerate() {
        let event = (game.event(), game.era().map(|date| date.year()), game.occasion.speed);
        events.entry(event).or_default().extend(rating(seat).map(|rating| (index, rating)));
    }
    for own in events.into_values() {
        let Some(usual) = usual_range(own.iter().map(|(_, rating)| *rating).collect()) else { continue };
        own.iter()
            .filter(|(_, rating)| !usual.contains(rating))
            .for_each(|&(index, _)| seats[index].rating = None);
    }
}

/// All of a player's seats, selected or not.
pub(crate) fn seats_of<'a>(corpus: &'a Corpus, player: &Player) -> Vec<Seat<'a>> {
    let seat = |&(game_index, color): &(usize, Color)| {
        let game = &corpus.records[game_index].game;
        Seat { game, game_index, color, rating: game.rating(color).map(ListedRating::from) }
    };
    let mut seats: Vec<Seat<'_>> = player.seats().iter().map(seat).collect();
    drop_odd_ratings(&mut seats);
    if seats.iter().all(|seat| seat.rating.is_some()) {
        return seats;
    }
    // Each speed and pool has its own ratings.
    fn list(game: &Game) -> impl Eq + std::hash::Hash {
        (game.event(), game.era().is_some(), game.occasion.speed, game.occasion.pool)
    }
    let day = |game: &Game| game.era().map_or(0, |date| date.days()[0].midpoint(date.days()[1]));
    let mut listed: HashMap<_, BTreeMap<i32, Vec<u16>>> = HashMap::default();
    for Seat { game, rating, .. } in &seats {
        if let Some(rating) = rating {
            listed.entry(list(game)).or_default().entry(day(game)).or_default().push(rating.0 as u16);
        }
    }
    listed.values_mut().flat_map(BTreeMap::values_mut).for_each(|ratings| ratings.sort_unstable());
    for seat in seats.iter_mut().filter(|seat| seat.rating.is_none()) {
        let (own, Some(days)) = (day(seat.game), listed.get(&list(seat.game))) else { continue };
        let near = days
            .range(own - MOST_DAYS_APART..=own + MOST_DAYS_APART)
            .min_by_key(|(day, _)| day.abs_diff(own));
        // Months from any other game, an odd rating may well be the true one.
        let rating = near.map(|(_, ratings)| ratings[ratings.len() / 2]).or(seat.game.rating(seat.color));
        seat.rating = rating.map(ListedRating::from);
    }
    seats
}
