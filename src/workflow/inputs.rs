//! The parts of a job's input. Each exported event is read by itself, with its own lists, corrections and values.

use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;

use super::{Games, Job, Stage};
use crate::analysis::{Corpus, DeeperChecks, Loaded, Selected};
use crate::games::source::{is_hidden, is_input};
use crate::store::archive::Export;
use crate::store::{CORRECTIONS, Folder, SeasonNotes, Stored};

/// Games that are read together.
pub(super) struct Part {
    pub games: Games,
    /// Their event, if they are an exported one's.
    pub event: Option<(Folder, Stored)>,
}

#[derive(Default)]
struct Found {
    plain: Vec<PathBuf>,
    events: Vec<(Folder, Stored)>,
}

fn is_export(path: &Path) -> bool {
    let is_zip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    Folder(path.to_owned()).is_event() || is_zip && Export::open(path).is_some()
}

impl Found {
    fn add(&mut self, input: &Path, job: &Job) -> anyhow::Result<()> {
        let (folder, name) = (Folder(input.to_owned()), |path: &Path| {
            path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        });
        let within = || {
            let entries = WalkDir::new(input).min_depth(1).follow_links(true).sort_by_file_name();
            entries.into_iter().filter_entry(|entry| !is_hidden(&name(entry.path()))).flatten()
        };
        if folder.is_event() {
            self.events.push((folder.clone(), folder.read()?.0));
        } else if let Some(mut export) = Export::open(input) {
            export
                .season()?
                .into_iter()
                .for_each(|notes| job.with_sources(|own| own.papers.season.absorb(notes)));
            let unpacked = tempfile::tempdir().context("cannot make a temporary folder")?;
            for (top, number) in export.events()?.iter().zip(1..) {
                let folder = Folder(unpacked.path().join(number.to_string()));
                self.events.push((folder.clone(), export.unpack(top, &folder)?));
            }
            job.with_sources(|sources| sources.downloads.push(unpacked));
        } else if input.is_dir() && within().any(|entry| is_export(entry.path())) {
            let notes = SeasonNotes::read(input)?;
            job.with_sources(|sources| sources.papers.season.absorb(notes));
            let own = within().filter(|entry| entry.depth() == 1);
            own.filter(|entry| entry.file_type().is_dir() || is_input(&name(entry.path())))
                .try_for_each(|entry| self.add(entry.path(), job))?;
        } else {
            self.plain.push(input.to_owned());
        }
        Ok(())
    }
}

impl Games {
    /// The games, lists and corrections of a stored event, with all else as in these.
    pub(crate) fn of_event(&self, folder: &Folder, stored: &Stored) -> Games {
        let inputs = |is_roster| {
            let own = stored.sources.iter().filter(move |source| source.is_roster() == is_roster);
            own.map(|source| folder.0.join(source.input()))
        };
        Games {
            inputs: inputs(false).collect(),
            rosters: inputs(true).chain(self.rosters.iter().cloned()).collect(),
            corrections: self.corrections.clone().or(Some(folder.0.join(CORRECTIONS))),
            aliases: stored.sources.iter().flat_map(|source| folder.aliases(stored, source)).collect(),
            ..self.clone()
        }
    }

    /// Each exported event among the inputs, and then all the rest. There is at least one part.
    pub(super) fn parts(&self, job: &Job) -> anyhow::Result<Vec<Part>> {
        let mut found = Found::default();
        for input in &self.inputs {
            found.add(input, job).with_context(|| format!("cannot read {}", input.display()))?;
        }
        let Found { plain, events } = found;
        job.with_sources(|sources| {
            sources.papers.cases.extend(events.iter().flat_map(|(_, stored)| stored.cases.clone()));
            if let ([(_, only)], []) = (&events[..], &plain[..]) {
                sources.papers.title.clone_from(&only.name);
            }
        });
        let rest = (events.is_empty() || !plain.is_empty())
            .then(|| Part { games: Games { inputs: plain, ..self.clone() }, event: None });
        let part =
            |(folder, stored)| Part { games: self.of_event(&folder, &stored), event: Some((folder, stored)) };
        Ok(events.into_iter().map(part).chain(rest).collect())
    }
}

impl Part {
    pub fn read(&self, job: &Job) -> anyhow::Result<Loaded> {
        let games = self.games.read_plainly(job)?;
        let Some((folder, stored)) = &self.event else { return Ok(games) };
        let [values, deeper] = folder.analysis_files().map(|file| {
            let read = if file.exists() { Corpus::read(&[file]) } else { Ok(Corpus::default()) };
            read.with_context(|| format!("the values of the event \"{}\" are damaged", stored.title()))
        });
        let players = stored.deeper.iter().chain(&stored.picked).chain(&stored.due).cloned().collect();
        Ok(games.with_export(&values?, DeeperChecks { players, values: deeper?.into() }, stored.afresh)?)
    }
}

impl Games {
    /// Reads the games, and warns of whatever was skipped or odd.
    pub(crate) fn read(&self, job: &Job) -> anyhow::Result<Loaded> {
        self.read_quietly(job).inspect(|games| job.warn_of_notices(games.corpus()))
    }

    /// The same, and leaves the corpus's notices to the caller.
    pub(super) fn read_quietly(&self, job: &Job) -> anyhow::Result<Loaded> {
        job.begin(Stage::Reading)?;
        let mut parts =
            self.parts(job)?.iter().map(|part| part.read(job)).collect::<anyhow::Result<Vec<_>>>()?;
        Ok(parts.remove(0).join(parts))
    }

    /// Reads and selects the games, of whatever kind they are.
    pub(crate) fn load(&self, job: &Job) -> anyhow::Result<Selected> {
        self.select_all(self.read(job)?, job)
    }
}
