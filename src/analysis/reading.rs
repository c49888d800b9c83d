//! Reads a set of inputs into a corpus, with an account of what was not read.

use std::collections::HashSet;
use std::io::{self, BufRead};
use std::path::Path;
use std::sync::mpsc;
use std::{iter, mem::take, thread};

use super::file::{self, Header, Item};
use super::input::{self, Corrections, Input};
use super::shard::{self, Shard};
use super::{AnalysisError, Corpus, record::Record};
use crate::cancel::Cancel;
use crate::games::census::Sieve;
use crate::games::correction::{Applying, Effect, Part};
use crate::games::discrepancy::Discrepancy;
use crate::games::duplicates::Duplicates;
use crate::games::format::{self, Wanted};
use crate::games::occasion::Survey;
use crate::games::roster::{self, Usage};
use crate::games::{Color, Entry, Game, PgnReader, copies, unsure_rating};
use crate::problem::{self, Kind, Problem};

/// Each broken game adds a notice, so without a limit a large file that is not PGN would fill the memory.
const MOST_BROKEN_IN_A_ROW: usize = 100_000;
const BATCH_GAMES: usize = 128;

/// Reads the inputs. Each game is corrected before it is compared with the others, since a spelling
/// can hide a duplicate. It returns what does not fit the rosters and corrections, and notes on the files.
///
/// If any `players` are named, games that are not needed to select those players may be dropped.
pub(super) fn read(
    inputs: &[impl AsRef<Path>],
    corrections: &Corrections,
    players: &[&str],
    cancel: &Cancel,
) -> Result<(Corpus, Vec<Problem>), AnalysisError> {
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
    input::each(inputs, corrections, cancel, |file, input| Ok(reading.input(file, input)?))?;
    reading.settle();
    let absent =
        corrections.rosters.iter().zip(&reading.usages).flat_map(|(roster, usage)| roster.absent(usage));
    let unfit = reading.corpus.discrepancies.iter().map(Discrepancy::problem);
    let found = unfit.chain(absent).chain(take(&mut reading.notes)).collect();
    Ok((reading.finish(), found))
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
    notes: Vec<Problem>,
}

