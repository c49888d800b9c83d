//! Lists of players that correct or complete the tags of their games. See "Rosters" in `docs/players.md`.
//!
//! Names and ids are corrected as each game is read. Ratings and years of birth follow once it is known who is who.

mod facts;
mod file;
mod headings;
mod near_misses;
mod pairings;
mod rating_list;
mod table;
mod trf;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::discrepancy::Discrepancy;
use super::name::Parts;
use super::pool::RatingPool;
use super::{Color, Game, Period, Player, Speed, name};
use crate::problem::{Kind, Problem};
pub use facts::RatingsFrom;
pub(crate) use facts::complete;
pub(crate) use file::is_named_like_list;

const MAX_ENTRIES: usize = 5_000_000;
/// A rating list's player with the same name is someone else if their rating is further
/// than this from the game's.
const MOST_RATING_GAP: u16 = 400;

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
    /// The rating for games of any speed.
    rating: Option<u16>,
    /// The standard, rapid and blitz ratings.
    by_speed: [Option<u16>; 3],
    born: Option<u16>,
    spellings: Vec<String>,
    pairings: Option<Box<Pairings>>,
}

/// In a tournament report: the player's number, and for each round their opponent's and their own colour.
#[derive(Debug)]
struct Pairings {
    number: u32,
    rounds: Vec<Option<(u32, Color)>>,
}

/// A cell that cannot be read, and what it should have been.
struct OddCell {
    text: String,
    wanted: &'static str,
}

impl Entry {
    fn names(&self) -> impl Iterator<Item = &String> {
        self.spellings.iter().chain([&self.name])
    }

    fn rating_at(&self, speed: Speed) -> Option<u16> {
        let of_speed = match speed {
            Speed::Classical => self.by_speed[0],
            Speed::Rapid => self.by_speed[1],
            Speed::Blitz | Speed::Bullet => self.by_speed[2],
            Speed::Unclear => None,
        };
        of_speed.or(self.rating)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// The name of its file, without any folder. An archive or a workbook can hold several rosters.
    file: String,
    /// What messages call it: its file's or member's name, and any sheet.
    name: String,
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
    pub guessed_encoding: Option<Problem>,
    /// Whether its heading for ratings does not say that they are FIDE's.
    may_be_national: bool,
    /// The cells that are not used, by what they should have been: the first one's line and text, and their number.
    odd_cells: IndexMap<&'static str, (usize, String, usize)>,
    /// Why other parts of its file are not used.
    faults: Vec<String>,
}

/// What became of a roster's entries, by their index.
#[derive(Default)]
pub(crate) struct Usage {
    applied: HashSet<usize>,
    /// The name in the games that contradicts an entry, and how.
    conflicts: BTreeMap<usize, (String, String)>,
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

    fn note_odd_cells(&mut self, line: usize, cells: Vec<OddCell>) {
        for OddCell { text, wanted } in cells {
            self.odd_cells.entry(wanted).or_insert((line, text, 0)).2 += 1;
        }
    }

    fn odd_cells(&self) -> impl Iterator<Item = String> {
        self.odd_cells.iter().map(|(wanted, (line, text, cells))| {
            let more =
                if *cells > 1 { format!(", nor are {} more like it", cells - 1) } else { String::new() };
            format!("\"{text:.60}\" on line {line} is not used{more}; write {wanted}")
        })
    }

    /// Rewrites a game's names and ids. A rating list, which has everyone, only fills in those that are missing.
    pub fn correct(&self, game: &mut Game, usage: &mut Usage) {
        for color in Color::BOTH {
            let Some(index) = self.find(game, color, usage) else { continue };
            usage.applied.insert(index);
            let entry = &self.entries[index];
            if !self.is_list || game.name(color) == "?" {
                game.rename(color, &entry.name, entry.fide_id);
            } else if game.fide_id(color).is_none() {
                game.set_side_tag(color, "FideId", entry.fide_id);
            }
        }
    }

    /// The index of the entry for each of a player's seats. An event's roster has one row for a player, which any
    /// name that they have or had may find.
    fn rows(&self, player: &Player, games: &[&mut Game]) -> Vec<Option<usize>> {
        let mut found =
            player.seats().iter().map(|&(game, color)| self.find(games[game], color, &mut Usage::default()));
        if self.is_list {
            return found.collect();
        }
        let by_former = |former: &String| match self.bearers(former)[..] {
            [only] => Some(only),
            _ => None,
        };
        let row = found.find_map(|row| row).or_else(|| player.former_names().iter().find_map(by_former));
        vec![row; player.seats().len()]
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
            usage.conflicts.insert(index, (written.to_owned(), conflict));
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
        usage.conflicts.entry(index).or_insert((written.to_owned(), conflict));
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

    /// What is not used although the games may need it: odd cells, and entries that are contradicted or ambiguous.
    fn unused(&self, usage: &Usage) -> impl Iterator<Item = Discrepancy> {
        let conflicts = usage.conflicts.iter().filter(|(index, _)| !usage.applied.contains(index));
        let conflicts = conflicts.map(|(&index, (written, conflict))| {
            let message = format!("{} is not used, since {conflict}", self.row(index));
            Discrepancy::of_list(message, &[written, &self.entries[index].name])
        });
        let ambiguous = usage.ambiguous.iter().map(|name| {
            let message = format!("several players in the list are called {name}, so none is used; give the FIDE id in the games, or in the event's start list");
            Discrepancy::of_list(message, &[name])
        });
        // Nobody can be asked to mend a rating list, so its odd cells are only notes.
        let cells = self
            .odd_cells()
            .filter(|_| !self.is_list)
            .map(|cell| format!("in the list {}, {cell}", self.name));
        let of_file =
            self.faults.iter().cloned().chain(cells).map(|message| Discrepancy::of_list(message, &[]));
        of_file.chain(conflicts).chain(ambiguous)
    }

    fn row(&self, index: usize) -> String {
        format!("the list's {} (line {})", self.entries[index].name, self.entries[index].line)
    }

    /// A warning for each entry of an event's roster that matches no game, unless none matches.
    pub fn absent(&self, usage: &Usage) -> impl Iterator<Item = Problem> {
        let own = if self.is_list || usage.applied.is_empty() { 0 } else { self.entries.len() };
        let absent =
            (0..own).filter(|index| !usage.applied.contains(index) && !usage.conflicts.contains_key(index));
        absent.map(|index| Problem::new(Kind::NotInGames, format!("no game has {}", self.row(index))))
    }

    pub fn is_start_list(&self) -> bool {
        !self.is_list
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}
