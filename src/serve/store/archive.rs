//! An event as one zip file, to keep, to hand on, or to open on another machine.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use walkdir::WalkDir;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::description::{DESCRIPTION, Mode, Stored};
use super::folder::{CORRECTIONS, Folder, VALUES};
use super::names::{kept_path, marked};
use crate::analysis::Corpus;
use crate::games::source::is_hidden;

const MOST_UNPACKED_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 50_000;
/// So many files named as an event's description are looked at.
const MOST_TOPS: usize = 100;

/// `unsaved` has any values that are newer than those in the folder.
pub(in crate::serve) fn export(folder: &Folder, unsaved: &[Option<Corpus>; 2]) -> anyhow::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = |name: &str| {
        let is_packed = [".zst", ".zip", ".gz", ".bz2", ".xlsx"].iter().any(|ending| name.ends_with(ending));
        let method = if is_packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        SimpleFileOptions::default().compression_method(method)
    };
    let newer = Vec::from_iter(
        VALUES.into_iter().zip(unsaved).filter_map(|(name, values)| Some((name, values.as_ref()?))),
    );
    let entries = WalkDir::new(&folder.0).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        let name = entry.path().strip_prefix(&folder.0)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_dir() {
            archive.add_directory(&name, options(&name))?;
        } else if newer.iter().all(|(own, _)| *own != name) {
            archive.start_file(&name, options(&name))?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        }
    }
    for (name, values) in newer {
        archive.start_file(name, options(name))?;
        crate::file::encode(Path::new(name), &mut archive, |out| values.write(out))?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Each member's index and path, without what file managers add. Some programs on Windows write backslashes.
fn members(archive: &mut ZipArchive<File>) -> anyhow::Result<Vec<(usize, String)>> {
    let mut found = Vec::new();
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index)?.name()?.replace('\\', "/");
        let parts = Vec::from_iter(name.split('/').filter(|part| !["", "."].contains(part)));
        if !name.ends_with('/') && !parts.iter().any(|part| is_hidden(part)) {
            found.push((index, parts.join("/")));
        }
    }
    Ok(found)
}

/// The folders that hold an event. One that was unpacked and zipped again can lie at any depth.
fn tops(members: &[(usize, String)]) -> Vec<&str> {
    let described = members.iter().filter_map(|(_, name)| name.strip_suffix(DESCRIPTION));
    let has = |start: String| members.iter().any(|(_, name)| name.starts_with(&start));
    let folders = described.filter(|top| top.is_empty() || top.ends_with('/')).take(MOST_TOPS);
    folders.filter(|top| has(format!("{top}{CORRECTIONS}")) || has(format!("{top}sources/"))).collect()
}

pub(in crate::serve) fn is_export(file: &Path) -> bool {
    let archive = File::open(file).ok().and_then(|file| ZipArchive::new(file).ok());
    archive
        .and_then(|mut archive| members(&mut archive).ok())
        .is_some_and(|members| !tops(&members).is_empty())
}

/// Unpacks an export. It may be anyone's, so nothing in it starts an engine, or makes a folder or an address be read.
pub(in crate::serve) fn import(file: &Path, into: &Folder) -> anyhow::Result<Stored> {
    let (mut archive, mut room) = (ZipArchive::new(File::open(file)?)?, MOST_UNPACKED_BYTES);
    ensure!(archive.len() <= MOST_FILES, "the export has more than the limit of {MOST_FILES} files");
    let (members, mut taken) = (members(&mut archive)?, HashSet::new());
    let mut tops = tops(&members);
    tops.sort_by_key(|top| top.len());
    let top = *tops.first().context("the zip has no exported event")?;
    ensure!(
        tops.iter().all(|other| other.starts_with(top)),
        "the zip has several exported events; zip and drop each by itself"
    );
    for (index, name) in &members {
        let Some(mut path) = name.strip_prefix(top).map(kept_path) else { continue };
        // Where the case of a name does not count, two of them must still be two files.
        while !taken.insert(path.to_lowercase()) {
            let (folder, own) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            path = format!("{folder}{}", marked(own, &format!("{index} {own}")));
        }
        let (member, path) = (archive.by_index(*index)?, into.0.join(path));
        let size = member.size();
        room = room.checked_sub(size).context("the export is larger than the limit of 2 GiB")?;
        path.parent().map(std::fs::create_dir_all).transpose()?;
        // One byte more is asked for, since the checksum is compared at the end.
        io::copy(&mut member.take(size + 1), &mut File::create(path)?)
            .with_context(|| format!("{name} cannot be unpacked"))?;
    }
    ensure!(
        members.iter().any(|(_, name)| *name == format!("{top}{CORRECTIONS}")),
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
