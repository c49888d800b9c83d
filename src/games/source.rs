//! Turns paths into byte streams: files, folders, archives and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::unpack_limit::{ByteCounts, Packed, Plain};

/// One thing found among the inputs.
pub(crate) enum Source<'a> {
    /// Decompressed bytes; UTF-16 has become UTF-8.
    Stream(&'a mut dyn BufRead),
    /// A file in a folder or archive whose name does not mark it as PGN or analysis.
    Foreign,
    Unreadable(io::Error),
}

/// A file's name and hash, by which another copy can be verified.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Digest {
    /// Its name, without its folders, which mean nothing on another machine.
    pub file: String,
    /// The BLAKE3 hash of its content; `None` for a pipe.
    pub blake3: Option<String>,
}

/// The digest of a file, or of each input in a folder.
pub(crate) fn digests(path: &Path) -> Vec<Digest> {
    let digest = |path: &Path| {
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        let blake3 = file
            .and_then(|file| Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_string()));
        Digest { file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), blake3 }
    };
    files(path).iter().map(|file| digest(file)).collect()
}

/// The path itself or, for a folder, the inputs in it.
pub(crate) fn files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    walk(path)
        .flatten()
        .filter(|entry| is_input(&entry.file_name().to_string_lossy()))
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Whether an input can be read only once.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path == Path::new("-") || path.exists() && !path.is_file() && !path.is_dir()
}

/// The files in a folder and its subfolders, in name order, without hidden ones.
fn walk(folder: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let shown =
        entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()));
    shown.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()))
}

/// Converts UTF-16 to UTF-8, and strips any byte-order mark.
pub(crate) fn text(bytes: impl Read) -> impl BufRead {
    BufReader::with_capacity(
        1 << 16,
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes),
    )
}

type Visitor<'a> = dyn FnMut(&str, Source<'_>) + 'a;

/// Calls `visitor` with the name and content of everything at `path`, in name order.
pub(crate) fn visit(path: &Path, visitor: &mut Visitor<'_>) {
    if !path.is_dir() {
        return visit_file(path, is_input, visitor);
    }
    for entry in walk(path) {
        match entry {
            Ok(entry) if is_input(&entry.file_name().to_string_lossy()) => {
                visit_file(entry.path(), is_input, visitor)
            }
            Ok(entry) => visitor(&entry.path().to_string_lossy(), Source::Foreign),
            Err(error) => visitor(&path.to_string_lossy(), Source::Unreadable(error.into())),
        }
    }
}

/// Like `visit` for a single file, but it reads every member of an archive, whatever its name.
pub(crate) fn visit_any(path: &Path, visitor: &mut Visitor<'_>) {
    visit_file(path, |_| true, visitor);
}

fn visit_file(path: &Path, is_wanted: fn(&str) -> bool, visitor: &mut Visitor<'_>) {
    let (mut name, counts) = (path.to_string_lossy(), &ByteCounts::default());
    let open = || File::open(path).map(|file| Packed(BufReader::with_capacity(1 << 16, file), counts));
    let visited = if name == "-" {
        name = "standard input".into();
        visit_stream(&name, Packed(io::stdin().lock(), counts), counts, visitor)
    } else if name.to_lowercase().ends_with(".zip") {
        open().and_then(|file| visit_zip(&name, file, is_wanted, counts, visitor))
    } else {
        open().and_then(|file| visit_stream(&name, file, counts, visitor))
    };
    if let Err(error) = visited {
        visitor(&name, Source::Unreadable(error));
    }
}

fn visit_zip(
    name: &str,
    file: impl Read + Seek,
    is_wanted: fn(&str) -> bool,
    counts: &ByteCounts,
    visitor: &mut Visitor<'_>,
) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(|cause| {
        io::Error::other(format!("it is no zip, or is cut short ({cause}); copy or save it again"))
    })?;
    for index in 0..archive.len() {
        let member = archive.by_index(index)?;
        let inner = member.name()?.into_owned();
        if member.is_dir() || inner.split('/').any(is_hidden) {
            continue;
        }
        let name = format!("{name}/{inner}");
        if is_wanted(&inner) {
            visit_stream(&name, member, counts, visitor)?;
        } else {
            visitor(&name, Source::Foreign);
        }
    }
    Ok(())
}

fn visit_stream<'a>(
    name: &str,
    mut raw: impl Read + 'a,
    counts: &ByteCounts,
    visitor: &mut Visitor<'_>,
) -> io::Result<()> {
    // niffler refuses a stream shorter than a magic number; such a stream is plain text.
    let mut head = Vec::new();
    let short = raw.by_ref().take(5).read_to_end(&mut head)? < 5;
    let raw: Box<dyn Read + 'a> = Box::new(Cursor::new(head).chain(raw));
    let plain = if short {
        raw
    } else if name.to_lowercase().ends_with(".zst") {
        // Chosen by name, because Lichess's dumps open with a skippable frame that niffler does not know.
        Box::new(zstd::Decoder::new(raw)?)
    } else {
        niffler::get_reader(raw).map_err(io::Error::other)?.0
    };
    visitor(name, Source::Stream(&mut text(Plain(plain, counts))));
    Ok(())
}

pub(crate) fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != ".") || name == "__MACOSX"
}

pub(crate) fn is_input(name: &str) -> bool {
    let name = name.to_lowercase();
    let packed = [".zst", ".gz", ".bz2"].iter().find_map(|end| name.strip_suffix(end));
    [".pgn", ".pgn.txt", ".jsonl", ".zip"].iter().any(|end| packed.unwrap_or(&name).ends_with(end))
}
