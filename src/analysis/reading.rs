//! Reads a set of inputs into a corpus, with an account of what was not read.

use std::io::{self, BufRead};
use std::path::Path;

use super::file::{self, Header, Item};
use super::input::{self, Input};
use super::shard::{self, Shard};
use super::{AnalysisError, Corpus, Notice, NoticeKind, record::Record};
use crate::games::census::Sieve;
use crate::games::duplicates::Duplicates;
use crate::games::{Entry, PgnReader, roster::Roster, roster::Usage};

/// Each costs a notice, so a file of something else would fill the memory.
const MOST_BROKEN_IN_A_ROW: usize = 100_000;

impl Corpus {
    /// Reads any mix of PGN files, analysis files, folders and `-` (standard input), plain or
    /// compressed. Games that cannot be read are listed in [`Corpus::notices`].
    ///
    /// # Errors
    /// If a file is missing, damaged or from a newer version.
    pub fn read(inputs: &[impl AsRef<Path>]) -> Result<Corpus, AnalysisError> {
        Ok(Corpus::read_with(inputs, &Roster::default(), &[])?.0)
    }

    /// Corrects each game by `roster` before it is compared with the others, since a spelling can
    /// hide a duplicate. Also returns warnings of the roster's entries that were not used.
    ///
    /// If any `players` are named, it may drop the games that a selection of them would not use.
    pub(crate) fn read_with(
        inputs: &[impl AsRef<Path>],
        roster: &Roster,
        players: &[&str],
    ) -> Result<(Corpus, Vec<String>), AnalysisError> {
        let census = if players.is_empty() { None } else { input::census(inputs, roster)? };
        let (corpus, duplicates, files, origins, shards, usage) = Default::default();
        let sieve = census.map(|census| census.sieve(players));
        let mut reading = Reading { corpus, duplicates, files, origins, shards, roster, usage, sieve };
        input::each(inputs, |file, input| reading.input(file, input))?;
        let [contradicted, absent] = roster.unused(&reading.usage);
        reading.corpus.doubts.clone_from(&contradicted);
        Ok((reading.finish(), [contradicted, absent].concat()))
    }
}

/// Where a game stands in the inputs.
#[derive(Clone, Copy)]
struct Place {
    file: usize,
    game: usize,
    line: usize,
    /// The index of its shard, and its own index in that.
    in_shard: Option<(usize, usize)>,
}

struct Reading<'a> {
    corpus: Corpus,
    duplicates: Duplicates,
    files: Vec<String>,
    /// For each record, where it was first listed.
    origins: Vec<Place>,
    shards: Vec<(Shard, String)>,
    roster: &'a Roster,
    usage: Usage,
    sieve: Option<Sieve>,
}

impl Reading<'_> {
    fn input(&mut self, name: &str, input: Input<'_>) -> Result<(), String> {
        self.files.push(name.to_owned());
        let start = Place { file: self.files.len() - 1, game: 0, line: 0, in_shard: None };
        match input {
            Input::Pgn(reader) => self.pgn(start, reader).map_err(|error| error.to_string()),
            Input::Analysis(reader) => self.analysis(start, reader),
            Input::Foreign => {
                let reason = "its name does not end in .pgn or .jsonl".to_owned();
                self.corpus.notices.push(Notice::of_file(NoticeKind::Ignored, name, reason));
                Ok(())
            }
        }
    }

    fn pgn(&mut self, start: Place, reader: &mut dyn BufRead) -> io::Result<()> {
        let mut last_read = 0;
        for (entry, game) in PgnReader::new(reader).zip(1..) {
            match entry? {
                Entry::Broken { reason, .. } if game - last_read > MOST_BROKEN_IN_A_ROW => {
                    return Err(io::Error::other(format!(
                        "more than the limit of {MOST_BROKEN_IN_A_ROW} games in a row cannot be read, the last because {reason}"
                    )));
                }
                Entry::Broken { title, line, reason } => {
                    self.notice(NoticeKind::Broken, Place { game, line, ..start }, Some(title), reason)
                }
                Entry::Game { game: read, line, notes } => {
                    last_read = game;
                    self.add(Record::unanalysed(read), Place { game, line, ..start }, notes);
                }
            }
        }
        Ok(())
    }

    fn analysis(&mut self, start: Place, reader: &mut dyn BufRead) -> Result<(), String> {
        let name = self.files[start.file].clone();
        let (mut games, mut announced, mut shard) = (0, 0, None);
        file::read(reader, |line, item| {
            let in_shard = shard.map(|(index, first)| (index, games - first));
            let place = Place { game: games + 1, line, in_shard, ..start };
            games += usize::from(!matches!(item, Item::Header(_)));
            match item {
                Item::Header(Header { judge, games: count, shard: label, .. }) => {
                    self.corpus.add_judge(judge, &name);
                    announced = count.unwrap_or(0).saturating_add(announced.max(games));
                    shard = label.is_some().then_some((self.shards.len(), games));
                    self.shards.extend(label.map(|label| (label, name.clone())));
                }
                Item::Game(record) => self.add(record, place, Vec::new()),
                Item::Broken(reason) => self.notice(NoticeKind::Broken, place, None, reason),
            }
        })?;
        if games < announced {
            let reason =
                format!("it is cut short, with {games} of its {announced} games; copy or analyse it again");
            self.corpus.notices.push(Notice::of_file(NoticeKind::Incomplete, &name, reason));
        }
        Ok(())
    }

    fn add(&mut self, mut record: Record, place: Place, notes: Vec<String>) {
        self.roster.correct(&mut record.game, &mut self.usage);
        if self.sieve.as_mut().is_some_and(|sieve| !sieve.keeps(&record.game)) {
            return;
        }
        for note in notes {
            self.notice(NoticeKind::Oddity, place, Some(record.game.title()), note);
        }
        let records = &self.corpus.records;
        match self.duplicates.find_or_note(&record.game, records.len(), |index| &records[index].game) {
            Some(earlier) => {
                let Place { game, file, .. } = self.origins[earlier];
                let reason = format!("duplicate of game {game} of {}; it counts once", self.files[file]);
                self.notice(NoticeKind::Duplicate, place, Some(record.game.title()), reason);
                self.corpus.records[earlier].absorb(record);
            }
            None => {
                self.origins.push(place);
                self.corpus.records.push(record);
            }
        }
    }

    fn notice(&mut self, kind: NoticeKind, place: Place, title: Option<String>, reason: String) {
        let notice = Notice::of_file(kind, &self.files[place.file], reason);
        self.corpus.notices.push(Notice { game: Some(place.game), line: Some(place.line), title, ..notice });
    }

    fn finish(self) -> Corpus {
        let Reading { mut corpus, origins, shards, .. } = self;
        for (file, gap) in shard::gaps(&shards) {
            corpus.notices.push(Notice::of_file(NoticeKind::Incomplete, file, gap));
        }
        // Shards give the games in the order of the whole, so that every result is as from one machine.
        if !shards.is_empty() {
            let mut records: Vec<_> = origins.iter().zip(corpus.records).collect();
            records
                .sort_by_key(|(origin, _)| origin.in_shard.map(|(shard, game)| shards[shard].0.place(game)));
            corpus.records = records.into_iter().map(|(_, record)| record).collect();
        }
        corpus.recognise_pace();
        corpus
    }
}
