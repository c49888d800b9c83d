//! Applies corrections while games are read. Each kind has its moment, so that whatever follows from it does.

use std::collections::{HashMap, HashSet};

use shakmaty::Position;

use super::which::listing_id;
use super::{Correction, Members, Part, WhichPlayer, Who};
use crate::games::discrepancy::{Discrepancy, Fact, check_birth};
use crate::games::occasion::Stated;
use crate::games::{Color, Game, Player, Players, RatingSource, Speed, name};

/// What became of a correction.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Applied,
    /// A later correction says something else of the same player.
    Replaced,
    /// Holds why, as words that follow "a correction".
    NotApplied(String),
}

/// A list of corrections, and what has become of them so far. Its steps are in the order of use.
pub(crate) struct Applying<'a> {
    corrections: &'a [Correction],
    effects: Vec<Effect>,
    /// For each correction of a single game, the id that the game has now.
    ids: Vec<Option<String>>,
    /// The keys of the events' own names, whatever they are called together.
    own_events: HashSet<String>,
}

fn shared<'a>(games: &'a [&mut Game]) -> Vec<&'a Game> {
    games.iter().map(|game| &**game).collect()
}

fn find<'a>(which: &WhichPlayer, players: &'a Players, games: &[&mut Game]) -> Option<&'a Player> {
    which.find(players, &shared(games))
}

