//! Reads a set of inputs into a corpus, with an account of what was not read.

use std::collections::HashSet;
use std::io::{self, BufRead};
use std::path::Path;

use super::file::{self, Item};
use super::{AnalysisError, Corpus, Notice, NoticeKind, record::Record};
use crate::games::duplicates::Duplicates;
use crate::games::source::{self, Source};
use crate::games::{Entry, PgnReader, roster::Roster};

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
