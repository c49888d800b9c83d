//! Which games a job works on, and what the user knows of them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use encoding_rs::Encoding;

use super::job::Job;
use super::small_file::read_text;
use crate::analysis::{Corrections, Loaded, Selected, aliased};
use crate::games::correction::{Corrected, Effect};
use crate::games::{Period, RatingPool, RatingsFrom, Selection, Speed, occasion::Stated, roster::Roster};
use crate::problem::{Kind, Problem};
use crate::web::address::Address;

/// The games of a job. Each field from `speed` to `date` overrides what all the games say themselves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Games {
    /// PGN or analysis files, plain or compressed; folders; exports of events or seasons; `-` for standard input; or addresses on the web.
    pub inputs: Vec<PathBuf>,
    /// Which of the games, and whose moves.
    pub selection: Selection,
    /// The players' names, FIDE ids, ratings and years of birth: CSV, xlsx, TRF or FIDE's rating lists.
    pub rosters: Vec<PathBuf>,
    /// Whose rating and year of birth stand where the games and a roster disagree. Without it the games' do, with a
    /// warning.
    pub ratings_from: Option<RatingsFrom>,
    /// How fast the games were played.
    pub speed: Option<Speed>,
    /// Whose ratings they list.
    pub pool: Option<RatingPool>,
    /// The name of the one event that they are all from.
    pub event: Option<String>,
    /// Their round.
    pub round: Option<u32>,
    /// Their year, month or day.
    pub date: Option<Period>,
    /// The encoding of files that are not in UTF-8, such as `windows-1250`. Without it, each file's is guessed.
    pub encoding: Option<String>,
    /// A file of corrections to single players and games, as the application writes it.
    pub corrections: Option<PathBuf>,
    /// Books whose positions do not count, whatever the rules: PGN, or Polyglot files whose names end in `.bin`.
    pub books: Vec<PathBuf>,
    /// For inputs that are copies: the start of their path, and what messages say in its place.
    pub(crate) aliases: Vec<(String, String)>,
}

/// The encoding with this name.
pub(crate) fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let labels = [name.to_owned(), name.replace('-', ""), format!("windows-{name}")];
    labels.iter().find_map(|label| Encoding::for_label(label.as_bytes())).filter(|encoding| encoding.is_ascii_compatible()).ok_or(
        "name one such as windows-1250 (central Europe), windows-1251 (Cyrillic), windows-1252 (western Europe) or \
         windows-1254 (Turkish). UTF-16 needs a byte-order mark, and no flag",
    )
}

