//! An event's games. Sources add games, and later versions of games; only the user takes one out.
//!
//! The ledger is plain files that any command reads: a `shelf` for each source, with a `sheet` for each PGN file. A
//! delivery changes only its own file's sheets. [`Ledger::settle`] then strikes out whatever another file supersedes.

mod listing;
mod parcel;
mod sheet;
mod shelf;
mod versions;

use std::collections::{BTreeMap, HashSet, btree_map};
use std::io;
use std::path::{Path, PathBuf};

use crate::games::{Game, source};
use crate::store::{Kind, Source, safe_name};
use listing::Listing;
use parcel::{Content, Parcel};
pub(in crate::serve) use shelf::Held;
use shelf::{Shelf, lineage};
use versions::{Kinship, Rivals, TAKE_BACK};

/// Where a delivery lies while it is unpacked.
const INCOMING: &str = ".incoming";

pub(in crate::serve) struct Ledger {
    /// The event's folder.
    root: PathBuf,
    /// Those that have been opened, by their source's number.
    shelves: BTreeMap<u32, Shelf>,
    is_settled: bool,
}

/// What a delivery has changed.
#[derive(PartialEq)]
pub(in crate::serve) enum Change {
    None,
    /// Nothing has arrived that the ledger lacked, but a fault may have come or gone.
    Files,
    Games,
}

/// A listing, and where it stands.
struct Entry<'a> {
    listing: &'a Listing,
    source: u32,
    /// Versions of a file, and uploads of one name, have the same.
    file: (Option<u32>, &'a str),
    /// Its sheet's place among all, from the earliest.
    sheet: usize,
}

