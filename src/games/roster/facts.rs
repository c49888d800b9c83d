//! Gives each player the ratings and the year of birth that the lists have, where the games lack them.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::pairings::Seated;
use super::{Entry, Roster, Usage};
use crate::games::correction::Who;
use crate::games::discrepancy::{Disagreement, Discrepancy, Fact, check_birth};
use crate::games::rating_source::{MOST_RATING_DRIFT, usual_range};
use crate::games::{Color, Game, Player, Players, RatingSource, Speed, name};

/// A rating list gets a warning if it is more than this many months from the game, since ratings change.
const MOST_MONTHS_APART: i32 = 6;

/// Whose rating and year of birth stand, where the games and a roster disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RatingsFrom {
    /// The games'.
    Games,
    /// The roster's.
    Roster,
}

/// A game's index, a side of it, and the row that a list has for its player.
type ListedSeat<'a> = (usize, Color, &'a Entry);

/// Completes the games of the `players` from the rosters, and returns what does not fit. Unless the user has made a
/// `choice`, a disagreement leaves the games as they are.
pub(crate) fn complete(
    rosters: &[Roster],
    usages: &mut [Usage],
    games: &mut [&mut Game],
    players: &Players,
    choice: Option<RatingsFrom>,
) -> Vec<Discrepancy> {
    // The first to have a value gives it: the latest start list, and after all of those the first rating list.
    let (lists, start_lists): (Vec<usize>, Vec<usize>) =
        (0..rosters.len()).partition(|&own| rosters[own].is_list);
    let order = Vec::from_iter(start_lists.into_iter().rev().chain(lists));
    let (mut seated, mut unlisted) =
        (vec![Seated::default(); rosters.len()], vec![Vec::new(); rosters.len()]);
    let (mut disagreements, mut found) = (Vec::new(), Vec::new());
    for player in players.all() {
        let mut listings = Vec::new();
        for &index in &order {
            let (roster, mut seats) = (&rosters[index], Vec::new());
            for (&(game, color), row) in player.seats().iter().zip(roster.rows(player, games)) {
                let Some(row) = row else { continue };
                usages[index].applied.insert(row);
                seated[index].extend(roster.has_pairings().then_some(((game, color), (player, row))));
                seats.push((game, color, &roster.entries[row]));
            }
            unlisted[index].extend((seats.is_empty() && !roster.is_list).then_some(player));
            listings.push((roster, seats));
        }
        let mut facts = Facts {
            games,
            player,
            choice,
            rated_by: Vec::new(),
            born_by: None,
            disagreements: &mut disagreements,
        };
        for (roster, seats) in &listings {
            facts.rate(roster, seats);
            let refusal = facts.date_birth(roster, seats).err();
            found.extend(refusal.map(|message| Discrepancy::of_list(message, &[player.name()])));
        }
        listings.iter().for_each(|(roster, seats)| facts.stand_in(roster, seats));
    }
    disagreements.sort_by_key(|own: &Disagreement| Reverse(own.used.abs_diff(own.listed)));
    found.extend(disagreements.into_iter().filter(|_| choice.is_none()).map(Discrepancy::Disagreement));
    for (index, (roster, usage)) in rosters.iter().zip(&*usages).enumerate() {
        found.extend(roster.unused(usage));
        found.extend(roster.near_misses(&unlisted[index], usage, games));
        found.extend(roster.other_pairings(&seated[index], games));
    }
    // A workbook can have a sheet for each section, of which the games are only one.
    let mut files: IndexMap<&str, bool> = IndexMap::new();
    for (roster, usage) in rosters.iter().zip(&*usages) {
        *files.entry(&roster.file).or_default() |= !usage.applied.is_empty() || players.all().is_empty();
    }
    let unused = files.into_iter().filter(|(_, is_used)| !is_used).map(|(file, _)| {
        let advice = "check that it is this event's, and that it has their names or FIDE ids";
        Discrepancy::of_list(format!("the list {file} matches no player of these games; {advice}"), &[])
    });
    unused.chain(found).collect()
}

/// One player, while the lists are heard on them.
struct Facts<'a, 'g> {
    games: &'a mut [&'g mut Game],
    player: &'a Player,
    choice: Option<RatingsFrom>,
    /// The games that a list has given the player's rating, each with that list's name.
    rated_by: Vec<(usize, &'a str)>,
    born_by: Option<&'a str>,
    disagreements: &'a mut Vec<Disagreement>,
}

