//! An event, or a whole season, as one zip file: to keep, to hand on, or to open on another machine.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::description::{DESCRIPTION, Mode, Stored};
use super::folder::{CORRECTIONS, Folder, VALUES};
use super::names::{kept_path, marked};
use super::season::{NOTES, SeasonNotes};
use crate::analysis::Corpus;
use crate::games::source::is_hidden;

pub(crate) const MOST_UNPACKED_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 50_000;
const MOST_EVENTS: usize = 2000;

/// An export that is being written.
pub(crate) struct Packing(ZipWriter<Cursor<Vec<u8>>>);

fn options(name: &str) -> SimpleFileOptions {
    let is_packed = [".zst", ".zip", ".gz", ".bz2", ".xlsx"].iter().any(|ending| name.ends_with(ending));
    let method = if is_packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
    SimpleFileOptions::default().compression_method(method)
}

impl Packing {
    /// With `notes`, it is a season's.
    pub fn new(notes: Option<&SeasonNotes>) -> anyhow::Result<Packing> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        if let Some(notes) = notes {
            archive.start_file(NOTES, options(NOTES))?;
            serde_json::to_writer_pretty(&mut archive, notes)?;
        }
        Ok(Packing(archive))
    }

    /// Adds an event as `stored` describes it. Its paths then start with `top`. `unsaved` has any values that are newer than the folder's.
    pub fn add(
        &mut self,
        top: &str,
        folder: &Folder,
        stored: &Stored,
        unsaved: &[Option<Corpus>; 2],
    ) -> anyhow::Result<()> {
        let Packing(archive) = self;
        let newer = Vec::from_iter(
            VALUES.into_iter().zip(unsaved).filter_map(|(name, values)| Some((name, values.as_ref()?))),
        );
        for entry in folder.entries() {
            let (name, entry) = entry?;
            if entry.file_type().is_dir() {
                archive.add_directory(format!("{top}{name}"), options(&name))?;
            } else if name == DESCRIPTION {
                archive.start_file(format!("{top}{name}"), options(&name))?;
                serde_json::to_writer_pretty(&mut *archive, stored)?;
            } else if newer.iter().all(|(own, _)| *own != name) {
                archive.start_file(format!("{top}{name}"), options(&name))?;
                io::copy(&mut File::open(entry.path())?, archive)?;
            }
        }
        for (name, values) in newer {
            archive.start_file(format!("{top}{name}"), options(name))?;
            crate::file::encode(Path::new(name), archive, |out| values.write(out))?;
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}

/// An export that is being read. It may be anyone's, so nothing in it starts an engine, or makes a folder or an
/// address be read.
pub(crate) struct Export {
    archive: ZipArchive<File>,
    /// Each member's index and path, without what file managers add.
    members: Vec<(usize, String)>,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl Export {
    /// `None` if the file is no export.
    pub fn open(file: &Path) -> Option<Export> {
        let mut archive = ZipArchive::new(File::open(file.is_file().then_some(file)?).ok()?).ok()?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            // Some programs on Windows write backslashes.
            let name = archive.by_index_raw(index).ok()?.name().ok()?.replace('\\', "/");
            let parts = Vec::from_iter(name.split('/').filter(|part| !["", "."].contains(part)));
            if !name.ends_with('/') && !parts.iter().any(|part| is_hidden(part)) {
                members.push((index, parts.join("/")));
            }
        }
        let export = Export { archive, members, room: MOST_UNPACKED_BYTES };
        let has_event = export.folders_with(DESCRIPTION).any(|top| export.has_event(top));
        has_event.then_some(export)
    }

    /// One that was unpacked and zipped again can lie at any depth.
    fn folders_with(&self, file: &str) -> impl Iterator<Item = &str> {
        let tops = self.members.iter().filter_map(move |(_, name)| name.strip_suffix(file));
        tops.filter(|top| top.is_empty() || top.ends_with('/')).take(MOST_EVENTS + 1)
    }

    fn has(&self, start: &str) -> bool {
        self.members.iter().any(|(_, name)| name.starts_with(start))
    }

    fn has_event(&self, top: &str) -> bool {
        self.has(&format!("{top}{CORRECTIONS}")) || self.has(&format!("{top}sources/"))
    }

    /// The folders of its events, each with a last slash unless it is the zip's own.
    pub fn events(&self) -> anyhow::Result<Vec<String>> {
        ensure!(self.archive.len() <= MOST_FILES, "the export has more than the limit of {MOST_FILES} files");
        let described = Vec::from_iter(self.folders_with(DESCRIPTION));
        ensure!(described.len() <= MOST_EVENTS, "the export has more than the limit of {MOST_EVENTS} events");
        let tops = Vec::from_iter(described.into_iter().filter(|top| self.has_event(top)));
        let is_outermost = |top: &&&str| tops.iter().all(|other| other == *top || !top.starts_with(other));
        let tops = Vec::from_iter(tops.iter().filter(is_outermost).map(|top| top.to_string()));
        ensure!(
            tops.len() == 1 || self.folders_with(NOTES).next().is_some(),
            "the zip has several exported events; zip and give each by itself"
        );
        Ok(tops)
    }

    /// What was noted of the season, if it is a season's.
    pub fn season(&mut self) -> anyhow::Result<Option<SeasonNotes>> {
        let events = self.events()?;
        let is_above_events =
            |top: &&str| events.iter().all(|own| own.len() > top.len() && own.starts_with(top));
        let Some(name) = self.folders_with(NOTES).find(is_above_events).map(|top| format!("{top}{NOTES}"))
        else {
            return Ok(None);
        };
        let (index, _) = *self.members.iter().find(|(_, own)| *own == name).context("it was found above")?;
        SeasonNotes::read_from(self.archive.by_index(index)?).map(Some)
    }

    /// Unpacks the event in the folder `top`.
    pub fn unpack(&mut self, top: &str, into: &Folder) -> anyhow::Result<Stored> {
        let mut taken = HashSet::new();
        for (index, name) in &self.members {
            let Some(mut path) = name.strip_prefix(top).map(kept_path) else { continue };
            // Where the case of a name does not count, two of them must still be two files.
            while !taken.insert(path.to_lowercase()) {
                let (folder, own) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
                path = format!("{folder}{}", marked(own, &format!("{index} {own}")));
            }
            let (member, path) = (self.archive.by_index(*index)?, into.0.join(path));
            let size = member.size();
            self.room =
                self.room.checked_sub(size).context("the export is larger than the limit of 2 GiB")?;
            path.parent().map(std::fs::create_dir_all).transpose()?;
            // One byte more is asked for, since the checksum is compared at the end.
            io::copy(&mut member.take(size + 1), &mut File::create(path)?)
                .with_context(|| format!("{name} cannot be unpacked"))?;
        }
        ensure!(
            self.has(&format!("{top}{CORRECTIONS}")),
            "the export lacks its {CORRECTIONS}; zip all of its files"
        );
        let (mut stored, _) = into.read().context("the exported event cannot be opened")?;
        for source in &stored.sources {
            let (folder, input) = (into.0.join(source.folder()), into.0.join(source.input()));
            ensure!(
                source.file().is_none() || folder.exists(),
                "the export lacks {}; zip all of its files",
                stored.label(source)
            );
            std::fs::create_dir_all(&folder)?;
            // Zip programs spell letters with accents in several ways, and a list is alone in its folder.
            if let Some(list) = folder.read_dir()?.next().filter(|_| !input.exists()) {
                std::fs::rename(list?.path(), input)?;
            }
        }
        (stored.mode, stored.summary.is_busy) = (Mode::New, false);
        stored.sources.iter_mut().for_each(|source| source.is_followed = false);
        Ok(stored)
    }
}
