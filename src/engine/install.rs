//! Fetching an official Stockfish build.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::{Engine, EngineError, Identity, build::has_avx2};
use crate::problem::{Problem, Remedy};
use crate::web::{Client, WebError};

const RELEASES: &str = "https://github.com/official-stockfish/Stockfish/releases/download";
/// Earlier releases have no downloads under these names.
const FIRST_RELEASE: f64 = 16.0;
/// From this release on, one program serves all processors of a family.
const FIRST_UNIVERSAL: f64 = 19.0;
const MOST_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub(crate) enum InstallError {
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

/// The name of a release's official archive for a system. All of a release's builds give the same values.
fn archive(version: f64, system: (&str, &str), has_avx2: bool) -> Option<String> {
    let speed = if has_avx2 { "-avx2" } else { "" };
    let rest = match system {
        _ if version < FIRST_RELEASE => return None,
        ("linux", "x86_64") if version >= FIRST_UNIVERSAL => "linux-x86-64-universal.tar.gz".to_owned(),
        ("linux", "aarch64") if version >= FIRST_UNIVERSAL => "linux-arm64-universal.tar.gz".to_owned(),
        ("windows", "x86_64") if version >= FIRST_UNIVERSAL => "windows-x86-64-universal.zip".to_owned(),
        ("windows", "aarch64") if version >= FIRST_UNIVERSAL => "windows-arm64-universal.zip".to_owned(),
        ("macos", _) if version >= FIRST_UNIVERSAL => "macos-universal.tar.gz".to_owned(),
        ("linux", "x86_64") => format!("ubuntu-x86-64{speed}.tar"),
        ("macos", "x86_64") => format!("macos-x86-64{speed}.tar"),
        ("macos", "aarch64") => "macos-m1-apple-silicon.tar".to_owned(),
        // Windows on Arm runs programs for x86-64.
        ("windows", "x86_64" | "aarch64") => format!("windows-x86-64{speed}.zip"),
        _ => return None,
    };
    Some(format!("stockfish-{rest}"))
}

/// The address of the official archive of an engine for this machine.
pub(crate) fn address(engine: &Identity) -> Result<String, Problem> {
    let of_version = |version: &str| {
        Some(format!("{RELEASES}/sf_{version}/{}", archive(version.parse().ok()?, (OS, ARCH), has_avx2())?))
    };
    engine.name.strip_prefix("Stockfish ").and_then(of_version).ok_or_else(|| {
        Problem::failure(
            format!("{} has no official download for this system", engine.name),
            Remedy::NameDownload,
        )
    })
}

/// Extracts the program. Its name varies, but it holds the networks, and so is the archive's largest file. Paths in
/// the archive never decide where it is written.
fn unpack(archive: File, is_zip: bool, into: &Path) -> io::Result<()> {
    let (mut options, mut largest, mut total) = (File::options(), 0, 0_u64);
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    let mut consider = |size: u64, member: &mut dyn Read| {
        total = total.saturating_add(size);
        if total > MOST_BYTES {
            return Err(io::Error::other(format!(
                "unpacked, it is larger than the limit of {} MiB",
                MOST_BYTES >> 20
            )));
        } else if size > largest {
            largest = io::copy(&mut member.take(size), &mut options.open(into)?)?;
        }
        Ok(())
    };
    if is_zip {
        let mut archive = zip::ZipArchive::new(archive)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            consider(member.size(), &mut member)?;
        }
    } else {
        let (plain, _) = niffler::get_reader(Box::new(archive)).map_err(io::Error::other)?;
        for member in tar::Archive::new(plain).entries()? {
            let mut member = member?;
            consider(member.size(), &mut member)?;
        }
    }
    if largest > 0 { Ok(()) } else { Err(io::Error::other("it holds no program")) }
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
    unpack(archive, address.ends_with(".zip"), &draft)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn archives_have_the_names_of_their_release() {
        for (version, system, name) in [
            (17.1, ("linux", "x86_64"), Some("stockfish-ubuntu-x86-64-avx2.tar")),
            (17.1, ("windows", "x86_64"), Some("stockfish-windows-x86-64-avx2.zip")),
            (17.1, ("linux", "aarch64"), None),
            (15.1, ("linux", "x86_64"), None),
            (19.0, ("linux", "aarch64"), Some("stockfish-linux-arm64-universal.tar.gz")),
            (19.0, ("windows", "x86_64"), Some("stockfish-windows-x86-64-universal.zip")),
            (19.0, ("macos", "aarch64"), Some("stockfish-macos-universal.tar.gz")),
        ] {
            assert_eq!(archive(version, system, true).as_deref(), name);
        }
    }
}
