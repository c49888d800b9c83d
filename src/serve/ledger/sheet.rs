//! One PGN file of the ledger. A listing that another supersedes is struck out: each of its lines gets a mark that
//! makes every PGN reader pass over it. So the file can be given to any command, and the listing can be had back.

use std::io;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use crate::analysis::is_analysis;
use crate::file;
use crate::games::format::{self, Wanted};

const STRUCK: &str = "%superseded ";

pub(super) struct Sheet {
    path: PathBuf,
    pub listings: Vec<Listing>,
    /// Which listings the file has struck out. `None` if it has some, and it is not known which.
    struck: Option<Vec<bool>>,
}

pub(super) fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    path.parent().map(std::fs::create_dir_all).transpose()?;
    file::write_plain(path, content).map_err(io::Error::other)
}

impl Sheet {
    /// A file that has just been written with these listings.
    pub fn new(path: PathBuf, listings: Vec<Listing>) -> Sheet {
        Sheet { path, struck: Some(vec![false; listings.len()]), listings }
    }

    /// `None` if the file is not plain PGN to its end.
    pub fn read(path: PathBuf) -> io::Result<Option<Sheet>> {
        let stored = std::fs::read(&path)?;
        let lines = stored.split_inclusive(|&byte| byte == b'\n');
        let plain =
            Vec::from_iter(lines.map(|line| line.strip_prefix(STRUCK.as_bytes()).unwrap_or(line))).concat();
        let (listings, failure) = Listing::all(&plain);
        let struck = (plain.len() == stored.len()).then(|| vec![false; listings.len()]);
        let head = &stored[..stored.len().min(format::HEAD_BYTES as usize)];
        let is_foreign =
            is_analysis(head) || format::refusal(&path.to_string_lossy(), head, Wanted::Games).is_some();
        Ok((failure.is_none() && !is_foreign).then_some(Sheet { path, listings, struck }))
    }

    /// Writes a file of listings that come from several.
    pub fn gather<'a>(path: PathBuf, listings: impl Iterator<Item = &'a Listing>) -> io::Result<Sheet> {
        let mut listings = Vec::from_iter(listings);
        // A comment that never closes must not swallow a sound game.
        listings.sort_by_key(|listing| listing.game.is_none());
        let text = String::from_iter(listings.iter().flat_map(|listing| [listing.text.trim(), "\n\n"]));
        write(&path, text.as_bytes())?;
        Ok(Sheet::new(path, Listing::all(text.as_bytes()).0))
    }

    /// Has the file strike out these listings, and no others.
    pub fn strike(&mut self, struck: &[bool]) -> io::Result<()> {
        if self.struck.as_deref() == Some(struck) {
            return Ok(());
        }
        let mut text = String::new();
        for (listing, &is_struck) in self.listings.iter().zip(struck) {
            if is_struck {
                text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                text.extend(listing.text.lines().flat_map(|line| [STRUCK, line, "\n"]));
            } else {
                text += &listing.text;
            }
        }
        write(&self.path, text.as_bytes())?;
        self.struck = Some(struck.to_vec());
        Ok(())
    }

    pub fn remove(&self) -> io::Result<()> {
        std::fs::remove_file(&self.path)
    }
}
