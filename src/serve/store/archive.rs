//! An event as one zip file, to keep, to hand on, or to open on another machine.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use walkdir::WalkDir;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::description::{DESCRIPTION, Mode, Stored};
use super::folder::Folder;
use super::names::safe_name;
use crate::games::source::is_hidden;

const MOST_UNPACKED_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 50_000;

pub(in crate::serve) fn export(folder: &Folder) -> anyhow::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let entries = WalkDir::new(&folder.0).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        let name = entry.path().strip_prefix(&folder.0)?.to_string_lossy().replace('\\', "/");
        let is_packed = [".zst", ".zip", ".gz", ".bz2", ".xlsx"].iter().any(|ending| name.ends_with(ending));
        let options = SimpleFileOptions::default().compression_method(if is_packed {
            CompressionMethod::Stored
        } else {
            CompressionMethod::Deflated
        });
        if entry.file_type().is_dir() {
            archive.add_directory(name, options)?;
        } else {
            archive.start_file(name, options)?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        }
    }
    Ok(archive.finish()?.into_inner())
}

pub(in crate::serve) fn is_export(file: &Path) -> bool {
    let archive = File::open(file).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|archive| archive.index_for_name(DESCRIPTION).is_some())
}

/// Unpacks an export. It may be anyone's, so nothing in it starts an engine, or makes a folder or an address be read.
pub(in crate::serve) fn import(file: &Path, into: &Folder) -> anyhow::Result<Stored> {
    let (mut archive, mut room) = (ZipArchive::new(File::open(file)?)?, MOST_UNPACKED_BYTES);
    ensure!(archive.len() <= MOST_FILES, "the export has more than the limit of {MOST_FILES} files");
    for index in 0..archive.len() {
        let member = archive.by_index(index)?;
        let parts = Vec::from_iter(member.name()?.split('/').filter(|part| !part.is_empty()).map(safe_name));
        let (path, size) = (parts.iter().fold(into.0.clone(), |path, part| path.join(part)), member.size());
        room = room.checked_sub(size).context("the export is larger than the limit of 2 GiB")?;
        if member.is_dir() {
            std::fs::create_dir_all(path)?;
        } else {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            io::copy(&mut member.take(size), &mut File::create(path)?)?;
        }
    }
    let (mut stored, _) = into.read().context("the exported event cannot be opened")?;
    (stored.mode, stored.summary.is_busy) = (Mode::New, false);
    stored.sources.iter_mut().for_each(|source| source.is_followed = false);
    Ok(stored)
}
