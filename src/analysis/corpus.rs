//! Everything that was read from a set of inputs, with an account of what was not.

use std::collections::HashSet;
use std::fmt;
use std::io::{self, BufRead, Write};
use std::path::Path;

use serde::Serialize;

use super::file::{self, Item, Judge};
use super::{AnalysisError, record::Record};
use crate::games::duplicates::Duplicates;
use crate::games::source::{self, Source};
use crate::games::{Entry, Game, PgnReader, Players, pace, roster::Roster};

/// What became of the game or file that a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoticeKind {
    /// The game could not be read, and is skipped.
    Broken,
    /// The game was read before, and counts once.
    Duplicate,
    /// The game is used, but something about it is odd.
    Oddity,
    /// The file was passed over.
    Ignored,
}

/// Something about the input that the user should hear of.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Notice {
    /// What became of the game or file.
    pub kind: NoticeKind,
    /// The file's name.
    pub file: String,
    /// The game's place in its file, from 1.
    pub game: Option<usize>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The game's players and event.
    pub title: Option<String>,
    /// The cause.
    pub reason: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some((game, line)) = self.game.zip(self.line) {
            write!(f, ", game {game}, line {line}")?;
        }
        if let Some(title) = self.title.as_ref().filter(|title| *title != "? - ?") {
            write!(f, " ({title})")?;
        }
        write!(f, ": {}", self.reason)
    }
}

/// Distinct games, each with whatever analysis it has.
#[derive(Debug, Default)]
pub struct Corpus {
    pub(super) records: Vec<Record>,
    /// Each different judge, with the first file that names it.
    judges: Vec<(Judge, String)>,
    notices: Vec<Notice>,
    /// The warnings of selections so far.
    pub(super) doubts: Vec<String>,
}

impl Corpus {
    /// Reads any mix of PGN files, analysis files, folders and `-` (standard input), plain or
    /// compressed. Games that cannot be read are listed in [`Corpus::notices`].
    ///
    /// # Errors
    /// If a file is missing, damaged or from a newer version.
    pub fn read(inputs: &[impl AsRef<Path>]) -> Result<Corpus, AnalysisError> {
        Ok(Corpus::read_with(inputs, &Roster::default())?.0)
    }

    /// Corrects each game by `roster` before it is compared with the others, since a spelling can
    /// hide a duplicate. Also returns the roster's entries that no game has.
    pub(crate) fn read_with(
        inputs: &[impl AsRef<Path>],
        roster: &Roster,
    ) -> Result<(Corpus, Vec<String>), AnalysisError> {
        let (corpus, duplicates) = Default::default();
        let mut reading = Reading { corpus, duplicates, origins: Vec::new(), roster, listed: HashSet::new() };
        let mut failure = None;
        for input in inputs {
            source::visit(input.as_ref(), &mut |name, source| {
                if failure.is_none() {
                    failure = reading
                        .source(name, source)
                        .err()
                        .map(|cause| AnalysisError::Read(name.to_owned(), cause));
                }
            });
        }
        failure.map_or(Ok(()), Err)?;
        let mut corpus = reading.corpus;
        corpus.recognise_pace();
        Ok((corpus, roster.other_than(&reading.listed)))
    }

    /// A corpus of these games, none of them analysed.
    pub fn from_games(games: impl IntoIterator<Item = Game>) -> Corpus {
        let mut corpus =
            Corpus { records: games.into_iter().map(Record::unanalysed).collect(), ..Corpus::default() };
        corpus.recognise_pace();
        corpus
    }

    fn recognise_pace(&mut self) {
        let paces = pace::recognise(&self.games().collect::<Vec<_>>());
        self.records.iter_mut().zip(paces).for_each(|(record, pace)| record.pace = pace);
    }

