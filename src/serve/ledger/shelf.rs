//! All that one source has given. Each of its files is kept as it last was and, beside it, the games that it had
//! earlier and no longer has in full.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::listing::Listing;
use super::parcel::{ANALYSIS, Content, Parcel};
use super::sheet::{self, Sheet};
use super::versions::{Kinship, Rivals};
use crate::analysis::Corpus;
use crate::games::source::{is_hidden, is_input};
use crate::store::note_of;

const EARLIER: &str = " (earlier games)";

pub(super) struct Shelf {
    folder: PathBuf,
    /// By their paths within the folder.
    pub sheets: BTreeMap<String, Sheet>,
    /// Why each of the source's files that cannot be read cannot.
    pub unreadable: BTreeMap<String, String>,
    /// The hash of each file as it was last delivered, and what it held.
    pub delivered: HashMap<String, (blake3::Hash, Held)>,
}

/// What a delivered file has turned out to hold.
#[derive(Clone, Copy)]
pub(in crate::serve) enum Held {
    Games,
    Nothing,
    NoGames,
}

/// The file that a sheet has the games of, and whether it is that file's latest version.
pub(super) fn lineage(name: &str) -> (&str, bool) {
    let stem = name.strip_suffix(".pgn").unwrap_or(name);
    stem.strip_suffix(EARLIER).map_or((stem, true), |stem| (stem, false))
}

/// Whether every game of one analysis is in the other, with as many moves.
fn is_within(old: &Corpus, new: &Corpus) -> bool {
    old.games().all(|game| new.games().any(|later| later.moves.starts_with(&game.moves)))
}