impl Reading<'_> {
    fn input(&mut self, name: &str, input: Input<'_>) -> Result<(), String> {
        self.files.push(name.to_owned());
        let start = Place { file: self.files.len() - 1, game: 0, line: 0, in_shard: None };
        match input {
            Input::Pgn(reader) => self.pgn(start, reader).map_err(|error| error.to_string()),
            Input::Analysis(reader) => self.analysis(start, reader),
            Input::Foreign => {
                let refusal =
                    format::refusal(name, &[], Wanted::Games).filter(|_| !roster::is_named_like_list(name));
                let mut reason =
                    refusal.unwrap_or_else(|| "its name does not end in .pgn or .jsonl".to_owned().into());
                reason.kind = Kind::Ignored;
                self.corpus.notices.push(reason.in_file(name));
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
        self.notes.extend(entries.guess_note().map(|note| note.in_file(name)));
        Ok(())
    }

    fn entries(&mut self, start: Place, entries: impl Iterator<Item = io::Result<Entry>>) -> io::Result<()> {
        let mut last_read = 0;
        for (entry, game) in entries.zip(1..) {
            match entry {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && last_read > 0 => {
                    let reason =
                        format!("it is cut short after game {last_read}, and may still be being written");
                    self.corpus
                        .notices
                        .push(Problem::new(Kind::Incomplete, reason).in_file(&self.files[start.file]));
                }
                Err(error) => return Err(error),
                Ok(Entry::Broken { reason, .. }) if game - last_read > MOST_BROKEN_IN_A_ROW => {
                    return Err(io::Error::other(format!(
                        "more than the limit of {MOST_BROKEN_IN_A_ROW} games in a row cannot be read, the last because {reason}"
                    )));
                }
                Ok(Entry::Broken { title, line, reason }) => self.notice(
                    Problem::new(Kind::Broken, reason),
                    Place { game, line, ..start },
                    Some(title),
                ),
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
                Item::Broken(reason) => self.notice(Problem::new(Kind::Broken, reason), place, None),
            }
        })?;
        if games < announced {
            let reason =
                format!("it is cut short, with {games} of its {announced} games; copy or analyse it again");
            self.corpus.notices.push(Problem::new(Kind::Incomplete, reason).in_file(&name));
        }
        Ok(())
    }

    fn add(&mut self, mut record: Record, place: Place, notes: Vec<String>) {
        if let Some(by_hand) = &mut self.by_hand {
            record.part =
                Some(Part { event: record.game.event().to_owned(), speed: record.game.occasion.speed });
            by_hand.correct_listing(&mut record.game);
        }
        self.corrections.apply(&mut record.game, &mut self.usages);
        self.survey.hear(&mut record.game);
        if self.sieve.as_mut().is_some_and(|sieve| !sieve.keeps(&record.game)) {
            return self.dropped.extend(copies::fingerprints(&record.game));
        }
        let mut problems = record.game.problems();
        problems.retain(|problem| !notes.contains(&problem.message));
        let notes = notes.into_iter().map(|note| (note, None));
        for (note, remedy) in notes.chain(problems.into_iter().map(|own| (own.message, own.remedy))) {
            let is_of_clocks = record.game.clocks.fault.as_ref() == Some(&note);
            let kind = if is_of_clocks { Kind::Clocks } else { Kind::Oddity };
            self.notice(Problem::new(kind, note).with(remedy), place, Some(record.game.title()));
        }
        let records = &self.corpus.records;
        match self.duplicates.find_or_note(&record.game, records.len(), |index| &records[index].game) {
            Some(earlier) => {
                let Place { game, file, .. } = self.origins[earlier];
                let reason = format!("duplicate of game {game} of {}; it counts once", self.files[file]);
                self.notice(Problem::new(Kind::Duplicate, reason), place, Some(record.game.title()));
                self.corpus.records[earlier].absorb(record);
            }
            None => {
                self.origins.push(place);
                self.corpus.records.push(record);
            }
        }
    }

    fn notice(&mut self, problem: Problem, place: Place, title: Option<String>) {
        let (file, game, line) = (self.files[place.file].clone(), Some(place.game), Some(place.line));
        self.corpus.notices.push(problem.at(problem::Place { file, game, line, title }));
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
        let is_gone = |at: &problem::Place| gone.contains(&(&at.file, at.game, at.line));
        self.corpus.notices.retain(|notice| !notice.place().is_some_and(is_gone));
    }

    fn mark_copies(&mut self) {
        for (index, reason) in copies::find(&self.corpus.games().collect::<Vec<_>>(), &self.dropped) {
            if self.corpus.records[index].game.copy.replace(reason.clone()).is_none() {
                let title = self.corpus.records[index].game.title();
                self.notice(Problem::new(Kind::Oddity, reason), self.origins[index], Some(title));
            }
        }
    }

    /// Works out what depends on other games: which games are copies, each game's occasion, and what the
    /// rosters add to each player. Each correction by hand comes before whatever follows from it.
    fn settle(&mut self) {
        let mut by_hand = self.by_hand.take();
        if let Some(by_hand) = &mut by_hand {
            self.corpus.with_tiebreaks = by_hand.takes_tiebreaks();
            by_hand.find_games(&Vec::from_iter(self.corpus.games()));
            self.retain(|record| !by_hand.leaves_out(&record.game));
        }
        self.mark_copies();
        self.survey.settle(&mut games_of(&mut self.corpus));
        if let Some(by_hand) = &mut by_hand {
            self.retain(|Record { game, part, .. }| {
                part.as_mut().is_none_or(|part| {
                    part.speed = game.occasion.speed;
                    by_hand.correct_occasion(game, part)
                })
            });
            by_hand.correct_names(&mut games_of(&mut self.corpus));
        }
        unsure_rating::find_steps(&mut games_of(&mut self.corpus));
        let Corrections { rosters, ratings_from, .. } = self.corrections;
        self.corpus.has_start_list = rosters.iter().any(|roster| roster.is_start_list());
        if rosters.is_empty() && by_hand.is_none() {
            return;
        }
        let players = self.corpus.players();
        let mut games = games_of(&mut self.corpus);
        let mut found = roster::complete(rosters, &mut self.usages, &mut games, &players, *ratings_from);
        let only =
            by_hand.as_mut().and_then(|by_hand| by_hand.correct_players(&mut games, &players, &mut found));
        if let Some(only) = only {
            let mut indices = 0..;
            self.retain(|record| {
                let index = indices.next().unwrap_or_default();
                record.wanted =
                    Color::BOTH.into_iter().filter(|&color| only.contains(&(index, color))).collect();
                !record.wanted.is_empty()
            });
        }
        self.corpus.effects = by_hand.map(Applying::effects).unwrap_or_default();
        let not_applied = self.corpus.effects.iter().filter_map(|(made, effect)| {
            let Effect::NotApplied(cause) = effect else { return None };
            Some(Discrepancy::Unused(made.not_applied(cause)))
        });
        self.corpus.discrepancies = not_applied.chain(found).collect();
    }

    fn finish(self) -> Corpus {
        let Reading { mut corpus, origins, shards, .. } = self;
        for (file, gap) in shard::gaps(&shards) {
            corpus.notices.push(Problem::new(Kind::Incomplete, gap).in_file(file));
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
