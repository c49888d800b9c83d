//! A list of players, as a spreadsheet saves it, that corrects the tags of their games.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;

use super::game::parse_rating;
use super::lines::Lines;
use super::{Color, Game, name};

const MAX_LINES: usize = 100_000;

/// A roster that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RosterError(String);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Name,
    FideId,
    Rating,
    Born,
    Spellings,
}

impl Column {
    fn of(heading: &str) -> Option<Column> {
        Some(match name::words(heading).concat().trim_end_matches(|c: char| c.is_ascii_digit()) {
            "name" | "player" | "playername" => Column::Name,
            "fideid" | "idnumber" | "fideno" => Column::FideId,
            "rating" | "elo" | "rtg" | "rtgi" | "fiderating" => Column::Rating,
            "born" | "birthyear" | "yearofbirth" | "byear" | "bday" | "birthday" | "birthdate"
            | "dateofbirth" | "dob" => Column::Born,
            "also" | "alias" | "aliases" | "spelling" | "spellings" => Column::Spellings,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
struct Entry {
    line: u64,
    name: String,
    fide_id: Option<u64>,
    /// 0 for a player marked as unrated.
    rating: Option<u16>,
    born: Option<u16>,
    spellings: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    entries: Vec<Entry>,
    by_id: HashMap<u64, usize>,
    /// `None` for a name that two entries bear, which only an id tells apart.
    by_name: HashMap<String, Option<usize>>,
    /// The headings that mean nothing here.
    pub ignored: Vec<String>,
}

/// What became of a roster's entries, by their index.
#[derive(Default)]
pub(crate) struct Usage {
    applied: HashSet<usize>,
    conflicts: HashMap<usize, String>,
}

impl Roster {
    /// Reads CSV with commas, semicolons or tabs. The headings are the first row that has `name`.
    pub fn read(reader: impl BufRead) -> Result<Roster, RosterError> {
        let (mut lines, mut line, mut text) = (Lines::new(reader, "CSV"), String::new(), String::new());
        while lines.read(&mut line).map_err(|error| RosterError(error.to_string()))? {
            if lines.number > MAX_LINES {
                return Err(RosterError(format!("it has more than the limit of {MAX_LINES} lines")));
            }
            text.extend([&line, "\n"]);
        }
        for delimiter in [b',', b';', b'\t'] {
            // People type a space after the delimiter, and then CSV takes no notice of a quote.
            let sign = char::from(delimiter);
            let text = text.replace(&format!("{sign} \""), &format!("{sign}\""));
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
            let rows = reader.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>();
            let rows = rows.map_err(|error| RosterError(error.to_string()))?;
            let is_header = |row: &csv::StringRecord| {
                let columns: Vec<Column> = row.iter().filter_map(Column::of).collect();
                columns.len() > 1 && columns.contains(&Column::Name)
            };
            if let Some(start) = rows.iter().position(is_header) {
                return Roster::from_rows(&text, &rows[start], &rows[start + 1..]);
            }
        }
        Err(RosterError(
            "it needs a row of headings: name, and any of fide id, rating, born and spellings".to_owned(),
        ))
    }

    fn from_rows(
        text: &str,
        header: &csv::StringRecord,
        rows: &[csv::StringRecord],
    ) -> Result<Roster, RosterError> {
        let columns: Vec<Option<Column>> = header.iter().map(Column::of).collect();
        let repeats = |index: &usize| {
            columns[*index]
                .is_some_and(|own| own != Column::Spellings && columns[..*index].contains(&Some(own)))
        };
        if let Some(index) = (0..columns.len()).find(repeats) {
            return Err(RosterError(format!(
                "the heading \"{}\" means the same as an earlier one; remove one of the columns",
                &header[index]
            )));
        }
        let ignored = header.iter().filter(|heading| !heading.is_empty() && Column::of(heading).is_none());
        let mut roster = Roster { ignored: ignored.map(str::to_owned).collect(), ..Roster::default() };
        // A footer under an unused heading says nothing of any player.
        let has_data = |row: &csv::StringRecord| {
            row.iter().enumerate().any(|(index, cell)| !cell.is_empty() && columns.get(index) != Some(&None))
        };
        for row in rows.iter().filter(|row| has_data(row) && *row != header) {
            // A row's position is that of any blank lines before it.
            let line = row.position().map_or(0, |start| {
                start.line()
                    + text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count()
                        as u64
            });
            let entry =
                Entry::parse(&columns, row).map_err(|cause| RosterError(format!("line {line}: {cause}")))?;
            roster.add(Entry { line, ..entry })?;
        }
        Ok(roster)
    }

    fn add(&mut self, entry: Entry) -> Result<(), RosterError> {
        let index = self.entries.len();
        let mut clash = entry.fide_id.and_then(|id| self.by_id.insert(id, index));
        for key in entry.spellings.iter().chain([&entry.name]).map(|spelling| name::key(spelling)) {
            let bearer = self.by_name.entry(key).or_insert(Some(index));
            if let Some(other) = bearer.filter(|&other| other != index) {
                *bearer = None;
                clash = clash
                    .or((entry.fide_id.is_none() || self.entries[other].fide_id.is_none()).then_some(other));
            }
        }
        if let Some(other) = clash {
            let lines = format!("lines {} and {}", self.entries[other].line, entry.line);
            return Err(RosterError(format!(
                "{lines} name the same player; remove one, or give them different FIDE ids"
            )));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Rewrites a game's tags.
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
                game.tags.set(&format!("{}{tag}", color.pick("White", "Black")), &value);
            }
        }
    }

    /// By FIDE id or else by name, unless the game contradicts the other of the two. An id column that has
    /// slipped by a row would otherwise give every player another's games.
    fn find(&self, game: &Game, color: Color, usage: &mut Usage) -> Option<usize> {
        if self.entries.is_empty() {
            return None;
        }
        let (id, written) = (game.fide_id(color), game.name(color));
        let named = self.by_name.get(&name::key(written)).copied().flatten();
        if let Some(&index) = id.and_then(|id| self.by_id.get(&id)) {
            let Entry { name, spellings, .. } = &self.entries[index];
            let is_alike = |own: &String| !name::unrelated(own, written);
            if named == Some(index) || written == "?" || spellings.iter().chain([name]).any(is_alike) {
                return Some(index);
            }
            usage.conflicts.insert(
                index,
                format!(
                    "its FIDE id is that of {written} in the games; correct the id, or list that spelling"
                ),
            );
        }
        let index = named?;
        let Some((id, _)) = id.zip(self.entries[index].fide_id) else { return Some(index) };
        usage.conflicts.entry(index).or_insert_with(|| format!("the games give that name the FIDE id {id}"));
        None
    }

    /// The entries that corrected no game: first those that a game contradicts, then those that none has.
    pub fn unused(&self, usage: &Usage) -> [Vec<String>; 2] {
        let (mut contradicted, mut absent) = (Vec::new(), Vec::new());
        for (index, entry) in
            self.entries.iter().enumerate().filter(|(index, _)| !usage.applied.contains(index))
        {
            let entry = format!("the roster's {} (line {})", entry.name, entry.line);
            match usage.conflicts.get(&index) {
                Some(conflict) => contradicted.push(format!("{entry} is not used, since {conflict}")),
                None => absent.push(format!("no game has {entry}")),
            }
        }
        [contradicted, absent]
    }
}

impl Entry {
    fn parse(columns: &[Option<Column>], row: &csv::StringRecord) -> Result<Entry, String> {
        if row.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(
                "it has more cells than there are headings; put quotes around a name with a comma".to_owned()
            );
        }
        let mut entry = Entry::default();
        for (column, cell) in columns.iter().zip(row).filter(|(_, cell)| !["", "-", "?"].contains(cell)) {
            let bad = |what: &str| format!("\"{cell}\" is not {what}");
            let whole = cell.strip_suffix(".0").unwrap_or(cell);
            match column {
                Some(Column::Name) => cell.clone_into(&mut entry.name),
                Some(Column::Spellings) => entry
                    .spellings
                    .extend(cell.split('|').filter(|part| !part.trim().is_empty()).map(str::to_owned)),
                Some(Column::FideId) => {
                    entry.fide_id = Some(whole.parse().map_err(|_| bad("a FIDE id; write plain digits"))?)
                        .filter(|&id| id > 0)
                }
                Some(Column::Rating) => {
                    entry.rating = Some(
                        parse_rating(cell)
                            .ok_or_else(|| bad("a rating; write plain digits, or 0 for none"))?,
                    )
                }
                Some(Column::Born) if whole == "0" => {}
                Some(Column::Born) => {
                    // A whole date will do, in any order, since only its year has four digits.
                    let year = whole
                        .split(['.', '/', '-', ' ', 'T'])
                        .find(|part| part.len() == 4)
                        .and_then(|year| year.parse().ok());
                    entry.born = Some(
                        year.filter(|year| (1400..2200).contains(year))
                            .ok_or_else(|| bad("a year of birth; write four digits"))?,
                    );
                }
                None => {}
            }
        }
        if entry.name.is_empty() { Err("it has no name".to_owned()) } else { Ok(entry) }
    }
}
