//! Lists of players that correct or complete the tags of their games. See "Rosters" in `docs/players.md`.
//!
//! An event's own roster overrides the games. A rating list, which has everyone, only fills their gaps.

mod file;
mod headings;
mod near_misses;
mod rating_list;
mod table;
mod trf;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::name::Parts;
use super::pool::RatingPool;
use super::{Color, Game, Period, Speed, name};
pub(crate) use near_misses::NearMiss;

const MAX_ENTRIES: usize = 5_000_000;
/// A rating list's player with the same name is someone else if their rating is further
/// than this from the game's.
const MOST_RATING_GAP: u16 = 400;
/// A game's rating gets a warning if it is further than this from a rating list of about the same date.
const MOST_RATING_DRIFT: u16 = 120;
/// A rating list gets a warning if it is more than this many months from the game, since ratings change.
const MOST_MONTHS_APART: i32 = 6;

/// A roster that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RosterError(String);

impl RosterError {
    fn of(cause: impl ToString) -> RosterError {
        RosterError(cause.to_string())
    }
}

#[derive(Debug, Default)]
struct Entry {
    line: usize,
    name: String,
    fide_id: Option<u64>,
    /// The rating for games of any speed. 0 for a player marked as unrated.
    rating: Option<u16>,
    /// The standard, rapid and blitz ratings.
    by_speed: [Option<u16>; 3],
    born: Option<u16>,
    spellings: Vec<String>,
}

impl Entry {
    fn names(&self) -> impl Iterator<Item = &String> {
        self.spellings.iter().chain([&self.name])
    }

