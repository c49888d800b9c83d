//! Reads a set of inputs into a corpus, with an account of what was not read.

use std::collections::HashSet;
use std::io::{self, BufRead};
use std::path::Path;
use std::sync::mpsc;
use std::{iter, mem::take, thread};

use super::file::{self, Header, Item};
use super::input::{self, Corrections, Input};
use super::shard::{self, Shard};
use super::{AnalysisError, Corpus, Messages, Notice, NoticeKind, record::Record};
use crate::cancel::Cancel;
use crate::games::census::Sieve;
use crate::games::correction::Applying;
use crate::games::duplicates::Duplicates;
use crate::games::occasion::Survey;
use crate::games::{Color, Entry, Game, PgnReader, copies, roster::Usage};

/// Each broken game adds a notice, so without a limit a large file that is not PGN would fill the memory.
const MOST_BROKEN_IN_A_ROW: usize = 100_000;
const BATCH_GAMES: usize = 128;

/// Reads the inputs. Each game is corrected before it is compared with the others, since a spelling
/// can hide a duplicate. The warnings that are returned are of roster entries that were not used.
///
/// If any `players` are named, games that are not needed to select those players may be dropped.
pub(super) fn read(
    inputs: &[impl AsRef<Path>],
    corrections: &Corrections,
    players: &[&str],
    cancel: &Cancel,
) -> Result<(Corpus, Messages), AnalysisError> {
    // A correction can give any game to any player.
    let needs_all = players.is_empty() || corrections.by_hand.is_some();
    let census = if needs_all { None } else { input::census(inputs, corrections, cancel)? };
    let (corpus, duplicates, files, origins, shards, survey, dropped) = Default::default();
    let (sieve, usages) = (census.map(|census| census.sieve(players)), corrections.usages());
    let mut reading = Reading {
        corpus,
        duplicates,
        files,
        origins,
        shards,
        corrections,
        usages,
        by_hand: corrections.by_hand.as_deref().map(Applying::new),
        survey,
        sieve,
        dropped,
        notes: Vec::new(),
    };
    input::each(inputs, corrections, cancel, |file, input| reading.input(file, input))?;
    let mut unused = Vec::new();
    for (roster, usage) in corrections.rosters.iter().zip(&reading.usages) {
        let [contradicted, absent] = roster.unused(usage);
        reading.corpus.doubts.extend(contradicted.iter().cloned());
        unused.extend(contradicted.into_iter().chain(absent));
    }
    let notes = take(&mut reading.notes);
    Ok((reading.finish(), Messages { notes, warnings: unused }))
}

fn games_of(corpus: &mut Corpus) -> Vec<&mut Game> {
    corpus.records.iter_mut().map(|record| &mut record.game).collect()
}

/// Where a game stands in the inputs.
#[derive(Clone, Copy)]
struct Place {
    file: usize,
    game: usize,
    line: usize,
    /// The index of the game's shard, and the game's index within that shard.
    in_shard: Option<(usize, usize)>,
}

