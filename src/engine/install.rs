//! Fetching an official Stockfish build.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::{Engine, EngineError, Identity};
use crate::web::{Client, WebError};

const RELEASES: &str = "https://github.com/official-stockfish/Stockfish/releases/download";
/// Earlier releases have no downloads under these names.
const FIRST_RELEASE: f64 = 16.0;
const MOST_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub(crate) enum InstallError {
    #[error(
        "{0} has no official download for this system. Install it yourself and name it with --engine, or give \
         the address of a copy with --from"
    )]
    Unavailable(String),
    #[error("cannot download {0}: {1}")]
    Download(String, WebError),
    #[error("cannot unpack {0}: {1}")]
    Unpack(String, io::Error),
    #[error("cannot install into {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("the download does not run here, so it is not installed: {0}")]
    Run(#[from] EngineError),
    #[error("the download is {0:#}, and the fit needs {1:#}, so it is not installed")]
    Mismatch(Box<Identity>, Box<Identity>),
}

/// Where installed engines go. [`Engine::find`] looks there first.
pub(crate) fn folder() -> Option<PathBuf> {
    let named = std::env::var_os("TOUCHSTONE_ENGINES").map(PathBuf::from);
    named.or_else(|| Some(dirs::data_local_dir()?.join("touchstone").join("engines")))
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The official archive for this machine. All of a release's builds give the same values.
fn archive() -> Option<String> {
    let speed = if has_avx2() { "-avx2" } else { "" };
    Some(match (OS, ARCH) {
        ("linux", "x86_64") => format!("stockfish-ubuntu-x86-64{speed}.tar"),
        ("macos", "x86_64") => format!("stockfish-macos-x86-64{speed}.tar"),
        ("macos", "aarch64") => "stockfish-macos-m1-apple-silicon.tar".to_owned(),
        ("windows", "x86_64") => format!("stockfish-windows-x86-64{speed}.zip"),
        _ => return None,
    })
}

/// The address of the official archive of an engine for this machine.
pub(crate) fn address(engine: &Identity) -> Result<String, InstallError> {
    let version = engine.name.strip_prefix("Stockfish ");
    let version = version.filter(|version| version.parse().is_ok_and(|number: f64| number >= FIRST_RELEASE));
    let address =
        version.zip(archive()).map(|(version, archive)| format!("{RELEASES}/sf_{version}/{archive}"));
    address.ok_or_else(|| InstallError::Unavailable(engine.name.clone()))
}

/// Extracts the program, which has the same file stem as its archive. Paths in the archive never
/// decide where it is written.
fn unpack(archive: File, name: &str, into: &Path) -> io::Result<()> {
    let (stem, kind) = name.rsplit_once('.').unwrap_or((name, ""));
    let program = format!("{stem}{EXE_SUFFIX}");
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    let mut save = |member: &mut dyn Read| {
        io::copy(&mut member.take(MOST_BYTES), &mut options.write(true).create_new(true).open(into)?)
            .map(drop)
    };
    if kind == "zip" {
        let mut archive = zip::ZipArchive::new(archive)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            if member.name()?.rsplit('/').next() == Some(&program) {
                return save(&mut member);
            }
        }
    } else {
        for member in tar::Archive::new(archive).entries()? {
            let mut member = member?;
            if member.path()?.ends_with(&program) && member.header().entry_type().is_file() {
                return save(&mut member);
            }
        }
    }
    Err(io::Error::other(format!("it holds no program called {program}")))
}

/// Puts the program from the archive at `address` into `folder`, if it proves to be the `wanted` build.
pub(crate) fn install(
    wanted: &Identity,
    address: &str,
    folder: &Path,
    client: &Client<'_>,
) -> Result<PathBuf, InstallError> {
    let unwritable = |error| InstallError::Folder(folder.to_owned(), error);
    let scratch =
        std::fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder)).map_err(unwritable)?;
    let mut archive = tempfile::tempfile_in(&scratch).map_err(unwritable)?;
    client
        .download(address, &mut archive, MOST_BYTES)
        .map_err(|error| InstallError::Download(address.to_owned(), error))?;
    archive.rewind().map_err(unwritable)?;
    let name = wanted.name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-")
        + EXE_SUFFIX;
    let (draft, program) = (scratch.path().join(&name), folder.join(&name));
    unpack(archive, address.rsplit('/').next().unwrap_or(address), &draft)
        .map_err(|error| InstallError::Unpack(address.to_owned(), error))?;
    let engine =
        wanted.options.iter().fold(Engine::at(&draft)?, |engine, (name, value)| engine.option(name, value));
    let found = engine.identify()?;
    if !found.matches(wanted) || found.fingerprint.is_none() {
        return Err(InstallError::Mismatch(found.into(), wanted.clone().into()));
    }
    std::fs::rename(draft, &program).map_err(unwritable)?;
    Ok(program)
}
