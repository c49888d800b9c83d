//! Turns what the user drops or types into a source, or says why it is none.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use super::feeds::folder;
use super::ledger::Ledger;
use crate::games::format::{self, Wanted};
use crate::games::{roster::Roster, source};
use crate::store::{Folder, Kind, Mode, Stored};
use crate::web::address::Address;
use crate::workflow::{Cancel, Check, Games};

const EXAMPLE: &[u8] = include_bytes!("../../games/example.jsonl.zst");
const MOST_SOURCES: usize = 1000;

/// What is to be added to an event.
pub(super) struct NewSource {
    kind: Kind,
    /// For a file: the folder that it has been made into, and its hash.
    prepared: Option<(PathBuf, String)>,
}

/// Why a file gives no game, in the reader's words.
fn lack_of_games(file: &Path, name: &str) -> String {
    let games =
        Games { aliases: vec![(file.to_string_lossy().into_owned(), name.to_owned())], ..Games::new([file]) };
    match Check::new(games).run(&Cancel::default(), drop) {
        Ok(outcome) => {
            let mut notices = outcome.result.skipped.into_iter().chain(outcome.result.notes);
            notices
                .next()
                .map_or("it ends before the moves of its first game".to_owned(), |notice| notice.message)
        }
        Err(error) => format!("{:#}", anyhow::Error::from(error)),
    }
}

impl NewSource {
    /// Games, a list of players, or an archive of both. The file must have its own name, since its ending says how it
    /// is packed, and be alone in a folder that is not kept.
    pub fn file(file: &Path) -> Outcome<Vec<NewSource>> {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if let Some(refusal) = format::refusal_of_file(file, Wanted::Either) {
            return Err(Failure::Refused(format!("{name} cannot be used: {refusal}")));
        }
        let digest = blake3::Hasher::new().update_reader(File::open(file)?)?.finalize().to_string();
        // No file has such a name, since it is not a safe one.
        let [games, list] = ["=games", "=list"].map(|folder| file.with_file_name(folder));
        let is_list =
            ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "numbers", "trf", "xml"].contains(&ending.as_str());
        let is_games = source::is_input(&name) && ending != "zip";
        let as_list = || Roster::open(file, None).map(drop);
        let of_archive = (ending == "zip").then(as_list);
        let has_games =
            !is_list && Ledger::start_shelf(&games, file, of_archive.as_ref().is_some_and(Result::is_ok))?;
        let has_list = match of_archive.or_else(|| (!has_games && !is_games).then(as_list)) {
            Some(Ok(())) => true,
            _ if has_games => false,
            Some(Err(cause)) if is_list => {
                return Err(Failure::Refused(format!("{name} cannot be used as a list of players: {cause}")));
            }
            Some(Err(cause)) => {
                return Err(Failure::Refused(format!(
                    "{name} holds no games as PGN, and is no list of players either: {cause}"
                )));
            }
            None => {
                return Err(Failure::Refused(format!(
                    "{name} has no game that can be read: {}",
                    lack_of_games(file, &name)
                )));
            }
        };
        let mut found = Vec::new();
        if has_games {
            found.push(NewSource {
                kind: Kind::Games { file: name.clone() },
                prepared: Some((games, digest.clone())),
            });
        }
        if has_list {
            std::fs::create_dir(&list)?;
            std::fs::rename(file, list.join(&name))?;
            found.push(NewSource { kind: Kind::Roster { file: name }, prepared: Some((list, digest)) });
        }
        Ok(found)
    }

    pub fn address(text: &str, all_rounds: bool) -> Outcome<NewSource> {
        Address::parse(text).map_err(|advice| Failure::Refused(format!("that is no address; {advice}")))?;
        Ok(NewSource { kind: Kind::Address { address: text.trim().to_owned(), all_rounds }, prepared: None })
    }

    pub fn folder(text: &str, own_data: &Path) -> Outcome<NewSource> {
        // Windows's "Copy as path" adds the quotes.
        let path = PathBuf::from(text.trim().trim_matches('"'));
        if !path.is_absolute() || !path.is_dir() {
            return Err(Failure::Refused(format!(
                "there is no folder {}; choose one from the list",
                path.display()
            )));
        }
        folder::check(&path, own_data).map_err(Failure::refused)?;
        Ok(NewSource { kind: Kind::Folder { path }, prepared: None })
    }

    pub fn add_to(self, folder: &Folder, stored: &mut Stored) -> Outcome<()> {
        let digest = self.prepared.as_ref().map(|(_, digest)| digest);
        // Two files of one name may well be two rounds.
        match stored
            .sources
            .iter()
            .position(|source| source.kind == self.kind && source.digest.as_ref() == digest)
        {
            Some(place) => stored.sources[place].is_followed = digest.is_none(),
            None if stored.sources.len() >= MOST_SOURCES => {
                return Err(Failure::Refused(format!(
                    "an event takes at most {MOST_SOURCES} files; put them in a folder, or in one zip"
                )));
            }
            None => folder.add(
                stored,
                self.kind,
                self.prepared.as_ref().map(|(path, digest)| (&**path, digest.clone())),
            )?,
        }
        if stored.mode == Mode::Cancelled {
            stored.mode = Mode::New;
        }
        Ok(())
    }
}

/// Fills a new event with simulated games that are analysed already.
pub(super) fn example(folder: &Folder) -> Outcome<Stored> {
    let (name, prepared, mut stored) = ("example.jsonl.zst", folder.0.join("example"), Stored::new());
    std::fs::create_dir(&prepared)?;
    std::fs::write(prepared.join(name), EXAMPLE)?;
    folder.add(
        &mut stored,
        Kind::Games { file: name.to_owned() },
        Some((&prepared, blake3::hash(EXAMPLE).to_string())),
    )?;
    stored.mode = Mode::Running;
    Ok(stored)
}
