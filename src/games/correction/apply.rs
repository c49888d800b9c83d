//! Applies corrections while games are read. Each kind has its moment, so that whatever follows from it does.

use std::collections::HashSet;

use super::{Correction, Who, listing_id, set_tag};
use crate::games::occasion::Stated;
use crate::games::{Color, Game, Players};

/// A list of corrections, and which of them have matched anything so far. Its steps are in the order of use.
pub(crate) struct Applying<'a> {
    corrections: &'a [Correction],
    matched: HashSet<usize>,
}

fn players(games: &[&mut Game]) -> Players {
    Players::of(games.iter().map(|game| &**game))
}

/// Gives one side of a game to a player.
fn reseat(game: &mut Game, color: Color, who: &Who, born: Option<u16>) {
    set_tag(game, color, "", Some(&who.name));
    set_tag(game, color, "FideId", who.fide_id);
    set_tag(game, color, "BirthYear", born);
}

impl<'a> Applying<'a> {
    pub fn new(corrections: &'a [Correction]) -> Applying<'a> {
        Applying { corrections, matched: HashSet::new() }
    }

    /// Tries each correction. `apply` says whether it matched, and so does this of any.
    fn each(&mut self, mut apply: impl FnMut(&'a Correction) -> bool) -> bool {
        let matched =
            Vec::from_iter((0..self.corrections.len()).filter(|&index| apply(&self.corrections[index])));
        self.matched.extend(&matched);
        !matched.is_empty()
    }

    /// For each listing of a game, before anything else changes it.
    pub fn correct_listing(&mut self, game: &mut Game) {
        game.listings = vec![listing_id(game)];
        self.each(|correction| {
            let stated = match correction {
                Correction::OneEvent { name } => Stated { event: Some(name.clone()), ..Stated::default() },
                Correction::Date { date } if game.era().is_none() => {
                    Stated { date: *date, ..Stated::default() }
                }
                _ => return false,
            };
            game.state(&stated);
            true
        });
    }

    /// Whether a game is left out by itself. Its listings must have been merged.
    pub fn leaves_out(&mut self, game: &Game) -> bool {
        self.each(|correction| matches!(correction, Correction::LeaveOut { game: which } if game.listings.contains(&which.id)))
    }

    /// For a game whose occasion is settled. Returns whether it is kept.
    pub fn correct_occasion(&mut self, game: &mut Game) -> bool {
        let mut is_kept = true;
        self.each(|correction| {
            let is_meant =
                |event: &str, speed| is_kept && game.event() == event && game.occasion.speed == speed;
            match *correction {
                Correction::LeaveOutAll { ref event, read_as } if is_meant(event, read_as) => is_kept = false,
                Correction::Speed { ref event, read_as, speed } if is_meant(event, read_as) => {
                    (game.stated.speed, game.occasion.speed) = (Some(speed), speed);
                }
                Correction::Pool { ref event, read_as, pool } if is_meant(event, read_as) => {
                    (game.stated.pool, game.occasion.pool) = (Some(pool), pool);
                }
                _ => return false,
            }
            true
        });
        is_kept
    }

    /// Joins and splits players, in the order in which that was asked for.
    pub fn correct_names(&mut self, games: &mut [&mut Game]) {
        self.each(|correction| {
            let (seats, known, who) = match correction {
                Correction::Join { player, into } => {
                    let known = players(games);
                    let Some((player, into)) = player.find(&known).zip(into.find(&known)) else {
                        return false;
                    };
                    let seats = [into.seats(), player.seats()].concat();
                    (
                        seats.clone(),
                        seats,
                        Who { fide_id: into.fide_id().or(player.fide_id()), ..Who::of(into) },
                    )
                }
                Correction::Split { game: which, is_white, name } => {
                    let Some(index) = games.iter().position(|game| game.listings.contains(&which.id)) else {
                        return false;
                    };
                    let (known, typed) = (players(games), Who { name: name.clone(), fide_id: None });
                    let (other, color) =
                        (typed.find(&known), if *is_white { Color::White } else { Color::Black });
                    let own = other.map(|other| other.seats().to_vec()).unwrap_or_default();
                    (vec![(index, color)], own, other.map_or(typed, Who::of))
                }
                _ => return false,
            };
            let born = known.iter().find_map(|&(index, color)| games[index].birth_year(color));
            seats.into_iter().for_each(|(index, color)| reseat(games[index], color, &who, born));
            true
        });
    }

    /// Sets ratings and years of birth, after any roster has. Returns the sides to look at, if not all.
    pub fn correct_players(&mut self, games: &mut [&mut Game]) -> Option<HashSet<(usize, Color)>> {
        let (known, mut only) = (players(games), None);
        self.each(|correction| {
            let (who, change) = match correction {
                Correction::Rating { player, rating } => (player, Some(("Elo", rating))),
                Correction::Born { player, year } => (player, Some(("BirthYear", year))),
                Correction::OnlyPlayer { player } => (player, None),
                _ => return false,
            };
            let Some(player) = who.find(&known) else { return false };
            for &(index, color) in player.seats() {
                match change {
                    Some((tag, value)) => set_tag(games[index], color, tag, Some(value)),
                    None => drop(only.get_or_insert_with(HashSet::new).insert((index, color))),
                }
            }
            true
        });
        only
    }

    /// A warning for each correction that has matched nothing.
    pub fn unmatched(&self) -> impl Iterator<Item = String> {
        let unmatched =
            self.corrections.iter().enumerate().filter(|(index, _)| !self.matched.contains(index));
        unmatched.map(|(_, correction)| {
            format!("A correction matches none of these games, and is not applied: {correction}")
        })
    }
}
