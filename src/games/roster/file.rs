//! Opens a roster, and tells its formats apart.

use std::io::{BufRead, Cursor, Read, Seek};
use std::path::Path;

use encoding_rs::Encoding;

use super::table::Found;
use super::{Roster, RosterError, rating_list, table, trf};
use crate::games::format::{self, Wanted};
use crate::games::lines::Lines;
use crate::games::source::{self, Source};

/// How much of a file is read to detect its format: enough for a TRF file's header lines and first player.
const HEAD_BYTES: u64 = 64 << 10;
const WORKBOOKS: [&str; 2] = ["xlsx", "xlsm"];
const OTHER_WORKBOOKS: [&str; 3] = ["xls", "ods", "numbers"];

fn without_folders(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Whether a file's name ends as those of start lists do.
pub(crate) fn is_named_like_list(name: &str) -> bool {
    [&WORKBOOKS[..], &OTHER_WORKBOOKS, &["csv", "tsv", "trf"]].iter().any(|endings| has_ending(name, endings))
}

/// The rosters of a workbook, each with what messages call it.
fn sheets(name: &str, file: impl Read + Seek) -> Vec<(String, Found)> {
    match table::of_workbook(file) {
        Ok(mut sheets) if sheets.len() == 1 => vec![(name.to_owned(), sheets.remove(0).1)],
        Ok(sheets) => {
            sheets.into_iter().map(|(sheet, found)| (format!("{name} (sheet {sheet})"), found)).collect()
        }
        Err(error) => vec![(name.to_owned(), Err(error))],
    }
}

/// The rosters of a file or of an archive's member.
fn of_stream(
    name: &str,
    reader: &mut dyn BufRead,
    encoding: Option<&'static Encoding>,
) -> Vec<(String, Found)> {
    let mut head = Vec::new();
    let refusal = match reader.take(format::HEAD_BYTES).read_to_end(&mut head) {
        Ok(_) => format::refusal(name, &head, Wanted::Players)
            .filter(|_| !head.is_empty())
            .map(|refusal| refusal.to_string()),
        Err(error) => Some(error.to_string()),
    };
    let reader = head.chain(reader);
    let found = if let Some(refusal) = refusal {
        Err(RosterError(refusal))
    } else if has_ending(name, &WORKBOOKS) {
        let mut bytes = Vec::new();
        match reader.take(table::MAX_BYTES as u64).read_to_end(&mut bytes) {
            Ok(_) => return sheets(name, Cursor::new(bytes)),
            Err(error) => Err(RosterError::of(error)),
        }
    } else if has_ending(name, &OTHER_WORKBOOKS) {
        Err(RosterError::of("save it as .xlsx or as CSV"))
    } else {
        Roster::read(name, reader, encoding)
    };
    vec![(name.to_owned(), found)]
}

impl Roster {
    /// Reads every list in a file of any format: each sheet of a workbook, and each member of an archive but for its
    /// games. It fails only if there is none.
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Vec<Roster>, RosterError> {
        if path.is_dir() {
            return Err(RosterError::of("it is a folder; name a file"));
        }
        let (path_text, mut found) = (path.to_string_lossy(), Vec::new());
        let file = without_folders(&path_text);
        source::visit_any(path, &mut |name, source| match source {
            Source::Stream(_) if name != path_text && source::is_input(name) => {}
            Source::Stream(reader) => found.extend(of_stream(without_folders(name), reader, encoding)),
            Source::Unreadable(error) => found.push((file.to_owned(), Err(RosterError::of(error)))),
            Source::Foreign => {}
        });
        let (mut rosters, mut failures) = (Vec::new(), Vec::new());
        for (name, found) in found {
            match found {
                Ok(roster) => rosters.push(Roster { file: file.to_owned(), name, ..roster }),
                Err(error) => failures.push((name, error)),
            }
        }
        // An archive can hold a letter or a picture beside its list.
        let is_list = |name: &str| is_named_like_list(name) || name.ends_with(')') || name == file;
        failures.sort_by_key(|(name, _)| !is_list(name));
        let Some(first) = rosters.first_mut() else {
            return Err(match failures.into_iter().next() {
                Some((name, error)) if name == file => error,
                Some((name, error)) => RosterError(format!("{name}: {error}")),
                None => RosterError::of("the archive holds no list of players"),
            });
        };
        for (name, error) in failures {
            let told = if is_list(&name) { &mut first.faults } else { &mut first.notes };
            told.push(format!("{name} is not used: {error}"));
        }
        Ok(rosters)
    }

    /// Reads any format but a workbook. FIDE's lists say their speed and month in their file's `name`.
    pub fn read(
        name: &str,
        mut reader: impl BufRead,
        encoding: Option<&'static Encoding>,
    ) -> Result<Roster, RosterError> {
        let mut bytes = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(RosterError::of)?;
        let (head, whole) = (String::from_utf8_lossy(&bytes), bytes.chain(reader));
        let name = name.to_lowercase();
        let mut roster = if head.trim_start().starts_with('<') {
            rating_list::of_xml(&name, whole)?
        } else {
            let mut lines = Lines::new(whole, "CSV", encoding);
            let mut roster = if rating_list::is_fixed_width(&head) {
                rating_list::of_text(&name, &mut lines)?
            } else if trf::is_trf(&head) {
                trf::read(&mut lines)?
            } else {
                table::of_csv(&mut lines)?
            };
            roster.guessed_encoding = lines.guess_note();
            roster
        };
        roster.month = roster.month.or_else(|| rating_list::month_in(&name));
        Ok(roster)
    }
}