    /// The games.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.records.iter().map(|record| &record.game)
    }

    /// Who plays in them.
    pub fn players(&self) -> Players {
        Players::of(self.games())
    }

    /// What was skipped or odd in the inputs.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// How many turns have the engine's values.
    pub fn analysed_turns(&self) -> usize {
        self.records.iter().map(|record| record.values.len()).sum()
    }

    /// Who analysed the games, if anyone has.
    ///
    /// # Errors
    /// If the inputs were analysed by different engines or plans.
    pub fn judge(&self) -> Result<Option<&Judge>, AnalysisError> {
        match &self.judges[..] {
            [] => Ok(None),
            [(judge, _)] => Ok(Some(judge)),
            [(a, first), (b, second), ..] => {
                Err(AnalysisError::Mixed(format!("{a:#} ({first})"), format!("{b:#} ({second})")))
            }
        }
    }

    pub(super) fn add_judge(&mut self, judge: Judge, origin: &str) {
        match self.judges.iter_mut().find(|(known, _)| known.matches(&judge)) {
            Some((known, _)) => {
                known.engine.fingerprint = known.engine.fingerprint.take().or(judge.engine.fingerprint)
            }
            None => self.judges.push((judge, origin.to_owned())),
        }
    }

    /// Whether selected turns of PGN games are still to be analysed.
    pub fn needs_engine(&self) -> bool {
        let incomplete = |record: &Record| record.missing(&record.game.positions()).next().is_some();
        self.records.iter().any(|record| !record.stored && incomplete(record))
    }

    /// Lets an engine fill the gaps in games from analysis files too, after discarding their
    /// values if `afresh`.
    pub(crate) fn reopen(&mut self, afresh: bool) {
        for record in &mut self.records {
            record.stored = false;
            record.values.retain(|_, _| !afresh);
        }
        self.judges.retain(|_| !afresh);
    }

    /// Writes an analysis file.
    ///
    /// # Errors
    /// If writing fails, or the games have no single judge.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let judge = self
            .judge()
            .map_err(io::Error::other)?
            .ok_or_else(|| io::Error::other("the games are not analysed"))?;
        file::write(out, judge, &self.records)
    }
}

/// Where a game stands in the inputs.
#[derive(Clone, Copy)]
struct Place<'a> {
    file: &'a str,
    game: usize,
    line: usize,
}

struct Reading<'a> {
    corpus: Corpus,
    duplicates: Duplicates,
    /// For each record, where it was first listed.
    origins: Vec<String>,
    roster: &'a Roster,
    /// The roster's entries that have been met.
    listed: HashSet<usize>,
}

impl Reading<'_> {
    fn source(&mut self, file: &str, source: Source<'_>) -> Result<(), String> {
        match source {
            Source::Unreadable(error) => Err(error.to_string()),
            Source::Foreign => {
                let reason = "its name does not end in .pgn or .jsonl".to_owned();
                let notice = Notice {
                    kind: NoticeKind::Ignored,
                    file: file.to_owned(),
                    game: None,
                    line: None,
                    title: None,
                    reason,
                };
                self.corpus.notices.push(notice);
                Ok(())
            }
            Source::Stream(reader) => {
                let mut head = Vec::new();
                io::Read::read_to_end(&mut io::Read::take(&mut *reader, 64), &mut head)
                    .map_err(|error| error.to_string())?;
                let whole = &mut io::Read::chain(&head[..], reader);
                if file::is_analysis(&head) {
                    self.analysis(file, whole)
                } else {
                    self.pgn(file, whole).map_err(|error| error.to_string())
                }
            }
        }
    }

    fn pgn(&mut self, file: &str, reader: &mut dyn BufRead) -> io::Result<()> {
        for (entry, game) in PgnReader::new(reader).zip(1..) {
            match entry? {
                Entry::Broken { title, line, reason } => {
                    self.notice(NoticeKind::Broken, Place { file, game, line }, Some(title), reason)
                }
                Entry::Game { game: read, line, notes } => {
                    for note in notes {
                        self.notice(NoticeKind::Oddity, Place { file, game, line }, Some(read.title()), note);
                    }
                    self.add(Record::unanalysed(read), Place { file, game, line });
                }
            }
        }
        Ok(())
    }

    fn analysis(&mut self, file: &str, reader: &mut dyn BufRead) -> Result<(), String> {
        let mut game = 0;
        file::read(reader, |line, item| {
            game += usize::from(!matches!(item, Item::Header(_)));
            match item {
                Item::Header(judge) => self.corpus.add_judge(judge, file),
                Item::Game(record) => self.add(record, Place { file, game, line }),
                Item::Broken(reason) => {
                    self.notice(NoticeKind::Broken, Place { file, game, line }, None, reason)
                }
            }
        })
    }

    fn add(&mut self, mut record: Record, place: Place<'_>) {
        self.listed.extend(self.roster.correct(&mut record.game).into_iter().flatten());
        let records = &self.corpus.records;
        match self.duplicates.find_or_note(&record.game, records.len(), |index| &records[index].game) {
            Some(earlier) => {
                let reason = format!("duplicate of {}; it counts once", self.origins[earlier]);
                self.notice(NoticeKind::Duplicate, place, Some(record.game.title()), reason);
                self.corpus.records[earlier].absorb(record);
            }
            None => {
                self.origins.push(format!("game {} of {}", place.game, place.file));
                self.corpus.records.push(record);
            }
        }
    }

    fn notice(&mut self, kind: NoticeKind, place: Place<'_>, title: Option<String>, reason: String) {
        let Place { file, game, line } = place;
        self.corpus.notices.push(Notice {
            kind,
            file: file.to_owned(),
            game: Some(game),
            line: Some(line),
            title,
            reason,
        });
    }
}