struct Reading<'a> {
    corpus: Corpus,
    duplicates: Duplicates,
    files: Vec<String>,
    /// For each record, where it was first listed.
    origins: Vec<Place>,
    shards: Vec<(Shard, String)>,
    corrections: &'a Corrections,
    usages: Vec<Usage>,
    by_hand: Option<Applying<'a>>,
    survey: Survey,
    sieve: Option<Sieve>,
    /// The fingerprints of the games that the sieve dropped.
    dropped: Vec<u64>,
    /// Notes on how the files were read, such as an encoding that was guessed.
    notes: Vec<String>,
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

    /// Parses on this thread, while another thread adds the games to the corpus.
    fn pgn(&mut self, start: Place, reader: &mut dyn BufRead) -> io::Result<()> {
        let mut entries = PgnReader::in_encoding(reader, self.corrections.encoding);
        let (sender, batches) = mpsc::sync_channel::<Vec<_>>(2);
        thread::scope(|scope| {
            let taker = scope.spawn(|| self.entries(start, batches.into_iter().flatten()));
            let batches = iter::repeat_with(|| Vec::from_iter(entries.by_ref().take(BATCH_GAMES)));
            // Sending fails once the other thread has met an error, which it returns.
            let _ =
                batches.take_while(|batch| !batch.is_empty()).try_for_each(move |batch| sender.send(batch));
            taker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let name = &self.files[start.file];
        self.notes.extend(entries.guess_note().map(|note| format!("{name}: {note}")));
        Ok(())
    }

    fn entries(&mut self, start: Place, entries: impl Iterator<Item = io::Result<Entry>>) -> io::Result<()> {
        let mut last_read = 0;
        for (entry, game) in entries.zip(1..) {
            match entry {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && last_read > 0 => {
                    let reason =
                        format!("it is cut short after game {last_read}, and may still be being written");
                    self.corpus.notices.push(Notice::of_file(
                        NoticeKind::Incomplete,
                        &self.files[start.file],
                        reason,
                    ));
                }
                Err(error) => return Err(error),
                Ok(Entry::Broken { reason, .. }) if game - last_read > MOST_BROKEN_IN_A_ROW => {
                    return Err(io::Error::other(format!(
                        "more than the limit of {MOST_BROKEN_IN_A_ROW} games in a row cannot be read, the last because {reason}"
                    )));
                }
                Ok(Entry::Broken { title, line, reason }) => {
                    self.notice(NoticeKind::Broken, Place { game, line, ..start }, Some(title), reason)
                }
                Ok(Entry::Game { game: read, line, notes }) => {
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
        self.by_hand.iter_mut().for_each(|by_hand| by_hand.correct_listing(&mut record.game));
        self.corrections.apply(&mut record.game, &mut self.usages);
        self.survey.hear(&mut record.game);
        if self.sieve.as_mut().is_some_and(|sieve| !sieve.keeps(&record.game)) {
            return self.dropped.extend(copies::fingerprints(&record.game));
        }
        let caveats = record.game.caveats().into_iter().filter(|caveat| !notes.contains(caveat)).collect();
        for note in [notes, caveats].concat() {
            let is_of_clocks = record.game.clocks.fault.as_ref() == Some(&note);
            let kind = if is_of_clocks { NoticeKind::Clocks } else { NoticeKind::Oddity };
            self.notice(kind, place, Some(record.game.title()), note);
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

    /// Drops the games for which `keep` is false, with what was noticed of them.
    fn retain(&mut self, mut keep: impl FnMut(&mut Record) -> bool) {
        let mut gone = HashSet::new();
        for (mut record, origin) in take(&mut self.corpus.records).into_iter().zip(take(&mut self.origins)) {
            if keep(&mut record) {
                self.corpus.records.push(record);
                self.origins.push(origin);
            } else {
                gone.insert((&self.files[origin.file], Some(origin.game), Some(origin.line)));
            }
        }
        self.corpus.notices.retain(|notice| !gone.contains(&(&notice.file, notice.game, notice.line)));
    }

    fn mark_copies(&mut self) {
        for (index, reason) in copies::find(&self.corpus.games().collect::<Vec<_>>(), &self.dropped) {
            if self.corpus.records[index].game.copy.replace(reason.clone()).is_none() {
                let title = self.corpus.records[index].game.title();
                self.notice(NoticeKind::Oddity, self.origins[index], Some(title), reason);
            }
        }
    }

    /// Works out what depends on other games: which games are copies, each game's occasion, and the rosters'
    /// ratings for each speed. Each correction by hand comes before whatever follows from it.
    fn settle(&mut self) {
        let mut by_hand = self.by_hand.take();
        if let Some(by_hand) = &mut by_hand {
            self.retain(|record| !by_hand.leaves_out(&record.game));
        }
        self.mark_copies();
        self.survey.settle(&mut games_of(&mut self.corpus));
        if let Some(by_hand) = &mut by_hand {
            self.retain(|record| by_hand.correct_occasion(&mut record.game));
            by_hand.correct_names(&mut games_of(&mut self.corpus));
        }
        for roster in self.corrections.rosters.iter() {
            roster.rate(&mut games_of(&mut self.corpus));
        }
        let Some(mut by_hand) = by_hand else { return };
        if let Some(only) = by_hand.correct_players(&mut games_of(&mut self.corpus)) {
            let mut indices = 0..;
            self.retain(|record| {
                let index = indices.next().unwrap_or_default();
                record.wanted =
                    Color::BOTH.into_iter().filter(|&color| only.contains(&(index, color))).collect();
                !record.wanted.is_empty()
            });
        }
        self.corpus.doubts.extend(by_hand.unmatched());
    }

    fn finish(mut self) -> Corpus {
        self.settle();
        let Reading { mut corpus, origins, shards, .. } = self;
        for (file, gap) in shard::gaps(&shards) {
            corpus.notices.push(Notice::of_file(NoticeKind::Incomplete, file, gap));
        }
        // Restore the order from before sharding, so that results equal those of an unsharded run.
        if !shards.is_empty() {
            let mut records: Vec<_> = origins.iter().zip(corpus.records).collect();
            records
                .sort_by_key(|(origin, _)| origin.in_shard.map(|(shard, game)| shards[shard].0.place(game)));
            corpus.records = records.into_iter().map(|(_, record)| record).collect();
        }
        corpus
    }
}
