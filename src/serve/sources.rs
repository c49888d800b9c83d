//! Turns what the user drops or types into a source, or says why it is none.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::failure::{Failure, Outcome};
use super::feeds::folder;
use super::store::{Folder, Kind, Mode, Stored};
use crate::games::{roster::Roster, source};
use crate::web::address::Address;
use crate::workflow::{Cancel, Check, Games};

const EXAMPLE: &[u8] = include_bytes!("../../games/example.jsonl.zst");
const MOST_SOURCES: usize = 1000;

/// What is to be added to an event.
pub(super) struct NewSource {
    kind: Kind,
    /// Where its file is now, if it has one.
    file: Option<PathBuf>,
}

/// Whether the file has a game, and if not, why not.
fn has_games(file: &Path, name: &str) -> anyhow::Result<()> {
    let games =
        Games { aliases: vec![(file.to_string_lossy().into_owned(), name.to_owned())], ..Games::new([file]) };
    match Check::new(games).run(&Cancel::default(), drop) {
        Ok(outcome) if outcome.result.games > 0 => Ok(()),
        Ok(outcome) => bail!(
            "{}",
            outcome
                .result
                .skipped
                .iter()
                .chain(&outcome.result.notes)
                .next()
                .map_or("", |notice| &notice.reason)
        ),
        Err(error) => Err(error.into()),
    }
}

impl NewSource {
    /// Games or a roster. The file must have its own name, since its ending says how it is packed.
    pub fn file(file: &Path) -> anyhow::Result<NewSource> {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        ensure!(
            !["cbh", "cbv", "2cbh", "2cbz", "si4", "si5"].contains(&ending.as_str()),
            "{name} is a chess program's own database; save its games as PGN there, and add that"
        );
        let as_games = || has_games(file, &name).map(|()| Kind::Games { file: name.clone() });
        let as_roster = || Roster::open(file, None).map(|_| Kind::Roster { file: name.clone() });
        let kind = if ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "numbers", "trf", "xml"]
            .contains(&ending.as_str())
        {
            as_roster().map_err(|cause| anyhow!("{name} cannot be used as a list of players: {cause}"))?
        } else if source::is_input(&name) && ending != "zip" {
            as_games().map_err(|cause| anyhow!("{name} has no game that can be read: {cause}"))?
        } else {
            as_games().or_else(|_| as_roster()).map_err(|cause| {
                anyhow!("{name} holds no games as PGN, and is no list of players either: {cause}")
            })?
        };
        Ok(NewSource { kind, file: Some(file.to_owned()) })
    }

    pub fn address(text: &str, all_rounds: bool) -> anyhow::Result<NewSource> {
        Address::parse(text).map_err(|advice| anyhow!("that is no address; {advice}"))?;
        Ok(NewSource { kind: Kind::Address { address: text.trim().to_owned(), all_rounds }, file: None })
    }

    pub fn folder(text: &str, own_data: &Path) -> anyhow::Result<NewSource> {
        // Windows's "Copy as path" adds the quotes.
        let path = PathBuf::from(text.trim().trim_matches('"'));
        ensure!(
            path.is_absolute() && path.is_dir(),
            "there is no folder {}; choose one from the list",
            path.display()
        );
        folder::check(&path, own_data)?;
        Ok(NewSource { kind: Kind::Folder { path }, file: None })
    }

    pub fn add_to(self, folder: &Folder, stored: &mut Stored) -> Outcome<()> {
        if stored.sources.len() >= MOST_SOURCES {
            return Err(Failure::Refused(format!(
                "an event takes at most {MOST_SOURCES} files; put them in a folder, or in one zip"
            )));
        }
        let digest = |file: &Path| source::digests(file).pop().and_then(|digest| digest.blake3);
        let mut same = stored.sources.iter().filter(|source| source.kind == self.kind);
        // Two files of one name may well be two rounds.
        if !same.any(|source| {
            self.file.as_ref().is_none_or(|file| digest(file) == digest(&folder.0.join(source.input())))
        }) {
            folder.add(stored, self.kind, self.file.as_deref())?;
        }
        if stored.mode == Mode::Cancelled {
            stored.mode = Mode::New;
        }
        Ok(())
    }
}

/// Fills a new event with simulated games that are analysed already.
pub(super) fn example(folder: &Folder) -> Outcome<Stored> {
    let (name, mut stored) = ("example.jsonl.zst", Stored::new());
    std::fs::write(folder.0.join(name), EXAMPLE)?;
    folder.add(&mut stored, Kind::Games { file: name.to_owned() }, Some(&folder.0.join(name)))?;
    stored.mode = Mode::Running;
    Ok(stored)
}
