//! What one delivered file holds, once it is unpacked.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::listing::Listing;
use crate::analysis::is_analysis;
use crate::games::format::{self, Wanted};
use crate::games::source::{self, Source};
use crate::store::{kept_path, unpacked};

/// The most PGN that one file may unpack to, since it is all held in memory.
const MOST_BYTES: u64 = 1 << 30;
pub(super) const ANALYSIS: &str = ".jsonl.zst";

pub(super) enum Content {
    Pgn(Vec<u8>, Vec<Listing>),
    /// Compressed.
    Analysis(Vec<u8>),
    /// A member of an archive that is not named as games. It is kept, so that the reading can say what it is.
    Other(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Parcel {
    /// Each with the path under which it is kept.
    pub members: Vec<(String, Content)>,
    /// What could not be read, or not to its end.
    pub faults: Vec<String>,
}

fn with_ending(name: &str, ending: &str) -> String {
    let strip = |name: &str, end: &str| {
        name.split_at_checked(name.len().checked_sub(end.len())?)
            .filter(|(_, own)| own.eq_ignore_ascii_case(end))
            .map(|(stem, _)| stem.len())
    };
    let mut name = name;
    for end in [".zst", ".gz", ".bz2", ".txt", ".jsonl", ".pgn"] {
        name = &name[..strip(name, end).unwrap_or(name.len())];
    }
    kept_path(&format!("{name}{ending}"))
}

impl Parcel {
    /// Unpacks the file at `path`, whose ending says how it is packed, and which its source calls `name`.
    pub fn of(path: &Path, name: &str) -> Parcel {
        let (mut parcel, mut room, whole) = (Parcel::default(), MOST_BYTES, path.to_string_lossy());
        source::visit_any(path, &mut |visited, content| {
            let member = visited.strip_prefix(&*whole).unwrap_or_default().replace('\\', "/");
            let own = if member.is_empty() { name.to_owned() } else { unpacked(name) + &member };
            let outcome = match content {
                Source::Stream(stream) => {
                    parcel.take(&own, stream, member.is_empty() || source::is_input(&member), &mut room)
                }
                Source::Unreadable(error) => Err(error),
                Source::Foreign => Ok(()),
            };
            let place = member.strip_prefix('/').map(|member| format!("in {member}, ")).unwrap_or_default();
            parcel.faults.extend(outcome.err().map(|error| format!("{place}{error}")));
        });
        parcel
    }

    fn take(
        &mut self,
        name: &str,
        stream: &mut dyn BufRead,
        is_games: bool,
        room: &mut u64,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        Read::take(&mut *stream, 64).read_to_end(&mut bytes)?;
        if is_games && is_analysis(&bytes) {
            let packed = zstd::encode_all(Read::chain(&bytes[..], stream), 3)?;
            self.members.push((with_ending(name, ANALYSIS), Content::Analysis(packed)));
            return Ok(());
        }
        let cut = Read::take(stream, *room).read_to_end(&mut bytes).err();
        *room = room
            .checked_sub(bytes.len() as u64)
            .ok_or(io::Error::other("it unpacks to more than the limit of 1 GiB"))?;
        if !is_games {
            self.members.push((kept_path(name), Content::Other(bytes)));
            return Ok(());
        }
        if let Some(refusal) =
            format::refusal(name, &bytes[..bytes.len().min(format::HEAD_BYTES as usize)], Wanted::Games)
        {
            return Err(io::Error::other(refusal));
        }
        let (listings, unread) = Listing::all(&bytes);
        if unread.is_some() {
            bytes = String::from_iter(listings.iter().map(|listing| &*listing.text)).into_bytes();
        }
        let refusal = listings.iter().flat_map(|listing| &listing.faults).next().cloned();
        let is_kept = listings.iter().any(Listing::is_worth_keeping);
        self.members.extend(is_kept.then(|| (with_ending(name, ".pgn"), Content::Pgn(bytes, listings))));
        cut.or(unread).or(refusal.filter(|_| !is_kept).map(io::Error::other)).map_or(Ok(()), Err)
    }

    pub fn has_games(&self) -> bool {
        self.members.iter().any(|(_, content)| match content {
            Content::Pgn(_, listings) => listings.iter().any(|listing| listing.game.is_some()),
            Content::Analysis(_) => true,
            Content::Other(_) => false,
        })
    }

    pub fn is_blank(&self) -> bool {
        self.members.is_empty() && self.faults.is_empty()
    }
}
