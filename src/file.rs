//! Output files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", .0.display(), .1)]
pub(crate) struct WriteError(PathBuf, io::Error);

/// Fails now, rather than after hours of work, if `path` cannot be written.
pub(crate) fn check(path: &Path) -> Result<(), WriteError> {
    let checked = if path.is_dir() {
        Err(io::Error::other("it is a folder"))
    } else if extension(path) == "zip" {
        Err(io::Error::other("output can be compressed as .zst, .gz or .bz2, but not as .zip"))
    } else if is_device(path) {
        Ok(())
    } else {
        draft(path).map(drop)
    };
    checked.map_err(|error| WriteError(path.to_owned(), error))
}

/// Writes `path`, compressed if it ends in `.zst`, `.gz` or `.bz2`. An old file stays until the new one is whole.
pub(crate) fn write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    replace(path, |file| encode(path, file, content))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    let save = || -> io::Result<()> {
        if is_device(path) {
            return fill(&mut std::fs::File::create(path)?);
        }
        let mut draft = draft(path)?;
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    save().map_err(|error| WriteError(path.to_owned(), error))
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), WriteError> {
    write(path, |out| out.write_all(text.as_bytes()))
}

/// Writes these very bytes, whatever the name ends in.
pub(crate) fn write_plain(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    replace(path, |file| file.write_all(content))
}

/// Compresses as the ending of `path` says. Each encoder is finished by hand, because dropping one would hide a full disk.
pub(crate) fn encode(
    path: &Path,
    file: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fn fill<W: Write>(out: W, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<W> {
        let mut buffered = BufWriter::new(out);
        content(&mut buffered)?;
        buffered.into_inner().map_err(io::IntoInnerError::into_error)
    }
    match extension(path).as_str() {
        "zst" => {
            let mut encoder = zstd::Encoder::new(file, 9)?;
            encoder.include_checksum(true)?;
            fill(encoder, content)?.finish()
        }
        "gz" => fill(flate2::write::GzEncoder::new(file, flate2::Compression::default()), content)?.finish(),
        "bz2" => fill(bzip2::write::BzEncoder::new(file, bzip2::Compression::default()), content)?.finish(),
        _ => fill(file, content),
    }
    .map(drop)
}

/// The ending that says what a file holds, before any of compression.
pub(crate) fn format(path: &Path) -> String {
    match extension(path).as_str() {
        "zst" | "gz" | "bz2" => extension(&path.with_extension("")),
        plain => plain.to_owned(),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A pipe, `/dev/stdout` or the like, which must be written to and not replaced.
fn is_device(path: &Path) -> bool {
    path.starts_with("/dev/stdout") || path.metadata().is_ok_and(|file| !file.is_file())
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other("its folder does not exist"));
    }
    // `make_in`, so that the file gets the user's usual permissions and not private ones.
    Builder::new().prefix(".touchstone-").make_in(folder, |name| std::fs::File::create_new(name))
}