impl<'a> Facts<'a, '_> {
    fn disagree(&mut self, fact: Fact, (used, used_list): (u16, Option<&str>), listed: u16, roster: &Roster) {
        self.disagreements.push(Disagreement {
            player: Who::of(self.player),
            fact,
            used,
            used_list: used_list.map(str::to_owned),
            listed,
            list: roster.name.clone(),
            may_be_national: fact == Fact::Rating && roster.may_be_national,
        });
    }

    fn rate(&mut self, roster: &'a Roster, seats: &[ListedSeat<'_>]) {
        let mut by_rating: IndexMap<u16, Vec<ListedSeat<'_>>> = IndexMap::new();
        for &seat @ (game, _, entry) in seats {
            let rating = entry.rating_at(self.games[game].occasion.speed);
            rating.into_iter().for_each(|rating| by_rating.entry(rating).or_default().push(seat));
        }
        for (listed, seats) in by_rating {
            // A rating list from another time is expected to differ.
            let comparable =
                seats.iter().filter(|(game, ..)| roster.doubt_of_month(self.games[*game]).is_none());
            let mut own = Vec::from_iter(
                comparable.filter_map(|&(game, color, _)| Some((self.games[game].firm_rating(color)?, game))),
            );
            own.sort_unstable();
            let usual = usual_range(own.iter().map(|(rating, _)| *rating).collect());
            own.retain(|(rating, _)| usual.as_ref().is_none_or(|usual| usual.contains(rating)));
            let tolerance = if roster.is_list { MOST_RATING_DRIFT } else { 0 };
            let is_disputed = own.iter().all(|(rating, _)| rating.abs_diff(listed) > tolerance);
            let used = own.get(own.len() / 2).map(|&(rating, game)| {
                (rating, self.rated_by.iter().find(|(rated, _)| *rated == game).map(|(_, list)| *list))
            });
            let overrides = self.choice == Some(RatingsFrom::Roster)
                && used.is_some_and(|(_, list)| list.is_none() && (is_disputed || !roster.is_list));
            if let Some(used) = used.filter(|_| is_disputed && !overrides) {
                self.disagree(Fact::Rating, used, listed, roster);
                continue;
            }
            let source = RatingSource::List { list: roster.name.clone() };
            for (index, color, entry) in seats {
                let game = &mut *self.games[index];
                if game.firm_rating(color).is_none() || overrides && roster.doubt_of_month(game).is_none() {
                    roster.give_rating(game, color, entry, listed, &source);
                    self.rated_by.push((index, &roster.name));
                }
            }
        }
    }

    /// Lets the standard rating stand in where the player has none at a faster speed, as FIDE does.
    fn stand_in(&mut self, roster: &Roster, seats: &[ListedSeat<'_>]) {
        for &(index, color, entry) in seats {
            let game = &*self.games[index];
            let is_faster = matches!(game.occasion.speed, Speed::Rapid | Speed::Blitz | Speed::Bullet);
            let Some(rating) = entry.by_speed[0].filter(|_| is_faster && game.rating(color).is_none()) else {
                continue;
            };
            let lends = |&(other, color): &(usize, Color)| {
                let other = &*self.games[other];
                (other.event(), other.occasion.speed) == (game.event(), game.occasion.speed)
                    && other.firm_rating(color).is_some()
            };
            if !self.player.seats().iter().any(lends) {
                let source = RatingSource::Standard { list: roster.name.clone() };
                roster.give_rating(self.games[index], color, entry, rating, &source);
            }
        }
    }

    fn date_birth(&mut self, roster: &'a Roster, seats: &[ListedSeat<'_>]) -> Result<(), String> {
        let Some((listed, line)) = seats.iter().find_map(|(.., entry)| Some((entry.born?, entry.line)))
        else {
            return Ok(());
        };
        check_birth(listed, self.player.last_year(|game| self.games[game])).map_err(|cause| {
            let (list, player) = (&roster.name, self.player.name());
            format!("in the list {list}, the year of birth of {player} on line {line} is not used, since {cause}; mend it")
        })?;
        let used = seats.iter().find_map(|&(game, color, _)| self.games[game].birth_year(color));
        let overrides = self.choice == Some(RatingsFrom::Roster) && self.born_by.is_none();
        match used.filter(|&used| used != listed && !overrides) {
            Some(used) => self.disagree(Fact::Born, (used, self.born_by), listed, roster),
            None => {
                seats.iter().for_each(|&(game, color, _)| {
                    self.games[game].set_side_tag(color, "BirthYear", Some(listed))
                });
                self.born_by = self.born_by.or(Some(&roster.name));
            }
        }
        Ok(())
    }
}

impl Roster {
    fn give_rating(&self, game: &mut Game, color: Color, entry: &Entry, rating: u16, source: &RatingSource) {
        let written = game.name(color);
        let of_name = (self.is_list && !name::alike(written, &entry.name))
            .then(|| format!("{written} takes the rating of {}, whose FIDE id they have", entry.name));
        game.add_doubts(self.doubt_of_month(game).into_iter().chain(of_name));
        game.set_rating(color, rating, source);
    }

    fn doubt_of_month(&self, game: &Game) -> Option<String> {
        let months = |[year, month, _]: [u16; 3]| 12 * i32::from(year) + i32::from(month);
        let what = match self.month.zip(game.era()) {
            _ if !self.is_list => return None,
            Some((list, played)) => {
                let month = months(list.first_day());
                let apart = (month - months(played.last_day())).max(months(played.first_day()) - month);
                (apart > MOST_MONTHS_APART)
                    .then(|| format!("dated {list}, more than six months from the game"))?
            }
            None => "whose date cannot be compared with the game's".to_owned(),
        };
        Some(format!(
            "a rating comes from a list {what}; a wrong rating gives a wrong z, so use the list of the event's month"
        ))
    }
}