/// For each entry, the one that supersedes it. That one stood at the time, so of each game some listing stands.
fn successors(entries: &[Entry<'_>]) -> Vec<Option<usize>> {
    let (rivals, mut found) =
        (Rivals::among(entries.iter().map(|entry| entry.listing)), vec![None; entries.len()]);
    for (place, own) in entries.iter().enumerate() {
        found[place] = rivals.of(own.listing).into_iter().rev().find(|&rival| {
            let other = &entries[rival];
            let kinship = if other.file == own.file { Kinship::SameFile } else { Kinship::OtherFile };
            other.sheet != own.sheet
                && found[rival].is_none()
                && other.listing.supersedes(own.listing, kinship, rival > place)
        });
    }
    // Text that is no game cannot be matched. It goes when all the games around it have been given again.
    let mut start = 0;
    for sheet in entries.chunk_by(|a, b| a.sheet == b.sheet) {
        let (own, end) = (start..start + sheet.len(), start + sheet.len());
        let games = own.clone().filter(|&place| entries[place].listing.is_worth_keeping());
        let later = Option::<Vec<_>>::from_iter(games.map(|place| found[place].filter(|&by| by >= end)));
        if let Some(by) = later.and_then(|all| all.into_iter().max()) {
            found[own].iter_mut().for_each(|successor| *successor = successor.or(Some(by)));
        }
        start = end;
    }
    found
}

impl Ledger {
    pub fn at(root: PathBuf) -> Ledger {
        Ledger { root, shelves: BTreeMap::new(), is_settled: false }
    }

    /// Makes the `folder` of a new source from a file that the user has added, and says whether that has games. Of an
    /// archive, `only_games` drops the other members.
    pub fn start_shelf(folder: &Path, file: &Path, only_games: bool) -> io::Result<bool> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut parcel = Parcel::of(file, &name);
        parcel.members.retain(|(_, content)| !only_games || !matches!(content, Content::Other(_)));
        let has_games = parcel.has_games();
        std::fs::create_dir_all(folder)?;
        Shelf::open(folder.to_owned(), None)?.admit(&name, parcel, Kinship::SameFile)?;
        Ok(has_games && !source::files(folder).is_empty())
    }

    fn shelf(&mut self, source: &Source) -> io::Result<&mut Shelf> {
        Ok(match self.shelves.entry(source.number) {
            btree_map::Entry::Occupied(entry) => entry.into_mut(),
            btree_map::Entry::Vacant(entry) => {
                self.is_settled = false;
                entry.insert(Shelf::open(self.root.join(source.folder()), source.file())?)
            }
        })
    }

    /// Takes in the present content of one of a source's files.
    pub fn deliver(
        &mut self,
        source: &Source,
        name: &str,
        content: &[u8],
        is_relayed: bool,
    ) -> io::Result<(Held, Change)> {
        let (incoming, hash) = (self.root.join(INCOMING), blake3::hash(content));
        if let Some(&(_, held)) = self.shelf(source)?.delivered.get(name).filter(|(last, _)| *last == hash) {
            return Ok((held, Change::None));
        }
        let path = incoming.join(safe_name(name));
        std::fs::create_dir_all(&incoming)?;
        let parcel = std::fs::write(&path, content).map(|()| Parcel::of(&path, name));
        std::fs::remove_dir_all(incoming)?;
        let parcel = parcel?;
        let held = match () {
            () if parcel.has_games() => Held::Games,
            () if parcel.is_blank() || content.is_empty() => Held::Nothing,
            () => Held::NoGames,
        };
        self.is_settled = false;
        let shelf = self.shelf(source)?;
        shelf.delivered.remove(name);
        let has_news = shelf.lacks_any_of(&parcel);
        shelf.admit(name, parcel, if is_relayed { Kinship::Relayed } else { Kinship::SameFile })?;
        shelf.delivered.insert(name.to_owned(), (hash, held));
        Ok((held, if has_news { Change::Games } else { Change::Files }))
    }

    /// Forgets the faults of the files that a source no longer has. Says whether there were any.
    pub fn list(&mut self, source: &Source, names: &[String]) -> io::Result<bool> {
        let (shelf, names) = (self.shelf(source)?, HashSet::<&String>::from_iter(names));
        let before = shelf.unreadable.len();
        shelf.delivered.retain(|name, _| names.contains(name));
        shelf.change_unreadable(|all| all.retain(|name, _| names.contains(name)))?;
        Ok(shelf.unreadable.len() < before)
    }

    /// Makes the files of these sources, which are all of the event's, ready to be read.
    pub fn settle(&mut self, sources: &[Source]) -> io::Result<()> {
        let sources = Vec::from_iter(sources.iter().filter(|source| !source.is_roster()));
        let before = self.shelves.len();
        self.shelves.retain(|number, _| sources.iter().any(|source| source.number == *number));
        self.is_settled &= self.shelves.len() == before;
        sources.iter().try_for_each(|source| self.shelf(source).map(drop))?;
        if self.is_settled {
            return Ok(());
        }
        let (mut sheets, mut entries) = (Vec::new(), Vec::new());
        for source in sources {
            let mut own = Vec::from_iter(&self.shelves[&source.number].sheets);
            own.sort_by_key(|(name, _)| lineage(name));
            for (name, sheet) in own {
                let file = (
                    Some(source.number).filter(|_| !matches!(source.kind, Kind::Games { .. })),
                    lineage(name).0,
                );
                let entry = |listing| Entry { listing, source: source.number, file, sheet: sheets.len() };
                entries.extend(sheet.listings.iter().map(entry));
                sheets.push((source.number, name.clone(), sheet.listings.len()));
            }
        }
        let mut sources =
            Vec::from_iter(successors(&entries).into_iter().map(|by| Some(entries[by?].source))).into_iter();
        for (number, name, length) in sheets {
            let by = Vec::from_iter(sources.by_ref().take(length));
            let sheets = &mut self.shelves.get_mut(&number).expect("it was opened above").sheets;
            let sheet = sheets.get_mut(&name).expect("it was listed above");
            // A source is removed only as a whole, so what it supersedes itself is never needed again.
            if by.iter().all(|by| *by == Some(number)) {
                sheet.remove()?;
                sheets.remove(&name);
            } else {
                sheet.strike(&Vec::from_iter(by.iter().map(Option::is_some)))?;
            }
        }
        self.is_settled = true;
        Ok(())
    }

    /// Each file that cannot be read, with its source and the cause, unless it has been added again.
    pub fn unreadable<'a>(
        &'a self,
        sources: &'a [Source],
    ) -> impl Iterator<Item = (&'a Source, &'a str, &'a str)> {
        let is_latest = |source: &&Source| {
            sources.iter().all(|other| other.kind != source.kind || other.number <= source.number)
        };
        sources.iter().filter(is_latest).flat_map(|source| {
            let faults = self.shelves.get(&source.number).into_iter().flat_map(|shelf| &shelf.unreadable);
            faults.map(move |(name, cause)| (source, &**name, &**cause))
        })
    }

    /// Whether some version of this game is listed.
    pub fn holds(&self, game: &Game) -> bool {
        let start = &game.moves[..game.plies().saturating_sub(TAKE_BACK)];
        let listings =
            self.shelves.values().flat_map(|shelf| shelf.sheets.values()).flat_map(|sheet| &sheet.listings);
        listings.filter_map(|listing| listing.game.as_ref()).any(|own| own.moves.starts_with(start))
    }
}

#[cfg(test)]
mod tests;