impl Games {
    /// All the games in these inputs, as they are.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Games {
        Games { inputs: inputs.into_iter().map(Into::into).collect(), ..Games::default() }
    }

    /// The inputs, and then the rosters, corrections and books.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs
            .iter()
            .chain(&self.rosters)
            .chain(&self.corrections)
            .chain(&self.books)
            .map(PathBuf::as_path)
    }

    fn encoding(&self) -> Result<Option<&'static Encoding>, Problem> {
        let unknown = |advice| Problem::bad_request(format!("the encoding is unknown; {advice}"));
        self.encoding.as_deref().map(encoding).transpose().map_err(unknown)
    }

    pub(super) fn open_rosters(&self, job: &Job) -> anyhow::Result<Arc<[Roster]>> {
        let encoding = self.encoding()?;
        let mut all = Vec::new();
        for path in &self.rosters {
            let name = aliased(&self.aliases, &path.to_string_lossy());
            let rosters = Roster::open(path, encoding)
                .with_context(|| format!("cannot use {name} as a list of players"))?;
            for roster in &rosters {
                let notes = roster.notes.iter().map(|note| Problem::new(Kind::Remark, note));
                let opening = format!("the list of players {}: ", roster.name());
                job.report(notes.chain(roster.guessed_encoding.clone()).map(|note| note.after(&opening)));
            }
            all.extend(rosters);
        }
        Ok(all.into())
    }

    fn corrections(&self, rosters: Arc<[Roster]>, job: &Job) -> anyhow::Result<Corrections> {
        let read = |path: &Path| {
            let Corrected { corrections, log } = Corrected::from_json(&read_text("corrections", path)?)
                .map_err(|cause| anyhow!("cannot use the corrections {}: {cause}", path.display()))?;
            job.with_sources(|sources| sources.papers.log.extend(log));
            anyhow::Ok(corrections)
        };
        let Games { speed, pool, round, date, .. } = *self;
        Ok(Corrections {
            rosters,
            ratings_from: self.ratings_from,
            stated: Stated { event: self.event.clone(), round, date, speed, pool },
            encoding: self.encoding()?,
            by_hand: self.corrections.as_deref().map(read).transpose()?,
            books: self.books.clone(),
            aliases: self.aliases.clone(),
        })
    }

    /// The same games, with a copy in place of each address.
    fn fetched(&self, job: &Job) -> anyhow::Result<Games> {
        let mut games = self.clone();
        for input in &mut games.inputs {
            let Some(text) = input.to_str().filter(|text| Address::is_meant(text) && !input.exists()) else {
                continue;
            };
            let address = Address::parse(text)
                .map_err(|advice| Problem::bad_request(format!("{text} is no address; {advice}")))?;
            if matches!(&address, Address::Broadcast(broadcast) if broadcast.is_round) {
                job.note(format!("{text} is one round; the tournament's own address gives all of them"));
            }
            let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
            let copy = folder.path().join(address.file_name());
            let mut file = File::create(&copy).context("cannot make a temporary file")?;
            let note = job
                .with_client(|client| address.copy(client, &mut file))
                .with_context(|| format!("cannot fetch {text}"))?;
            note.into_iter().for_each(|note| job.note(note));
            games.aliases.push((copy.to_string_lossy().into_owned(), text.to_owned()));
            job.with_sources(|sources| sources.downloads.push(folder));
            *input = copy;
        }
        Ok(games)
    }

    /// Reads inputs of which none is an export.
    pub(super) fn read_plainly(&self, job: &Job) -> anyhow::Result<Loaded> {
        let rosters = self.open_rosters(job)?;
        self.fetched(job)?.read_with(rosters, job)
    }

    /// Reads inputs that are all on this machine, with rosters that are open already.
    pub(super) fn read_with(&self, rosters: Arc<[Roster]>, job: &Job) -> anyhow::Result<Loaded> {
        let corrections = self.corrections(rosters, job)?;
        job.record_files(self.files().map(Path::to_owned));
        let Selection { player, opponent, .. } = &self.selection;
        let players: Vec<&str> = player.iter().chain(opponent).map(String::as_str).collect();
        let (games, problems) = Loaded::read(&self.inputs, &corrections, &players, &job.cancel)?;
        let applied = games.corpus().effects().iter().filter(|(_, effect)| *effect == Effect::Applied);
        job.with_sources(|sources| {
            sources.papers.corrections.extend(applied.map(|(made, _)| made.to_string()))
        });
        job.report(problems);
        Ok(games)
    }

    /// Selects the games, and sets aside those that are no part of a field or of a person's z. Those stay listed.
    pub(crate) fn select(&self, games: Loaded, job: &Job) -> anyhow::Result<Selected> {
        Ok(self.set_aside(self.select_all(games, job)?, job))
    }

    pub(super) fn select_all(&self, games: Loaded, job: &Job) -> anyhow::Result<Selected> {
        job.cancel.check()?;
        let (games, problems) = games.select(&self.selection)?;
        job.report(problems);
        Ok(games)
    }

    fn set_aside(&self, mut games: Selected, job: &Job) -> Selected {
        job.report(games.set_aside(&self.selection));
        games
    }

    /// Narrows loaded games to one person's ordinary play, at any speed. There must be some.
    pub(super) fn ordinary_play(&self, mut games: Selected) -> anyhow::Result<Selected> {
        games.keep_ordinary_play(&self.selection);
        games.require_sides()?;
        Ok(games)
    }

    /// Narrows loaded games to the play that a z is about. There must be some.
    pub(super) fn for_scoring(&self, games: Selected, job: &Job) -> anyhow::Result<Selected> {
        let games = self.set_aside(games, job);
        games.require_sides()?;
        Ok(games)
    }
}