    fn rating_at(&self, speed: Speed) -> Option<u16> {
        match speed {
            Speed::Classical => self.by_speed[0],
            Speed::Rapid => self.by_speed[1],
            Speed::Blitz | Speed::Bullet => self.by_speed[2],
            Speed::Unclear => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    entries: Vec<Entry>,
    by_id: HashMap<u64, usize>,
    /// Indices into `entries`, under each hash from [`keys`].
    by_name: HashMap<u64, SmallVec<[u32; 2]>>,
    /// Whether this is a general rating list, and not an event's own roster.
    is_list: bool,
    /// A rating list's month, if it says.
    month: Option<Period>,
    /// Notes for the user on how the file was read.
    pub notes: Vec<String>,
}

/// What became of a roster's entries, by their index.
#[derive(Default)]
pub(crate) struct Usage {
    applied: HashSet<usize>,
    conflicts: BTreeMap<usize, String>,
    /// The names in the games that match several entries.
    ambiguous: BTreeSet<String>,
}

/// The hash of a name as it stands, and that of its words in any order.
fn keys(name: &str) -> [u64; 2] {
    let (name, hasher) = (name::bare(name), FixedState::default());
    let mut words = name::words(&name);
    words.sort_unstable();
    // Hyphens and underscores tell online accounts apart, and those have no spaces.
    let in_any_order =
        if name.contains([' ', ',']) { hasher.hash_one(words) } else { hasher.hash_one([&name]) };
    [hasher.hash_one(name::key(&name)), in_any_order]
}

/// The keys of a name, and of the same name with `ue` for `ü`.
fn all_keys(name: &str) -> SmallVec<[[u64; 2]; 2]> {
    [keys(name)]
        .into_iter()
        .chain((!name.is_ascii()).then(|| keys(&name::spelled_out(&name::bare(name)))))
        .collect()
}

impl Roster {
    fn add(&mut self, entry: Entry) -> Result<(), RosterError> {
        let index = self.entries.len();
        if index == MAX_ENTRIES {
            return Err(RosterError(format!("it has more than the limit of {MAX_ENTRIES} players")));
        }
        let mut clash = entry.fide_id.and_then(|id| self.by_id.insert(id, index));
        for spelling in entry.names() {
            for key in all_keys(spelling).into_iter().flatten() {
                let bearers = self.by_name.entry(key).or_default();
                let is_same = |other: &usize| {
                    let Some(other) = self.entries.get(*other) else { return false };
                    entry.fide_id.zip(other.fide_id).is_none()
                        && other.names().any(|own| name::key(own) == name::key(spelling))
                };
                clash = clash.or_else(|| bearers.iter().map(|&other| other as usize).find(is_same));
                // Two are enough to show that a name is not unique.
                if bearers.len() < 2 && !bearers.contains(&(index as u32)) {
                    bearers.push(index as u32);
                }
            }
        }
        if let Some(other) = clash.filter(|_| !self.is_list) {
            let lines = format!("lines {} and {}", self.entries[other].line, entry.line);
            return Err(RosterError(format!(
                "{lines} name the same player; remove one, or give them different FIDE ids"
            )));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Rewrites a game's names and ids, and whatever else does not depend on its speed.
    pub fn correct(&self, game: &mut Game, usage: &mut Usage) {
        for color in Color::BOTH {
            let Some(index) = self.find(game, color, usage) else { continue };
            usage.applied.insert(index);
            let entry = &self.entries[index];
            let numbers = [
                ("FideId", entry.fide_id),
                ("Elo", entry.rating.map(u64::from)),
                ("BirthYear", entry.born.map(u64::from)),
            ];
            let values = numbers.into_iter().filter_map(|(tag, number)| Some((tag, number?.to_string())));
            for (tag, value) in values.chain([("", entry.name.clone())]) {
                let tag = format!("{}{tag}", color.pick("White", "Black"));
                if !self.is_list || game.tag(&tag).is_none_or(|old| old == "0") {
                    game.tags.set(&tag, &value);
                }
            }
        }
    }

    /// Gives each side its rating for its game's speed, which must be settled by now.
    pub fn rate(&self, games: &mut [&mut Game]) {
        if self.entries.iter().any(|entry| entry.by_speed != [None; 3]) {
            games
                .iter_mut()
                .for_each(|game| Color::BOTH.into_iter().for_each(|color| self.rate_side(game, color)));
        }
    }

    fn rate_side(&self, game: &mut Game, color: Color) {
        let Some(entry) = self.find(game, color, &mut Usage::default()).map(|index| &self.entries[index])
        else {
            return;
        };
        let Some(rating) = entry.rating_at(game.occasion.speed) else { return };
        let (written, of_month) = (game.name(color), self.doubt_of_month(game));
        if let Some(own) = game.rating(color).filter(|_| self.is_list) {
            if of_month.is_none() && own.abs_diff(rating) > MOST_RATING_DRIFT {
                game.add_doubts([format!(
                    "{written} is rated {own}, which is used, but the rating list has {rating}"
                )]);
            }
            return;
        }
        let is_other = written != "?" && !name::alike(written, &entry.name);
        let of_name = is_other
            .then(|| format!("{written} takes the rating of {}, whose FIDE id they have", entry.name));
        game.tags.set(color.pick("WhiteElo", "BlackElo"), &rating.to_string());
        game.add_doubts(of_month.into_iter().chain(of_name));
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

    /// The index of the entry for one side's player, found by FIDE id or else by name. A match on one is
    /// refused if the game contradicts the other: an id column that has slipped by a row would otherwise give
    /// every player someone else's games.
    fn find(&self, game: &Game, color: Color, usage: &mut Usage) -> Option<usize> {
        // FIDE's ratings must not pass for a server's, nor an account's name for a person's.
        if self.is_list && game.occasion.pool != RatingPool::Fide {
            return None;
        }
        let (id, written) = (game.fide_id(color), game.name(color));
        if let Some(&index) = id.and_then(|id| self.by_id.get(&id)) {
            let has_spelling =
                |test: fn(&str, &str) -> bool| self.entries[index].names().any(|own| test(own, written));
            // A sibling's id is easily entered by mistake, so a loosely similar name counts
            // only if no entry has it.
            let is_variant =
                || has_spelling(|a, b| !name::unrelated(a, b)) && self.bearers(written).is_empty();
            if written == "?" || has_spelling(name::alike) || is_variant() {
                return Some(index);
            }
            let conflict =
                format!("the games give its FIDE id to {written}; correct the id, or list that spelling");
            usage.conflicts.insert(index, conflict);
        }
        let index = match self.bearers(written)[..] {
            _ if self.is_list && id.is_some() => return None,
            [] => return None,
            [only] => only,
            _ => {
                usage.ambiguous.extend(id.is_none().then(|| written.to_owned()));
                return None;
            }
        };
        let entry = &self.entries[index];
        let is_far = |own: u16| {
            entry.by_speed.iter().flatten().map(|listed| listed.abs_diff(own)).min() > Some(MOST_RATING_GAP)
        };
        let conflict = match (id.zip(entry.fide_id), game.rating(color)) {
            (Some((id, _)), _) => format!("the games give that name the FIDE id {id}"),
            (_, Some(own)) if self.is_list && is_far(own) => {
                format!("the games give that name the rating {own}")
            }
            _ => return Some(index),
        };
        usage.conflicts.entry(index).or_insert(conflict);
        None
    }

    /// The entries with this name as it stands or, if there are none, with its words in any order.
    fn bearers(&self, written: &str) -> Vec<usize> {
        let keys = all_keys(written);
        let by = |kind: usize| {
            let found = keys.iter().filter_map(|keys| self.by_name.get(&keys[kind])).flatten();
            Vec::from_iter(found.map(|&index| index as usize).collect::<BTreeSet<_>>())
        };
        let (as_written, mut in_any_order) = (by(0), by(1));
        // Without a comma, nothing says which word is the surname. If both names have one, the surnames must
        // agree: `Li, Wang` is not `Wang, Li`.
        if !as_written.is_empty() && (!self.is_list || written.contains(',') || in_any_order.len() < 2) {
            return as_written;
        }
        let surname = |name: &str| name.contains(',').then(|| Parts::of(name).surname);
        let may_be = |own: &String| surname(own).zip(surname(written)).is_none_or(|(a, b)| a == b);
        in_any_order.retain(|&index| self.entries[index].names().any(may_be));
        in_any_order
    }

    /// Two lists of warnings: about contradicted or ambiguous entries, and about entries that match no game.
    pub fn unused(&self, usage: &Usage) -> [Vec<String>; 2] {
        let entry = |index: usize| {
            format!("the list's {} (line {})", self.entries[index].name, self.entries[index].line)
        };
        let conflicts = usage.conflicts.iter().filter(|(index, _)| !usage.applied.contains(index));
        let conflicts =
            conflicts.map(|(&index, conflict)| format!("{} is not used, since {conflict}", entry(index)));
        let ambiguous = usage.ambiguous.iter().map(|name| {
            format!("several players in the list are called {name}, so none is used; give the FIDE id in the games, or in the event's start list")
        });
        let own = if self.is_list { 0 } else { self.entries.len() };
        let absent =
            (0..own).filter(|index| !usage.applied.contains(index) && !usage.conflicts.contains_key(index));
        [
            conflicts.chain(ambiguous).collect(),
            absent.map(|index| format!("no game has {}", entry(index))).collect(),
        ]
    }
}