impl Shelf {
    /// Files that are packed or damaged, as format 1 could leave them, are taken in as if they were delivered now.
    /// `given` is the name of a file that holds games whatever it is called.
    pub fn open(folder: PathBuf, given: Option<&str>) -> io::Result<Shelf> {
        let note = std::fs::read(note_of(&folder)).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let (sheets, delivered) = Default::default();
        let (mut shelf, mut others) =
            (Shelf { folder, sheets, unreadable: note.unwrap_or_default(), delivered }, Vec::new());
        let entries = WalkDir::new(&shelf.folder).min_depth(1).into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
            let path = entry?.into_path();
            let name = path
                .strip_prefix(&shelf.folder)
                .unwrap_or(&path)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            if path.is_file() && (is_input(&name) || given == Some(&name)) && !name.ends_with(ANALYSIS) {
                match name
                    .to_lowercase()
                    .ends_with(".pgn")
                    .then(|| Sheet::read(path.clone()))
                    .transpose()?
                    .flatten()
                {
                    Some(sheet) => drop(shelf.sheets.insert(name, sheet)),
                    None => others.push((path, name)),
                }
            }
        }
        for (path, name) in others {
            let parcel = Parcel::of(&path, &name);
            if !parcel.faults.is_empty() {
                std::fs::rename(&path, shelf.folder.join(format!("{name}.damaged")))?;
            }
            let is_rewritten = parcel.members.iter().any(|(own, _)| own.eq_ignore_ascii_case(&name));
            shelf.admit(&name, parcel, Kinship::SameFile)?;
            if !is_rewritten && path.exists() {
                std::fs::remove_file(path)?;
            }
        }
        Ok(shelf)
    }

    pub fn lacks_any_of(&self, parcel: &Parcel) -> bool {
        let known = HashSet::<&str>::from_iter(
            self.sheets.values().flat_map(|sheet| &sheet.listings).map(|own| own.text.trim()),
        );
        parcel.members.iter().any(|(name, content)| match content {
            Content::Pgn(_, listings) => {
                listings.iter().any(|own| own.game.is_some() && !known.contains(own.text.trim()))
            }
            Content::Analysis(packed) => std::fs::read(self.folder.join(name)).ok().as_ref() != Some(packed),
            Content::Other(_) => false,
        })
    }

    /// Takes in the present content of the file that the source calls `name`.
    pub fn admit(&mut self, name: &str, parcel: Parcel, kinship: Kinship) -> io::Result<()> {
        let mut faults = parcel.faults;
        for (own, content) in parcel.members {
            match content {
                Content::Pgn(text, listings) => self.admit_games(own, &text, listings, kinship)?,
                Content::Analysis(packed) => faults.extend(self.admit_analysis(&own, &packed)?),
                Content::Other(bytes) => sheet::write(&self.folder.join(own), &bytes)?,
            }
        }
        self.change_unreadable(|all| match faults.is_empty() {
            true => drop(all.remove(name)),
            false => drop(all.insert(name.to_owned(), faults.join("; "))),
        })
    }

    pub fn change_unreadable(
        &mut self,
        change: impl FnOnce(&mut BTreeMap<String, String>),
    ) -> io::Result<()> {
        let mut all = self.unreadable.clone();
        change(&mut all);
        if all != self.unreadable {
            sheet::write(&note_of(&self.folder), &serde_json::to_vec_pretty(&all)?)?;
            self.unreadable = all;
        }
        Ok(())
    }

    /// Each game is in one of the two files at every moment, so a kill or a full disk loses none.
    fn admit_games(
        &mut self,
        name: String,
        text: &[u8],
        listings: Vec<Listing>,
        kinship: Kinship,
    ) -> io::Result<()> {
        let (earlier, rivals) =
            (format!("{}{EARLIER}.pgn", name.trim_end_matches(".pgn")), Rivals::among(listings.iter()));
        let outlasts = |old: &&Listing| {
            let replaces = |new: &Listing| {
                new.has_text_of(old) || new.may_replace(old, kinship) && new.is_version_of(old, kinship)
            };
            old.is_worth_keeping() && !rivals.of(old).into_iter().any(|place| replaces(&listings[place]))
        };
        let of = |sheets: &BTreeMap<String, Sheet>, name: &str| -> Vec<usize> {
            let own = sheets.get(name).into_iter().flat_map(|sheet| sheet.listings.iter().enumerate());
            own.filter(|(_, listing)| outlasts(listing)).map(|(place, _)| place).collect()
        };
        let displaced = of(&self.sheets, &name);
        if !displaced.is_empty() {
            let displaced =
                Vec::from_iter(displaced.into_iter().map(|place| &self.sheets[&name].listings[place]));
            let kept = self.sheets.get(&earlier).map_or(&[][..], |sheet| &sheet.listings);
            let known = Rivals::among(kept.iter());
            // A version that was cut short adds nothing to the whole one.
            let is_new = |listing: &&Listing| {
                let outdoes = |own: &Listing| {
                    own.may_replace(listing, kinship)
                        && own.is_version_of(listing, kinship)
                        && !listing.may_replace(own, kinship)
                };
                !known
                    .of(listing)
                    .into_iter()
                    .any(|place| kept[place].has_text_of(listing) || outdoes(&kept[place]))
            };
            let gathered = Sheet::gather(
                self.folder.join(&earlier),
                kept.iter().chain(displaced.into_iter().filter(is_new)),
            )?;
            self.sheets.insert(earlier.clone(), gathered);
        }
        let (path, lasting) = (self.folder.join(&name), of(&self.sheets, &earlier));
        sheet::write(&path, text)?;
        self.sheets.insert(name, Sheet::new(path, listings));
        let Some(kept) = self.sheets.get(&earlier).filter(|sheet| sheet.listings.len() > lasting.len())
        else {
            return Ok(());
        };
        if lasting.is_empty() {
            kept.remove()?;
            self.sheets.remove(&earlier);
        } else {
            let gathered = Sheet::gather(
                self.folder.join(&earlier),
                lasting.into_iter().map(|place| &kept.listings[place]),
            )?;
            self.sheets.insert(earlier, gathered);
        }
        Ok(())
    }

    /// An analysis file is kept whole, and so is each earlier version that has a game which it lacks. Gives the
    /// reason if it cannot be used.
    fn admit_analysis(&self, name: &str, packed: &[u8]) -> io::Result<Option<String>> {
        let (path, draft) = (self.folder.join(name), self.folder.join(format!(".new{ANALYSIS}")));
        sheet::write(&draft, packed)?;
        let new = match Corpus::read(&[&draft]) {
            Ok(new) => new,
            Err(error) => {
                let reason = error.to_string().replace(&*draft.to_string_lossy(), "it");
                return std::fs::remove_file(draft).map(|()| Some(reason));
            }
        };
        match Corpus::read(&[&path]).ok().filter(|old| !is_within(old, &new)) {
            Some(old) if is_within(&new, &old) => return std::fs::remove_file(draft).map(|()| None),
            Some(_) => {
                let mark = &blake3::hash(&std::fs::read(&path)?).to_hex()[..8];
                let stem = name.trim_end_matches(ANALYSIS);
                std::fs::rename(&path, self.folder.join(format!("{stem}{EARLIER} {mark}{ANALYSIS}")))?;
            }
            None => drop(path.parent().map(std::fs::create_dir_all).transpose()?),
        }
        std::fs::rename(draft, path).map(|()| None)
    }
}