impl<'a> Applying<'a> {
    pub fn new(corrections: &'a [Correction]) -> Applying<'a> {
        let effects = vec![Effect::NotApplied("matches none of these games".to_owned()); corrections.len()];
        Applying { corrections, effects, ids: Vec::new(), own_events: HashSet::new() }
    }

    fn all(&self) -> impl Iterator<Item = (usize, &'a Correction)> + use<'a> {
        self.corrections.iter().enumerate()
    }

    /// Whether the correction with this index is about this game.
    fn is_about(&self, index: usize, game: &Game) -> bool {
        self.ids[index].as_ref().is_some_and(|id| game.listings.contains(id))
    }

    /// For each listing of a game, before anything else changes it.
    pub fn correct_listing(&mut self, game: &mut Game) {
        game.listings = vec![listing_id(game)];
        self.own_events.insert(name::key(game.event()));
        for (index, correction) in self.all() {
            let stated = match correction {
                Correction::OneEvent { name } => Stated { event: Some(name.clone()), ..Stated::default() },
                Correction::Date { date } if game.era().is_none() => {
                    Stated { date: *date, ..Stated::default() }
                }
                _ => continue,
            };
            game.state(&stated);
            self.effects[index] = Effect::Applied;
        }
    }

    /// Whether tiebreaks at another speed are to be scored. That holds for any that come later, too.
    pub fn takes_tiebreaks(&mut self) -> bool {
        let own = Vec::from_iter(self.all().filter(|(_, own)| **own == Correction::Tiebreaks {}));
        own.iter().for_each(|&(index, _)| self.effects[index] = Effect::Applied);
        !own.is_empty()
    }

    /// Looks up the games that single corrections are about. Their listings must have been merged.
    pub fn find_games(&mut self, games: &[&Game]) {
        self.ids = self.corrections.iter().map(|correction| correction.game()?.find(games)).collect();
    }

    /// Whether a game is left out by itself.
    pub fn leaves_out(&mut self, game: &Game) -> bool {
        let mut is_left_out = false;
        for (index, correction) in self.all() {
            if matches!(correction, Correction::LeaveOut { .. }) && self.is_about(index, game) {
                (self.effects[index], is_left_out) = (Effect::Applied, true);
            }
        }
        is_left_out
    }

    /// Whether the event's name in the correction with this index may be one that was given to all the games.
    /// If they were made one event only afterwards, under the name of one part, it means that part.
    fn may_name_all(&self, index: usize, event: &str) -> bool {
        let is_merger = |correction: &Correction| matches!(correction, Correction::OneEvent { .. });
        self.corrections.iter().position(is_merger).is_none_or(|merger| merger < index)
            || !self.own_events.contains(&name::key(event))
    }

    /// For a game whose occasion is settled, and was read as `part`. Returns whether it is kept.
    pub fn correct_occasion(&mut self, game: &mut Game, part: &Part) -> bool {
        let mut is_kept = true;
        for (index, correction) in self.all() {
            let is_meant = |event: &str, read_as: Speed, members: &Members| {
                let is_named = || {
                    // Without members, it may be from a release that read the event's name in another way.
                    let tags = ["Event", "BroadcastName"].map(|tag| game.tag(tag));
                    name::key(&part.event) == name::key(event)
                        || members.is_empty() && tags.contains(&Some(event))
                        || game.event() == event && self.may_name_all(index, event)
                };
                members.include(game, part) || game.occasion.speed == read_as && is_named()
            };
            match *correction {
                Correction::LeaveOutAll { ref event, read_as, ref members }
                    if is_meant(event, read_as, members) =>
                {
                    is_kept = false;
                }
                Correction::Speed { ref event, read_as, ref members, speed }
                    if is_meant(event, read_as, members) =>
                {
                    (game.stated.speed, game.occasion.speed) = (Some(speed), speed);
                }
                Correction::Pool { ref event, read_as, ref members, pool }
                    if is_meant(event, read_as, members) =>
                {
                    (game.stated.pool, game.occasion.pool) = (Some(pool), pool);
                }
                _ => continue,
            }
            self.effects[index] = Effect::Applied;
        }
        is_kept
    }

    /// Settles who played, in the order in which that was asked for. A second pass is for those that name a player
    /// whom a later one brings about.
    pub fn correct_names(&mut self, games: &mut [&mut Game]) {
        for (index, correction) in self.all().chain(self.all()) {
            if self.effects[index] == Effect::Applied {
                continue;
            }
            let game = games.iter().position(|game| self.is_about(index, game));
            let done = match correction {
                Correction::Exchange { white, .. } => game.and_then(|game| give_white(games[game], white)),
                Correction::Split { is_white, name, .. } => game.map(|game| {
                    split(games, game, if *is_white { Color::White } else { Color::Black }, name)
                }),
                Correction::Confirm { .. } => game.map(drop),
                Correction::Join { player, into } => join(games, player, into),
                Correction::ListedAs { player, name } => {
                    let players = Players::of(shared(games));
                    let seats = find(player, &players, games).map(Player::seats);
                    seats.map(|seats| {
                        seats.iter().for_each(|&(game, color)| games[game].add_former_name(color, name))
                    })
                }
                _ => None,
            };
            if done.is_some() {
                self.effects[index] = Effect::Applied;
            }
        }
    }

    /// Sets ratings and years of birth, after any roster has, and takes what that settles out of the
    /// `discrepancies`. Returns the sides to look at, if not all.
    pub fn correct_players(
        &mut self,
        games: &mut [&mut Game],
        players: &Players,
        discrepancies: &mut Vec<Discrepancy>,
    ) -> Option<HashSet<(usize, Color)>> {
        let (mut only, mut set, mut kept) = (None, HashMap::new(), HashSet::new());
        for (index, correction) in self.all() {
            let (Correction::Rating { player, .. }
            | Correction::Born { player, .. }
            | Correction::Keep { player, .. }
            | Correction::OnlyPlayer { player }) = correction
            else {
                continue;
            };
            let Some(player) = find(player, players, games) else { continue };
            let (who, seats) = (Who::of(player), player.seats().iter().copied());
            self.effects[index] = Effect::Applied;
            let fact = match *correction {
                Correction::Rating { rating, .. } => {
                    seats.for_each(|(game, color)| {
                        games[game].set_rating(color, rating, &RatingSource::Correction)
                    });
                    Fact::Rating
                }
                Correction::Born { year, .. } => {
                    if let Err(cause) = check_birth(year, player.last_year(|game| games[game])) {
                        self.effects[index] = Effect::NotApplied(format!("cannot be right, since {cause}"));
                        continue;
                    }
                    seats.for_each(|(game, color)| games[game].set_side_tag(color, "BirthYear", Some(year)));
                    Fact::Born
                }
                Correction::Keep { fact, listed, .. } => {
                    kept.insert((who, fact, listed));
                    continue;
                }
                _ => {
                    only.get_or_insert_with(HashSet::new).extend(seats);
                    continue;
                }
            };
            if let Some(earlier) = set.insert((who, fact), index) {
                self.effects[earlier] = Effect::Replaced;
            }
        }
        let is_ruled_on = |id: &String| {
            let rulings = self
                .all()
                .filter(|(_, own)| matches!(own, Correction::Confirm { .. } | Correction::Exchange { .. }));
            let mut ruled =
                rulings.filter_map(|(index, _)| games.iter().find(|game| self.is_about(index, game)));
            ruled.any(|game| game.listings.contains(id))
        };
        let is_set = |who: &Who, fact| set.contains_key(&(who.clone(), fact));
        discrepancies.retain(|discrepancy| match discrepancy {
            Discrepancy::Disagreement(found) => {
                !is_set(&found.player, found.fact)
                    && !kept.contains(&(found.player.clone(), found.fact, found.listed))
            }
            Discrepancy::NearMiss { player, rating, born, .. } => {
                rating.is_some() && !is_set(player, Fact::Rating)
                    || born.is_some() && !is_set(player, Fact::Born)
            }
            Discrepancy::Pairing { id, .. } => !id.as_ref().is_some_and(is_ruled_on),
            _ => true,
        });
        only
    }

    /// Each correction, and what became of it.
    pub fn effects(self) -> Vec<(Correction, Effect)> {
        self.corrections.iter().cloned().zip(self.effects).collect()
    }
}

/// Gives all of one player's games to another.
fn join(games: &mut [&mut Game], player: &WhichPlayer, into: &WhichPlayer) -> Option<()> {
    let players = Players::of(shared(games));
    let (player, into) = (find(player, &players, games)?, find(into, &players, games)?);
    let seats = [into.seats(), player.seats()].concat();
    let born = seats.iter().find_map(|&(game, color)| games[game].birth_year(color));
    for (game, color) in seats {
        games[game].rename(color, into.name(), into.fide_id().or(player.fide_id()));
        games[game].set_side_tag(color, "BirthYear", born);
    }
    Some(())
}

/// Gives one side of a game to the player of this name, who may be a new one.
fn split(games: &mut [&mut Game], game: usize, color: Color, name: &str) {
    let (players, typed) = (Players::of(shared(games)), Who { name: name.to_owned(), fide_id: None });
    // A name that its present player only had, or has in another spelling, is meant for someone else.
    let is_other = |other: &&Player| other.name() == name || !other.seats().contains(&(game, color));
    let other = typed.find(&players).filter(is_other);
    let born =
        other.iter().flat_map(|other| other.seats()).find_map(|&(game, color)| games[game].birth_year(color));
    let (who, game) = (other.map_or(typed, Who::of), &mut games[game]);
    game.set_side_tag(color, "", Some(&who.name));
    game.set_side_tag(color, "FideId", who.fide_id);
    game.set_side_tag(color, "BirthYear", born);
    game.set_side_tag(color, "Formerly", None::<&str>);
}

/// Exchanges a game's names so that `white` has White, unless its source has done that by now.
fn give_white(game: &mut Game, white: &str) -> Option<()> {
    let names = |color| game.former_names(color).chain([game.name(color)]);
    let side = |test: fn(&str, &str) -> bool| {
        Color::BOTH.into_iter().find(|&color| names(color).any(|name| test(name, white)))
    };
    let color = side(|a, b| a == b).or_else(|| side(name::alike))?;
    if color == Color::Black {
        game.exchange_players();
        // A result that was entered by name is the wrong way round too, which only a mate can show.
        if game.positions().last().is_some_and(Position::is_checkmate) {
            game.tags.set("Result", game.mover(game.plies()).pick("0-1", "1-0"));
        }
    }
    Some(())
}
